// Fetches a clip of a room, which comes as server-sent events so that its progress can be shown.

import { queryOf, request } from "./http.js";

/** @import { Address } from "./http.js" */
/**
 * @typedef {object} ClipQuery With no span and no version, the clip ends at the present.
 * @property {number} [from] Moments of the timeline.
 * @property {number} [to]
 * @property {number} [version]
 * @property {number} [seconds]
 * @property {number} [width]
 * @property {"subject" | "world"} [crop]
 */
/**
 * @typedef {{ type: "queued", to: number | null } | { type: "progress", percent: number }} ClipNews
 * @typedef {ClipNews | { type: "piece", base64: string } | { type: "done" } | { type: "problem", detail: string }} ClipEvent
 */

/**
 * @param {Address} address
 * @param {ClipQuery} query
 * @param {AbortSignal} signal Stops the server's work too.
 * @param {(news: ClipNews) => void} tell
 */
export async function fetchClip({ id, key }, query, signal, tell) {
  const { body } = await request("GET", `/rooms/${id}/clip.gif${queryOf({ ...query, progress: true })}`, {
    key,
    signal,
  });
  const reader = /** @type {ReadableStream<BufferSource>} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  const pieces = [];
  let unfinished = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new Error("The connection was lost before the clip had arrived.");
    const messages = (unfinished + value).split("\n\n");
    unfinished = messages.pop() ?? "";
    for (const message of messages) {
      /** @type {ClipEvent} */
      const event = JSON.parse(message.slice("data:".length));
      if (event.type === "done") return new Blob(pieces, { type: "image/gif" });
      if (event.type === "problem") throw new Error(event.detail);
      if (event.type === "piece") pieces.push(Uint8Array.from(atob(event.base64), (byte) => byte.charCodeAt(0)));
      else tell(event);
    }
  }
}
