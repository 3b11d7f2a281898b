// The buttons in the dashboard's header: freeze, hand out a scene, race, and the hidden values.

import { count } from "../common/text.js";
import { chooseScene } from "../library/scene-chooser.js";
import { isLessonFile } from "../protocol/lesson-format.js";
import { button, byId } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openHidden } from "./hidden-values.js";

/** @import { Dashboard } from "./dashboard.js" */

/** @param {Dashboard} dashboard */
export function buildCommands(dashboard) {
  const freeze = button({
    class: "primary",
    onclick: () => dashboard.setRules({ frozen: !dashboard.details.rules.frozen }),
  });
  dashboard.watch(({ rules: { frozen } }) => {
    const word = frozen ? "Unfreeze" : "Freeze all";
    if (freeze.textContent !== word) freeze.replaceChildren(icon(frozen ? "play" : "pause"), word);
  });
  const handOut = () =>
    chooseScene(
      "Hand out a scene",
      dashboard.details.lesson
        ? "Every room gets a copy. The lesson is set aside, and you can go back to it with all work kept."
        : "Every room gets a copy. What is there now is kept in each room's history, as a named version.",
      async (source) => {
        const { file } = source;
        const isLesson = !dashboard.details.lesson && file && (await isLessonFile(file));
        const giving = isLesson ? dashboard.apply(dashboard.routes.putLesson(file)) : dashboard.handOut(source);
        const { title, rooms, waiting } = await giving;
        const reached = count(rooms.length - waiting.length, "room") + (waiting.length > 0 ? " so far" : "");
        dashboard.notices.emit({ text: `Handed out ${title || "the scene"} to ${reached}.` });
        return true;
      },
    );
  const hidden = button({ class: "text-button", onclick: () => openHidden(dashboard) }, icon("eye"), "Hidden values");
  dashboard.watch((details) => hidden.toggleAttribute("hidden", details.hidden.length === 0));
  const race = () =>
    import("./race.js").then(
      ({ raceClass }) => raceClass(dashboard),
      () => dashboard.reportError("that could not be loaded; once the connection is back, reload the page"),
    );
  const raceButton = button({ class: "text-button", onclick: race }, icon("speed"), "Race machines");
  // A lesson's rooms hold its apparatus, and not machines.
  dashboard.watch(({ lesson, pupils }) => {
    raceButton.hidden = pupils.length === 0 || Boolean(lesson && !lesson.set_aside);
  });
  byId("commands").append(
    hidden,
    raceButton,
    button({ class: "text-button", onclick: handOut }, icon("file"), "Hand out a scene"),
    freeze,
  );
}
