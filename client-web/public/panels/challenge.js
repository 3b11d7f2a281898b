// For a building challenge: how much of the length budget is used, and how great the rising load is.

import { formatNumber, formatSignificant } from "../common/numbers.js";
import { count } from "../common/text.js";
import { formatWithUnit, METRE, NEWTON, unitOf } from "../common/units.js";
import { discOf, lengthOf } from "../scene/geometry.js";
import { budgetedSprings, budgetUsed, isOverBudget } from "../scene/locks.js";
import { isBroken, isLoad } from "../scene/parts.js";
import { idsOf, isSnapshot } from "../scene/scene.js";
import { tensionOf } from "../scene/tension.js";
import { button, byId, el, loadStyle, setText } from "../ui/dom.js";

/** @import { Canvas, Commands, Network, Painter, RoomState, ToolState, Ui, Viewport } from "../editor/interfaces.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Spring, SceneMirror } from "../scene/scene.js" */

/** A spring that starts with this share of its breaking force is pointed out. */
const STRAINED = 0.02;

/** @param {Ui<RoomState & Commands & Canvas & Network & ToolState>} ui */
export async function buildChallenge(ui) {
  await loadStyle("challenge");
  const parts = [budgetMeter(ui), strainWarning(ui), loadMeter(ui)];
  const panel = el("section", { class: "floating panel challenge", "aria-label": "Budget and load" }, ...parts);
  byId("side-panels").prepend(ui.when(() => parts.some((part) => !part.hidden), panel));
  ui.editor.painters.add(doublesPainter(ui.editor));
}

/**
 * Springs between the same two joints look like one, and each is paid for.
 * @param {RoomState & Viewport} editor
 * @returns {Painter}
 */
function doublesPainter({ scene, room, camera }) {
  return (_, { mass, paper }, context) => {
    if (!scene.settings.budget || !room.status.at_start) return;
    /** @type {Map<string, Spring[]>} */
    const bundles = new Map();
    for (const spring of budgetedSprings(scene)) {
      const joints = `${Math.min(spring.a, spring.b)} ${Math.max(spring.a, spring.b)}`;
      bundles.set(joints, [...(bundles.get(joints) ?? []), spring]);
    }
    context.save();
    Object.assign(context, { font: "600 13px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { fillStyle: mass, strokeStyle: paper, lineWidth: 6, lineJoin: "round", globalAlpha: 1 });
    context.setLineDash([]);
    for (const [{ from, to }, ...others] of bundles.values()) {
      if (others.length === 0) continue;
      const { x, y } = camera.toScreen({ x: (from.shownX + to.shownX) / 2, y: (from.shownY + to.shownY) / 2 });
      context.strokeText(`×${others.length + 1}`, x, y);
      context.fillText(`×${others.length + 1}`, x, y);
    }
    context.restore();
  };
}

/** @param {Ui<RoomState & Canvas & ToolState>} ui */
function budgetMeter(ui) {
  const { editor } = ui;
  const { scene } = editor;
  const [words, left] = [el("span"), el("strong")];
  const bar = el("progress", { "aria-label": "Length used" });
  const element = el("div", {}, words, left, bar);
  const update = () => {
    const { budget } = scene.settings;
    element.hidden = !budget;
    if (!budget) return;
    // Count the tool's preview too, so that the cost shows before the springs are made.
    const planned = [editor.overlay.plan ?? [], ...editor.builder.unconfirmed].flat().flatMap((plan) => plan.springs);
    const used = planned.reduce((sum, spring) => sum + lengthOf(spring), budgetUsed(scene));
    /** @param {number} length */
    const text = (length) =>
      formatWithUnit(length, unitOf(scene.settings, METRE), (shown) => formatNumber(Number(shown.toPrecision(4))));
    const over = isOverBudget(used, budget);
    setText(words, `Links: ${text(used)} of ${text(budget)}`);
    setText(left, over ? `${text(used - budget)} over` : `${text(Math.max(budget - used, 0))} left`);
    element.classList.toggle("over", over);
    bar.value = used / budget;
  };
  ui.watch(update);
  editor.drawn.on(() => editor.overlay.plan && update());
  return element;
}

/**
 * Moving a joint leaves its springs their old lengths. Stiff ones would snap in the first step, with no load at all.
 * @param {Ui<RoomState & Commands & ToolState>} ui
 */
function strainWarning(ui) {
  const { editor } = ui;
  const strained = () =>
    budgetedSprings(editor.scene).filter((spring) => {
      const force = Math.abs(tensionOf(spring.parts, spring.stiffness, lengthOf(spring), spring.rest_length));
      return spring.parts.kind === "spring" && force > STRAINED * (spring.parts.breaks_at ?? Infinity);
    });
  const words = el("span");
  const refit = () => editor.run({ type: "set_rest_length", ids: idsOf(strained()) });
  const element = el(
    "div",
    { class: "warning", hidden: true },
    words,
    button({ class: "text-button", onclick: refit }, "Refit"),
  );
  ui.watch(() => {
    if (editor.tools.gesture) return;
    const number =
      editor.scene.settings.budget && editor.canEdit && editor.room.status.at_start ? strained().length : 0;
    element.hidden = number === 0;
    setText(words, `${count(number, "link")} would start under strain.`);
  });
  return element;
}

/** @param {SceneMirror} scene */
const hasBrokenLink = (scene) => scene.having("spring", isBroken).size > 0;

/** @param {Ui<RoomState & Canvas & Network>} ui */
function loadMeter(ui) {
  const { editor } = ui;
  const loads = () => [...editor.scene.having("mass", isLoad)];
  const sinceTold = timeSinceClocks(editor);
  const load = () => loads().reduce((sum, { parts }) => sum + parts.load_rate * (parts.clock + sinceTold()), 0);
  /**
   * A collapse is over in a moment, so the spring that began it stays marked, also back at the start, until the next
   * test.
   * @type {{ load: number, spring: Id, ends: Point[], fair: boolean } | undefined}
   */
  let failure;
  let untouched = false;
  let intact = !hasBrokenLink(editor.scene);
  editor.room.applied.on((event) => {
    const changes = event.type === "changed" ? event.changes : [];
    const edits = changes.flatMap((change) => (change.type === "set_springs" ? change.springs : []));
    const spring = editor.scene.springs.get(edits.find((edit) => edit.broken)?.id ?? -1);
    const { running, fair_test } = editor.room.status;
    // Until someone touches the wreck, the status says whether the break counted.
    if (event.type === "holding" || (event.type === "changed" && event.by)) untouched = false;
    if (failure && untouched && event.type === "status") failure.fair = fair_test;
    if (intact && running && spring && loads().length > 0) {
      failure = { load: load(), spring: spring.id, ends: [discOf(spring.from), discOf(spring.to)], fair: fair_test };
      untouched = true;
    }
    if (event.type === "presence" || event.type === "readings") return;
    intact = !hasBrokenLink(editor.scene);
    const begins = event.type === "status" && running;
    if (intact && (begins || !editor.scene.has(failure?.spring ?? -1))) failure = undefined;
  });
  editor.painters.add((pen, { alarm }) => {
    if (!failure) return;
    // Once it is whole again, the mark goes wherever its joints are moved.
    const spring = intact && editor.scene.springs.get(failure.spring);
    pen.paths([spring ? [discOf(spring.from), discOf(spring.to)] : failure.ends], {
      stroke: alarm,
      width: 7,
      alpha: 0.45,
      dash: [10, 6],
    });
  });

  const [now, broke] = [el("span"), el("strong", { role: "status" })];
  const unfair = el(
    "span",
    { class: "warning" },
    "That does not count: it was touched, began under load, or broke by itself.",
  );
  ui.when(() => failure && !failure.fair, unfair);
  ui.watch(() => {
    /** @param {number} force */
    const text = (force) =>
      formatWithUnit(force, unitOf(editor.scene.settings, NEWTON), (shown) => formatSignificant(shown, 3));
    setText(now, `Load: ${text(load())}`);
    setText(broke, failure ? `Broke at ${text(failure.load)}` : "");
  });
  return ui.when(() => loads().length, el("div", {}, now, broke, unfair));
}

/**
 * The time since the server last sent the drivers' clocks, which it does at a pause and at the first break.
 * @param {RoomState & Network} editor
 */
function timeSinceClocks({ room, connection }) {
  const latest = () => room.motion.latest?.time;
  let toldAt = latest();
  room.applied.on((event) => {
    const changes = event.type === "changed" ? event.changes : [];
    const told = changes.some(
      (change) => change.type === "set_masses" && change.masses.some((edit) => "clock" in edit),
    );
    if (told || isSnapshot(event)) toldAt = undefined;
  });
  connection.frames.on(({ time }) => {
    toldAt ??= time;
  });
  return () => (room.status.running && toldAt !== undefined ? Math.max((latest() ?? 0) - toldAt, 0) : 0);
}
