// What can be done with a moment of the past: restore it, fork it, download it, name it or clip from it.

import { pngOf, svgOf } from "../canvas/export-image.js";
import { tabStore } from "../common/storage.js";
import { fileOf, nameOf } from "../editor/file-name.js";
import { fetchScene, fork, nameVersion, restore } from "../protocol/history.js";
import { downloadScene } from "../protocol/http.js";
import { rememberRoom } from "../room/recent-rooms.js";
import { SceneMirror } from "../scene/scene.js";
import { withAdminKey } from "../ui/admin-key.js";
import { ask, textField } from "../ui/ask.js";
import { button, el } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";

/** @import { HistoryContext } from "./dialog.js" */

/**
 * @param {HistoryContext} historyContext
 * @param {() => void} beginClip
 */
export function buildMomentActions({ editor, player, close, attempt, showList }, beginClip) {
  const { address } = editor;

  const shown = () => ({ address, scene: player.scene ?? editor.scene });

  async function bringBack() {
    await editor.edits.track(restore(address, editor.connection.token, player.when));
    close();
    editor.notifyUndoable("Restored for everyone.");
  }

  async function branch() {
    const room = await withAdminKey((key) => fork(address, player.when, key));
    if (!room) return;
    const [file, { title }] = [fileOf(shown()), shown().scene.settings];
    if (file && (!title || title === file.title)) tabStore.set(`opened.${room.id}`, { name: file.name, warnings: [] });
    rememberRoom({ id: room.id, key: room.keys.host, role: "host", title });
    location.assign(`/r/${room.id}#${room.keys.host}`);
  }

  function name() {
    const { when } = player;
    const { input, element } = textField("Name");
    const run = async () => {
      await nameVersion(address, when, input.value);
      attempt(() => player.refresh());
      showList("versions");
    };
    ask("Name this moment", ["A named version is kept for good.", element], { label: "Save", run });
  }

  function download() {
    const { when, version } = player;
    const title = [nameOf(shown()), version?.name].filter(Boolean).join(" ");
    /** @type {(make: typeof pngOf) => Promise<Blob>} */
    const picture = async (make) => make(SceneMirror.of(await fetchScene(address, when)));
    const makers = {
      png: () => picture(pngOf),
      svg: () => picture(svgOf),
      json: () => downloadScene(address, "json", when),
      xsp: () => downloadScene(address, "xsp", when),
    };
    const choices = Object.entries(makers).map(([format, make]) => ({
      label: format === "xsp" ? ".xsp" : format.toUpperCase(),
      run: async () => saveFile(title, format, await make()),
    }));
    ask("Download this moment", ["An .xsp file can be opened again. PNG and SVG are pictures."], ...choices);
  }

  /** @type {(label: string, work: () => unknown, kind?: string) => HTMLElement} */
  const action = (label, work, kind = "text-button") => {
    const onclick = () => {
      player.pause();
      attempt(work);
    };
    return button({ class: kind, onclick }, label);
  };
  return el(
    "div",
    { class: "moment-actions" },
    editor.canEdit && action("Name it…", name),
    action("Download…", download),
    action("Clip…", beginClip),
    action("Fork to a new room", branch),
    editor.canEdit && action("Restore for everyone", bringBack, "primary"),
  );
}
