// Extra controls for a room that belongs to a class: the teacher's banners, the class table, and a link to the
// dashboard.

import { deviceStore } from "../common/storage.js";
import { classRoutes } from "../protocol/classes.js";
import { isEdit, isSnapshot } from "../scene/scene.js";
import { formatSecrets, secretsOf } from "../scene/secrets.js";
import { button, byId, el, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { banner } from "../ui/notices.js";
import { buildTableButtons } from "./class-table-buttons.js";

/** @import { Network, Notifier, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { ClassNews, RulesPatch } from "../protocol/types.js" */

/** @type {Record<string, string>} */
const RIGHTS = { view: "only watch", play: "drag masses and run the scene", edit: "build" };
const MAX_ANNOUNCED = 4;

/** @param {Ui<RoomState & Notifier & Network>} ui */
export async function buildClassParts(ui) {
  const { editor } = ui;
  const news = () => /** @type {ClassNews} */ (editor.room.class);
  const routes = classRoutes({ id: news().id, key: editor.address.key });
  if (editor.room.isPupil) {
    followTeacher(editor, news);
    announceScene(editor);
  }
  await loadStyle("in-class");
  if (editor.room.isPupil) buildPupilBanners(ui, news);
  else buildTeacherBanner(ui, news, routes);
  buildTableButtons(ui, news, routes);
}

/**
 * @param {RoomState & Notifier & Network} editor
 * @param {() => ClassNews} news
 */
function followTeacher(editor, news) {
  let { rights, frozen } = news().rules;
  const check = () => {
    const { rules } = news();
    if (rules.rights !== rights) editor.notify(`From now on you can ${RIGHTS[rules.rights]}.`);
    // Freezing is a call for attention, which a dialog would cover.
    if (rules.frozen && !frozen) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    ({ rights, frozen } = rules);
    // Wait for unsaved edits to be answered before leaving this room.
    if (!rules.showing || rules.showing === editor.address.id || editor.unsaved > 0) return;
    stop();
    location.replace(`/r/${rules.showing}#${editor.address.key}`);
  };
  const stop = editor.changed.on(check);
  check();
}

/**
 * Shows a notice when values are revealed or a new scene is handed out, since either is easy to miss.
 * @param {RoomState & Notifier} editor
 */
function announceScene(editor) {
  const { scene, room } = editor;
  let secrets = secretsOf(scene);
  let { title } = scene.settings;
  /** Ids are never given twice, so this mass is gone when another scene has come, whatever its title. */
  let [witness] = scene.masses.keys();
  room.applied.on((event) => {
    if (!isEdit(event) && !isSnapshot(event)) return;
    const replaced = !isEdit(event) || event.changes.some(({ type }) => type === "add");
    const [before, isNew] = [secrets, replaced && title !== scene.settings.title];
    [secrets, title] = [secretsOf(scene), scene.settings.title];
    const isAnother = isNew || (replaced && !scene.has(witness));
    [witness] = scene.masses.keys();
    // A page of a lesson brings its scene without a word, and the lesson says when it is set aside.
    if (isAnother && typeof room.lesson?.page === "number") return;
    if (isNew) return editor.notify(title ? `New scene: ${title}` : "This is a new scene.");
    if (secrets.length > 0) return;
    const values = formatSecrets(scene, before.slice(0, MAX_ANNOUNCED));
    const more = before.length > MAX_ANNOUNCED ? " and more" : "";
    if (values.length > 0)
      editor.notify(`Revealed: ${values.join(", ")}${more}.`, { action: { label: "OK", run() {} } });
  });
}

/**
 * @param {Ui<RoomState>} ui
 * @param {() => ClassNews} news
 */
function buildPupilBanners(ui, news) {
  const here = ui.editor.address.id;
  banner(ui, "quiet", () => news().rules.frozen && "Your teacher has paused the class. Your work is safe.");
  banner(ui, "quiet", () => {
    const { rules, home, label } = news();
    if (rules.showing !== here) return null;
    return home === here
      ? "The whole class is watching your room."
      : `Your teacher is showing the work of ${label}. You will go back to your own room afterwards.`;
  });
  ui.watch(() => document.body.classList.toggle("frozen", news().rules.frozen));
}

/**
 * @param {Ui<RoomState & Notifier & Network>} ui
 * @param {() => ClassNews} news
 * @param {import("../protocol/classes.js").ClassRoutes} routes
 */
function buildTeacherBanner(ui, news, routes) {
  const { editor } = ui;
  const { id } = editor.address;
  /** @param {RulesPatch} patch */
  const setRules = (patch) => routes.setRules(patch).catch((error) => editor.reportError(error));
  // Pupils should know whose cursor has come into their room.
  const introduce = () => deviceStore.get("name", "") || editor.connection.send({ type: "rename", name: "Teacher" });
  editor.room.applied.on(({ type }) => type === "welcome" && introduce());
  introduce();
  const isShown = () => news().rules.showing === id;
  const back = el("a", { class: "back-link", href: `/c/${news().id}${location.hash}` }, icon("back"), "Dashboard");
  const words = el("span", { class: "wide-only" });
  const show = button({ onclick: () => setRules({ showing: isShown() ? null : id }) }, icon("screen"), words);
  ui.watch(() => {
    show.title = isShown() ? "Stop showing" : "Show to everyone";
    show.classList.toggle("showing", isShown());
    setText(words, show.title);
  });
  const unfreeze = () => setRules({ frozen: false });
  const thaw = button(
    { title: "Unfreeze", onclick: unfreeze },
    icon("play"),
    el("span", { class: "wide-only" }, "Unfreeze"),
  );
  ui.when(() => news().rules.frozen, thaw);
  const uncover = () => {
    editor.room.uncovered = !editor.room.uncovered;
    editor.refresh();
  };
  const eye = button(
    { title: "Show hidden values on this screen", onclick: uncover },
    icon("eye"),
    el("span", { class: "wide-only" }, "Hidden values"),
  );
  ui.watch(() => {
    eye.hidden = secretsOf(editor.scene).length === 0;
    eye.setAttribute("aria-pressed", String(editor.room.uncovered));
    eye.classList.toggle("showing", editor.room.uncovered);
  });
  banner(ui, "quiet", () => news().label, back, show, eye, thaw);
  byId("banners").lastElementChild?.classList.add("teaching");
}
