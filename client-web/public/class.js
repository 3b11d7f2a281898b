// The teacher's dashboard starts here: /c/{id}#KEY.

import { Dashboard } from "./class/dashboard.js";
import { buildCommands } from "./class/header-buttons.js";
import { buildHeading } from "./class/heading.js";
import { drawAll } from "./class/hidden-values.js";
import { buildInvitation } from "./class/invitation.js";
import { buildRooms } from "./class/room-cards.js";
import { buildRules } from "./class/rules.js";
import { buildViews } from "./class/views.js";
import { applyTheme } from "./common/preferences.js";
import { tabStore } from "./common/storage.js";
import { teachersKey } from "./common/stored-classes.js";
import { count, explain, sentence } from "./common/text.js";
import { classRoutes } from "./protocol/classes.js";
import { hasStatus } from "./protocol/http.js";
import { button, byId, setText } from "./ui/dom.js";
import { reportWarnings } from "./ui/file-report.js";
import { banner, showNotice } from "./ui/notices.js";
import { reloadAfterUpgrade } from "./ui/upgrade.js";

/** @import { ClassReport } from "./protocol/types.js" */

const RETRY_MS = 2000;

applyTheme();
reloadAfterUpgrade();
addEventListener("hashchange", () => location.reload());
const id = location.pathname.split("/")[2];
const address = { id, key: location.hash.slice(1) || (teachersKey(id) ?? "") };

/**
 * @param {unknown} error
 * @returns {boolean} Whether trying again is of no use.
 */
function showEntryError(error) {
  const [title, advice] = hasStatus(error, 404)
    ? ["There is no such class", "It may have been deleted. Check the link, or start a new class."]
    : hasStatus(error, 401, 403)
      ? [
          "This link does not open the dashboard",
          "Its key, the part after the #, is missing or wrong. Copy the teacher's link on the device that started the class.",
        ]
      : ["The class cannot be reached", explain(error)];
  setText(byId("entry-title"), title);
  setText(byId("entry-advice"), advice);
  byId("entry-screen").hidden = byId("entry-home").hidden = false;
  byId("dashboard").hidden = true;
  return hasStatus(error, 401, 403, 404);
}

function enter() {
  classRoutes(address)
    .details()
    .then(build, (error) => showEntryError(error) || setTimeout(enter, RETRY_MS));
}

/** @param {ClassReport} details */
function build(details) {
  const dashboard = new Dashboard(address, details);
  dashboard.notices.on((notice) => showNotice(byId("notices"), notice));
  dashboard.ended.on(showEntryError);
  buildHeading(dashboard);
  buildCommands(dashboard);
  buildInvitation(dashboard);
  buildBanners(dashboard);
  loadLesson(dashboard);
  buildViews(dashboard);
  buildRooms(dashboard);
  buildRules(dashboard);
  byId("dashboard").hidden = false;
  byId("entry-screen").hidden = true;
  reportWarnings("The file", tabStore.get(`opened.${id}`, []));
  tabStore.set(`opened.${id}`, null);
}

/** @param {Dashboard} dashboard A class may be given its lesson later. */
function loadLesson(dashboard) {
  let isAskedFor = false;
  dashboard.watch(({ lesson }) => {
    if (!lesson || isAskedFor) return;
    isAskedFor = true;
    import("./class/lesson-bar.js").then(
      ({ buildLessonBar }) => buildLessonBar(dashboard),
      () => dashboard.reportError("the lesson could not be loaded; once the connection is back, reload the page"),
    );
  });
}

/** @param {ClassReport} details */
function waitingText({ waiting, rooms }) {
  if (waiting.length === 0) return null;
  const failed = waiting.find(({ trouble }) => trouble);
  const why = failed ? ` ${rooms.find(({ id }) => id === failed.id)?.label}: ${sentence(failed.trouble ?? "")}` : "";
  return `Your last change has yet to reach ${waiting.length} of ${count(rooms.length, "room")}. The server keeps trying.${why}`;
}

/** @param {Dashboard} dashboard */
function buildBanners(dashboard) {
  const shown = () => dashboard.details.rooms.find(({ id }) => id === dashboard.details.rules.showing);
  banner(dashboard, "alarm", () => dashboard.trouble && `What you see is out of date. ${sentence(dashboard.trouble)}`);
  banner(dashboard, "quiet", () => dashboard.details.rules.frozen && "Every room is frozen. Pupils can only watch.");
  banner(
    dashboard,
    "quiet",
    () => dashboard.details.rules.showing && `Everyone is watching ${shown()?.label}.`,
    button({ onclick: () => dashboard.setRules({ showing: null }) }, "Stop showing"),
  );
  const resume = () => dashboard.apply(dashboard.routes.setPace(dashboard.details.lesson?.open ?? null));
  banner(
    dashboard,
    "quiet",
    () => dashboard.details.lesson?.set_aside && "The lesson is set aside. Everyone's work on its pages is kept.",
    button({ onclick: () => resume().catch((error) => dashboard.reportError(error)) }, "Back to the lesson"),
  );
  banner(
    dashboard,
    "quiet",
    () => dashboard.details.trial && "This class is only a trial. It deletes itself in a few hours.",
  );
  banner(dashboard, "quiet", () => waitingText(dashboard.details));
  banner(
    dashboard,
    "advice",
    () => dashboard.offersDraw && "Anyone who opens this scene for themselves can read its hidden values.",
    button({ class: "primary", onclick: () => dashboard.busy || drawAll(dashboard) }, "Draw new ones"),
    button({ onclick: () => dashboard.keepHidden() }, "Keep them"),
  );
}

enter();
