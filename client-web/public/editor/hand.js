// Masses that this member has in hand, or has put somewhere that the server has not yet confirmed.

/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Body } from "../scene/scene.js" */
/** @import { Carry } from "../tools/carry.js" */
/** @import { Editor } from "./editor.js" */
/** @typedef {Map<Body, Point>} Places */

export class Hand {
  /** @type {Set<Places>} Masses that are drawn where this member has put them, whatever the frames say. */
  lifted = new Set();
  /** @type {Carry | null} One that has been let go, and has yet to tell the room. */
  releasing = null;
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

  /** @returns {Map<Id, string>} The masses that others hold, each with its holder's name. */
  get holders() {
    return new Map(this.#editor.room.others.flatMap(({ name, holding }) => holding.map((id) => [id, name])));
  }

  /**
   * Whether this member's role lets them move a mass. To move a nail is to build.
   * @param {Body} body
   */
  mayMove(body) {
    return this.#editor.may(body.fixed ? "edit" : "play");
  }

  /**
   * Why this member cannot take a mass, or nothing if they can.
   * @param {Body} body
   */
  whyNot(body, holders = this.holders) {
    if (body.parts.locked && !this.#editor.may("host")) return "That is locked.";
    if (!this.mayMove(body)) return "You may not move that.";
    return holders.has(body.id) ? `${holders.get(body.id)} is holding that.` : "";
  }

  /**
   * Makes way for a grab or a tug of a mass, or says why there can be none.
   * @param {Body} body
   */
  tryTake(body) {
    const editor = this.#editor;
    const offline = !editor.connection.online && "Dragging needs the connection, which is on its way back.";
    const why = this.whyNot(body) || offline;
    if (why) editor.say(why);
    // It must go before the next grab, which it would otherwise undo.
    else this.releasing?.finish();
    return !why;
  }
}
