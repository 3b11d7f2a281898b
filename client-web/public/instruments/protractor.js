// A protractor: a centre, a zero line that hangs straight down until it is turned, and an arm. Each can stay on a mass.

import { clamp } from "../common/numbers.js";
import { discOf, distance, middleOf } from "../scene/geometry.js";
import { setText } from "../ui/dom.js";
import { boxInSight, buildHandle, followMass, handleLayer, moved, putHandle } from "./handles.js";
import { provideMeasurements } from "./measurements.js";

/** @import { Canvas, Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Place } from "./handles.js" */
/** @typedef {{ degrees: number, mass?: Id, reach?: number }} Arm Anticlockwise from straight down. `reach` is where a
 *   hand left its handle, in pixels. */

/** In pixels: the least and greatest radius, and how far outside the rim the arms' handles are. */
const RADIUS = { least: 48, most: 130 };
const HANDLE_GAP = 22;
/** The zero line comes to upright or level from this many degrees away. */
const SNAP = 3;
const RADIANS = Math.PI / 180;
const PLASTIC = "#cfe9fb";
const INK = "#14364d";

/** @param {number} degrees */
const withinHalfTurn = (degrees) => degrees - 360 * Math.round(degrees / 360);
/** @type {(from: Point, to: Point) => number} */
const bearing = (from, to) => Math.atan2(to.x - from.x, from.y - to.y) / RADIANS;

/**
 * @param {RoomState & Canvas} editor
 * @returns {(on: boolean) => void} Lays it out afresh, or hides it.
 */
export function buildProtractor(editor) {
  const { camera, scene } = editor;
  /** @type {Place} */
  let centre = { x: 0, y: 0 };
  /** @type {Arm[]} The zero line, and the arm that is read. */
  let arms = [{ degrees: 0 }, { degrees: 0 }];
  /** It grows a second half once an angle needs one. */
  let isWhole = false;
  /** @type {number | undefined} Which side of its zero line it stands on. */
  let side;

  const radius = () =>
    clamp(0.28 * camera.scale * Math.min(scene.settings.width, scene.settings.height), RADIUS.least, RADIUS.most);
  /** @type {(degrees: number, pixels: number) => Point} */
  const at = (degrees, pixels) => ({
    x: centre.x + (pixels * Math.sin(degrees * RADIANS)) / camera.scale,
    y: centre.y - (pixels * Math.cos(degrees * RADIANS)) / camera.scale,
  });
  const angle = () => withinHalfTurn(arms[1].degrees - arms[0].degrees);
  /** @param {Arm} arm */
  const massOf = (arm) => scene.masses.get(arm.mass ?? -1);
  /** @param {Arm} arm */
  const pixelsToMass = (arm) => {
    const mass = massOf(arm);
    return mass ? distance(centre, discOf(mass)) * camera.scale : 0;
  };
  /**
   * A handle keeps off the mass that its arm is on, so that the mass can still be dragged. The two are at different
   * distances, so that neither hides the other.
   * @param {number} index
   */
  function reachOf(index) {
    const arm = arms[index];
    const [usual, mass] = [index === 0 ? 0.45 * radius() : radius() + HANDLE_GAP, massOf(arm)];
    if (!mass) return arm.reach ?? usual;
    const [away, clear] = [pixelsToMass(arm), mass.radius * camera.scale + HANDLE_GAP];
    return Math.abs(away - usual) < clear ? away + clear : usual;
  }

  const moveCentre = (/** @type {boolean} */ catches) => () => {
    const from = { ...centre };
    /** @type {(by: Point, how: string) => void} */
    return (by, how) => {
      centre = moved(editor, from, by, catches ? how : "drag");
      isWhole = false;
    };
  };
  const turnArm = (/** @type {number} */ index) => () => {
    const [before, from] = [arms[index], at(arms[index].degrees, reachOf(index))];
    /** @type {(by: Point, how: string) => void} */
    return (by, how) => {
      [isWhole, side] = [false, undefined];
      if (how === "key") {
        // A press is ten pixels, which here stands for a degree.
        arms[index] = { degrees: before.degrees + ((by.x + by.y) * camera.scale) / 10, reach: before.reach };
      } else if (how === "enter") {
        arms[index] = { degrees: before.degrees, mass: massAlong(before.degrees) };
      } else {
        const to = moved(editor, from, by, how);
        const degrees = bearing(centre, to);
        const square = 90 * Math.round(degrees / 90);
        arms[index] = {
          degrees: index === 0 && how === "catch" && Math.abs(degrees - square) < SNAP ? square : degrees,
          mass: to.mass === centre.mass ? undefined : to.mass,
          reach: Math.max(distance(centre, to) * camera.scale, HANDLE_GAP),
        };
      }
    };
  };
  /**
   * The mass that an arm points at most nearly, if it is within a few degrees.
   * @param {number} degrees
   */
  function massAlong(degrees) {
    let best = { off: 2 * SNAP, id: /** @type {Id | undefined} */ (undefined) };
    for (const mass of scene.masses.values()) {
      const off = Math.abs(withinHalfTurn(bearing(centre, discOf(mass)) - degrees));
      if (mass.id !== centre.mass && off < best.off) best = { off, id: mass.id };
    }
    return best.id;
  }

  const middle = buildHandle(editor, "Protractor's centre", "end", moveCentre(true));
  const tips = ["Protractor's zero line", "Protractor's arm"].map((label, index) =>
    buildHandle(editor, label, index === 0 ? "end zero" : "end", turnArm(index)),
  );
  const reading = buildHandle(editor, "Protractor", "reading", moveCentre(false));
  const layer = handleLayer("protractor", [middle, ...tips, reading]);

  /** @type {Painter} */
  function paint(pen, palette, context) {
    followMass(editor, centre);
    for (const arm of arms) {
      const mass = massOf(arm);
      if (mass && pixelsToMass(arm) > 0) arm.degrees = bearing(centre, discOf(mass));
    }
    const [rim, zero] = [radius(), arms[0].degrees];
    // Hanging, it has 90° to each side. Turned any other way, it stands on its zero line, on the side of its arm.
    const isUpright = Math.abs(Math.sin(zero * RADIANS)) < Math.sin(SNAP * RADIANS);
    side ??= angle() < 0 ? -1 : 1;
    const facing = isUpright ? 0 : 90 * side;
    isWhole ||= Math.abs(angle() - facing) > 90 + SNAP;
    const [first, last] = isWhole ? [-180, 180] : [facing - 90, facing + 90];
    /** @type {(step: number) => number[]} */
    const every = (step) => Array.from({ length: (last - first) / step + 1 }, (_, index) => first + index * step);
    /** @type {(from: number, to: number, pixels: number) => Point[]} */
    const arc = (from, to, pixels) =>
      Array.from({ length: 61 }, (_, n) => at(zero + from + ((to - from) * n) / 60, pixels));

    // A lip behind the centre, as on a plastic one.
    const lip = [1, -1].map((sign) => at(zero + facing + sign * (90 + 8 / rim / RADIANS), Math.hypot(rim, 8)));
    const outline = [...arc(first, last, rim), ...(isWhole ? [] : lip), at(zero + first, rim)];
    pen.paths([outline], { fill: PLASTIC, alpha: 0.72 });
    pen.paths([[centre, ...arc(0, angle(), rim), centre]], { fill: palette.accent, alpha: 0.2 });
    pen.paths([outline, arc(first, last, 0.45 * rim), [at(zero + facing - 90, rim), at(zero + facing + 90, rim)]], {
      stroke: INK,
      alpha: 0.55,
    });
    pen.paths(
      every(rim > 110 ? 1 : 5).map((mark) => [
        at(zero + mark, rim),
        at(zero + mark, rim - (mark % 5 ? 4 : mark % 10 ? 7 : 11)),
      ]),
      { stroke: INK, width: 0.8 },
    );
    Object.assign(context, { fillStyle: INK, font: "10px system-ui", textAlign: "center", textBaseline: "middle" });
    for (const mark of every(rim > 110 && isUpright && !isWhole ? 10 : 30)) {
      const { x, y } = camera.toScreen(at(zero + mark, rim - 20));
      if (!isWhole || mark > -180) context.fillText(String(Math.abs(mark)), x, y);
    }
    for (const [index, arm] of arms.entries()) {
      const end = at(arm.degrees, Math.max(rim, reachOf(index), pixelsToMass(arm)));
      pen.paths([[centre, end]], { stroke: palette.accent, width: 1.5, dash: index === 0 ? [5, 4] : [] });
      putHandle(editor, tips[index], at(arm.degrees, reachOf(index)), massOf(arm) !== undefined);
    }

    const text = `${Math.abs(angle()).toFixed(1)}°`;
    setText(reading, text);
    const from = zero % 180 === 0 ? " from the vertical" : zero % 90 === 0 ? " from level" : "";
    reading.setAttribute("aria-label", `Protractor: ${text}${from}`);
    putHandle(editor, middle, centre, centre.mass !== undefined);
    // Hanging, its reading is over the centre, unless that is out of the world.
    const behind = at(zero + 180, isWhole ? rim + HANDLE_GAP : 36);
    const beside = isUpright ? at(zero + 90, rim + 36) : at(zero + facing, rim + HANDLE_GAP);
    putHandle(editor, reading, isUpright && behind.y < scene.settings.height ? behind : beside);
  }

  /** It starts on a pendulum or else on a hinge, if the scene has one. */
  function layOut() {
    const link = [...scene.springsWithParts].find(
      ({ from, to, parts }) => ["rod", "rope", "stick"].includes(parts.kind) && from.fixed !== to.fixed,
    );
    const [hinge] = scene.objects.hinge.values();
    const [zero, pivot, arm] = link
      ? [undefined, ...(link.from.fixed ? [link.a, link.b] : [link.b, link.a])]
      : [hinge?.a, hinge?.pivot, hinge?.b];
    centre = { ...middleOf(boxInSight(editor)), mass: pivot };
    arms = [
      { degrees: 0, mass: zero },
      { degrees: 30, mass: arm },
    ];
    [isWhole, side] = [false, undefined];
  }

  provideMeasurements(editor, () =>
    layer.hidden ? [] : [{ label: "Protractor", value: Number(Math.abs(angle()).toFixed(1)), unit: "°" }],
  );
  return (on) => {
    if (on) layOut();
    layer.hidden = !on;
    editor.painters[on ? "add" : "delete"](paint);
  };
}
