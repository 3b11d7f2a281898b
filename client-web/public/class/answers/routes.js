// The routes by which a teacher reads and marks a class's answers.

import { call, queryOf, request } from "../../protocol/http.js";

/** @import { Address } from "../../protocol/http.js" */
/** @import { Answer, AnswerList, ClassProgress, MarkPatch, ShownAnswers, ShowRequest } from "../../protocol/types.js" */

/** A request on a stalled network would otherwise hold up all that wait behind it. */
const TIMEOUT_MS = 20_000;

/** @param {Address} address The class's id, and the teacher's key. */
export function answerRoutes({ id, key }) {
  /** @type {(method: string, path: string, body?: object) => ReturnType<typeof call>} */
  const send = (method, path, body) =>
    call(method, `/classes/${id}${path}`, { key, body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  return {
    /** @type {(since?: number) => Promise<AnswerList>} */
    answers: (since) => send("GET", `/answers${queryOf({ since })}`),
    /** @type {() => Promise<ClassProgress>} */
    progress: () => send("GET", "/progress"),
    /** @type {(pupil: number, question: string, patch: MarkPatch) => Promise<Answer>} */
    mark: (pupil, question, patch) => send("PUT", `/marks/${pupil}/${encodeURIComponent(question)}`, patch),
    /** @type {(pupil: number) => Promise<unknown>} */
    endHelp: (pupil) => send("PUT", "/help", { wanted: false, pupil }),
    /** @type {(show: ShowRequest) => Promise<ShownAnswers>} */
    show: (show) => send("PUT", "/shown", show),
    /** @type {() => Promise<ShownAnswers>} */
    shown: () => send("GET", "/shown"),
    /** @type {(sheet: "answers" | "gradebook", dialect: string) => Promise<Blob>} */
    csv: async (sheet, dialect) =>
      (await request("GET", `/classes/${id}/${sheet}.csv${queryOf({ dialect })}`, { key })).blob(),
  };
}
