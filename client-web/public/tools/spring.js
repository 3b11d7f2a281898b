// XSpringies' Spring mode: idle, dragging from a mass, or waiting after one click for the second.

import { spotAt } from "../canvas/pen.js";
import { pullOrPan, tugGesture } from "./pull.js";

/** @import { SpringEnd } from "../editor/builder.js" */
/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/**
 * @param {ToolContext} editor
 * @param {boolean} rods Whether it makes rods rather than springs.
 * @returns {Tool}
 */
export function springTool(editor, rods) {
  const { builder } = editor;
  /** @type {SpringEnd | undefined} */
  let start;
  const draft = () => start && builder.follow(start);

  /** @param {Pointer} pointer */
  function preview(pointer) {
    const from = draft();
    const target = builder.endAt(pointer, from);
    if (!from) return editor.showOverlay({ hover: target?.id });
    const to = target ?? { ...spotAt(pointer), fixed: false };
    editor.showOverlay({ draft: from, hover: target?.id, plan: { masses: [], springs: [{ from, to }] } });
  }

  /** @param {SpringEnd | undefined} to */
  function finish(to) {
    const from = draft();
    start = undefined;
    const { backdrop, new_breaks_at } = editor.scene.settings;
    // In a lab, a link that can break is drawn as a beam.
    /** @type {import("../protocol/types.js").SpringPatch | undefined} */
    const values = backdrop === "lab" && !rods && !new_breaks_at ? { style: "coil" } : undefined;
    if (from && to && from !== to) builder.buildAndSelect({ masses: [], springs: [{ from, to, values }], rods });
  }

  /**
   * @param {Pointer} press
   * @param {SpringEnd} first
   * @returns {Gesture}
   */
  function draggingFrom(press, first) {
    let pulls = press.button === "left" && !first.fixed;
    /** @type {Required<Gesture> | undefined} */
    let tug;
    start = first;
    preview(press);
    return {
      move(pointer) {
        if (pulls && pointer.dragged && editor.room.status.running && "mass" in first) {
          pulls = false;
          tug = tugGesture(editor, first, pointer);
        }
        tug?.move(pointer);
        preview(pointer);
      },
      up(pointer) {
        tug?.up(pointer);
        // A click, however shaky, leaves the start waiting for the second one.
        const backAtStart = !tug && builder.endAt(pointer) === draft();
        if (pointer.dragged && !backAtStart) finish(builder.endAt(pointer, draft()));
      },
      cancel: () => tug?.cancel(),
    };
  }

  return {
    allButtons: true,
    hint() {
      if (draft()) return "Now pick the mass at the other end.";
      return editor.scene.masses.size < 2
        ? `A ${rods ? "rod" : "spring"} joins two masses. Place some first, or use the Chain tool.`
        : "Drag from one mass to another, or tap one and then the other.";
    },
    hover: preview,
    draft,
    reset() {
      start = undefined;
    },

    down(press) {
      if (press.button === "middle") return pullOrPan(editor, press);
      if (draft()) return { move: preview, up: (pointer) => finish(builder.endAt(pointer)) };
      const first = builder.endAt(press);
      if (first) return draggingFrom(press, first);
      editor.select([]);
      return undefined;
    },
  };
}
