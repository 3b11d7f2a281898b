// Choosing a lesson for a class: the list to choose from, and one lesson with what can be done with it.

import { deviceStore } from "../common/storage.js";
import { count, dateOf, explain } from "../common/text.js";
import { forgetLessonKey, lessonKeyOf } from "../library/device-storage.js";
import { lessonKeyField, workingKey } from "../library/lesson-keys.js";
import { buildLessonList } from "../library/lesson-list.js";
import { chooseScene } from "../library/scene-chooser.js";
import { deleteLesson, fetchOutline, lessonPictureUrl } from "../protocol/lesson-library.js";
import { ask } from "../ui/ask.js";
import { button, copyText, el, setText } from "../ui/dom.js";
import { classNameField, startClass, startNamedClass } from "./start.js";

/** @import { LessonSummary } from "../protocol/types.js" */

const NO_KEY =
  "This browser does not have its key. The lesson holds answers, so only whoever has that can run or edit it. " +
  "Ask its author for the key, or for the lesson's file.";

/** @param {LessonSummary} lesson */
function outlineOf({ name, pages, questions, updated }) {
  const list = el("ol");
  const summary = [count(pages, "page"), count(questions, "question"), ...(updated ? [dateOf(updated)] : [])];
  const fill = () =>
    fetchOutline(name).then(
      ({ pages }) =>
        list.replaceChildren(...pages.map(({ title }) => el("li", { dir: "auto" }, title || "Untitled page"))),
      (error) => setText(list, explain(error)),
    );
  return el("details", { class: "outline", ontoggle: fill }, el("summary", {}, summary.join(" · ")), list);
}

/**
 * @param {LessonSummary} lesson
 * @param {() => unknown} onChanged The list is out of date.
 * @param {{ updated: number }} [newer] This browser's draft of it, if that has changes which the library lacks.
 */
export function openLesson(lesson, onChanged, newer) {
  const { name, title, description, bundled } = lesson;
  const picture = el("img", { class: "preview", alt: "", src: lessonPictureUrl(lesson) });
  const status = el("p", { class: "note", role: "status" });
  const typed = lessonKeyField(name);
  const lacking = el("div", { class: "lacking" }, el("p", { class: "warning" }, NO_KEY), typed.element);
  const mayHaveKey = !bundled && Boolean(lessonKeyOf(name) || deviceStore.get("admin", ""));
  const keyPlace = el("div", { hidden: bundled || mayHaveKey }, !bundled && !mayHaveKey && lacking);

  async function provenKey() {
    if (bundled) return undefined;
    if (lacking.isConnected) return typed.read();
    // A lesson that has been deleted has no key to ask for.
    await fetchOutline(name);
    const key = await workingKey(name);
    if (key) return key;
    keyPlace.append(lacking);
    keyPlace.hidden = false;
    throw new Error("This browser's key is not that of the lesson which has this name now.");
  }

  async function remove() {
    await deleteLesson(name, (await provenKey()) ?? "");
    forgetLessonKey(name);
    picture.closest("dialog")?.close();
    onChanged();
  }
  const warning = "It goes from the library. Classes that run it, and drafts of it, keep their copies.";
  const confirm = () => ask(`Delete “${name}”?`, [warning], { label: "Delete", danger: true, run: remove });
  const key = bundled ? "" : lessonKeyOf(name);
  const copy = () =>
    setText(status, copyText(key) ? "Copied. With this key, another teacher can run, change and delete it." : key);
  const extras = el(
    "div",
    { class: "searching" },
    key && button({ class: "text-button", onclick: copy }, "Copy its key"),
    button({ class: "text-button", onclick: confirm }, "Delete…"),
    status,
  );

  async function edit() {
    await provenKey();
    location.assign(`/write?lesson=${encodeURIComponent(name)}`);
    return true;
  }
  const naming = classNameField();
  const start = async () => startNamedClass({ lesson: name, key: await provenKey() }, naming.input.value);
  const about = [!bundled && title !== name && title, description].filter(Boolean).join(": ");
  const changes =
    newer &&
    `Your draft of ${dateOf(newer.updated)} is not saved to the library. “Edit” opens it, and a class that you start ` +
      "here gets the library's version.";
  return ask(
    bundled ? title : name,
    [
      picture,
      about || null,
      changes ? el("p", { class: "warning" }, changes) : null,
      outlineOf(lesson),
      mayHaveKey && extras,
      keyPlace,
      naming.element,
    ],
    { label: bundled ? "Edit a copy" : "Edit", run: edit },
    { label: "Start a class", run: start },
  );
}

/** Offers the lessons, and then the scenes. */
export function chooseForClass() {
  chooseScene("Start a class", "Choose a lesson, or a scene to hand out by itself.", startClass, {
    label: "Lessons",
    search: "Search the lessons",
    build(elements) {
      const refresh = buildLessonList(elements, {
        // The editor brings in any scene that is still in a room, and can show what is unfinished.
        draft: ({ id }) => location.assign(`/write?draft=${id}&start`),
        lesson: (lesson, newer) => openLesson(lesson, refresh, newer),
      });
      refresh();
    },
  });
}
