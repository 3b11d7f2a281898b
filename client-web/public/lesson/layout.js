// Shares the screen between a lesson, the world and the panels. Elsewhere the bars float over a canvas that fills the
// window. Here they are moved into a grid in which the canvas has a cell of its own, so that nothing can cover it.

import { worldBox } from "../canvas/draw-scene.js";
import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Canvas, RoomState, Ui } from "../editor/interfaces.js" */

/** The ids of what each part of the grid takes in. */
const PARTS = {
  bar: ["header", "playback", "zoom", "room-actions"],
  dock: ["scene-controls", "side-panels"],
  panels: ["inspector", "drawer", "instruments"],
  tools: ["drive", "hint", "modes", "select-more", "links", "shapes", "undo-bar", "tools", "instrument-bar"],
  messages: ["banners", "notices"],
};
/** Pixels around the fitted world. */
const MARGIN = 8;
/** A world this much wider than it is high has its controls under it, rather than beside it. */
const WIDE = 1.7;
/** As in lesson-narrow.css: the text and the panels take turns in one place. */
const SHARED = "(max-width: 1099px)";

/** @typedef {"text" | "panels" | "world"} Front What has the space beside the world, where the screen is small. */

export class Layout {
  isOn = false;
  /** @type {Front} */
  #front = "text";
  #ui;
  #parts = Object.fromEntries(Object.keys(PARTS).map((name) => [name, el("div", { class: `lesson-${name}` })]));
  #world = el("div", { class: "lesson-world" });
  #grid;
  /** @type {Map<HTMLElement, Comment>} Marks where each element came from. */
  #homes = new Map();

  /**
   * @param {Ui<RoomState & Canvas>} ui
   * @param {HTMLElement} lesson
   * @param {() => boolean} hasScene
   */
  constructor(ui, lesson, hasScene) {
    const { editor } = ui;
    const { bar, dock, panels, tools } = this.#parts;
    this.#ui = ui;
    this.#grid = el("div", { id: "lesson-layout" }, bar, lesson, this.#world, dock, panels, tools);

    const usual = editor.viewpoint.margins;
    editor.viewpoint.margins = () =>
      this.isOn ? { left: MARGIN, right: MARGIN, top: MARGIN, bottom: MARGIN } : usual();
    ui.watch(() => {
      const { top, right } = worldBox(editor.scene.settings);
      if (this.#front === "panels" && !this.#hasPanel) this.#front = "text";
      this.#grid.style.setProperty("--aspect", String(right / top));
      this.#grid.dataset.front = hasScene() ? this.#front : "text";
      this.#grid.classList.toggle("wide-world", right / top > WIDE && !editor.canEdit);
      this.#grid.classList.toggle("text-only", !hasScene());
    });

    // A panel takes the focus when someone opens it, but not when a scene does.
    panels.addEventListener("focusin", () => this.bringForward("panels"));
    const uncover = (/** @type {Event} */ event) => {
      if (!this.isOn || !matchMedia(SHARED).matches || this.#front === "panels" || byId("instruments").hidden) return;
      // The button would close instruments that are open but out of sight.
      event.stopImmediatePropagation();
      this.bringForward("panels");
    };
    byId("measure").addEventListener("click", uncover, { capture: true });
    this.#holdStillUnderDrags();
    // On a phone on its side, a panel in front stops short of the lesson's messages and its bar.
    const measure = () => this.#grid.style.setProperty("--lesson-foot", `${lesson.offsetHeight}px`);
    new ResizeObserver(() => requestAnimationFrame(measure)).observe(lesson);
  }

  /** Where the banners and notices go, which the lesson puts beside its text. */
  get messages() {
    return this.#parts.messages;
  }

  get #hasPanel() {
    return PARTS.panels.some((id) => !byId(id).hidden);
  }

  /** @param {Front} front */
  bringForward(front) {
    if (front === this.#front) return;
    this.#front = front;
    this.#ui.updateNow();
  }

  /** The buttons that choose what is in front. */
  switches() {
    const ui = this.#ui;
    /** @type {(front: Front, word: string, label: string, name: import("../ui/icons.js").IconName) => HTMLElement} */
    const make = (front, word, label, name) => {
      const onclick = () => this.bringForward(front);
      return button(
        { class: `switch-front front-${front}`, "aria-label": label, title: label, onclick },
        icon(name),
        word,
      );
    };
    return [
      ui.when(() => this.#front !== "text", make("text", "Text", "Show the text", "file")),
      ui.when(() => this.#front !== "panels" && this.#hasPanel, make("panels", "Panel", "Show the panel", "sliders")),
      ui.when(() => this.#front === "text", make("world", "Larger", "Make the scene larger", "grow")),
    ];
  }

  /** @param {boolean} on */
  set(on) {
    if (on === this.isOn) return;
    this.isOn = on;
    const focused = document.activeElement;
    if (on) this.#moveIn();
    else this.#moveOut();
    document.body.classList.toggle("in-lesson", on);
    if (focused instanceof HTMLElement) (focused.isConnected ? focused : byId("canvas")).focus({ preventScroll: true });
    this.#ui.editor.viewpoint.fit();
  }

  #moveIn() {
    byId("chrome").append(this.#grid);
    // What lies between the canvas and the border, such as the ruler, is placed in the camera's pixels.
    const border = byId("border");
    const layers = [...(border.parentElement?.children ?? [])];
    const inWorld = layers.slice(layers.indexOf(byId("canvas")), layers.indexOf(border));
    this.#world.append(...inWorld.filter(({ id }) => id !== "announcer"));
    for (const [name, ids] of Object.entries(PARTS)) {
      for (const element of ids.map(byId)) {
        const home = new Comment();
        this.#homes.set(element, home);
        element.replaceWith(home);
        this.#parts[name].append(element);
      }
    }
  }

  #moveOut() {
    byId("border").before(...this.#world.children);
    for (const [element, home] of this.#homes) home.replaceWith(element);
    this.#homes.clear();
    this.#grid.remove();
  }

  /** A press may select something, and the bar or panel that then comes up must not resize the world under it. */
  #holdStillUnderDrags() {
    const { style } = this.#grid;
    this.#world.addEventListener(
      "pointerdown",
      () => {
        const { gridTemplateRows, gridTemplateColumns } = getComputedStyle(this.#grid);
        Object.assign(style, { gridTemplateRows, gridTemplateColumns });
      },
      { capture: true },
    );
    for (const type of ["pointerup", "pointercancel", "resize"])
      addEventListener(type, () => Object.assign(style, { gridTemplateRows: "", gridTemplateColumns: "" }));
  }
}
