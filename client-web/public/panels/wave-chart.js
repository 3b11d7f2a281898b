// The wave, with each muscle as a dot: across is its phase, and up is how much of the wave it follows.

import { clamp } from "../common/numbers.js";
import { idsOf } from "../scene/scene.js";
import { waveAt } from "../scene/wave.js";
import { svg } from "../ui/dom.js";

/** @import { Canvas, Commands, RoomState, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Spring } from "../scene/scene.js" */
/** @typedef {{ muscle: number, muscle_phase: number }} Place */

/** In the chart's own units, which are about a pixel. */
const [WIDTH, HEIGHT, PAD] = [236, 76, 12];
const REACH = 24;
const WOBBLE = 3;
const PIECES = 48;
const MAX_DOTS = 200;

/** @param {Place} place */
const spotOf = ({ muscle, muscle_phase }) => ({ x: muscle_phase * WIDTH, y: (1 - muscle) * HEIGHT });
/** @param {number} share */
const rounded = (share) => Math.round(clamp(share, 0, 1) * 100) / 100;

/**
 * @param {Ui<RoomState & Commands & Selecting & Canvas>} ui
 * @param {() => Spring[]} muscles Those of one wave.
 */
export function waveChart(ui, muscles) {
  const { editor } = ui;
  /** The selected springs, which a drag makes muscles if they are not, and then the other muscles. */
  const chartedSprings = () =>
    [...new Set([...editor.selectedSprings.slice(0, MAX_DOTS / 2), ...muscles().slice(0, MAX_DOTS)])].slice(
      0,
      MAX_DOTS,
    );
  const curve = svg("path", { class: "curve" });
  const dots = svg("g");
  const quarters = [1, 2, 3].map((quarter) => `M${(quarter * WIDTH) / 4} 0V${HEIGHT}`).join("");
  const chart = svg(
    "svg",
    {
      class: "wave-chart",
      viewBox: `${-PAD} ${-PAD} ${WIDTH + 2 * PAD} ${HEIGHT + 2 * PAD}`,
      role: "img",
      "aria-label": "The wave and its muscles. To set one by keyboard, select it and open Muscle in the inspector.",
    },
    svg("path", { class: "rules", d: `M0 0H${WIDTH}V${HEIGHT}H0zM0 ${HEIGHT / 2}H${WIDTH}${quarters}` }),
    curve,
    dots,
  );
  /** @type {{ springs: Spring[], place: Place } | null} Dots that are shown at the pointer, until the room has them there. */
  let previews = null;
  /** @type {(() => void) | null} */
  let cancel = null;

  function drawCurve() {
    if (chart.closest("[hidden]")) return;
    const points = Array.from({ length: PIECES + 1 }, (_, i) => {
      return `${((i * WIDTH) / PIECES).toFixed(1)} ${(((1 - waveAt(editor.scene, i / PIECES, muscles()[0])) * HEIGHT) / 2).toFixed(1)}`;
    });
    curve.setAttribute("d", `M${points.join(" ")}`);
  }

  function drawDots() {
    const springs = chart.closest("[hidden]") ? [] : chartedSprings().reverse();
    while (dots.children.length > springs.length) dots.lastChild?.remove();
    for (const [index, spring] of springs.entries()) {
      const place = previews?.springs.includes(spring) ? previews.place : spring.parts;
      const { x, y } = spotOf(place);
      const look = `${place.muscle > 0 ? "" : "slack "}${editor.selection.has(spring.id) ? "selected" : ""}`;
      const dot = dots.children[index] ?? dots.appendChild(svg("circle", { r: 6 }));
      for (const [name, value] of Object.entries({ cx: x, cy: y, class: look })) dot.setAttribute(name, String(value));
    }
  }

  /** @param {PointerEvent} event */
  function read({ clientX, clientY }) {
    const toScreen = /** @type {SVGSVGElement} */ (chart).getScreenCTM();
    return new DOMPoint(clientX, clientY).matrixTransform(toScreen?.inverse());
  }

  /** @param {PointerEvent} press */
  function take(press) {
    const from = read(press);
    /** @param {Spring} spring */
    const gapTo = ({ parts }) => Math.hypot(spotOf(parts).x - from.x, spotOf(parts).y - from.y);
    const [spring] = chartedSprings().sort((a, b) => gapTo(a) - gapTo(b));
    if (cancel || !spring || gapTo(spring) > REACH) return;
    if (!editor.selection.has(spring.id)) editor.select([spring.id]);
    if (!editor.canEdit) return;
    // Selected dots that lie on each other are one dot to the eye, and go together.
    drag(
      press,
      editor.selectedSprings.filter((other) => gapTo(other) === gapTo(spring)),
    );
  }

  /**
   * @param {PointerEvent} press
   * @param {Spring[]} springs
   */
  function drag(press, springs) {
    const { muscle, muscle_phase } = springs[0].parts;
    const [gesture, listening] = [editor.newGesture(), new AbortController()];
    const held = { springs, place: { muscle, muscle_phase } };
    let sent = held.place;
    let unanswered = 0;

    async function send() {
      if (sent === held.place) return settle();
      sent = held.place;
      unanswered++;
      await editor.run({ type: "change_springs", ids: idsOf(springs), ...sent }, gesture);
      if (--unanswered === 0) send();
    }
    function settle() {
      if (listening.signal.aborted && unanswered === 0 && previews === held) previews = null;
      editor.refresh();
    }
    /** @param {PointerEvent} event */
    function move(event) {
      // Selecting opens the inspector, which can move the chart from under the pointer.
      const [now, from] = [read(event), read(press)];
      const [dx, dy] = [now.x - from.x, now.y - from.y];
      if (event.pointerId !== press.pointerId || (previews !== held && Math.hypot(dx, dy) < WOBBLE)) return;
      held.place = { muscle: rounded(muscle - dy / HEIGHT), muscle_phase: rounded(muscle_phase + dx / WIDTH) };
      previews = held;
      drawDots();
      // Keep one command in flight, so that they do not queue up on a slow network.
      if (unanswered === 0) send();
    }
    function finish() {
      listening.abort();
      cancel = null;
      send();
    }
    cancel = () => {
      if (previews === held) held.place = { muscle, muscle_phase };
      finish();
    };

    const options = { signal: listening.signal, capture: true };
    chart.setPointerCapture(press.pointerId);
    addEventListener("pointermove", move, options);
    addEventListener("pointerup", (event) => event.pointerId === press.pointerId && finish(), options);
    addEventListener("pointercancel", () => cancel?.(), options);
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      cancel?.();
    };
    addEventListener("keydown", onKey, options);
  }

  chart.addEventListener("pointerdown", take);
  editor.drawn.on(drawCurve);
  ui.watch(() => {
    drawCurve();
    drawDots();
  });
  return chart;
}
