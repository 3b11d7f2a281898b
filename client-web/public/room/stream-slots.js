// A browser opens at most six connections to a host, for all its tabs together, and an event stream takes one for good.
// So a tab may have a stream only while its name is in one of a few slots in the device's storage.

import { deviceStore } from "../common/storage.js";
import { randomText } from "./identity.js";

const SLOTS = ["stream.0", "stream.1"];
/** A slot that has not been renewed for this long belongs to a tab that crashed. */
const EXPIRY_MS = 60_000;
const FREE = { tab: "", renewed: 0 };

/**
 * @param {AbortSignal} signal Gives the slot back.
 * @param {() => void} lost Of tabs that take a slot at the same moment, all but the last lose it again.
 * @returns {(() => void) | undefined} Renews the slot. Nothing if none is free.
 */
export function takeSlot(signal, lost) {
  const slot = SLOTS.find((slot) => Math.abs(Date.now() - deviceStore.get(slot, FREE).renewed) > EXPIRY_MS);
  if (!slot) return undefined;
  const tab = randomText();
  const isMine = () => deviceStore.get(slot, FREE).tab === tab;
  const write = () => deviceStore.keep(slot, { tab, renewed: Date.now() });
  const giveBack = () => isMine() && deviceStore.set(slot, null);
  if (!write()) return undefined;
  addEventListener("storage", () => isMine() || lost(), { signal });
  addEventListener("pagehide", giveBack, { signal });
  signal.addEventListener("abort", giveBack);
  return () => (isMine() ? write() : lost());
}
