// Makes skins and hinges.

import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { gasFor, nextColour, structuralSpring } from "../scene/fillings.js";
import { discOf, lengthOf } from "../scene/geometry.js";
import { jointsOf, loopOf } from "./solid-targets.js";

/** @import { Commands, RoomState, Selecting, ToolState } from "./interfaces.js" */

/** How hard a new hinge resists a sideways push on an arm, as shares of a new spring's stiffness and damping. */
const HINGE = { stiffness: 0.25, damping: 0.1 };

/**
 * Gives the loop a skin, or with `inflate` also gas.
 * @param {RoomState & Commands & Selecting & ToolState} editor
 * @param {boolean} inflate
 */
export function fill(editor, inflate) {
  const { scene } = editor;
  const loop = loopOf(editor);
  if (!loop) return;
  // The loop is finished, and a chain that went on from it would take the next tap for another link.
  if (editor.tools.name === "chain") editor.tools.use("select");
  const { masses, skin } = loop;
  const total = masses.reduce((sum, { mass }) => sum + (mass || HIDDEN_STAND_INS.mass.mass), 0);
  const gas = inflate ? gasFor(scene.settings, masses.map(discOf), total) : {};
  if (skin) return editor.run({ type: "change_skins", ids: [skin.id], ...gas });
  const skins = [{ masses, values: { colour: nextColour(scene), ...gas } }];
  return editor.builder.buildAndSelect({ masses: [], springs: [], skins });
}

/**
 * Puts a hinge spring in each selected joint, across its smaller angle.
 * @param {RoomState & Selecting & ToolState} editor
 */
export function addHinges(editor) {
  const spring = structuralSpring(editor.scene.settings);
  const hinges = jointsOf(editor).map(({ a, pivot, b }) => {
    const arms = lengthOf({ from: pivot, to: a }) * lengthOf({ from: pivot, to: b });
    const [stiffness, damping] = [HINGE.stiffness * spring.stiffness, HINGE.damping * spring.damping].map((value) =>
      Number((value * arms).toPrecision(2)),
    );
    const cross =
      (a.shownX - pivot.shownX) * (b.shownY - pivot.shownY) - (a.shownY - pivot.shownY) * (b.shownX - pivot.shownX);
    return { ...(cross < 0 ? { a: b, b: a } : { a, b }), pivot, values: { stiffness, damping } };
  });
  if (hinges.length > 0) return editor.builder.buildAndSelect({ masses: [], springs: [], hinges });
}
