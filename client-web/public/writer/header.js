// The lesson editor's top bar: the title, whether the draft is stored, undo, and what can be done with the lesson.

import { messageOf } from "../common/text.js";
import { deleteDraft } from "../library/drafts.js";
import { isLessonFile } from "../protocol/lesson-format.js";
import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { ask } from "../ui/ask.js";
import { button, byId, el, isTyping, setText } from "../ui/dom.js";
import { reportRefusal } from "../ui/file-report.js";
import { acceptDrops, chooseFile } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { popover } from "../ui/popover.js";
import { Form } from "./form.js";
import { openLessonFile } from "./opening.js";
import { saveToLibrary } from "./save-to-library.js";
import { useScene } from "./scene-form.js";
import { classOf, download, teach, tryAsPupil, updateClass } from "./using.js";
import { working } from "./working.js";

/** @import { Session } from "./using.js" */

/**
 * A lesson opens as a draft of its own, and a scene goes on the page that is shown.
 * @param {Session} session
 * @param {File} file
 */
async function open({ writer, autosave, rooms }, file) {
  /** @param {import("./opening.js").Opened} opened */
  const withoutStorage = ({ draft, scenes }) => {
    const run = () => {
      autosave.branch();
      writer.replace(draft, scenes);
      autosave.store();
    };
    const why = "This browser cannot store it as a draft. It can take the place of the lesson on this page.";
    ask(`Open ${file.name} here?`, [why], { label: "Open it here", run });
  };
  try {
    if (await isLessonFile(file)) await openLessonFile(file, withoutStorage);
    else await useScene(writer, rooms, (writer.page ?? writer.draft.pages[0]).id, { file });
  } catch (error) {
    reportRefusal(file.name, messageOf(error));
  }
}

/** @param {Session} session */
async function duplicate({ writer, autosave, rooms }) {
  await rooms.collect();
  if (!(await autosave.flush())) throw new Error(`${autosave.trouble}, so there can be no second draft.`);
  autosave.branch();
  writer.edit(() => Object.assign(writer.draft, { title: `${writer.draft.title || "Untitled lesson"} (copy)` }));
  writer.notices.emit({ text: "This is the copy. The home page lists both." });
}

/** @param {Session} session */
function confirmDeletion({ autosave, rooms }) {
  const run = async () => {
    await Promise.all([rooms.discard(), autosave.flush()]);
    await deleteDraft(autosave.id);
    location.replace("/");
  };
  const warning = "It goes from this browser for good. Classes, files and the library keep their copies.";
  return ask("Delete this draft?", [warning], { label: "Delete", danger: true, run });
}

/**
 * @param {Session} session
 * @param {(use: (session: Session) => unknown) => () => unknown} doing
 */
function menu(session, doing) {
  /** @type {(label: string, onclick: () => unknown) => HTMLElement} */
  const item = (label, onclick) => button({ class: "menu-button", onclick }, label);
  const openFile = (/** @type {File} */ file) => doing(() => open(session, file))();
  acceptDrops(() => "Drop a lesson to open it, or a scene to put it on this page", openFile);
  const { element, sheet, show } = popover(
    button({ "aria-label": "Menu", title: "Menu" }, icon("menu")),
    "menu",
    el("div", {}, el("a", { class: "menu-button", href: "/" }, "Springroom home")),
    el(
      "div",
      {},
      el("a", { class: "menu-button", href: "/write" }, "New lesson"),
      item("Open a file…", () => chooseFile(openFile)),
      item("Duplicate the lesson", doing(duplicate)),
    ),
    el(
      "div",
      {},
      item("Download…", doing(download)),
      item("Save to the library…", doing(saveToLibrary)),
      classOf(session) && item("Update the class…", doing(updateClass)),
    ),
    el(
      "div",
      {},
      item("Delete this draft…", () => confirmDeletion(session)),
    ),
  );
  // Closed first, so that a dialog which the item opens hands the focus back to the menu's button.
  sheet.addEventListener("click", () => show(false), { capture: true });
  return element;
}

/** @param {Session} session */
function saveState({ autosave }) {
  const element = el("span", { id: "draft-state", class: "note" });
  const update = () => {
    const { trouble, isSaved, revision } = autosave;
    // A change is stored within moments, and saying so at each key would only flicker.
    const text = trouble ? "Not saved" : revision > 0 ? "Saved in this browser" : "";
    element.setAttribute("aria-busy", String(!isSaved && !trouble));
    if (element.title === text) return;
    element.title = text;
    element.classList.toggle("failed", Boolean(trouble));
    element.replaceChildren(...(text ? [icon(trouble ? "alert" : "saved"), el("span", {}, text)] : []));
  };
  autosave.changed.on(update);
  update();
  return element;
}

/** @param {Session} session */
function titleField({ writer }) {
  const form = new Form(writer);
  const set = (/** @type {string} */ title) => Object.assign(writer.draft, { title });
  const attributes = { most: MOST.title, placeholder: "The lesson's title", "aria-label": "Lesson title" };
  const { control, notes } = form.text({ owner: undefined, name: "title", value: "", set }, attributes);
  const update = () => {
    if (control.value !== writer.draft.title) control.value = writer.draft.title;
    document.title = `${writer.draft.title.trim() || "Untitled lesson"} · Springroom`;
    form.update();
  };
  writer.changed.on(update);
  update();
  return el("div", { class: "entry lesson-title" }, control, ...notes);
}

/** @param {Session} session */
function undoButtons({ writer }) {
  const undo = button({ "aria-label": "Undo", title: "Undo", onclick: () => writer.undo() }, icon("undo"));
  const redo = button({ "aria-label": "Redo", title: "Redo", onclick: () => writer.redo() }, icon("redo"));
  const update = () => {
    undo.setAttribute("aria-disabled", String(!writer.canUndo));
    redo.setAttribute("aria-disabled", String(!writer.canRedo));
  };
  writer.changed.on(update);
  update();
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    // A field for text has its own undo.
    const isInText = isTyping(event.target) && !(event.target instanceof HTMLSelectElement);
    if ((key !== "z" && key !== "y") || isInText || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    (key === "z" && !event.shiftKey ? undo : redo).click();
  });
  return el("div", { class: "undoing" }, undo, redo);
}

/** @param {Session} session */
export function buildHeader(session) {
  const { writer, autosave } = session;
  /** @param {(session: Session) => unknown} use */
  const doing = (use) => () => working(writer, async () => use(session));
  byId("bar").append(
    menu(session, doing),
    titleField(session),
    saveState(session),
    undoButtons(session),
    el(
      "div",
      { class: "using" },
      button({ class: "text-button", onclick: doing(tryAsPupil) }, icon("play"), "Try as a pupil"),
      button({ class: "primary", onclick: doing(teach) }, "Start a class"),
    ),
  );

  const words = el("span");
  byId("not-stored").append(
    words,
    button({ onclick: doing(download) }, "Download it"),
    button({ onclick: () => autosave.store() }, "Try again"),
  );
  autosave.changed.on(() => {
    byId("not-stored").hidden = !autosave.trouble;
    setText(words, `${autosave.trouble}, so your latest changes are only on this page.`);
  });
}
