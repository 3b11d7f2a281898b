// What the actions for skins and hinges would act on just now. The edits themselves are in solid-edits.js.

import { perRevision } from "../scene/derived.js";
import { isSpannedBy } from "../scene/kinds.js";
import { idsOf } from "../scene/scene.js";
import { loopAround, loopThrough, neighboursAlong } from "../scene/structure.js";

/** @import { Mass, Skin } from "../scene/scene.js" */
/** @import { RoomState, Selecting, ToolState } from "./interfaces.js" */

/** The buttons ask at every change, so a scene with more links than this is not searched. */
const MOST = 3000;

/**
 * The loop of a selected skin, around the selection, or through the one link that is selected or was just drawn.
 * @param {RoomState & Selecting & ToolState} editor
 * @returns {{ masses: Mass[], skin?: Skin } | undefined} With the skin that it has already, if any.
 */
export function loopOf({ scene, selection, selected, builder }) {
  const { skin: skins, spring: links } = selected;
  if (skins.length === 1) return { masses: scene.massesOf(skins[0]), skin: skins[0] };
  if (scene.springs.size > MOST) return undefined;
  const link = selection.size === 0 ? scene.springs.get(builder.lastLink ?? -1) : selection.size === 1 && links[0];
  const masses = link
    ? loopThrough(scene, link)
    : loopAround([...scene.springs.values()].filter((link) => selection.has(link.id) || isSpannedBy(link, selection)));
  /** @param {Skin} skin */
  const isSame = (skin) => skin.masses.length === masses?.length && masses.every(({ id }) => skin.masses.includes(id));
  return masses && { masses, skin: [...scene.objects.skin.values()].find(isSame) };
}

/**
 * The joints that have no hinge, where just two of the selected links meet, or just two links of a selected mass.
 * @param {RoomState & Selecting} editor
 */
export function jointsOf({ scene, selection, selectedSprings }) {
  if (selection.size === 0 || scene.springs.size > MOST) return [];
  const byLinks = selectedSprings.length > 1;
  const hinged = new Set([...scene.objects.hinge.values()].map(({ pivot }) => pivot));
  return [...neighboursAlong(byLinks ? selectedSprings : scene.springs.values())].flatMap(([pivot, [a, b, third]]) =>
    b && !third && !hinged.has(pivot.id) && (byLinks || selection.has(pivot.id)) ? { a, pivot, b } : [],
  );
}

const idsAmong = perRevision((_, /** @type {Mass[]} */ masses) => new Set(idsOf(masses)));

/**
 * The hinges that turn about the selection's masses, or the skins that go through them. These are hard to hit among
 * links, so a button selects them.
 * @param {RoomState & Selecting} editor
 * @param {"hinge" | "skin"} kind
 */
export function attachedTo({ scene, selection, selected, involvedMasses }, kind) {
  if (selection.size === selected[kind].length) return [];
  const ids = idsAmong(scene, involvedMasses);
  return [...scene.objects[kind].values()].filter((object) =>
    "pivot" in object ? ids.has(object.pivot) : object.masses.some((id) => ids.has(id)),
  );
}
