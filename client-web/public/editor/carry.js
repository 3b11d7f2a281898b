// Masses carried by the pointer, from `grab` to `release` or `throw`. They are drawn at the pointer at once, and the
// server is told in the same breath.

import { discOf, snap } from "../scene/geometry.js";
import { lockedProperties } from "../scene/locks.js";
import { idsOf } from "../scene/scene.js";
import { isInside, leewayOf, limitMove } from "../scene/walls.js";

/** @import { Command, Point } from "../protocol/types.js" */
/** @import { Body } from "../scene/scene.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Places } from "./hand.js" */

/** By this long after a grab is answered, a frame with the held masses has come, or they were still anyway. */
const CATCH_UP_MS = 60;

export class Carry {
  #editor;
  #lead;
  #start;
  #pointer;
  /** @type {Places} Where each mass was taken. */
  #origins = new Map();
  /** @type {Places} */
  #places = new Map();
  /** What to add to the lead mass's place to get the `drag` that puts it there. Null while that is unknown. */
  #correction = /** @type {Point | null} */ ({ x: 0, y: 0 });
  #released = false;

  /**
   * @param {Editor} editor
   * @param {Body[]} bodies
   * @param {Body} lead The one that snaps to the grid.
   * @param {Point} from Where the lead mass was when the pointer came down.
   * @param {Point} pointer Where the pointer came down.
   */
  constructor(editor, bodies, lead, from, pointer) {
    this.#editor = editor;
    this.#lead = lead;
    this.#start = this.#pointer = pointer;
    const taken = new Set(editor.room.others.flatMap((member) => member.holding));
    const free = bodies.filter(
      (body) => body === lead || !(taken.has(body.id) || (body.parts.locked && !editor.may("host"))),
    );
    for (const body of free) {
      this.#origins.set(body, { x: from.x + (body.shownX - lead.shownX), y: from.y + (body.shownY - lead.shownY) });
    }
    editor.hand.lifted.add(this.#places);
    if (editor.room.status.running) this.#correction = null;
    editor.run({ type: "grab", ids: idsOf(free), x: from.x, y: from.y }).then((result) => {
      if (!result) editor.hand.putDown(this.#places, false);
      if (!this.#correction) setTimeout(() => this.#catchUp(), CATCH_UP_MS);
    });
    this.#place(from);
  }

  /** @param {Point} pointer */
  moveTo(pointer) {
    this.#pointer = pointer;
    const { settings } = this.#editor.scene;
    const from = this.#from;
    const wanted = snap(settings, { x: from.x + pointer.x - this.#start.x, y: from.y + pointer.y - this.#start.y });
    // Moving a mass off its rail moves the rail, which is building and not play.
    if (this.#editor.room.status.running || lockedProperties(settings).includes("rail")) {
      if (this.#lead.parts.rail === "horizontal") wanted.y = from.y;
      if (this.#lead.parts.rail === "vertical") wanted.x = from.x;
    }
    const discs = [...this.#origins].map(([{ radius }, { x, y }]) => ({ x, y, radius }));
    const inside = discs.filter((disc) => isInside(settings, disc));
    const move = limitMove(leewayOf(settings, inside), { x: wanted.x - from.x, y: wanted.y - from.y });
    this.#place({ x: from.x + move.x, y: from.y + move.y });
  }

  /** @param {Point} [velocity] Without one, the masses keep the velocity that they had. */
  letGo(velocity) {
    const { connection, hand } = this.#editor;
    hand.owed = () => {
      hand.owed = null;
      this.#release(velocity);
    };
    // A quick flick waits for the correction, without which it could be let go on the far side of a wall.
    if (this.#correction || !connection.online) hand.owed();
  }

  /** @param {Point} [velocity] */
  async #release(velocity) {
    const { connection, hand } = this.#editor;
    const { joins } = connection;
    this.#released = true;
    if (!this.#correction) {
      this.#correction = { x: 0, y: 0 };
      this.#tellServer();
    }
    /** @type {Command} */
    const command = velocity ? { type: "throw", vx: velocity.x, vy: velocity.y } : { type: "release" };
    // With the line down the server has let go already, wherever the last `drag` to reach it had them.
    if (!connection.online) hand.putDown(this.#places, false);
    const answer = await connection.command(command);
    // The room let go when the line broke, and takes this as nothing.
    if (this.#pointer !== this.#start && connection.joins !== joins) {
      this.#editor.failed = true;
      this.#editor.say("The connection broke during your drag, which may have ended early.", { alarm: true });
    }
    hand.putDown(this.#places, "result" in answer);
    if ("code" in answer && answer.code === "unavailable") this.#editor.say(answer.message, { alarm: true });
  }

  /** Puts the masses back where they were taken. */
  cancel() {
    this.#pointer = this.#start;
    this.#place(this.#from);
    this.letGo();
  }

  get #from() {
    return /** @type {Point} */ (this.#origins.get(this.#lead));
  }

  /** @param {Point} to Where the lead mass goes. */
  #place(to) {
    const from = this.#from;
    for (const [body, { x, y }] of this.#origins)
      this.#places.set(body, { x: to.x + (x - from.x), y: to.y + (y - from.y) });
    this.#tellServer();
    this.#editor.redraw.emit();
  }

  #tellServer() {
    const place = this.#places.get(this.#lead);
    if (!place || !this.#correction) return;
    this.#editor.connection.tell({ type: "drag", x: place.x + this.#correction.x, y: place.y + this.#correction.y });
  }

  /**
   * A running room is ahead of the screen, so it caught the masses further on than where they were seen. They have
   * been still since, so the newest frame tells where, and from now on each `drag` makes up the difference.
   */
  #catchUp() {
    const frame = this.#editor.room.motion.latest;
    if (this.#released) return;
    const indices = new Map(frame?.ids.map((id, index) => [id, 2 * index]));
    /** @param {Body} body */
    const caughtAt = (body) => {
      const at = indices.get(body.id);
      return frame && at !== undefined ? { x: frame.positions[at], y: frame.positions[at + 1] } : discOf(body);
    };
    const [from, lead] = [this.#from, caughtAt(this.#lead)];
    const correction = { x: from.x - lead.x, y: from.y - lead.y };
    for (const body of this.#origins.keys()) {
      const { x, y } = caughtAt(body);
      this.#origins.set(body, { x: x + correction.x, y: y + correction.y });
    }
    this.#correction = correction;
    if (this.#pointer === this.#start) this.#place(from);
    else this.moveTo(this.#pointer);
    this.#editor.hand.owed?.();
  }
}
