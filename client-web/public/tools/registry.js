// What a tool is, and all of them. A row here gives a tool its button, its key, its line in the help and its panel.

import { chainTool } from "./chain.js";
import { feedTool, hasFeeding } from "./feed.js";
import { lazyTool } from "./lazy.js";
import { massTool } from "./mass.js";
import { panTool } from "./pan.js";
import { pullTool } from "./pull.js";
import { selectTool } from "./select.js";
import { springTool } from "./spring.js";

/** @import { RoomState, ToolContext, ToolState } from "../editor/interfaces.js" */
/** @import { ObjectKind, Point, Role } from "../protocol/types.js" */
/** @import { IconName } from "../ui/icons.js" */

/**
 * A mouse, a finger, a pen or the keyboard's crosshair, at a place in the world.
 * @typedef {object} Pointer
 * @property {number} x
 * @property {number} y
 * @property {Point} pixel
 * @property {number} reach How far from an object, in world units, still counts as on it.
 * @property {"left" | "middle" | "right"} button
 * @property {boolean} shift
 * @property {boolean} [touch] It is a finger.
 * @property {boolean} dragged Whether it has gone further from its press than a click wobbles.
 * @property {number} time In milliseconds.
 */

/**
 * @typedef {object} Gesture
 * @property {(pointer: Pointer) => void} [move]
 * @property {(pointer: Pointer) => void} [up]
 * @property {() => void} [cancel]
 * @property {() => boolean} [lasts] Whether it goes on through a lost connection, and finds its masses again itself.
 */

/**
 * @typedef {object} Tool
 * @property {() => string} hint What to do next.
 * @property {(pointer: Pointer) => Gesture | undefined} down
 * @property {boolean} [allButtons] It has a use for the middle and right buttons, which otherwise pan.
 * @property {(pointer: Pointer) => void} [hover]
 * @property {() => import("../editor/builder.js").SpringEnd | undefined} [draft] The mass that it waits to make a
 *   spring from.
 * @property {() => void} [reset] Forgets what it keeps between presses.
 */

/**
 * @typedef {object} ToolDefinition
 * @property {string} label
 * @property {IconName} icon
 * @property {string} key
 * @property {(editor: ToolContext) => Tool} make
 * @property {Role} [needs] The least role that may use it, where that is not an editor's.
 * @property {ObjectKind[]} [makes] The inspector shows the values for these new objects.
 * @property {boolean} [spaced] The inspector shows the spacing.
 * @property {(editor: RoomState & ToolState) => boolean} [shown] Whether it has a button just now. Its key always
 *   works.
 */

/** @satisfies {Record<string, ToolDefinition>} */
const ROWS = {
  select: { label: "Select", icon: "pointer", key: "V", make: selectTool, needs: "view" },
  mass: { label: "Mass", icon: "mass", key: "M", make: (editor) => massTool(editor, false), makes: ["mass"] },
  nail: { label: "Nail", icon: "nail", key: "N", make: (editor) => massTool(editor, true), makes: ["mass"] },
  spring: { label: "Spring", icon: "spring", key: "L", make: (editor) => springTool(editor, false), makes: ["spring"] },
  rod: { label: "Rod", icon: "rod", key: "Shift+L", make: (editor) => springTool(editor, true) },
  chain: { label: "Chain", icon: "chain", key: "C", make: chainTool, makes: ["mass", "spring"], spaced: true },
  shape: {
    label: "Shapes",
    icon: "jelly",
    key: "G",
    make: (editor) => lazyTool(editor, () => import("./shape.js").then(({ shapeTool }) => shapeTool)),
    makes: ["mass", "spring"],
    spaced: true,
  },
  ground: {
    label: "Ground",
    icon: "ground",
    key: "Shift+G",
    make: (editor) => lazyTool(editor, () => import("./ground.js").then(({ groundTool }) => groundTool)),
  },
  pull: { label: "Pull", icon: "pull", key: "P", make: pullTool, needs: "play" },
  pan: { label: "Pan", icon: "hand", key: "H", make: panTool, needs: "view" },
  construct: {
    label: "Construct",
    icon: "construct",
    key: "Shift+B",
    make: (editor) => lazyTool(editor, () => import("./construct.js").then(({ constructTool }) => constructTool), true),
    makes: ["mass", "spring"],
  },
  note: {
    label: "Add a note",
    icon: "file",
    key: "A",
    make: (editor) => lazyTool(editor, () => import("./note.js").then(({ noteTool }) => noteTool)),
    shown: () => false,
  },
  feed: { label: "Feed", icon: "food", key: "Shift+F", make: feedTool, shown: hasFeeding },
};

/** @typedef {keyof typeof ROWS} ToolName */

/** @type {Record<ToolName, ToolDefinition>} */
export const TOOLS = ROWS;
