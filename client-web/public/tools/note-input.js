// The box in which a note is typed, over the place where it is drawn.

import { coloursOfNote, layOutNote, NOTE } from "../canvas/draw-notes.js";
import { currentPalette } from "../canvas/palette.js";
import { clamp } from "../common/numbers.js";
import { NOTE_PROPERTIES } from "../protocol/annotation-tables.js";
import { byId, el } from "../ui/dom.js";

/** @import { NoteValues } from "../canvas/draw-notes.js" */
/** @import { RoomState, Viewport } from "../editor/interfaces.js" */

/** A phone zooms in on any field with smaller text. */
const LEAST_FONT_PIXELS = { fine: 13, coarse: 16 };
const MARGIN_PIXELS = 6;

/**
 * Enter or leaving accepts what was typed, and Escape cancels it.
 * @param {RoomState & Viewport} editor
 * @param {NoteValues} note
 * @returns {Promise<string | undefined>} Nothing if it was cancelled.
 */
export function typeNote({ scene, camera }, note) {
  const canvas = byId("canvas");
  const { kind } = NOTE_PROPERTIES.text;
  const maxlength = kind.type === "text" && kind.longest;
  const attributes = { class: "note-input", "aria-label": "Text of the note", placeholder: "Type a note" };
  const input = el("textarea", { ...attributes, maxlength, rows: 1, enterkeyhint: "done" }, note.text);
  const { fill, ink } = coloursOfNote(note, currentPalette(scene.settings.backdrop));
  const least = LEAST_FONT_PIXELS[matchMedia("(pointer: coarse)").matches ? "coarse" : "fine"];

  function place() {
    const { box, size } = layOutNote(note, scene.settings, camera.scale);
    const { style } = input;
    Object.assign(style, { background: fill, color: ink, fontSize: `${Math.max(size, least)}px`, height: "auto" });
    Object.assign(style, { width: `${NOTE.width + 2 * NOTE.padding}em`, padding: `${NOTE.padding}em` });
    Object.assign(style, { lineHeight: NOTE.line });
    style.height = `${input.scrollHeight}px`;
    const { left, top } = canvas.getBoundingClientRect();
    /** @type {(at: number, spare: number) => string} */
    const within = (at, spare) => `${clamp(at, MARGIN_PIXELS, spare - MARGIN_PIXELS)}px`;
    style.left = within(left + camera.screenX(box.left), innerWidth - input.offsetWidth);
    style.top = within(top + camera.screenY(box.top), innerHeight - input.offsetHeight);
  }

  canvas.after(input);
  place();
  const stopFollowing = camera.moved.on(place);
  input.addEventListener("input", place);
  input.focus();
  input.setSelectionRange(input.value.length, input.value.length);
  return new Promise((resolve) => {
    let isCancelled = false;
    input.addEventListener("keydown", (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      isCancelled = event.key === "Escape";
      canvas.focus();
    });
    input.addEventListener("blur", () => {
      // Going to another window, as to copy something, leaves it open.
      if (document.activeElement === input) return;
      stopFollowing();
      input.remove();
      resolve(isCancelled ? undefined : input.value.replace(/[\p{Cc}\u2028\u2029 ]+/gu, " ").trim());
    });
  });
}
