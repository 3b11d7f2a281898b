// One pupil's answers: those that the server has stored, and those on their way to it. One request is made at a time,
// so answers arrive in order, and an older list never replaces a newer answer.

import { Signal } from "../common/signal.js";
import { explain } from "../common/text.js";
import { isRefusal } from "../protocol/http.js";
import { LESSON_LIMITS } from "../protocol/limits.js";
import { newIdempotencyKey } from "../protocol/writes.js";
import { UnsentAnswers } from "./unsent-answers.js";
import { worker } from "./worker.js";

/** @import { Answer, QuestionOutline } from "../protocol/types.js" */
/** @import { LessonRoutes } from "./routes.js" */
/** @import { Submission, Typed } from "./unsent-answers.js" */

/**
 * @typedef {object} AnswerState
 * @property {"blank" | "draft" | "sending" | "waiting" | "refused" | "saved"} stage
 * @property {Typed | undefined} value What its field shows.
 * @property {Answer} [saved] What the server has, which may be older than `value`.
 * @property {string} [problem] Why it was refused.
 */

/** Words are saved after a pause in the typing this long. */
const PAUSE_MS = 1000;
/** A tab leaves another's answers to it for this long, and then sends them in case that one has closed. */
const TAKE_OVER_MS = 5000;

/** @type {(words: Typed) => number} As the server counts them. */
export const lengthOf = (words) => [...String(words).trim()].length;

/**
 * Whether two values are plainly one answer, as "1,70" and 1.7 are. The server reads the harder cases.
 * @param {QuestionOutline["type"]} type
 * @param {Typed} value
 * @param {Typed} [other]
 */
function isSame(type, value, other = "") {
  const [a, b] = [value, other].map((typed) => String(typed).trim());
  const numberOf = (/** @type {string} */ text) => (text ? Number(text.replace(",", ".")) : Number.NaN);
  return a === b || (type === "number" && numberOf(a) === numberOf(b));
}

export class AnswerSheet {
  changed = new Signal();
  /** @type {Signal<Answer>} The teacher has marked an answer, or commented on it. */
  marked = new Signal();
  /** Whether the server's answers have come. Until then, typing could replace an answer that is not shown. */
  isLoaded = false;

  #routes;
  #unsent;
  #maySend;
  /** @type {Map<string, Answer>} */
  #saved = new Map();
  /** @type {Map<string, string>} */
  #problems = new Map();
  /** @type {Submission[]} Those that another tab has sent, until the list that has them comes. */
  #sentElsewhere = [];
  /** @type {Submission[]} */
  #queue;
  /** @type {Map<string, number>} */
  #pauses = new Map();
  #isStale = true;
  #isFailing = false;
  #wake = worker(
    () => this.#step(),
    () => {
      this.#isFailing = true;
      this.changed.emit();
    },
  );

  /**
   * @param {string} key The pupil's.
   * @param {LessonRoutes} routes
   * @param {() => boolean} maySend
   */
  constructor(key, routes, maySend) {
    this.#routes = routes;
    this.#maySend = maySend;
    this.#unsent = new UnsentAnswers(key);
    this.#queue = this.#unsent.queue;
    let takeOver = 0;
    this.#unsent.changedElsewhere.on((settled) => {
      this.#queue = this.#unsent.queue;
      clearTimeout(takeOver);
      takeOver = setTimeout(this.#wake, TAKE_OVER_MS);
      if (settled) {
        this.#sentElsewhere.push(settled);
        this.refresh();
      }
      this.changed.emit();
    });
    addEventListener("beforeunload", (event) => this.#unsent.isAtRisk && event.preventDefault());
    this.#wake();
  }

  /** Whether what has not been sent would outlast this page. */
  get isKept() {
    return !this.#unsent.isAtRisk;
  }

  /**
   * @param {QuestionOutline} question
   * @returns {AnswerState}
   */
  stateOf({ id, type }) {
    const saved = this.#saved.get(id);
    const stored = saved?.value ?? undefined;
    const pending = [...this.#sentElsewhere, ...this.#queue].findLast(({ question }) => question === id)?.value;
    const draft = this.#unsent.draft(id);
    const value = draft ?? pending ?? stored;
    const problem = this.#problems.get(id);
    if (draft !== undefined && !isSame(type, draft, pending ?? stored))
      return { stage: problem ? "refused" : "draft", value, saved, problem };
    if (pending !== undefined)
      return { stage: this.#isFailing || !this.#maySend() ? "waiting" : "sending", value, saved };
    return { stage: stored === undefined ? "blank" : "saved", value, saved };
  }

  /**
   * Keeps what is in a question's field. Words are also handed in, once the typing pauses.
   * @param {QuestionOutline} question
   * @param {Typed} value
   */
  type(question, value) {
    this.#unsent.setDraft(question.id, value);
    this.#problems.delete(question.id);
    clearTimeout(this.#pauses.get(question.id));
    if (question.type === "text")
      this.#pauses.set(
        question.id,
        setTimeout(() => this.handIn(question), PAUSE_MS),
      );
    this.changed.emit();
  }

  /** @param {QuestionOutline} question Its draft joins the queue, if it has one. */
  handIn(question) {
    const { id } = question;
    const value = this.#unsent.draft(id);
    if (value === undefined || !this.isLoaded) return;
    if (question.type === "text" && lengthOf(value) > LESSON_LIMITS.answer) return;
    this.#queue = this.#unsent.queue;
    if (["draft", "refused"].includes(this.stateOf(question).stage)) {
      const order = (this.#queue.at(-1)?.order ?? 0) + 1;
      this.#unsent.add({ question: id, value, once: newIdempotencyKey(), order });
      // The first may be on its way, from any tab. The rest have not left, and only the latest of them matters.
      for (const earlier of this.#queue.slice(1)) if (earlier.question === id) this.#unsent.remove(earlier);
    }
    this.#unsent.setDraft(id, null);
    this.#problems.delete(id);
    this.#queue = this.#unsent.queue;
    this.changed.emit();
    this.#wake();
  }

  /** Fetches the stored answers again, and sends what is waiting. */
  refresh() {
    this.#isStale = true;
    this.#wake();
  }

  async #step() {
    this.#queue = this.#unsent.queue;
    const [next] = this.#queue;
    if (this.#isStale) await this.#fetch();
    else if (next && this.#maySend()) await this.#send(next);
    else return false;
    this.#isFailing = false;
    this.#queue = this.#unsent.queue;
    this.changed.emit();
    return true;
  }

  async #fetch() {
    const included = this.#sentElsewhere.length;
    this.#isStale = false;
    const { answers } = await this.#routes.answers().catch((error) => {
      this.#isStale = true;
      throw error;
    });
    const before = this.#saved;
    this.#saved = new Map(answers.map((answer) => [answer.question, answer]));
    this.#sentElsewhere.splice(0, included);
    for (const answer of this.isLoaded ? answers : []) {
      const old = before.get(answer.question);
      const isMarked =
        answer.by_teacher && (!old?.by_teacher || old.points !== answer.points || old.right !== answer.right);
      if (isMarked || (answer.comment && answer.comment !== old?.comment)) this.marked.emit(answer);
    }
    this.isLoaded = true;
  }

  /** @param {Submission} submission */
  async #send(submission) {
    const { question, value, once } = submission;
    try {
      this.#saved.set(question, await this.#routes.answer(question, value, once));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const isLatest = !this.#unsent.queue.some((other) => other.question === question && other.once !== once);
      if (isLatest && this.#unsent.draft(question) === undefined) {
        this.#unsent.setDraft(question, value);
        this.#problems.set(question, explain(error));
      }
    }
    this.#unsent.remove(submission);
  }
}
