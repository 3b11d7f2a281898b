// The routes of a class that a room's page uses during a lesson.

import { call } from "../protocol/http.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Answer, AnswerList, HelpRequest, LessonNews, LessonOutline, PageTurn, ShownAnswers } from "../protocol/types.js" */

/** A request on a stalled network would otherwise hold up all that wait behind it. */
const TIMEOUT_MS = 20_000;

/** @param {Address} address The class's id, and a pupil's or the teacher's key. */
export function lessonRoutes({ id, key }) {
  /** @type {(method: string, path: string, body?: object, once?: string) => ReturnType<typeof call>} */
  const send = (method, path, body, once) =>
    call(method, `/classes/${id}${path}`, { key, body, once, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    /** @type {() => Promise<LessonOutline>} */
    outline: () => send("GET", "/lesson?scenes=false"),
    /** @type {(turn: PageTurn) => Promise<LessonNews>} */
    turn: (turn) => send("PUT", "/page", turn),
    /** @type {() => Promise<AnswerList>} */
    answers: () => send("GET", "/answers"),
    /** @type {(question: string, value: string | number, once: string) => Promise<Answer>} */
    answer: (question, value, once) => send("PUT", `/answers/${encodeURIComponent(question)}`, { value }, once),
    /** @type {(wanted: boolean) => Promise<HelpRequest>} */
    askForHelp: (wanted) => send("PUT", "/help", { wanted }),
    /** @type {() => Promise<ShownAnswers>} */
    shown: () => send("GET", "/shown"),
  };
}

/** @typedef {ReturnType<typeof lessonRoutes>} LessonRoutes */
