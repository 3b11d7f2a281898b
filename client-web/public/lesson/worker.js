import { isRefusal } from "../protocol/http.js";

const RETRY_MS = { first: 1000, longest: 15_000 };

/**
 * Runs requests one at a time until there is nothing left to do, and tries again after any failure but a refusal.
 * @param {() => Promise<boolean>} step Does one piece of work, and gives whether there was any.
 * @param {(error: unknown) => void} [failed]
 * @returns {() => void} Says that there may be work, or that the connection is back.
 */
export function worker(step, failed) {
  let isBusy = false;
  let isWoken = false;
  let failures = 0;
  let timer = 0;

  async function wake() {
    isWoken = true;
    if (isBusy) return;
    isBusy = true;
    clearTimeout(timer);
    while (isWoken) {
      isWoken = false;
      try {
        if (await step()) isWoken = true;
        failures = 0;
      } catch (error) {
        failed?.(error);
        clearTimeout(timer);
        // At random, so that a whole class does not come back at the same instant.
        const wait = Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.longest) * (1 + Math.random() / 2);
        if (!isRefusal(error)) timer = setTimeout(wake, wait);
      }
    }
    isBusy = false;
  }
  return wake;
}
