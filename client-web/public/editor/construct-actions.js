// The Construct tool's keys: build, simulate, and halve or double stiffness and drag.

/** @import { Action } from "./actions.js" */

/** @type {(edit: "scaleStiffness" | "scaleLoss", factor: number) => Action["run"]} */
const scales = (edit, factor) => (editor) =>
  editor.edits.track(editor.load(import("./construct-edits.js"), (edits) => edits[edit](editor, factor)));

/** @type {(label: string, key: string, run: Action["run"]) => Action} */
const whileConstructing = (label, key, run) => {
  return { label, keys: [key], when: (editor) => editor.tools.name === "construct", run };
};

/** @satisfies {Record<string, Action>} */
export const CONSTRUCT_ACTIONS = {
  build: {
    label: "Build",
    keys: ["B"],
    run(editor) {
      editor.tools.use("construct");
      editor.run({ type: "pause" });
    },
  },
  simulate: whileConstructing("Simulate", "S", (editor) => editor.run({ type: "play" })),
  softer: whileConstructing("Halve stiffness", "K", scales("scaleStiffness", 0.5)),
  stiffer: whileConstructing("Double stiffness", "Shift+K", scales("scaleStiffness", 2)),
  lessDrag: whileConstructing("Halve drag", "D", scales("scaleLoss", 0.5)),
  moreDrag: whileConstructing("Double drag", "Shift+D", scales("scaleLoss", 2)),
};
