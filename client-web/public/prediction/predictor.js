// Keeps this member's predictions: one for the drag in progress, and one for each throw that has yet to join the frames.
// They change only where masses are drawn.

import { discOf } from "../scene/geometry.js";
import { isEdit, isSnapshot, lookUp } from "../scene/scene.js";
import { Prediction } from "./prediction.js";
import { MOST_MASSES } from "./surroundings.js";

/** @import { Event, Id, Point } from "../protocol/types.js" */
/** @import { RoomClient } from "../room/client.js" */
/** @import { Room } from "../room/room.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Grip } from "./simulation.js" */

export class Predictor {
  /** @type {Prediction[]} Oldest first. Where two have the same mass, the newer one is drawn. */
  #predictions = [];
  #room;
  #holders;

  /**
   * @param {Pick<RoomClient, "frames" | "changed" | "online">} connection
   * @param {Room} room
   * @param {() => Map<Id, unknown>} holders Gives the masses that others hold.
   */
  constructor(connection, room, holders) {
    this.#room = room;
    this.#holders = holders;
    connection.frames.on((frame) => {
      for (const prediction of this.#predictions) prediction.receive(frame);
    });
    connection.changed.on(() => connection.online || this.stop());
    room.applied.on((event) => this.#predictions.length > 0 && this.#react(event));
  }

  /**
   * @param {Grip} grip
   * @param {Point} pointer
   * @returns {Prediction | undefined} Nothing if the masses are to wait for the frames.
   */
  begin(grip, pointer) {
    const { status, role, scene } = this.#room;
    const isHidden = role !== "host" && (scene.settings.hide_gravity || scene.settings.hide_viscosity);
    if (!status.running || isHidden || (grip.places?.size ?? 1) > MOST_MASSES) return undefined;
    const prediction = new Prediction(this.#room, grip, pointer, (mass) => this.#drawnState(mass), this.#holders);
    if (!prediction.isPossible) return undefined;
    this.#predictions.push(prediction);
    return prediction;
  }

  /** @param {Mass} mass */
  #drawnState(mass) {
    const body = this.#predictions.map((prediction) => prediction.bodyOf(mass)).findLast(Boolean);
    const [{ x, y }, { vx, vy }] = [discOf(mass), body ?? this.#room.motion.velocityOf(mass)];
    return { x, y, vx, vy };
  }

  stop() {
    for (const prediction of this.#predictions) prediction.stop();
  }

  /**
   * Puts the masses where they are to be drawn at this instant. Call it after `Room.show`.
   * @param {number} now
   * @returns {boolean} Whether there is more to draw.
   */
  animate(now) {
    this.#predictions = this.#predictions.filter((prediction) => {
      const lasts = prediction.animate(now);
      if (lasts) prediction.show();
      return lasts;
    });
    return this.#predictions.length > 0;
  }

  /** Puts them there again. */
  show() {
    for (const prediction of this.#predictions) prediction.show();
  }

  /** @param {Event} event */
  #react(event) {
    const room = this.#room;
    if (isSnapshot(event)) {
      for (const prediction of this.#predictions.splice(0)) prediction.discard();
    } else if (!room.status.running) {
      this.stop();
    } else if (event.type === "holding" && event.member === room.myId) {
      this.#confirm(event.ids.length > 0 ? "grab" : "release");
    } else if (event.type === "holding") {
      for (const prediction of this.#predictions) prediction.follow();
    } else if (isEdit(event)) {
      // The room's own changes, such as the exact places at a pause, are a part of the motion.
      const moved = event.by === null ? [] : lookUp(room.scene.masses, movedBy(event));
      for (const prediction of this.#predictions) {
        const isEcho = event.by === room.myId && prediction.hand.confirmed !== "release";
        prediction.follow(isEcho ? [] : moved);
      }
    }
  }

  /**
   * The room answers in order, so news of the hand is for the oldest prediction that waits for such news.
   * @param {"grab" | "release"} input
   */
  #confirm(input) {
    const waiting = this.#predictions.find(({ hand }) =>
      input === "grab" ? hand.confirmed === "nothing" : hand.confirmed !== "release" && hand.isReleased,
    );
    waiting?.hand.confirm(input, this.#room.motion.clockAt(performance.now()));
  }
}

/**
 * The masses whose place or velocity an edit sets.
 * @param {Extract<Event, { type: "changed" | "objects_changed" }>} event
 */
function movedBy({ changes }) {
  const edits = changes.flatMap((change) => (change.type === "set_masses" ? change.masses : []));
  return edits.filter((edit) => ["x", "y", "vx", "vy"].some((name) => name in edit)).map(({ id }) => id);
}
