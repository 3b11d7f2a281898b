// What a teacher can do with a class's lesson as a whole.

import { teachersKey } from "../common/stored-classes.js";
import { button, el } from "../ui/dom.js";
import { chooseFile, saveFile } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { popover } from "../ui/popover.js";
import { startClass } from "./start.js";

/** @import { Dashboard } from "./dashboard.js" */

/** @param {Dashboard} dashboard */
export function lessonMenu(dashboard) {
  const { routes, address } = dashboard;
  const title = () => dashboard.details.lesson?.title ?? "";
  /** @param {() => Promise<unknown>} work */
  const attempt = (work) => work().catch((error) => dashboard.reportError(error));
  /** @type {(label: string, work: () => Promise<unknown>) => HTMLElement} */
  const item = (label, work) => {
    const onclick = () => {
      menu.show(false);
      attempt(work);
    };
    return button({ class: "menu-button", onclick }, label);
  };
  /** @param {File} file */
  const correct = async (file) => {
    await dashboard.apply(routes.putLesson(file));
    dashboard.notices.emit({ text: "The class now has the corrected lesson." });
  };
  const href = `/write?class=${address.id}${teachersKey(address.id) ? "" : `#${address.key}`}`;
  const menu = popover(
    button({ class: "text-button" }, icon("menu"), el("span", {}, "Lesson")),
    "lesson-menu",
    item("Download the lesson", async () => saveFile(title() || "untitled", "lesson.json", await routes.lessonFile())),
    el("a", { class: "menu-button", href }, "Edit a copy"),
    item("Correct it from a file…", async () => chooseFile((file) => attempt(() => correct(file)))),
    item("Run again for another class…", async () => startClass({ file: await routes.lessonFile() }, title())),
  );
  return menu.element;
}
