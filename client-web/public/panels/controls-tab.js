// The tab in which an author lists, edits and deletes a scene's controls and readouts, and chooses its instruments.

import { capitalised } from "../common/text.js";
import { subjectOf } from "../editor/control-values.js";
import { drawGlow } from "../editor/draw-overlay.js";
import { referencesOf } from "../scene/kinds.js";
import { READOUT_QUANTITIES } from "../scene/readouts.js";
import { inOrder, lookUp } from "../scene/scene.js";
import { labelOf, objectsOf } from "../scene/scene-controls.js";
import { button, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { controlForm, readoutForm } from "./control-form.js";
import { labelOfProperty, listed } from "./control-words.js";
import { instrumentsTable } from "./offered-instruments.js";
import { group } from "./sections.js";

/** @import { Canvas, FieldContext, Network, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Id } from "../protocol/types.js" */
/** @import { Control, Readout, SceneMirror } from "../scene/scene.js" */
/** @import { Drawer } from "./drawer.js" */

/** @type {Id | undefined} One entry is open at a time, so each kind has one form, which moves to it. */
let opened;

/**
 * Shows a control's or a readout's fields.
 * @param {Ui} ui
 * @param {Drawer} drawer
 * @param {Id} id
 */
export async function openEntry(ui, drawer, id) {
  opened = id;
  await drawer.open("controls");
  ui.updateNow();
  const toggle = document.querySelector(`#drawer .entry [aria-expanded="true"]`);
  if (toggle instanceof HTMLElement) toggle.focus();
  toggle?.closest(".entry")?.scrollIntoView({ block: "nearest" });
}

/**
 * An entry's label, and a summary such as "Slider · Mass · Bob".
 * @param {SceneMirror} scene
 * @param {Control | Readout} entry
 */
function describe(scene, entry) {
  /** @type {(what: string, ...style: string[]) => { label: string, about: string }} */
  const words = (what, ...style) => ({
    label: labelOf(scene, entry, what),
    about: [...style, what, listed(objectsOf(scene, entry))].join(" · "),
  });
  if (entry.objectKind === "readout") return words(READOUT_QUANTITIES[entry.quantity].label);
  const { kind, property } = subjectOf(scene, entry);
  return words(labelOfProperty(kind, property), capitalised(entry.style));
}

/**
 * @param {Ui<FieldContext & Selecting & Canvas & Network>} ui
 * @param {Drawer} drawer
 */
export function controlsPanel(ui, drawer) {
  const { editor } = ui;
  const { scene } = editor;
  /** @type {Id | undefined} */
  let pointed;

  /**
   * @template {Control | Readout} T
   * @param {Map<Id, T>} entries
   * @param {(ui: Ui<FieldContext>, shown: () => T[]) => HTMLElement} makeForm
   */
  function listOf(entries, makeForm) {
    const shown = () => [entries.get(opened ?? -1) ?? []].flat();
    const form = makeForm(ui, /** @type {() => T[]} */ (shown));
    const list = el("ul");
    const show = keyedList(list, (/** @type {T} */ { id, objectKind }) => {
      const [title, summary] = [el("bdi"), el("small")];
      const toggle = button(
        { class: "collapse-toggle" },
        icon("chevron"),
        el("span", { class: "name" }, title, summary),
      );
      toggle.addEventListener("click", () => {
        // A phone leaves the focus in a field when a button is tapped. What was typed there is for the entry that was open.
        toggle.focus();
        opened = opened === id ? undefined : id;
        editor.refresh();
      });
      const remove = button({ title: "Delete" }, icon("bin"));
      remove.addEventListener("click", async () => {
        list
          .closest("fieldset")
          ?.querySelector(/** @type {"button"} */ (".commands button"))
          ?.focus();
        if (await editor.run({ type: "delete", ids: [id] })) editor.notifyUndoable(`Deleted the ${objectKind}.`);
      });
      const element = el("li", { class: "entry" }, el("div", { class: "heading" }, toggle, remove));
      for (const [type, to] of Object.entries({ pointerenter: id, pointerleave: undefined })) {
        element.addEventListener(type, () => {
          pointed = to;
          editor.redraw.emit();
        });
      }
      /** @param {T} entry */
      function update(entry) {
        const { label, about } = describe(scene, entry);
        setText(title, label);
        setText(summary, about);
        toggle.setAttribute("aria-expanded", String(id === opened));
        remove.setAttribute("aria-label", `Delete ${label}`);
        remove.hidden = !editor.may(entry.locked ? "host" : "edit");
        if (id !== opened || form.parentNode === element) return;
        element.append(form);
        editor.refresh();
      }
      return { element, update };
    });
    ui.watch(() => {
      if (!list.closest("[hidden]")) show(inOrder(entries.values()));
    });
    ui.when(() => shown().length, form);
    return list;
  }

  /** @type {(label: string, use: (module: typeof import("./add-control.js")) => unknown) => HTMLElement} */
  const adds = (label, use) => {
    const run = () => editor.load(import("./add-control.js"), use);
    return el("div", { class: "commands" }, ui.button({ label, run }, "text"));
  };
  /** @type {(entries: Map<Id, unknown>, text: string) => HTMLElement} */
  const whileNone = (entries, text) => ui.when(() => entries.size === 0, el("p", { class: "note" }, text));
  const { control: controls, readout: readouts } = scene.objects;
  const groups = [
    group(
      "Controls",
      whileNone(controls, "A slider, switch, choice or button that anyone who may play can use."),
      listOf(controls, controlForm),
      adds("Add a control", ({ addControl }) => addControl(ui, drawer)),
    ),
    group(
      "Readouts",
      whileNone(readouts, "A measurement that is always in view, such as an extension or a period."),
      listOf(readouts, readoutForm),
      adds("Pin a readout", ({ pinReadout }) => pinReadout(ui, drawer)),
    ),
    group("Instruments", instrumentsTable(ui)),
  ];

  let wasInView = false;
  ui.watch(() => {
    const isInView = !groups[0].closest("[hidden]");
    if (isInView !== wasInView) editor.redraw.emit();
    wasInView = isInView;
  });
  editor.painters.add((pen, palette) => {
    const entry = wasInView && (scene.get(pointed ?? -1) ?? scene.get(opened ?? -1));
    if (!entry) return;
    const ids = referencesOf(entry.objectKind, entry);
    // A glow over a mass would only muddy it.
    const others = ids.filter((id) => !scene.masses.has(id));
    drawGlow(pen, scene, others, palette.hinge, 0.5);
    pen.circles(lookUp(scene.masses, ids), { stroke: palette.hinge, width: 3 }, { grow: 4 });
  });
  return groups;
}
