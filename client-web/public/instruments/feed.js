// Asks the room for all that the instruments want together, and hands round its readings.

import { Signal } from "../common/signal.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Measure, Readings } from "../protocol/types.js" */

export const WITHHELD = "This scene hides a value. Forces and energies would give it away, so only the host sees them.";

export class Feed {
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

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.connection.events.on((event) => {
      if (event.type === "welcome") {
        this.#asked = "";
        this.interrupted.emit();
        this.#ask();
      } else if (event.type === "readings") {
        this.withheld = event.withheld;
        this.heard.emit(event);
      } else if (event.type === "error" && event.seq === undefined && event.message.includes("measure less")) {
        editor.say(event.message, { alarm: true });
      }
    });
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
