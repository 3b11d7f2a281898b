// The clip dialog. It starts making a clip as it opens, shows the progress and then the clip, and offers the file.

import { explain } from "../common/text.js";
import { nameOf } from "../editor/file-name.js";
import { fetchClip } from "../protocol/clips.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { segments } from "../ui/segmented-control.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { ClipQuery } from "../protocol/clips.js" */

const LENGTHS = [3, 6, 15, 30];
export const USUAL_SECONDS = 6;
const WIDTH = 640;

/**
 * @param {Pick<RoomState, "address" | "scene">} editor
 * @param {Pick<ClipQuery, "from" | "to" | "version">} [span] Without one, the last seconds.
 */
export async function openClip(editor, span = {}) {
  await loadStyle("clip");
  if (document.querySelector("dialog.clip")) return;
  const title = nameOf(editor) || "clip";
  /** @type {ClipQuery} */
  const query = { ...span, width: WIDTH, crop: "subject" };
  let making = new AbortController();
  /** @type {File | undefined} */
  let file;

  const picture = el("img", { alt: "The clip" });
  const bar = el("progress", { max: 100, "aria-label": "Progress" });
  const status = el("p", { role: "status" });
  const retry = button({ class: "text-button", onclick: () => make({}) }, "Try again");
  const waiting = el("div", { class: "waiting" }, status, bar, retry);
  const size = el("span", { class: "note" });
  const download = button({ class: "primary", onclick: () => file && saveFile(title, "gif", file) }, "Download GIF");
  // Closing the system's sheet rejects, and is no fault.
  const send = () => file && navigator.share({ files: [file] }).catch(() => {});
  const share = button({ class: "text-button", onclick: send }, "Send…");
  const lengths = segments(
    LENGTHS.map((seconds) => [seconds, `${seconds} s`]),
    (seconds) => make({ seconds }),
  );
  /** @type {[NonNullable<ClipQuery["crop"]>, string][]} */
  const cropLabels = [
    ["subject", "Close up"],
    ["world", "Whole world"],
  ];
  const crops = segments(cropLabels, (crop) => make({ crop }));
  lengths.element.hidden = span.from !== undefined;

  /** @param {File} [made] */
  function show(made) {
    file = made;
    URL.revokeObjectURL(picture.src);
    if (file) picture.src = URL.createObjectURL(file);
    picture.hidden = !file;
    waiting.hidden = Boolean(file);
    download.setAttribute("aria-disabled", String(!file));
    // Browsers offer this only on https, and not all take files.
    share.hidden = !(file && navigator.canShare?.({ files: [file] }));
    setText(size, file ? `${Math.ceil(file.size / 1000).toLocaleString("en-GB")} kB` : "");
  }

  /**
   * @param {string} words
   * @param {boolean} [hasFailed]
   */
  function say(words, hasFailed = false) {
    setText(status, words);
    status.classList.toggle("warning", hasFailed);
    [bar.hidden, retry.hidden] = [hasFailed, !hasFailed];
  }

  /** @param {ClipQuery} change */
  async function make(change) {
    Object.assign(query, change);
    making.abort();
    making = new AbortController();
    const { signal } = making;
    lengths.show(query.seconds ?? USUAL_SECONDS);
    crops.show(query.crop);
    show();
    bar.removeAttribute("value");
    say("Waiting for the server…");
    try {
      const gif = await fetchClip(editor.address, query, signal, (news) => {
        // Another length or crop is of the same moment, although the room has gone on.
        if (news.type === "queued") query.to ??= news.to ?? undefined;
        if (news.type !== "progress" || signal.aborted) return;
        bar.value = news.percent;
        say("Making the clip…");
      });
      if (!signal.aborted) show(new File([gif], `${title}.gif`, { type: gif.type }));
    } catch (error) {
      if (!signal.aborted) say(explain(error), true);
    }
  }

  const dialog = openDialog(
    "Clip",
    el("div", { class: "screen" }, picture, waiting),
    el("div", { class: "choices" }, lengths.element, crops.element),
    el("div", { class: "answers" }, size, share, download),
  );
  dialog.classList.add("clip");
  dialog.addEventListener("close", () => {
    making.abort();
    show();
  });
  download.focus();
  await make({});
}
