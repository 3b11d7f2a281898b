// The home page: a new room, class or lesson, from nothing, a file or a demo, and the way back to earlier ones.

import { startClass } from "./class/start.js";
import { chooseForClass, openLesson } from "./class/start-lesson.js";
import { applyTheme } from "./common/preferences.js";
import { deviceStore, tabStore } from "./common/storage.js";
import { messageOf, sentence } from "./common/text.js";
import { loadKeys, saveKeys } from "./library/carry-keys.js";
import { openDetails } from "./library/details.js";
import { recoverSceneKeys } from "./library/first-save.js";
import { recoverLessonKeys } from "./library/lesson-keys.js";
import { buildLessonList } from "./library/lesson-list.js";
import { buildSceneList } from "./library/scene-list.js";
import { keepPlace } from "./page/home-place.js";
import { showPlaces } from "./page/your-places.js";
import { createRoom } from "./protocol/http.js";
import { isKeysFile } from "./protocol/keys-format.js";
import { isLessonFile } from "./protocol/lesson-format.js";
import { listLessons } from "./protocol/lesson-library.js";
import { rememberRoom } from "./room/recent-rooms.js";
import { STARTER } from "./scene/xsp.js";
import { withAdminKey } from "./ui/admin-key.js";
import { openDialog } from "./ui/dialog.js";
import { byId, el } from "./ui/dom.js";
import { reportRefusal } from "./ui/file-report.js";
import { acceptDrops, chooseFile } from "./ui/files.js";
import { buildGallery } from "./ui/gallery.js";
import { addSectionLinks } from "./ui/section-links.js";
import { reloadAfterUpgrade } from "./ui/upgrade.js";

/** @import { Demo, LibraryScene } from "./protocol/types.js" */

/** So many of the library's scenes are shown at first. */
const LIBRARY_CARDS = 10;
/** And so many lessons: a phone has them in one column. */
const LESSON_CARDS = matchMedia("(max-width: 560px)").matches ? 4 : 12;

/**
 * Does one thing at a time that leads off this page.
 * @param {() => Promise<unknown>} work Gives nothing if it was called off.
 * @param {(reason: string) => void} tell
 */
async function leave(work, tell) {
  if (document.body.classList.contains("busy")) return;
  document.body.classList.add("busy");
  try {
    if (await work()) return;
  } catch (error) {
    tell(messageOf(error));
  }
  document.body.classList.remove("busy");
}

/** @type {(title: string) => (reason: string) => void} */
const explaining = (title) => (reason) => openDialog(title, el("p", {}, sentence(reason)));

/**
 * @param {{ demo?: Demo, file?: File }} source
 * @param {LibraryScene} [origin] Where the file is from.
 */
function enter({ demo, file }, origin) {
  const name = file?.name ?? demo?.file;
  // To the server, an empty body asks for an empty room.
  if (file?.size === 0) return reportRefusal(file.name, "The file is empty.");
  const make = async () => {
    const room = await withAdminKey((key) =>
      createRoom(demo ? { demo: demo.name } : { file: file ?? new Blob([STARTER]) }, key),
    );
    const untouched = demo && true;
    if (room) rememberRoom({ id: room.id, key: room.keys.host, role: "host", title: demo?.title ?? "", untouched });
    if (room && name) tabStore.set(`opened.${room.id}`, { name, origin, warnings: room.warnings });
    if (room && demo && !demo.file) tabStore.set(`invited.${room.id}`, true);
    if (room) location.assign(`/r/${room.id}#${room.keys.host}`);
    return room;
  };
  leave(make, file ? (reason) => reportRefusal(file.name, reason) : explaining("No room was made"));
}

/** @param {File} file */
function write(file) {
  const draft = async () => (await import("./writer/opening.js")).openLessonFile(file).then(() => true);
  leave(draft, (reason) => reportRefusal(file.name, reason));
}

/**
 * Shows what this device has keys to.
 * @param {Record<string, number>} [counts] The least that each list is to show, by its id.
 */
function showOwn(counts = {}) {
  showPlaces(counts);
  const shown = Promise.all([showLibrary(counts.library), showLessons(counts.lessons)]);
  shown.then(async () => {
    if (await recoverSceneKeys()) showLibrary();
    if (await recoverLessonKeys()) showLessons();
  });
  return shown;
}

/** @param {File} file */
const addKeys = (file) => loadKeys(file).then(() => showOwn());

/** @param {File} file */
async function open(file) {
  if (await isKeysFile(file)) addKeys(file);
  else if (await isLessonFile(file)) write(file);
  else enter({ file });
}

const lessonSearch = /** @type {HTMLInputElement} */ (byId("lesson-search"));
const showLessons = buildLessonList(
  { list: byId("lessons"), search: lessonSearch, found: byId("lessons-found") },
  {
    draft: ({ id }) => location.assign(`/write?draft=${id}`),
    lesson: (lesson, newer) => openLesson(lesson, showLessons, newer),
  },
  LESSON_CARDS,
);

const librarySearch = /** @type {HTMLInputElement} */ (byId("library-search"));
const showLibrary = buildSceneList(
  { list: byId("library"), search: librarySearch, found: byId("library-found") },
  (scene) =>
    openDetails(
      scene,
      showLibrary,
      { label: "Start a class", run: (file) => void startClass({ file }, scene.name) },
      { label: "Open in a new room", run: (file) => enter({ file }, scene) },
    ),
  { firstPage: LIBRARY_CARDS, loaded: (isEmpty) => byId("library-section").toggleAttribute("hidden", isEmpty) },
);

const showGallery = buildGallery(
  { list: byId("demos"), search: /** @type {HTMLInputElement} */ (byId("search")), found: byId("found") },
  (demo) => enter({ demo }),
  { elsewhere: async () => (await listLessons()).lessons.flatMap(({ name, bundled }) => (bundled ? name : [])) },
);

/** Only the person at the server's own computer has that key. */
function loadOwnerBar() {
  if (!location.hash.startsWith("#owner=") && !deviceStore.get("owner", "")) return;
  import("./page/owner-bar.js").then(({ showOwnerBar }) => showOwnerBar());
}

applyTheme();
reloadAfterUpgrade();
loadOwnerBar();
addEventListener("hashchange", loadOwnerBar);
byId("new-room").addEventListener("click", () => enter({}));
byId("open-file").addEventListener("click", () => chooseFile(open));
byId("save-keys").addEventListener("click", saveKeys);
byId("load-keys").addEventListener("click", () => chooseFile(addKeys));
byId("start-class").addEventListener("click", chooseForClass);
acceptDrops(() => "Drop to open it", open);
addSectionLinks(byId("catalogue"), "Scenes and lessons");
keepPlace((counts) => {
  document.body.classList.remove("busy");
  return Promise.all([showOwn(counts), showGallery()]);
});
// Another tab has made or entered a room.
addEventListener("storage", () => showPlaces());
