// Merges the instruments' requests into one `measure` message, and passes the room's readings on to them.

import { Signal } from "../common/signal.js";
import { WITHHELD_QUANTITIES } from "../protocol/limits.js";
import { secretsOf } from "../scene/secrets.js";

/** @import { Network, Notifier, RoomState } from "../editor/interfaces.js" */
/** @import { Event, Measure, Readings, Sample } from "../protocol/types.js" */

export const WITHHELD = "This scene hides a value. Forces and energies would give it away, so they are hidden too.";

/**
 * A teacher's readings as their pupils get them.
 * @param {Readings} readings
 * @returns {Readings}
 */
function withhold(readings) {
  const { probes, samples, now, arrows } = readings;
  /** @param {Sample} sample */
  const cover = (sample) => ({
    ...sample,
    values: sample.values.map((value, index) => (WITHHELD_QUANTITIES.includes(probes[index].quantity) ? null : value)),
  });
  const forceless = arrows.map((arrow) => ({ ...arrow, force: null }));
  return { ...readings, samples: samples.map(cover), now: cover(now), arrows: forceless, withheld: true };
}

export class ReadingsSource {
  /** @type {Signal<Readings>} */
  received = new Signal();
  /** Readings were missed, because the connection was lost. */
  interrupted = new Signal();
  /** Whether forces and energies are kept from this member. */
  withheld = false;
  /** @type {Extract<Event, { type: "contact_forces" }>["forces"]} Those that go with the latest readings. */
  contactForces = [];
  /** @type {ReadingsSource["contactForces"]} They come just before their readings. */
  #coming = [];

  #editor;
  /** @type {Map<object, Partial<Measure>>} */
  #requests = new Map();
  #asked = "";
  /** @type {Readings | undefined} */
  #latest;

  /** @param {RoomState & Notifier & Network} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.connection.events.on((event) => {
      if (event.type === "welcome") {
        this.#asked = "";
        this.interrupted.emit();
        this.#ask();
      } else if (event.type === "contact_forces") {
        this.#coming = event.forces;
      } else if (event.type === "readings") {
        [this.contactForces, this.#coming] = [this.#coming, []];
        this.#latest = event;
        this.#publish(event);
      }
    });
    editor.connection.declined.on(({ message }) => editor.reportError(message));
    let { showsHidden } = editor.room;
    editor.changed.on(() => {
      if (showsHidden === editor.room.showsHidden) return;
      showsHidden = editor.room.showsHidden;
      if (this.#latest) this.#publish({ ...this.#latest, samples: [], skipped: false });
    });
  }

  /** @param {Readings} readings */
  #publish(readings) {
    const { room, scene } = this.#editor;
    const covered = !readings.withheld && !room.showsHidden && secretsOf(scene).length > 0;
    this.withheld = readings.withheld || covered;
    this.received.emit(covered ? withhold(readings) : readings);
  }

  /**
   * Replaces what one instrument wants.
   * @param {object} instrument
   * @param {Partial<Measure>} request
   */
  want(instrument, request) {
    this.#requests.set(instrument, request);
    this.#ask();
  }

  #ask() {
    const requests = [...this.#requests.values()];
    const measure = {
      probes: requests.flatMap((request) => request.probes ?? []),
      arrows: requests.flatMap((request) => request.arrows ?? []),
      clock: requests.some((request) => request.clock),
    };
    if (JSON.stringify(measure) === this.#asked) return;
    this.#asked = JSON.stringify(measure);
    this.#editor.connection.send({ type: "measure", ...measure });
  }
}
