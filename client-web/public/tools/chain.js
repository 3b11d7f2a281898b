// Makes masses and the springs between them in one go: one spring for each click, or a whole chain along a drag.

import { discOf, distance } from "../scene/geometry.js";

/** @import { SpringEnd, BuildPlan } from "../editor/builder.js" */
/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/** Zoomed far out, one stroke could otherwise ask for more masses than the page can lay. */
const LONGEST_STROKE = 500;

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function chainTool(editor) {
  const { builder } = editor;
  /** @type {SpringEnd | undefined} The mass that the next spring starts from. */
  let last;
  const draft = () => last && builder.follow(last);

  /**
   * Adds a spring to a plan: to the mass under the pointer, or to a new one there.
   * @param {BuildPlan} plan
   * @param {SpringEnd | undefined} from
   * @param {Pointer} pointer
   */
  function extend(plan, from, pointer) {
    const pendingMass = builder.pendingMassNear(pointer);
    // The grid or a wall may put the new mass on top of one that is there.
    const spots = [pointer, { ...discOf(pendingMass), reach: 0 }];
    const [found] = spots.flatMap(
      (spot) => builder.endAt(spot) ?? plan.masses.find((mass) => distance(discOf(mass), spot) <= spot.reach) ?? [],
    );
    const to = found ?? pendingMass;
    if (!found) plan.masses.push(pendingMass);
    const joined = plan.springs.some((spring) => [spring.from, spring.to].every((end) => end === from || end === to));
    if (from && from !== to && !joined) plan.springs.push({ from, to });
    return to;
  }

  /**
   * @param {Pointer} press
   * @returns {Gesture}
   */
  function drawing(press) {
    /** @type {BuildPlan} */
    const plan = { masses: [], springs: [], rods: editor.tools.rods };
    const from = draft();
    const first = extend(plan, from, press);
    let tip = first;
    const isFull = () => plan.masses.length >= LONGEST_STROKE;
    editor.showOverlay({ plan, draft: from });
    return {
      move(pointer) {
        const { spacing } = editor.tools;
        // A fast pointer jumps, so masses go at even steps along the way to it.
        let at = discOf(tip);
        for (let step = 0; pointer.dragged && step < LONGEST_STROKE && !isFull(); step++) {
          const gap = distance(at, pointer);
          if (gap < spacing) break;
          const share = spacing / gap;
          at = { ...at, x: at.x + (pointer.x - at.x) * share, y: at.y + (pointer.y - at.y) * share };
          tip = extend(plan, tip, { ...pointer, ...at, reach: Math.min(pointer.reach, spacing / 3) });
        }
        editor.showOverlay({ plan, draft: from });
      },
      up(pointer) {
        const far = distance(discOf(tip), pointer) > editor.tools.spacing / 2;
        const closes =
          plan.masses.length > 2 &&
          distance(discOf(first), pointer) <= Math.max(pointer.reach, editor.tools.spacing / 2);
        if (isFull()) editor.notify(`One stroke lays at most ${LONGEST_STROKE} masses.`);
        else if (closes) extend(plan, tip, { ...pointer, ...discOf(first), reach: 0 });
        else if (pointer.dragged && (far || builder.endAt(pointer))) extend(plan, tip, pointer);
        // A drag is a whole chain, and a second click on the last mass ends one.
        last = pointer.dragged || first === from ? undefined : first;
        if (plan.masses.length + plan.springs.length > 0) builder.build(plan);
      },
    };
  }

  return {
    hint: () =>
      draft()
        ? "Tap to add a link. Tap the last mass again to finish."
        : `Draw a line of ${editor.tools.rods ? "rods" : "springs"}, or tap link by link.`,
    draft,
    reset() {
      last = undefined;
    },

    hover(pointer) {
      /** @type {BuildPlan} */
      const plan = { masses: [], springs: [] };
      editor.showOverlay({ plan, draft: draft(), hover: extend(plan, draft(), pointer).id });
    },

    down(press) {
      editor.select([]);
      return drawing(press);
    },
  };
}
