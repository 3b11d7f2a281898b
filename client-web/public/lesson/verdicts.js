// What to call the state of an answer, and of a page's or a lesson's answers together.

import { count } from "../common/text.js";

/** @import { QuestionOutline } from "../protocol/types.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { AnswerSheet, AnswerState } from "./answer-sheet.js" */
/** @typedef {{ tone: "none" | "plain" | "right" | "wrong" | "problem", words: string, icon?: IconName }} Verdict */

/**
 * @param {QuestionOutline} question
 * @param {AnswerState} state
 * @param {boolean} isKept Whether the device keeps what has not been sent.
 * @returns {Verdict}
 */
export function verdictOf({ type, points }, { stage, saved, problem = "" }, isKept) {
  const isWords = type === "text";
  if (stage === "refused") return { tone: "problem", icon: "alert", words: `Not saved. ${problem}` };
  if (stage === "draft") return { tone: "none", words: isWords ? "Not saved yet" : "Not handed in" };
  if (stage === "sending") return { tone: "none", icon: "saving", words: "Saving…" };
  if (stage === "waiting") {
    const advice = isKept ? "It is kept on this device, and will be sent by itself." : "Keep this page open.";
    return { tone: "problem", icon: "alert", words: `Not saved yet. ${advice}` };
  }
  if (!saved || saved.right === null) {
    if (stage === "blank") return { tone: "none", words: "" };
    return { tone: "plain", icon: "saved", words: isWords ? "Saved" : "Handed in" };
  }
  const earned = saved.points ?? 0;
  if (earned > 0 && earned < points)
    return { tone: "right", icon: "saved", words: `Your teacher gave ${earned} of ${count(points, "point")}` };
  if (saved.right)
    return { tone: "right", icon: "saved", words: saved.by_teacher ? "Right, says your teacher" : "Right" };
  return {
    tone: "wrong",
    icon: "undo",
    words: saved.by_teacher ? "Not yet, says your teacher" : "Not yet. Try again.",
  };
}

/**
 * @param {QuestionOutline[]} questions
 * @param {AnswerSheet} sheet
 */
export function tally(questions, sheet) {
  const total = { questions: questions.length, answered: 0, right: 0, wrong: 0, earned: 0, possible: 0 };
  for (const question of questions) {
    const { saved } = sheet.stateOf(question);
    if (!saved) continue;
    if (saved.value !== null) total.answered++;
    if (saved.right === null) continue;
    total[saved.right ? "right" : "wrong"]++;
    total.earned += saved.points ?? 0;
    total.possible += question.points;
  }
  return total;
}

/**
 * @param {QuestionOutline[]} questions Of one page.
 * @param {AnswerSheet} [sheet]
 * @returns {{ progress: "none" | "begun" | "wrong" | "done", words: string }}
 */
export function progressOf(questions, sheet) {
  if (questions.length === 0) return { progress: "none", words: "No questions" };
  const { answered, wrong } = sheet ? tally(questions, sheet) : { answered: 0, wrong: 0 };
  if (answered === 0) return { progress: "none", words: count(questions.length, "question") };
  if (answered < questions.length) return { progress: "begun", words: `${answered} of ${questions.length} answered` };
  return wrong > 0 ? { progress: "wrong", words: `${wrong} to try again` } : { progress: "done", words: "Done" };
}
