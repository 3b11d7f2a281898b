// Masses that this member has in hand, or has put somewhere that the server has not yet confirmed.

/** @import { Point } from "../protocol/types.js" */
/** @import { Body } from "../scene/scene.js" */
/** @import { Editor } from "./editor.js" */
/** @typedef {Map<Body, Point>} Places */

export class Hand {
  /** @type {Set<Places>} Masses that are drawn where this member has put them, whatever the frames say. */
  lifted = new Set();
  /** @type {(() => void) | null} Sends a release that is being held back. */
  owed = null;
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  show() {
    for (const places of this.lifted) {
      for (const [body, { x, y }] of places) {
        body.shownX = x;
        body.shownY = y;
      }
    }
  }

  /**
   * Hands masses back to the frames. Those already received are from before they were put down, and would make
   * them snap back.
   * @param {Places} places
   * @param {boolean} accepted Whether the room has them there.
   */
  putDown(places, accepted) {
    if (this.lifted.delete(places) && accepted) {
      for (const [body, place] of places) this.#editor.room.motion.pin(body, place);
    }
    this.#editor.refresh();
  }

  /**
   * Whether a mass can be taken now. If not, says why.
   * @param {Body} body
   */
  canTake(body) {
    const editor = this.#editor;
    if (body.parts.locked && !editor.may("host")) {
      editor.say("That is locked.");
      return false;
    }
    // It must go before the next grab, which it would otherwise undo.
    this.owed?.();
    const holder = editor.room.others.find((member) => member.holding.includes(body.id));
    if (holder) editor.say(`${holder.name} is holding that.`);
    else if (!editor.connection.online) editor.say("Dragging needs the connection, which is on its way back.");
    return !holder && editor.connection.online;
  }
}
