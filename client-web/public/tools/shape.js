// Drags out one of the shapes in scene/shapes.js.

import { gasFor, nextColour, structuralSpring } from "../scene/fillings.js";
import { boxAround, discOf, distance, lengthOf, snap, transformed } from "../scene/geometry.js";
import { idsOf } from "../scene/scene.js";
import { SHAPES } from "../scene/shapes.js";
import { isSolid } from "../scene/solids.js";
import { structureOf } from "../scene/structure.js";
import { allowedMoves, limitMove } from "../scene/walls.js";
import { motorFor, mountAt } from "./motor.js";

/** @import { SpringEnd, BuildPlan } from "../editor/builder.js" */
/** @import { RoomState, ToolContext, ToolState } from "../editor/interfaces.js" */
/** @import { Point, SpringPatch } from "../protocol/types.js" */
/** @import { Disc } from "../scene/geometry.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Recipe, Shape } from "../scene/shapes.js" */
/** @import { Pointer, Tool } from "./registry.js" */

/** A drag shorter than this, in world units, makes the shape at its usual size. */
const MIN_DRAG = 12;
/** A driven wheel grips, and does not bounce from one mass of its rim to the next. */
const TYRE = { friction: 1.2, elasticity: 0 };

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function shapeTool(editor) {
  const { tools } = editor;
  return {
    hint: () => SHAPES[tools.shape].hint,
    hover(pointer) {
      if (tools.shape === "motor") editor.showOverlay({ plan: motorPlan(editor, pointer, pointer) });
    },
    down(press) {
      const isMotor = tools.shape === "motor";
      /** @param {Pointer} pointer */
      const planTo = (pointer) => (isMotor ? motorPlan : shapePlan)(editor, press, pointer);
      /** @param {Pointer} pointer */
      const preview = (pointer) => editor.showOverlay({ plan: planTo(pointer) });
      preview(press);
      return {
        move: preview,
        up(pointer) {
          const plan = planTo(pointer);
          if (!isMotor) {
            editor.builder.buildAndSelect(plan);
            // What comes next is nearly always to move it or play with it. After a motor, it is a second motor.
            return tools.use("select");
          }
          editor.builder.build(plan);
          if (plan.hinges?.every(({ pivot }) => pivot.id === undefined && pivot.fixed))
            editor.notify("This wheel is nailed in place. For a cart, drop it on a box or a rod.");
        },
      };
    },
  };
}

/**
 * The shapes that a classic scene can have stay classic there.
 * @param {SceneMirror} scene
 * @param {Recipe} recipe
 */
function isMadeSolid({ settings }, { firmness }) {
  return isSolid(settings) || firmness.classic === undefined;
}

/** @param {RoomState & ToolState} editor */
function spacingOf({ scene, tools }) {
  const recipe = SHAPES[tools.shape];
  return tools.spacing / (isMadeSolid(scene, recipe) ? (recipe.fineness ?? 1) : 1);
}

/**
 * Where the drag of a shape ends.
 * @param {RoomState & ToolState} editor
 * @param {Point} from Where the shape starts.
 * @param {Pointer} press
 * @param {Pointer} pointer
 */
function endOfDrag({ scene, tools }, from, press, pointer) {
  const { size } = SHAPES[tools.shape];
  const to = snap(scene.settings, pointer);
  return distance(press, pointer) >= MIN_DRAG && distance(from, to) > 0
    ? to
    : { x: from.x + size.x, y: from.y + size.y };
}

/**
 * @param {RoomState & ToolState} editor
 * @param {Pointer} press
 * @param {Pointer} pointer
 * @returns {BuildPlan}
 */
function shapePlan(editor, press, pointer) {
  const { builder, scene, tools } = editor;
  const recipe = SHAPES[tools.shape];
  const dragged = distance(press, pointer) >= MIN_DRAG;
  // A rope that starts or ends on a mass is tied to it.
  const ties = tools.shape === "rope" ? [builder.endAt(press), dragged ? builder.endAt(pointer) : undefined] : [];
  if (ties[0] === ties[1]) ties.length = Math.min(ties.length, 1);
  const from = ties[0] ? discOf(ties[0]) : snap(scene.settings, press);
  const to = ties[1] ? discOf(ties[1]) : endOfDrag(editor, from, press, pointer);
  const shape = recipe.make(from, to, spacingOf(editor));

  /** @type {SpringEnd[]} */
  const ends = fitInside(editor, shape.points).map((point, index) =>
    builder.pendingMass(point, shape.points[index].fixed),
  );
  if (recipe.velocityKept && isMadeSolid(scene, recipe)) {
    for (const end of ends) if (!end.fixed) Object.assign(end, { values: { velocity_kept: recipe.velocityKept } });
  }
  if (ties[0]) ends[0] = ties[0];
  if (ties[1]) ends[ends.length - 1] = ties[1];
  return { ...joined(scene, recipe, shape, ends), masses: ends.filter((end) => !ties.includes(end)) };
}

/**
 * @param {RoomState & ToolState} editor
 * @param {Pointer} press
 * @param {Pointer} pointer
 * @returns {BuildPlan}
 */
function motorPlan(editor, press, pointer) {
  const { builder, scene } = editor;
  const { hub, anchor, stays, chassis } = mountAt(editor, press);
  const middle = discOf(hub);
  const shape = SHAPES.motor.make(middle, endOfDrag(editor, middle, press, pointer), spacingOf(editor));
  const rim = shape.points.slice(0, -1).map((point) => ({ ...builder.pendingMass(point), fixed: false, values: TYRE }));
  const { springs, skins } = joined(scene, SHAPES.motor, shape, [...rim, hub]);
  for (const link of springs) if (link.values?.solid) link.values.friction = TYRE.friction;
  for (const to of stays) springs.push({ from: hub, to, values: { kind: "rod" } });
  // In a running room the chassis will have moved on by the time that the server measures these.
  for (const link of springs) link.values = { ...link.values, rest_length: lengthOf(link) };
  const values = motorFor(
    scene.settings,
    lengthOf({ from: hub, to: rim[0] }),
    shape.points.length * scene.settings.new_mass,
  );
  const masses = [...rim, ...[hub, anchor].filter((end) => end.id === undefined)];

  // A chassis that lies on the ground is lifted onto its wheel. One that is nailed stays, so its wheel is squeezed in.
  const structure = structureOf(scene, chassis);
  const isNailed = structure.some(({ fixed }) => fixed);
  const move = clearance(scene, [...masses, ...structure].map(discOf));
  for (const mass of masses) {
    const { x, y } = isNailed ? limitMove(allowedMoves(scene.settings, [discOf(mass)])) : move;
    Object.assign(mass, { shownX: mass.shownX + x, shownY: mass.shownY + y });
  }
  const lifts = !isNailed && structure.length > 0 && (move.x !== 0 || move.y !== 0);
  const lift = lifts ? { ids: idsOf(structure), dx: move.x, dy: move.y } : undefined;
  return { masses, springs, skins, hinges: [{ a: anchor, pivot: hub, b: rim[0], values }], lift };
}

/**
 * A shape's links and skin.
 * @param {SceneMirror} scene
 * @param {Recipe} recipe
 * @param {Shape} shape
 * @param {SpringEnd[]} ends One for each of its points.
 * @returns {Omit<BuildPlan, "masses">}
 */
function joined(scene, recipe, { pairs, outline }, ends) {
  const { settings } = scene;
  const solid = isMadeSolid(scene, recipe);
  const firmness = (!isSolid(settings) && recipe.firmness.classic) || recipe.firmness.solid;
  const sides = new Set(outline?.flatMap((i, at) => [`${i} ${outline.at(at - 1)}`, `${outline.at(at - 1)} ${i}`]));
  const { stiffness, damping } = structuralSpring(settings);
  const springs = pairs.map(([i, j]) => {
    /** @type {SpringPatch} */
    const values = recipe.rods ? { kind: "rod" } : { stiffness: stiffness * firmness };
    if (solid && firmness < 1) values.damping = damping * firmness;
    else if (!recipe.rods && damping !== settings.new_damping) values.damping = damping;
    if (solid) values.solid = !outline || sides.has(`${i} ${j}`);
    return { from: ends[i], to: ends[j], values };
  });
  if (!solid || !outline || !recipe.filling) return { springs };
  const masses = outline.map((index) => ends[index]);
  const gas = recipe.filling === "gas" && gasFor(settings, masses.map(discOf), masses.length * settings.new_mass);
  return { springs, skins: [{ masses, values: { colour: nextColour(scene), ...gas } }] };
}

/**
 * The least move that puts discs inside the walls, and on top of the ground if it cuts through them or is just above
 * them. What is deep under the ground is left there, since it may be meant for a lower level.
 * @param {SceneMirror} scene
 * @param {Disc[]} discs
 */
function clearance(scene, discs) {
  const allowed = allowedMoves(scene.settings, discs);
  const ground = [...scene.springsWithParts].filter(({ parts }) => parts.style === "ground" && parts.solid);
  const aside = limitMove(allowed).x;
  const depths = discs.flatMap(({ x, y, radius }) =>
    ground.flatMap(({ from, to, parts }) => {
      const share = (x + aside - from.shownX) / (to.shownX - from.shownX);
      return share >= 0 && share <= 1
        ? from.shownY + share * (to.shownY - from.shownY) + parts.thickness + radius - y
        : [];
    }),
  );
  const { bottom, top } = boxAround(discs);
  const height = top - bottom;
  // Lifting the top of a shape out brings the rest of it within reach of the surface, so all of it comes out.
  let lift = 0;
  for (const depth of depths.sort((a, b) => a - b)) if (depth <= lift + height) lift = Math.max(lift, depth);
  return limitMove(allowed, { x: 0, y: lift });
}

/**
 * Moves a shape in between the walls, and shrinks it first if it is too large for them. One with no nails is also
 * lifted clear of the ground.
 * @param {RoomState & ToolState} editor
 * @param {Shape["points"]} points
 */
function fitInside({ builder, scene }, points) {
  for (let scale = 1; ; scale *= 0.97) {
    const discs = points.map((point) =>
      discOf(builder.pendingMass(transformed(point, points[0], { scale }), point.fixed)),
    );
    const allowed = allowedMoves(scene.settings, discs);
    if ((allowed.left <= allowed.right && allowed.bottom <= allowed.top) || scale < 1e-6) {
      const move = points.some(({ fixed }) => fixed) ? limitMove(allowed) : clearance(scene, discs);
      return discs.map(({ x, y }) => ({ x: x + move.x, y: y + move.y }));
    }
  }
}
