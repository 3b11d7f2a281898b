// Hands each press to the tool in use. A tool is idle until a press, and answers that with a gesture, which ends in
// exactly one of `up` and `cancel`. Escape, a second finger and a lost pointer all cancel it. So does a lost
// connection, unless the gesture lasts.

import { panGesture } from "./pan.js";
import { TOOLS } from "./registry.js";

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, ToolName } from "./registry.js" */

export class Toolbox {
  /** @type {ToolName} */
  name;
  /** @type {import("../scene/shapes.js").ShapeName} */
  shape = "rope";
  /** Whether the Chain tool lays rods rather than springs. */
  rods = false;
  /** The distance between the masses that the Shapes and Chain tools lay. */
  spacing = 40;
  /** While Space is down, any press pans. */
  panKey = false;
  /** "Select more": acts as Shift on a touch screen. */
  adding = false;
  /** @type {Pointer | null} */
  pointer = null;
  /** @type {Gesture | undefined} */
  gesture;

  #editor;
  #tool;

  /** @param {ToolContext} editor */
  constructor(editor) {
    this.#editor = editor;
    this.name = this.starting;
    this.#tool = TOOLS[this.name].make(editor);
    let { starting } = this;
    let { role } = editor.room;
    let wasOnline = true;
    editor.connection.changed.on(() => {
      if (wasOnline && !editor.connection.online && !this.gesture?.lasts?.()) this.interrupt();
      wasOnline = editor.connection.online;
    });
    editor.room.applied.on(({ type }) => {
      // A snapshot replaces every mass that a gesture may have hold of.
      if (type === "snapshot" || (type === "welcome" && !this.gesture?.lasts?.())) this.interrupt();
      else if (type === "changed" || type === "ack" || type === "error") this.#checkDraft();
      else if (type === "status" && !this.gesture) this.#refresh();
      if (role !== editor.room.role && !editor.canEdit) this.use("select");
      role = editor.room.role;
      // If the scene's starting tool changes while it is still in use, switch to the new one.
      if (starting !== this.starting && this.name === starting && !this.gesture) this.use(this.starting);
      starting = this.starting;
    });
  }

  /** @returns {ToolName} The tool that the scene asks for. */
  get starting() {
    const { tool } = this.#editor.scene.settings;
    return tool === "usual" || !this.#editor.canEdit ? "select" : tool;
  }

  /** Whether the tool in use draws links by hand. */
  get isLinking() {
    return ["spring", "rod", "chain"].includes(this.name);
  }

  get hint() {
    return this.#tool.hint();
  }

  /** @param {ToolName} name */
  use(name) {
    this.interrupt();
    this.name = name;
    this.adding = false;
    this.#tool = TOOLS[name].make(this.#editor);
    if (this.pointer) this.move(this.pointer);
  }

  /** @param {Pointer} pointer */
  down(pointer) {
    if (this.gesture) this.interrupt();
    this.#track(pointer);
    const pans = this.panKey || (pointer.button !== "left" && !this.#tool.allButtons);
    this.gesture = pans ? panGesture(this.#editor, pointer) : this.#tool.down(pointer);
    this.#editor.refresh();
  }

  /** @param {Pointer} pointer */
  move(pointer) {
    this.#track(pointer);
    if (this.gesture) this.gesture.move?.(pointer);
    else this.#tool.hover?.(pointer);
  }

  /** @param {Pointer} pointer */
  up(pointer) {
    const { gesture } = this;
    this.gesture = undefined;
    gesture?.up?.(pointer);
    this.#editor.showOverlay({});
    this.move(pointer);
    this.#editor.refresh();
  }

  /** The pointer has left the canvas, or the finger has lifted. */
  leave() {
    if (this.gesture) return;
    this.pointer = null;
    // A tap can end before the presence timer fires, so send its position first.
    this.#editor.presence.flush();
    this.#editor.presence.show({ cursor: null });
    const draft = this.#tool.draft?.();
    this.#editor.showOverlay(draft ? { draft } : {});
  }

  /** Cancels the gesture and any half-made spring. */
  interrupt() {
    const { gesture } = this;
    this.gesture = undefined;
    gesture?.cancel?.();
    this.#tool.reset?.();
    this.#editor.showOverlay({});
    this.#editor.refresh();
  }

  /** Each press of Escape backs out one step further. */
  escape() {
    if (this.gesture || this.#tool.draft?.()) this.interrupt();
    else if (this.name !== "select") this.use("select");
    else this.#editor.select([]);
  }

  /** @param {Pointer} pointer */
  #track(pointer) {
    this.pointer = pointer;
    this.#editor.presence.show({ cursor: { x: pointer.x, y: pointer.y } });
  }

  #checkDraft() {
    const editor = this.#editor;
    const { draft } = editor.overlay;
    if (!draft) return;
    // The builder learns a new mass's id only after every listener has seen this event.
    setTimeout(() => {
      if (editor.overlay.draft !== draft || editor.builder.follow(draft) === draft) return;
      if (!editor.builder.follow(draft)) {
        this.interrupt();
        editor.notify("The mass that your spring started from is gone.");
      } else {
        this.#refresh();
      }
    });
  }

  /** Updates the tool's preview. */
  #refresh() {
    if (this.pointer) this.move(this.pointer);
    else this.leave();
  }
}
