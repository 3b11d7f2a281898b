// Masses dragged by the pointer, from `carry` to `release` or `throw`. They are drawn at the pointer at once, and the
// server is sent each move. The room releases them when the connection is lost, so a reconnect grabs them again.

import { OVERTAKEN } from "../room/outbox.js";
import { discOf, distance, snap } from "../scene/geometry.js";
import { lockedProperties } from "../scene/locks.js";
import { idsOf } from "../scene/scene.js";
import { allowedMovesOfInside, limitMove } from "../scene/walls.js";

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Prediction } from "../prediction/prediction.js" */
/** @import { Command, Point } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Mass } from "../scene/scene.js" */

/** By this long after a grab is answered, a frame with the held masses has come, or they were still anyway. */
const CATCH_UP_MS = 60;
/** Places no further apart than this differ only by rounding. */
const SAME_PLACE = 0.1;

export class Drag {
  #editor;
  #lead;
  #start;
  #pointer;
  /** @type {Map<Mass, Point & { origin: Point }>} Where each mass is put, and where it was taken. */
  #places = new Map();
  /** Whether the origins have the shape in which the room caught the masses. */
  #knowsShape = true;
  /** @type {Prediction | undefined} */
  #prediction;
  /** @type {Point[]} Everywhere that the lead mass has been put. A lost connection leaves it at one of these. */
  #trail = [];
  /** @type {Box | null} How far the masses can go from their origins, once that has been worked out. */
  #allowedMoves = null;
  /** @type {Point | undefined} What they were let go with. */
  #velocity;
  /** @type {Command | null} The `release` or `throw`, once it has been sent. */
  #ending = null;
  /** Whether the room has answered the grab, on this connection. */
  #isHeld = false;
  #isOver = false;
  #isCancelled = false;
  /** Whether the scene had run when the masses were taken, so that this is play and not building. */
  #isPlay;
  /** Whether the lead mass was taken at a place that frames gave, and so have rounded. */
  #isRounded;
  #stopListening;

  /**
   * @param {ToolContext} editor
   * @param {Mass[]} masses Those of them that cannot be taken are left behind.
   * @param {Mass} lead The one that snaps to the grid.
   * @param {Point} from Where the lead mass was when the pointer came down.
   * @param {Point} pointer Where the pointer came down.
   */
  constructor(editor, masses, lead, from, pointer) {
    this.#editor = editor;
    this.#lead = lead;
    this.#start = this.#pointer = pointer;
    this.#isPlay = !editor.room.status.at_start;
    this.#isRounded = from.x !== lead.x || from.y !== lead.y;
    const { holders } = editor.held;
    for (const mass of [lead, ...masses.filter((mass) => mass !== lead && !editor.held.grabRefusal(mass, holders))]) {
      const [x, y] = [from.x + (mass.shownX - lead.shownX), from.y + (mass.shownY - lead.shownY)];
      this.#places.set(mass, { x, y, origin: { x, y } });
    }
    editor.held.previews.add(this.#places);
    this.#stopListening = editor.room.applied.on((event) => {
      // A wall may have moved, or a radius changed.
      if (event.type === "changed" || event.type === "welcome") this.#allowedMoves = null;
      if (event.type === "welcome") this.#resume(event);
      if (event.type === "holding" && event.member === editor.room.myId) this.#checkHand();
    });
    this.#grab();
    this.#putBack();
    this.#predict();
  }

  #predict() {
    this.#prediction = this.#editor.held.predict({ lead: this.#lead, places: this.#places }, this.#leadPlace);
  }

  async #grab() {
    const editor = this.#editor;
    const { joins } = editor.connection;
    this.#isHeld = false;
    this.#knowsShape = !editor.room.status.running || this.#places.size === 1;
    const result = await editor.run({ type: "carry", ids: idsOf([...this.#places.keys()]) });
    if (joins !== editor.connection.joins) return;
    if (!result) return this.#end(false);
    this.#isHeld = true;
    this.#checkHand();
    if (!this.#knowsShape) setTimeout(() => joins === editor.connection.joins && this.#catchUp(), CATCH_UP_MS);
  }

  /** Ends the drag if the room has taken masses out of it, as Back to start does. Deleted ones are not missed. */
  #checkHand() {
    if (!this.#isHeld || this.#ending || this.#isOver) return;
    const { connection, held, scene } = this.#editor;
    const { inHand } = held;
    const ids = idsOf([...this.#places.keys()]).filter((id) => scene.has(id));
    if (ids.length > 0 && ids.every((id) => inHand.has(id))) return;
    this.#end(false);
    if (inHand.size === 0 || ids.some((id) => inHand.has(id))) connection.command({ type: "release" });
    this.#editor.notify("A change to the scene ended your drag.");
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
    this.#placeInside(wanted);
  }

  /** @param {Point} wanted Where the lead mass goes, if the walls allow. */
  #placeInside(wanted) {
    const from = this.#from;
    this.#allowedMoves ??= allowedMovesOfInside(
      this.#editor.scene.settings,
      Array.from(this.#places, ([{ radius }, { origin }]) => ({ x: origin.x, y: origin.y, radius })),
    );
    const move = limitMove(this.#allowedMoves, { x: wanted.x - from.x, y: wanted.y - from.y });
    this.#place({ x: from.x + move.x, y: from.y + move.y });
  }

  /** @param {Point} [velocity] Without one, the masses keep the velocity that they had. */
  letGo(velocity) {
    if (this.#isOver) return;
    const { connection, held } = this.#editor;
    this.#velocity = velocity;
    held.releasing = this;
    // The room may have begun to run during the drag.
    if (!this.#prediction?.isActive && connection.online && !this.#isCancelled) this.#predict();
    if (this.#prediction?.isActive) {
      this.#prediction.release(velocity);
      held.previews.delete(this.#places);
    }
    // A quick flick waits for the shape, without which a mass could be let go on the far side of a wall.
    if (this.#knowsShape || !connection.online) this.finish();
  }

  /** Tells the room that the masses were let go, if they were and it has not been told. */
  finish() {
    const [{ held }, velocity] = [this.#editor, this.#velocity];
    if (held.releasing !== this) return;
    held.releasing = null;
    this.#release(velocity ? { type: "throw", vx: velocity.x, vy: velocity.y } : { type: "release" });
  }

  /** @param {Command} ending */
  async #release(ending) {
    this.#ending = ending;
    const answer = await this.#editor.connection.command(ending);
    if (ending !== this.#ending) return;
    this.#end("result" in answer);
    if ("code" in answer && answer.code === "unavailable") this.#editor.notify(answer.message, { alarm: true });
  }

  /** @param {boolean} accepted Whether the room has the masses where they are shown. */
  #end(accepted) {
    this.#isOver = true;
    if (this.#editor.held.releasing === this) this.#editor.held.releasing = null;
    this.#stopListening();
    if (!accepted) this.#prediction?.stop();
    this.#editor.held.endPreview(this.#places, accepted);
  }

  /**
   * Resumes after a reconnect. A drag that was let go in the meantime is finished, unless the mass has moved on.
   * @param {{ last_seq: number }} welcome
   */
  #resume(welcome) {
    const editor = this.#editor;
    const { scene, room, held, connection } = editor;
    const ending = this.#ending;
    if (ending && !connection.missed(ending, welcome)) return;
    // An earlier drag of the same mass may just have been taken up again, and this one follows on from it.
    held.show();
    const lead = scene.masses.get(this.#lead.id);
    const { x, y } = this.#leadPlace;
    const taken = held.holders;
    if (ending && room.status.running) {
      return this.#giveUp("The connection broke during your drag, which may have ended early.");
    }
    const wentBack = this.#isPlay && room.status.at_start;
    const hasMovedOn = ending && lead && this.#trail.every((at) => distance(at, discOf(lead)) > SAME_PLACE);
    if (!lead || taken.has(lead.id) || wentBack || hasMovedOn) {
      return this.#giveUp(OVERTAKEN.message);
    }

    // The welcome brought new objects for the same masses.
    const before = [...this.#places];
    this.#places.clear();
    for (const [{ id }, place] of before) {
      const mass = scene.masses.get(id);
      if (mass && !taken.has(id)) this.#places.set(mass, place);
    }
    held.previews.add(this.#places);
    this.#lead = lead;
    this.#grab();
    if (!room.status.running) this.#align(discOf);
    this.#place({ x, y });
    held.show();
    if (ending) this.#release({ ...ending });
    else if (this.#knowsShape) this.finish();
  }

  /** @param {string} why */
  #giveUp(why) {
    this.#end(false);
    if (this.#pointer !== this.#start) this.#editor.edits.lose(why);
  }

  /** Puts the masses back where they were taken. */
  cancel() {
    // They do not travel there, so there is no motion to predict.
    this.#isCancelled = true;
    this.#prediction?.discard();
    this.#prediction = undefined;
    this.#pointer = this.#start;
    this.#putBack();
    this.letGo();
  }

  #putBack() {
    // A place that a frame has rounded may be a hair past the wall that the mass rests on.
    if (this.#isRounded) this.#placeInside(this.#from);
    else this.#place(this.#from);
  }

  get #leadPlace() {
    return /** @type {Point & { origin: Point }} */ (this.#places.get(this.#lead));
  }

  get #from() {
    return this.#leadPlace.origin;
  }

  /** @param {Point} to Where the lead mass goes. */
  #place(to) {
    const from = this.#from;
    this.#trail.push(to);
    for (const place of this.#places.values()) {
      place.x = to.x + (place.origin.x - from.x);
      place.y = to.y + (place.origin.y - from.y);
    }
    this.#prediction?.moveTo(to);
    if (!this.#isOver) this.#editor.connection.send({ type: "drag", x: to.x, y: to.y });
    this.#editor.redraw.emit();
  }

  /**
   * A running room is ahead of the screen, so it caught the masses in a later shape than they were seen in. They have
   * kept it since, so the newest frame tells which.
   */
  #catchUp() {
    const { motion } = this.#editor.room;
    if (this.#ending) return;
    this.#align((mass) => motion.latestOf(mass) ?? discOf(mass));
    if (this.#pointer === this.#start) this.#putBack();
    else this.moveTo(this.#pointer);
    this.finish();
  }

  /** @param {(mass: Mass) => Point} placeOf Where the room has each mass. */
  #align(placeOf) {
    const [from, lead] = [this.#from, placeOf(this.#lead)];
    for (const [mass, place] of this.#places) {
      const { x, y } = placeOf(mass);
      place.origin = { x: from.x + (x - lead.x), y: from.y + (y - lead.y) };
    }
    this.#knowsShape = true;
    this.#allowedMoves = null;
  }
}
