// What is done with a finished lesson: trying it, starting or updating a class, and downloading it.

import { startClass } from "../class/start.js";
import { taught } from "../common/stored-classes.js";
import { messageOf, sentence } from "../common/text.js";
import { classRoutes } from "../protocol/classes.js";
import { hasStatus } from "../protocol/http.js";
import { checkLesson } from "../protocol/lesson-library.js";
import { ask } from "../ui/ask.js";
import { saveFile } from "../ui/files.js";
import { fileOf, questionsOf } from "./draft.js";
import { placeOf } from "./problems.js";
import { spot } from "./writer.js";

/** @import { Problem } from "./problems.js" */
/** @import { Writer } from "./writer.js" */
/**
 * @typedef {object} Session
 * @property {Writer} writer
 * @property {import("./autosave.js").Autosave} autosave
 * @property {import("./scratch-rooms.js").ScratchRooms} rooms
 */

/**
 * @param {Writer} writer
 * @param {Problem} problem
 */
function goTo(writer, { page, question, field, message }) {
  writer.showsOmissions = true;
  writer.show(page, spot(question ?? page, field));
  const number = question && questionsOf(writer.draft).indexOf(question) + 1;
  const place = page ? `Page ${writer.numberOf(page)}${number ? `, question ${number}` : ""}: ` : "";
  writer.notices.emit({ text: place + message, alarm: true });
}

/**
 * The lesson's file, or nothing after going to what is wrong with it.
 * @param {Session} session
 * @param {{ offline?: boolean }} [options] With `offline`, a server that cannot be reached is no obstacle.
 */
export async function checkedFile({ writer, rooms }, { offline = false } = {}) {
  if (!(await rooms.collect()) && !offline) return undefined;
  if (writer.problems.length > 0) return void goTo(writer, writer.problems[0]);
  writer.showsOmissions = false;
  const file = fileOf(writer);
  try {
    await checkLesson(file);
  } catch (error) {
    const place = placeOf(messageOf(error));
    const page = writer.draft.pages[place.page];
    if (offline && !hasStatus(error, 413, 422)) return file;
    if (!page) throw error;
    const question = page.questions[place.question];
    return void goTo(writer, { page, question, field: question ? "prompt" : "choose", message: sentence(place.cause) });
  }
  return file;
}

/** @param {Session} session */
export async function tryAsPupil(session) {
  const { writer, rooms } = session;
  const file = await checkedFile(session);
  if (file) await rooms.tryOut(file, writer.page ?? writer.draft.pages[0]);
}

/** @param {Session} session */
export async function teach(session) {
  const file = await checkedFile(session);
  if (file) startClass({ file }, session.writer.draft.title);
}

/** @param {Session} session The class whose lesson the draft is a copy of, if this browser still has its key. */
export const classOf = ({ autosave }) => taught.all().find(({ id }) => id === autosave.classId);

/** @param {Session} session */
export async function updateClass(session) {
  const [known, file] = [classOf(session), await checkedFile(session)];
  if (!known || !file) return;
  const name = known.name || known.title || known.code;
  const run = async () => {
    await classRoutes(known).putLesson(file);
    session.writer.notices.emit({ text: `“${name}” now has this lesson.` });
  };
  const terms = "Its pupils get your corrections at once. The pages and their scenes must be the ones that it has.";
  ask(`Update “${name}”?`, [terms], { label: "Update the class", run });
}

/** @param {Session} session */
export async function download(session) {
  const file = await checkedFile(session, { offline: true });
  if (!file) return;
  const run = () => saveFile(session.writer.draft.title.trim() || "untitled", "lesson.json", file);
  const contents = "One file holds the whole lesson, with its scenes. Open it on any Springroom to edit or teach it.";
  const warning = "It also holds the answers, the hidden values and your guide. Give it to teachers, not to pupils.";
  ask("Download the lesson", [contents, warning], { label: "Download", run });
}
