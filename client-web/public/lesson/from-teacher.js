// What passes between a pupil and the teacher beside the answers: a request for help, and answers that are on show.

import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { worker } from "./worker.js";

/** @import { Notifier, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { LessonRoutes } from "./routes.js" */

/**
 * @param {Ui<RoomState & Notifier>} ui
 * @param {LessonRoutes} routes
 */
export function helpButton(ui, routes) {
  const { editor } = ui;
  let isWanted = editor.room.answers?.help ?? false;
  let isAsking = false;
  editor.room.applied.on((event) => {
    if (event.type === "answers") isWanted = event.help;
  });
  async function toggle() {
    if (isAsking) return;
    isAsking = true;
    try {
      isWanted = (await routes.askForHelp(!isWanted)).wanted;
      editor.notify(isWanted ? "Your teacher can see that you need help." : "You have taken your hand down.");
    } catch (error) {
      editor.reportError(error);
    }
    isAsking = false;
    editor.refresh();
  }
  const element = button(
    { class: "raise-hand", "aria-label": "I need help", title: "I need help", onclick: toggle },
    icon("hand"),
    "Help",
  );
  ui.pressed(element, () => isWanted);
  return element;
}

/**
 * @param {RoomState} editor
 * @param {LessonRoutes} routes
 * @param {() => void} arrived Called when another question's answers are put on show.
 */
export function shownSection({ room }, routes, arrived) {
  const heading = el("h2", { id: "shown-title", class: "eyebrow" }, "Your teacher is showing the class's answers");
  const element = el("section", { class: "on-show", "aria-labelledby": heading.id, hidden: true });
  /** @type {typeof room.answers} */
  let fetchedFor = null;
  /** @type {string | undefined} */
  let onShow;
  const fetchShown = worker(async () => {
    const news = room.answers;
    if (news === fetchedFor) return false;
    const [shown, view] = news?.shown ? await Promise.all([routes.shown(), import("../class/shown-answers.js")]) : [];
    fetchedFor = news;
    element.hidden = !shown?.question;
    element.replaceChildren(...(shown?.question && view ? [heading, view.shownAnswers(shown)] : []));
    if (shown?.question && shown.question.id !== onShow) arrived();
    onShow = shown?.question?.id;
    return true;
  });
  room.applied.on(({ type }) => type === "answers" && fetchShown());
  fetchShown();
  return element;
}
