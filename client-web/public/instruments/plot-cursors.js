// Two lines across a plot, which read off a time and a value each, and their differences.

import { clamp, formatSignificant } from "../common/numbers.js";
import { el, setText } from "../ui/dom.js";
import { indexAt } from "./log.js";
import { withoutNoise } from "./noise.js";

/** @import { Plot } from "../ui/plot.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Log } from "./log.js" */

/** @type {Record<string, number | undefined>} Samples for each press. Shift makes it ten times as many. */
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };

export class Cursors {
  shown = false;
  readout = el("div", { class: "cursor-readout", hidden: true });

  #plot;
  #log;
  #units;
  #times = [0, 0];
  #handles;
  #cells = ["A", "B", "B − A"].map((name) => {
    const cells = [el("span"), el("span")];
    this.readout.append(el("p", {}, el("strong", {}, name), ...cells));
    return cells;
  });

  /**
   * @param {Plot} plot
   * @param {Log} log
   * @param {() => { y: Trace, time: { symbol: string } }} units
   */
  constructor(plot, log, units) {
    this.#plot = plot;
    this.#log = log;
    this.#units = units;
    this.#handles = ["A", "B"].map((name, which) => {
      const attributes = {
        class: "plot-cursor",
        role: "slider",
        tabindex: 0,
        "aria-label": `Cursor ${name}`,
        hidden: true,
      };
      const handle = plot.element.appendChild(el("div", attributes, el("span", {}, name)));
      handle.addEventListener("keydown", (event) => {
        const [steps, rows] = [KEYS[event.key], this.#rows];
        if (!steps || rows.length === 0) return;
        event.preventDefault();
        const index = indexAt(rows, this.#times[which]) + steps * (event.shiftKey ? 10 : 1);
        this.#move(which, rows[clamp(index, 0, rows.length - 1)][0]);
      });
      return handle;
    });
    plot.drawn.on(() => this.#update());
    this.#listenToPointer();
  }

  /** @param {boolean} shown */
  show(shown) {
    this.shown = shown;
    for (const element of [this.readout, ...this.#handles]) element.hidden = !shown;
    this.#plot.element.classList.toggle("with-cursors", shown);
    const [from, to] = this.#plot.span;
    const last = clamp(this.#rows.at(-1)?.[0] ?? to, from, to);
    this.#times = [1 / 3, 2 / 3].map((share) => from + share * (last - from));
  }

  /** Of the latest run that has any. */
  get #rows() {
    return this.#log.runs.at(-1)?.rows ?? [];
  }

  /** A press anywhere on the plot takes the nearer cursor, so a finger need not hit a thin line. */
  #listenToPointer() {
    const { element } = this.#plot;
    let which = 0;
    /** @param {PointerEvent} event */
    const timeAt = ({ clientX }) => {
      const { frame, span } = this.#plot;
      const share = (clientX - element.getBoundingClientRect().left - frame.left) / (frame.right - frame.left);
      return span[0] + share * (span[1] - span[0]);
    };
    element.addEventListener("pointerdown", (event) => {
      if (!this.shown) return;
      const [a, b] = this.#times.map((time) => Math.abs(time - timeAt(event)));
      which = a <= b ? 0 : 1;
      event.preventDefault();
      element.setPointerCapture(event.pointerId);
      this.#handles[which].focus({ preventScroll: true });
      this.#move(which, timeAt(event));
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId) && this.shown) this.#move(which, timeAt(event));
    });
  }

  /**
   * @param {number} which
   * @param {number} time
   */
  #move(which, time) {
    this.#times[which] = time;
    this.#update();
  }

  /** Each cursor stays in sight, and sits on the nearest sample, so that what it reads was really measured. */
  #update() {
    if (!this.shown) return;
    const [{ frame, span }, rows, { y, time }] = [this.#plot, this.#rows, this.#units()];
    const [a, b] = this.#times.map((wanted) => {
      const at = clamp(wanted, span[0], span[1]);
      const around = rows.slice(Math.max(indexAt(rows, at) - 1, 0), indexAt(rows, at) + 1);
      const [row] = around
        .filter(([t]) => t >= span[0] && t <= span[1])
        .sort((p, q) => Math.abs(p[0] - at) - Math.abs(q[0] - at));
      return row ? [row[0], y.of(row)] : [at, Number.NaN];
    });
    this.#times = [a[0], b[0]];
    for (const [index, [t, exact]] of [a, b, [b[0] - a[0], b[1] - a[1]]].entries()) {
      const value = withoutNoise(exact, y.noise);
      const texts = [`${t.toFixed(3).replace("-", "−")} ${time.symbol}`, `${formatSignificant(value)} ${y.symbol}`].map(
        (text) => text.trim(),
      );
      for (const [column, text] of texts.entries()) setText(this.#cells[index][column], text);
      const handle = this.#handles[index];
      if (!handle) continue;
      handle.style.left = `${frame.left + ((t - span[0]) / (span[1] - span[0])) * (frame.right - frame.left)}px`;
      Object.assign(handle, {
        ariaValueMin: span[0],
        ariaValueMax: span[1],
        ariaValueNow: t,
        ariaValueText: texts.join(", "),
      });
    }
  }
}
