// A card's picture, drawn in the browser once it is near the screen. It plays while the card is hovered or focused.

import { preferencesChanged } from "../common/preferences.js";
import { API } from "../protocol/api.js";
import { call, queryOf } from "../protocol/http.js";
import { el } from "./dom.js";

/** @import { CardView } from "../canvas/card-view.js" */
/** @typedef {{ path: string, source: object }} LiveScene The route of its JSON, and how a run's query names it. */

/** @type {(demo: string) => LiveScene} */
export const liveDemo = (demo) => ({ path: `/demos/${encodeURIComponent(demo)}/scene.json`, source: { demo } });

/** A pointer or a finger that only passes over a card asks nothing of the server. */
const DWELL_MS = { pointer: 150, scroll: 700 };
/** A run that takes longer is given up, and the server stops it. */
const PATIENCE_MS = 10_000;
/** The last frame stays so long before it starts again. */
const HOLD_SECONDS = 0.5;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const cannotHover = matchMedia("(hover: none)");

/** @type {WeakMap<Element, LivePicture>} By canvas. */
const pictures = new WeakMap();
/** @type {{ picture: LivePicture, stop: AbortController } | undefined} One plays at a time. */
let playing;

const onPage = () => [...document.querySelectorAll(".card canvas")].flatMap((canvas) => pictures.get(canvas) ?? []);

class LivePicture {
  canvas = el("canvas", { width: 4, height: 3, "aria-hidden": "true" });
  /** @type {CardView | undefined} */
  view;
  /** @type {Promise<void> | undefined} */
  #loading;
  /** Whether the server will never run it, as when it blows up. */
  #isRefused = false;
  #scene;
  #fallback;

  /**
   * @param {LiveScene} scene
   * @param {() => HTMLElement} fallback
   */
  constructor(scene, fallback) {
    this.#scene = scene;
    this.#fallback = fallback;
    pictures.set(this.canvas, this);
    const nearing = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && this.#load(), {
      rootMargin: "300px",
      // A phone's rows scroll sideways.
      ...{ scrollMargin: "300px" },
    });
    nearing.observe(this.canvas);
    new ResizeObserver(() => this.view?.draw()).observe(this.canvas);
  }

  #load() {
    this.#loading ??= Promise.all([import("../canvas/card-view.js"), call("GET", this.#scene.path)])
      .then(async ([{ CardView }, scene]) => {
        const view = new CardView(scene, this.canvas);
        await view.load();
        this.view = view;
        this.view.draw();
        this.canvas.classList.add("drawn");
      })
      .catch(() => this.canvas.replaceWith(this.#fallback()));
    return this.#loading;
  }

  /** @param {AbortSignal} signal */
  async #record(signal) {
    await this.#load();
    const { view } = this;
    if (view?.run && !view.recording && !this.#isRefused) {
      const { run, released } = view;
      // Not `call`: a run stores nothing, and is not worth a second try.
      const response = await fetch(`${API}/run${queryOf({ ...(released ? {} : this.#scene.source), ...run })}`, {
        method: "POST",
        body: released && JSON.stringify(released),
        signal,
      });
      if (response.ok) view.record(await response.json());
      this.#isRefused = response.status >= 400 && response.status < 429;
    }
    return view?.recording;
  }

  /**
   * @param {number} dwell Milliseconds to wait first.
   * @param {boolean} repeats
   */
  async play(dwell, repeats) {
    if (playing?.picture === this || reducedMotion.matches) return;
    playing?.picture.stop();
    const stop = new AbortController();
    playing = { picture: this, stop };
    await new Promise((resolve) => setTimeout(resolve, dwell));
    // If the server will not run it, the still picture is all that it needs.
    const patience = setTimeout(() => stop.abort(), PATIENCE_MS);
    const recording = !stop.signal.aborted && (await this.#record(stop.signal).catch(() => undefined));
    clearTimeout(patience);
    if (!recording || stop.signal.aborted) return;
    const [began, period] = [performance.now(), recording.seconds + HOLD_SECONDS];
    const frame = () => {
      if (stop.signal.aborted) return;
      const seconds = (performance.now() - began) / 1000;
      const isOver = reducedMotion.matches || this.canvas.clientWidth === 0 || (!repeats && seconds > period);
      if (isOver) return this.stop();
      this.view?.draw(seconds % period);
      requestAnimationFrame(frame);
    };
    this.canvas.classList.add("playing");
    frame();
  }

  stop() {
    if (playing?.picture !== this) return;
    playing.stop.abort();
    playing = undefined;
    this.canvas.classList.remove("playing");
    this.view?.draw();
  }
}

/**
 * @param {HTMLElement} card Its hover and its focus set the picture going.
 * @param {LiveScene} scene
 * @param {() => HTMLElement} fallback Takes the picture's place if the scene cannot be fetched.
 */
export function livePicture(card, scene, fallback) {
  const picture = new LivePicture(scene, fallback);
  const play = () => picture.play(DWELL_MS.pointer, true);
  card.addEventListener("pointerenter", ({ pointerType }) => pointerType === "touch" || play());
  card.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || picture.stop());
  card.addEventListener("focusin", () => card.querySelector(":focus-visible") && play());
  card.addEventListener("focusout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Node && card.contains(relatedTarget))) picture.stop();
  });
  card.addEventListener("click", () => picture.stop());
  return picture.canvas;
}

/** Nothing hovers on a touch screen. There, the whole picture nearest the middle plays once when a scroll ends. */
function playMiddle() {
  const top = document.querySelector("dialog[open]") ?? document;
  const offsets = onPage().flatMap((picture) => {
    const { left, right, top: y, bottom, width } = picture.canvas.getBoundingClientRect();
    const isWhole = width > 0 && left >= 0 && right <= innerWidth && y >= 0 && bottom <= innerHeight;
    const offset = Math.hypot(left + right - innerWidth, y + bottom - innerHeight);
    return isWhole && top.contains(picture.canvas) ? { picture, offset } : [];
  });
  offsets.sort((a, b) => a.offset - b.offset)[0]?.picture.play(0, false);
}

let resting = 0;
addEventListener(
  "scroll",
  () => {
    if (!cannotHover.matches || Reflect.get(navigator, "connection")?.saveData) return;
    clearTimeout(resting);
    resting = setTimeout(playMiddle, DWELL_MS.scroll);
  },
  { capture: true, passive: true },
);
preferencesChanged.on(() => {
  for (const { view } of onPage()) view?.draw();
});
