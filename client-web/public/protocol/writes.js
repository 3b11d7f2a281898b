// Sends a write until it is answered. Its `Idempotency-Key` makes it happen once, however often it arrives.

import { tabStore } from "../common/storage.js";

const RETRY_MS = [300, 1000, 3000];
/** For this long, doing the same again after a failure or a reload is one more try, and not a second write. */
const SAME_WRITE_MS = 300_000;

/** @type {Map<string, string>} For each route with a write under way, the latest one's key. */
const underWay = new Map();

/** A random UUID. `crypto.randomUUID` needs a secure context. */
export function newIdempotencyKey() {
  const digit = () => (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, digit);
}

/**
 * @param {(once: string) => Promise<Response>} send Rejects with an error that says whether it `isFinal`.
 * @param {{ route: string, creation?: string, once?: string }} write `creation` describes one that makes something.
 */
export async function sendWrite(send, { route, creation, once }) {
  const last = tabStore.get("unanswered", { creation: "", once: "", date: 0 });
  if (last.creation === creation && Date.now() < last.date + SAME_WRITE_MS && !underWay.has(route)) once ??= last.once;
  once ??= newIdempotencyKey();
  if (creation) tabStore.set("unanswered", { creation, once, date: Date.now() });
  const answered = () => tabStore.get("unanswered", last).once === once && tabStore.set("unanswered", null);
  underWay.set(route, once);
  try {
    for (let tries = 0; ; tries++) {
      try {
        const response = await send(once);
        answered();
        return response;
      } catch (error) {
        const { isFinal } = /** @type {{ isFinal?: boolean }} */ (error);
        if (isFinal) answered();
        if (isFinal || tries === RETRY_MS.length || !navigator.onLine) throw error;
        await new Promise((resume) => setTimeout(resume, RETRY_MS[tries]));
        // A late Freeze must not undo the Unfreeze that followed it.
        if (!creation && underWay.get(route) !== once) throw error;
      }
    }
  } finally {
    if (underWay.get(route) === once) underWay.delete(route);
  }
}
