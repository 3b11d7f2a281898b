// Asks the room for all that the instruments want together, and hands round its readings.

import { Signal } from "../common/signal.js";
import { secretsOf } from "../scene/secrets.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Measure, Readings, Sample } from "../protocol/types.js" */

export const WITHHELD = "This scene hides a value. Forces and energies would give it away, so they are hidden too.";

/** What the server reads out in a scene that hides a value. */
const HARMLESS = /^([va]?[xy]|length)$/;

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
    values: sample.values.map((value, index) => (HARMLESS.test(probes[index].quantity) ? value : null)),
  });
  const forceless = arrows.map((arrow) => ({ ...arrow, force: null }));
  return { ...readings, samples: samples.map(cover), now: cover(now), arrows: forceless, withheld: true };
}

export class ReadingsSource {
  /** @type {Signal<Readings>} */
  heard = new Signal();
  /** Readings were missed, because the connection was lost. */
  interrupted = new Signal();
  /** Whether forces and energies are kept from this member. */
  withheld = false;

  #editor;
  /** @type {Map<object, Partial<Measure>>} */
  #wishes = new Map();
  #asked = "";
  /** @type {Readings | undefined} */
  #latest;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.connection.events.on((event) => {
      if (event.type === "welcome") {
        this.#asked = "";
        this.interrupted.emit();
        this.#ask();
      } else if (event.type === "readings") {
        this.#latest = event;
        this.#handRound(event);
      }
    });
    editor.connection.declined.on(({ message }) => editor.complain(message));
    let { showsHidden } = editor.room;
    editor.changed.on(() => {
      if (showsHidden === editor.room.showsHidden) return;
      showsHidden = editor.room.showsHidden;
      if (this.#latest) this.#handRound({ ...this.#latest, samples: [], skipped: false });
    });
  }

  /** @param {Readings} readings */
  #handRound(readings) {
    const { room, scene } = this.#editor;
    const covered = !readings.withheld && !room.showsHidden && secretsOf(scene).length > 0;
    this.withheld = readings.withheld || covered;
    this.heard.emit(covered ? withhold(readings) : readings);
  }

  /**
   * Replaces what one instrument wants.
   * @param {object} instrument
   * @param {Partial<Measure>} wish
   */
  want(instrument, wish) {
    this.#wishes.set(instrument, wish);
    this.#ask();
  }

  #ask() {
    const wishes = [...this.#wishes.values()];
    const measure = {
      probes: wishes.flatMap((wish) => wish.probes ?? []),
      arrows: wishes.flatMap((wish) => wish.arrows ?? []),
      clock: wishes.some((wish) => wish.clock),
    };
    if (JSON.stringify(measure) === this.#asked) return;
    this.#asked = JSON.stringify(measure);
    this.#editor.connection.tell({ type: "measure", ...measure });
  }
}
