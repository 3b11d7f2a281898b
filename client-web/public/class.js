// The teacher's dashboard starts here: /c/{id}#KEY.

import { Dashboard } from "./class/dashboard.js";
import { buildCommands } from "./class/header-buttons.js";
import { drawAll } from "./class/hidden-values.js";
import { buildInvitation } from "./class/invitation.js";
import { buildRooms } from "./class/room-cards.js";
import { buildRules } from "./class/rules.js";
import { applyTheme } from "./common/preferences.js";
import { tabStore } from "./common/storage.js";
import { taught, teachersKey } from "./common/stored-classes.js";
import { count, explain, sentence } from "./common/text.js";
import { classRoutes } from "./protocol/classes.js";
import { hasStatus } from "./protocol/http.js";
import { button, byId, setText } from "./ui/dom.js";
import { reportWarnings } from "./ui/file-report.js";
import { banner, showNotice } from "./ui/notices.js";
import { segments } from "./ui/segmented-control.js";

/** @import { ClassReport } from "./protocol/types.js" */

const RETRY_MS = 2000;

applyTheme();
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
  buildViews(dashboard);
  buildRooms(dashboard);
  buildRules(dashboard);
  byId("dashboard").hidden = false;
  byId("entry-screen").hidden = true;
  reportWarnings("The file", tabStore.get(`opened.${id}`, []));
  tabStore.set(`opened.${id}`, null);
}

/** @param {Dashboard} dashboard */
function buildHeading(dashboard) {
  /** @type {string | undefined} */
  let remembered;
  dashboard.watch(({ title, code, pupils }) => {
    const here = pupils.filter((pupil) => dashboard.isHere(pupil)).length;
    setText(byId("attendance"), pupils.length ? `${count(pupils.length, "pupil")}, ${here} online` : "No pupils yet");
    if (title === remembered) return;
    remembered = title;
    setText(byId("title"), title || "Untitled class");
    document.title = `${title || "Untitled class"} · Springroom`;
    taught.remember({ ...address, code, title, visited: Date.now() });
    if (teachersKey(id) === address.key) history.replaceState(null, "", location.pathname);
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
  banner(dashboard, "quiet", () => waitingText(dashboard.details));
  banner(
    dashboard,
    "advice",
    () => dashboard.offersDraw && "Anyone who opens this scene for themselves can read its hidden values.",
    button({ class: "primary", onclick: () => dashboard.busy || drawAll(dashboard) }, "Draw new ones"),
    button({ onclick: () => dashboard.keepHidden() }, "Keep them"),
  );
}

/** @param {Dashboard} dashboard */
function buildViews(dashboard) {
  const names = { rooms: "Rooms", results: "Class table" };
  const views = segments(Object.entries(names), show, byId("views"));
  /** @param {string} shown */
  async function show(shown) {
    views.show(shown);
    for (const id of Object.keys(names)) byId(id).hidden = id !== shown;
    if (shown !== "results" || byId("results").firstChild) return;
    byId("results").append("Loading the table…");
    const loaded = await import("./class/class-table.js").catch(() => null);
    // A browser does not ask twice for a module that it failed to get.
    if (!loaded)
      return setText(byId("results"), "The table could not be loaded. Once the connection is back, reload the page.");
    const table = await loaded.tableView({
      routes: dashboard.routes,
      title: () => dashboard.details.title,
      room: null,
    });
    byId("results").replaceChildren(table.element);
    dashboard.watch(({ table_version, rooms }) => table.refresh(JSON.stringify([table_version, rooms])));
  }
  show("rooms");
}

enter();
