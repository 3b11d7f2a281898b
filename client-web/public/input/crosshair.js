// The keyboard's pointer. Arrows move it and Enter is its button, so every tool works without a mouse.

import { clamp, formatNumber } from "../common/numbers.js";
import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { nudge } from "../editor/selection-edits.js";
import { discOf, snap } from "../scene/geometry.js";
import { wordsFor } from "../scene/names.js";
import { massAt } from "../scene/picking.js";
import { inOrder } from "../scene/scene.js";
import { FINE } from "./pointer.js";

/** @import { Commands, RoomState, Selecting, ToolState, Viewport } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Pointer } from "../tools/registry.js" */

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowDown: { x: 0, y: -1 },
  ArrowUp: { x: 0, y: 1 },
};
/** @type {Record<string, number | undefined>} */
const JUMPS = { "]": 1, "}": 1, "[": -1, "{": -1 };
/** World units for a press of an arrow, without Shift and with it. */
const STRIDE = { long: 10, short: 1 };
/** The view follows a crosshair that comes this near to its edge, in pixels. */
const EDGE = 80;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {RoomState & Commands & Selecting & Viewport & ToolState} editor
 * @param {(text: string) => void} announce Tells a screen reader.
 */
export function listenToCrosshair(canvas, editor, announce) {
  const { camera, scene, tools } = editor;
  /** @type {{ dragged: boolean } | null} */
  let press = null;
  let nudging = 0;

  const here = () => editor.crosshair ?? { x: Math.round(camera.x / 10) * 10, y: Math.round(camera.y / 10) * 10 };

  /**
   * @param {KeyboardEvent} event
   * @returns {Pointer}
   */
  function read({ shiftKey: shift, timeStamp: time }) {
    const at = here();
    editor.crosshair = at;
    const reach = FINE.reach / camera.scale;
    return { ...at, pixel: camera.toScreen(at), reach, button: "left", shift, time, dragged: press?.dragged ?? false };
  }

  /**
   * @param {Point} to
   * @param {KeyboardEvent} event
   */
  function moveTo({ x, y }, event) {
    editor.crosshair = { x, y };
    if (press) press.dragged = true;
    const pixel = camera.toScreen({ x, y });
    const dx = clamp(pixel.x, EDGE, camera.width - EDGE) - pixel.x;
    const dy = clamp(pixel.y, EDGE, camera.height - EDGE) - pixel.y;
    if (dx || dy) camera.pan(dx, dy);
    const pointer = read(event);
    tools.move(pointer);
    editor.redraw.emit();
    const mass = massAt(scene, pointer, pointer.reach);
    const place = [x, y].map((at) => formatWithUnit(Math.round(at), unitOf(scene.settings, METRE), formatNumber));
    announce([mass ? wordsFor(mass) : editor.notes?.at(pointer)?.text, ...place].filter(Boolean).join(", "));
  }

  /**
   * @param {Point} direction
   * @param {KeyboardEvent} event
   */
  function arrow(direction, event) {
    const { settings } = scene;
    const onGrid = settings.grid_snap && settings.grid_size > 0 && !event.shiftKey;
    const stride = onGrid ? settings.grid_size : STRIDE[event.shiftKey ? "short" : "long"];
    const by = { x: direction.x * stride, y: direction.y * stride };
    if (tools.name === "pan") {
      camera.pan(-4 * by.x, 4 * by.y);
    } else if (
      tools.name === "select" &&
      !press &&
      editor.canEdit &&
      editor.selectedMasses.length + editor.selected.note.length > 0
    ) {
      if (!event.repeat) nudging = editor.newGesture();
      nudge(editor, by, nudging);
    } else {
      const to = { x: here().x + by.x, y: here().y + by.y };
      moveTo(onGrid ? snap(settings, to) : to, event);
    }
  }

  /** @type {number | undefined} The mass last jumped to, which may have moved on since. */
  let visited;

  canvas.addEventListener("keydown", (event) => {
    const [direction, jump] = [ARROWS[event.key], JUMPS[event.key]];
    // Many layouts type brackets with AltGr, which some systems report as Ctrl and Alt.
    if (event.metaKey || (!jump && (event.ctrlKey || event.altKey))) return;
    if (direction) {
      arrow(direction, event);
    } else if (jump) {
      const masses = inOrder(scene.masses.values());
      const index = masses.findIndex((mass) => mass.id === visited);
      const next = masses.at(index < 0 ? Math.min(jump, 0) : (index + jump) % masses.length);
      visited = next?.id;
      if (next) moveTo(discOf(next), event);
    } else if (event.key === "Enter") {
      // It went down elsewhere, as in the title, which hands the focus to the canvas.
      if (event.repeat && !press) return;
      if (!press) tools.down(read(event));
      press ??= { dragged: false };
    } else {
      return;
    }
    event.preventDefault();
  });

  canvas.addEventListener("keyup", (event) => {
    // The crosshair is also how the canvas shows that Tab has brought the focus to it.
    if (event.key === "Tab") moveTo(here(), event);
    if (event.key !== "Enter" || !press) return;
    const pointer = read(event);
    press = null;
    tools.up(pointer);
  });

  canvas.addEventListener("blur", () => {
    if (press) tools.interrupt();
    press = null;
  });

  // Moving the mouse hides the crosshair.
  canvas.addEventListener("pointermove", (event) => {
    if (!editor.crosshair || press || !(event.movementX || event.movementY)) return;
    editor.crosshair = null;
    editor.redraw.emit();
  });
}
