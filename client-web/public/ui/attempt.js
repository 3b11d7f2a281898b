import { explain } from "../common/text.js";
import { el, setText } from "./dom.js";

/**
 * Does one thing at a time, and shows in `problem` why the last one failed.
 * @param {() => Element} element What looks busy meanwhile.
 */
export function attempts(element) {
  const problem = el("p", { class: "warning", role: "alert", hidden: true });
  const isBusy = () => element().classList.contains("busy");

  /**
   * @template T
   * @param {() => T | Promise<T>} work
   * @returns {Promise<T | undefined>} Nothing if it failed, or if other work was under way.
   */
  async function attempt(work) {
    if (isBusy()) return undefined;
    element().classList.add("busy");
    problem.hidden = true;
    try {
      return await work();
    } catch (error) {
      problem.hidden = false;
      setText(problem, explain(error));
      problem.scrollIntoView({ block: "nearest" });
      return undefined;
    } finally {
      element().classList.remove("busy");
    }
  }
  return { problem, isBusy, attempt };
}
