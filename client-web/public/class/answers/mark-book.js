// The dashboard's copy of a class's answers and progress. It asks the server only for answers that have changed.

import { Signal } from "../../common/signal.js";
import { messageOf } from "../../common/text.js";
import { answerRoutes } from "./routes.js";

/** @import { Answer, ClassProgress, Lesson, MarkPatch, Question, ShowRequest } from "../../protocol/types.js" */
/** @import { Dashboard } from "../dashboard.js" */
/** @typedef {Question & { number: number, page: number }} NumberedQuestion Its number counts from 1, as pupils see it. */
/** @typedef {{ id: number, name: string, removed?: boolean }} Pupil */
/** @typedef {"empty" | "unmarked" | "noted" | "right" | "partly" | "wrong"} Verdict */

const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {Record<Verdict, string>} */
export const VERDICTS = {
  right: "Right",
  partly: "Partly right",
  wrong: "Wrong",
  unmarked: "To mark",
  noted: "Answered",
  empty: "No answer",
};

/**
 * A number or a choice that has no right answer.
 * @param {Question} question
 */
export const isPrediction = (question) => question.type !== "text" && !("answer" in question || "hidden" in question);

/**
 * @param {Answer | undefined} answer
 * @param {Question} question
 * @returns {Verdict}
 */
export function verdictOf(answer, question) {
  if (!answer) return "empty";
  if (answer.right === null) return answer.value === null ? "empty" : isPrediction(question) ? "noted" : "unmarked";
  return !answer.right ? "wrong" : Number(answer.points) < question.points ? "partly" : "right";
}

export class MarkBook {
  /** @type {Lesson | null} */
  lesson = null;
  /** @type {NumberedQuestion[]} */
  questions = [];
  /** @type {Pupil[]} By name. Those who were removed come last, if they left any answers. */
  pupils = [];
  /** @type {ClassProgress} */
  progress = { pupils: [], shown: null };
  /** @type {number | undefined} That of the answers. */
  version;
  /** Why the last refresh failed. */
  trouble = "";

  /** @type {Map<number, Map<string, Answer>>} By pupil, and then by question. A changed answer is a new object. */
  #answers = new Map();
  #changed = new Signal();
  #isRefreshing = false;
  /** Counts the answered writes. A refresh that overlaps one may be stale, and is ignored. */
  #written = 0;
  /** @type {Promise<unknown>} The last write. They go one at a time, so that the last press wins. */
  #writing = Promise.resolve();

  /** @param {Dashboard} dashboard */
  constructor(dashboard) {
    this.dashboard = dashboard;
    this.routes = answerRoutes(dashboard.address);
    dashboard.watch(() => this.#refresh());
  }

  /** @param {() => void} update Runs now, and whenever anything may have changed. */
  watch(update) {
    update();
    return this.#changed.on(update);
  }

  /**
   * @param {number} pupil
   * @param {string} question
   */
  answer(pupil, question) {
    return this.#answers.get(pupil)?.get(question);
  }

  /**
   * Those that have a value or a mark, in the order of the pupils.
   * @param {Question} question
   */
  answersTo(question) {
    const answers = this.pupils.flatMap(({ id }) => this.answer(id, question.id) ?? []);
    return answers.filter((answer) => verdictOf(answer, question) !== "empty");
  }

  /**
   * @param {number} pupil
   * @param {string} question
   * @param {MarkPatch} patch
   */
  mark(pupil, question, patch) {
    return this.#write(async () => this.#keep(await this.routes.mark(pupil, question, patch)));
  }

  /** @param {number} pupil */
  endHelp(pupil) {
    return this.#write(() => this.routes.endHelp(pupil));
  }

  /** @param {ShowRequest} request */
  show(request) {
    return this.#write(async () => {
      const shown = await this.routes.show(request);
      this.progress.shown = request.question;
      return shown;
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} write
   */
  #write(write) {
    const done = this.#writing.then(write).finally(() => {
      this.#written++;
      this.#changed.emit();
    });
    this.#writing = done.catch(() => {});
    return done;
  }

  /** @param {Answer} answer */
  #keep(answer) {
    this.#answers.set(answer.pupil, (this.#answers.get(answer.pupil) ?? new Map()).set(answer.question, answer));
  }

  async #refresh() {
    const { lesson } = this.dashboard;
    if (this.#isRefreshing || !lesson) return;
    this.#isRefreshing = true;
    const written = this.#written;
    try {
      const [list, progress] = await Promise.all([this.routes.answers(this.version), this.routes.progress()]);
      if (lesson !== this.lesson) this.#setLesson(lesson);
      if (written === this.#written) {
        if (list.since === undefined) this.#answers.clear();
        for (const answer of list.answers) this.#keep(answer);
        this.version = list.version;
        this.progress = progress;
        this.#listPupils();
      }
      this.trouble = "";
    } catch (error) {
      this.trouble = messageOf(error);
    }
    this.#isRefreshing = false;
    this.#changed.emit();
  }

  /** @param {Lesson} lesson */
  #setLesson(lesson) {
    this.lesson = lesson;
    this.questions = lesson.pages
      .flatMap(({ questions }, page) => questions.map((question) => ({ ...question, page })))
      .map((question, index) => ({ ...question, number: index + 1 }));
  }

  #listPupils() {
    const present = new Set(this.progress.pupils.map(({ id }) => id));
    const removed = [...this.#answers]
      .filter(([id]) => !present.has(id))
      .map(([id, answers]) => ({ id, name: [...answers.values()][0].name, removed: true }));
    /** @param {Pupil[]} pupils */
    const byName = (pupils) => [...pupils].sort((one, other) => collator.compare(one.name, other.name));
    this.pupils = [...byName(this.progress.pupils), ...byName(removed)];
  }
}
