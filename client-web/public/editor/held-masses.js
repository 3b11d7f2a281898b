// Masses that this member is dragging, or has moved without the server's confirmation yet. They are drawn at the local
// position, so that a drag does not wait for the network. In a running room, a predictor does the same for what they
// pull along and for what is thrown.

import { isGrabLocked } from "../scene/locks.js";

/** @import { Predictor } from "../prediction/predictor.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Drag } from "../tools/drag.js" */
/** @import { Canvas, Commands, Network, Notifier, RoomState } from "./interfaces.js" */
/** @typedef {Map<Mass, Point>} Positions */

export class HeldMasses {
  /** @type {Set<Positions>} Masses that are drawn where this member has put them, whatever the frames say. */
  previews = new Set();
  /** @type {Drag | null} A drag that has ended, but has not sent its `release` or `throw` yet. */
  releasing = null;
  /** @type {Predictor | undefined} Fetched once the room runs. */
  predictor;
  #editor;
  #isFetching = false;

  /** @param {RoomState & Canvas & Commands & Notifier & Network} editor */
  constructor(editor) {
    this.#editor = editor;
    // Once in each run is enough.
    let isTold = false;
    editor.room.applied.on(({ type }) => {
      isTold &&= !editor.room.status.at_start;
      if (type !== "start_kept" || isTold || !editor.canEdit) return;
      isTold = true;
      editor.notify("Moved for this run only.", {
        action: { label: "Make this the start", run: () => editor.run({ type: "set_start" }) },
      });
    });
    editor.room.applied.on(({ type }) => ["status", "welcome", "member"].includes(type) && this.#fetchPredictor());
    this.#fetchPredictor();
  }

  /** It must be here before the first throw. Drags work without it, so after a failure it is only tried again. */
  async #fetchPredictor() {
    const { connection, room } = this.#editor;
    if (this.#isFetching || !room.status.running || room.role === "view") return;
    this.#isFetching = true;
    const module = await import("../prediction/predictor.js").catch(() => undefined);
    if (module) this.predictor = new module.Predictor(connection, room, () => this.holders);
    else this.#isFetching = false;
  }

  /** @type {Predictor["begin"]} */
  predict(grip, pointer) {
    return this.#editor.isMeasured ? undefined : this.predictor?.begin(grip, pointer);
  }

  /**
   * Sets where the masses are drawn at this instant. Call it after `Room.show`.
   * @param {number} now
   * @returns {boolean} Whether there is more to draw.
   */
  animate(now) {
    if (this.#editor.isMeasured) this.predictor?.stop();
    const more = this.predictor?.animate(now) ?? false;
    this.#showPreviews();
    return more;
  }

  /** Puts the masses back where they were last drawn. */
  show() {
    this.predictor?.show();
    this.#showPreviews();
  }

  #showPreviews() {
    for (const places of this.previews) {
      for (const [mass, { x, y }] of places) {
        mass.shownX = x;
        mass.shownY = y;
      }
    }
  }

  /**
   * Draws these masses from frames again. In a running room, frames already received are older than the move, and are
   * skipped, or they would make them snap back. A paused room has said exactly where they are, which after someone's
   * Back to start is not where they were let go.
   * @param {Positions} places
   * @param {boolean} accepted Whether the room has them there.
   */
  endPreview(places, accepted) {
    if (this.previews.delete(places) && accepted && this.#editor.room.status.running) {
      for (const [mass, place] of places) this.#editor.room.motion.pin(mass, place);
    }
    this.#editor.refresh();
  }

  /** The masses that the room says this member holds. */
  get inHand() {
    const { members, myId } = this.#editor.room;
    return new Set(members.get(myId)?.holding);
  }

  /** @returns {Map<Id, string>} The masses that others hold, each with its holder's name. */
  get holders() {
    return new Map(this.#editor.room.others.flatMap(({ name, holding }) => holding.map((id) => [id, name])));
  }

  /**
   * Whether this member's role lets them move a mass. Moving a nail needs the edit role.
   * @param {Mass} mass
   */
  mayMove(mass) {
    return this.#editor.may(mass.fixed ? "edit" : "play");
  }

  /**
   * Why this member cannot take a mass, or nothing if they can.
   * @param {Mass} mass
   */
  grabRefusal(mass, holders = this.holders) {
    if (isGrabLocked(this.#editor.scene.settings, mass) && !this.#editor.may("host")) return "That is locked.";
    if (!this.mayMove(mass)) return "You may not move that.";
    return holders.has(mass.id) ? `${holders.get(mass.id)} is holding that.` : "";
  }

  /**
   * Returns whether a mass can be grabbed or tugged now. If it cannot, shows the reason.
   * @param {Mass} mass
   */
  prepareGrab(mass) {
    const editor = this.#editor;
    const offline = !editor.connection.online && "Dragging needs the connection, which is on its way back.";
    const why = this.grabRefusal(mass) || offline;
    if (why) editor.notify(why);
    // A pending release must be sent first, or it would end the new grab.
    else this.releasing?.finish();
    return !why;
  }
}
