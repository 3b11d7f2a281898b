// The parts of the page for a scene in which something is bound to a key. They are fetched only then.

import { loadStyle } from "../ui/dom.js";
import { buildDriveBar } from "./bar.js";
import { MachineCamera } from "./camera.js";
import { Driving } from "./driving.js";
import { listenToDriveKeys } from "./keyboard.js";
import { nameTags } from "./name-tags.js";

/** @import { InstrumentContext, Network, ToolState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<InstrumentContext & Network & ToolState>} ui */
export async function buildDriving(ui) {
  const { editor } = ui;
  const driving = new Driving(editor);
  listenToDriveKeys(editor, driving);
  editor.painters.add(nameTags(editor, driving));
  await loadStyle("drive");
  buildDriveBar(ui, driving, new MachineCamera(ui, driving));
  editor.refresh();
}
