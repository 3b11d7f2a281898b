// The notes on the room's canvas: drawing, picking, dragging and typing them. `editor.notes` has it once it is wanted.

import { drawNote, layOutNote } from "../canvas/draw-notes.js";
import { canvasLettering } from "../canvas/lettering.js";
import { colourOf } from "../canvas/palette.js";
import { DASH } from "../canvas/pen.js";
import { clamp } from "../common/numbers.js";
import { contains, discOf, snap } from "../scene/geometry.js";
import { lockedProperties } from "../scene/locks.js";
import { idsOf, inOrder, lookUp } from "../scene/scene.js";
import { allowedMovesOfInside, limitMove } from "../scene/walls.js";
import { typeNote } from "./note-input.js";

/** @import { NoteValues } from "../canvas/draw-notes.js" */
/** @import { Painter, ToolContext } from "../editor/interfaces.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Note, SceneObject } from "../scene/scene.js" */
/** @import { Gesture, Pointer } from "./registry.js" */

const OUTLINE_PIXELS = 3;

/** @param {ToolContext} editor */
export function notesOf(editor) {
  editor.notes ??= new NoteLayer(editor);
  return editor.notes;
}

export class NoteLayer {
  #editor;
  /** @type {Map<Id, Point>} Where this member has dragged notes to, until the room has answered. */
  #dragged = new Map();
  /** @type {Set<NoteValues>} New notes that the room does not have yet. */
  #unconfirmed = new Set();
  /** @type {Note | undefined} */
  #beingTyped;

  /** @param {ToolContext} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.refresh();
  }

  /** @param {NoteValues & { id?: Id }} note */
  #layOut(note) {
    const { scene, camera } = this.#editor;
    return layOutNote(note, scene.settings, camera.scale, this.#dragged.get(note.id ?? -1));
  }

  /** @type {Painter} */
  paint = (pen, palette, context) => {
    const { scene, room, selection, overlay, camera } = this.#editor;
    const notes = scene.objects.note;
    const write = canvasLettering(context);
    for (const note of inOrder(notes.values())) {
      if (note !== this.#beingTyped) drawNote(pen, write, note, this.#layOut(note), palette);
    }
    for (const note of this.#unconfirmed) drawNote(pen, write, note, this.#layOut(note), palette, DASH);
    /** @type {(ids: Iterable<Id>, stroke: string, alpha: number) => void} */
    const outline = (ids, stroke, alpha) => {
      const by = OUTLINE_PIXELS / camera.scale;
      for (const note of lookUp(notes, ids).filter((note) => note !== this.#beingTyped)) {
        const { left, right, bottom, top } = this.#layOut(note).box;
        pen.box(
          { left: left - by, right: right + by, bottom: bottom - by, top: top + by },
          { stroke, alpha, width: 2 },
        );
      }
    };
    for (const member of room.others) outline(member.selection ?? [], colourOf(member), 0.6);
    outline([overlay.hover ?? -1], palette.accent, 0.4);
    outline(selection, palette.accent, 1);
  };

  /**
   * The topmost note at a point.
   * @param {Point} point
   */
  at(point) {
    return inOrder(this.#editor.scene.objects.note.values()).findLast((note) =>
      contains(this.#layOut(note).box, point),
    );
  }

  /**
   * The ids of the notes that lie wholly in a box.
   * @param {Box} box
   */
  within(box) {
    return [...this.#editor.scene.objects.note.values()].flatMap((note) => {
      const { left, right, bottom, top } = this.#layOut(note).box;
      return contains(box, { x: left, y: top }) && contains(box, { x: right, y: bottom }) ? note.id : [];
    });
  }

  /**
   * Whether this member may not change these properties of a note.
   * @param {Note} note
   * @param {string[]} names
   */
  #isBarred(note, names) {
    const editor = this.#editor;
    const isListed = lockedProperties(editor.scene.settings).some((name) => names.includes(name));
    return !editor.may(note.locked || isListed ? "host" : "edit");
  }

  /**
   * Drags a selection that has notes in it. Its masses go along while the room is paused.
   * @param {Pointer} press
   * @param {SceneObject} object What was pressed, which is selected by now.
   * @param {boolean} wasAlone Whether it was all that was selected before. A click on a note then opens its text.
   * @returns {Gesture | undefined} Nothing if this is a drag of masses alone.
   */
  drag(press, object, wasAlone) {
    const editor = this.#editor;
    const { scene, held } = editor;
    const { running } = editor.room.status;
    const notes = editor.selected.note.filter((note) => !this.#isBarred(note, ["x", "y"]));
    const pressed = object.objectKind === "note" ? object : undefined;
    if (!pressed && (running || notes.length === 0)) return undefined;
    const click = () => (pressed && wasAlone ? this.edit(pressed) : editor.select([object.id]));
    if (pressed && !notes.includes(pressed))
      return { up: ({ dragged }) => (dragged ? editor.notify("That is locked.") : click()) };

    const masses = running ? [] : editor.involvedMasses;
    const discs = masses.map(discOf);
    const origins = notes.map(({ x, y }) => ({ x, y }));
    /** @type {import("../editor/held-masses.js").Positions} */
    const places = new Map();
    let by = { x: 0, y: 0 };
    held.previews.add(places);
    const end = () => {
      for (const { id } of notes) this.#dragged.delete(id);
      held.endPreview(places, false);
    };
    return {
      move: (pointer) => {
        if (!pointer.dragged) return;
        const { settings } = scene;
        const [{ x, y }] = origins;
        const to = snap(settings, { x: x + pointer.x - press.x, y: y + pointer.y - press.y });
        const inside = { x: clamp(to.x, 0, settings.width) - x, y: clamp(to.y, 0, settings.height) - y };
        by = limitMove(allowedMovesOfInside(settings, discs), inside);
        /** @param {Point} from */
        const moved = (from) => ({ x: from.x + by.x, y: from.y + by.y });
        for (const [index, { id }] of notes.entries()) this.#dragged.set(id, moved(origins[index]));
        for (const [index, mass] of masses.entries()) places.set(mass, moved(discs[index]));
        editor.redraw.emit();
      },
      async up({ dragged }) {
        if (!dragged) click();
        else if (by.x || by.y)
          await editor.run({ type: "move", ids: idsOf([...masses, ...notes]), dx: by.x, dy: by.y });
        end();
      },
      cancel: end,
    };
  }

  /**
   * Asks for the text of a new note, and adds it.
   * @param {Point} corner
   */
  async add({ x, y }) {
    const note = { name: "", text: "", x, y, colour: null };
    note.text = (await typeNote(this.#editor, note)) ?? "";
    if (note.text) await this.#send(note);
  }

  /** @param {NoteValues} note */
  async #send({ name, text, x, y, colour }) {
    const editor = this.#editor;
    const values = { name, text, x, y, colour };
    this.#unconfirmed.add(values);
    editor.refresh();
    const id = (await editor.run({ type: "add_note", ...values }))?.id;
    this.#unconfirmed.delete(values);
    if (id && editor.selection.size === 0 && editor.tools.name === "select" && !editor.tools.gesture)
      editor.select([id]);
    editor.refresh();
  }

  /**
   * Lets someone type in a note where it stands. One that is left with no words is deleted.
   * @param {Note} note
   */
  async edit(note) {
    const editor = this.#editor;
    if (this.#isBarred(note, ["text"])) return editor.notify("That is locked.");
    const before = note.text;
    this.#beingTyped = note;
    editor.refresh();
    const text = await typeNote(editor, note);
    this.#beingTyped = undefined;
    editor.refresh();
    if (text === undefined || text === before) return;
    const ids = [note.id];
    // What was typed is kept even if someone deleted the note meanwhile.
    if (!editor.scene.has(note.id)) return void (text && this.#send({ ...note, text }));
    editor.run(text || note.name ? { type: "change_notes", ids, text } : { type: "delete", ids });
  }
}
