// For a building challenge: how much of the length budget is used, and how great the rising load is.

import { lengthOf } from "../canvas/figures.js";
import { figure, formatNumber } from "../common/numbers.js";
import { METRE, NEWTON, unitOf, written } from "../common/units.js";
import { count } from "../common/words.js";
import { discOf } from "../scene/geometry.js";
import { budgetedLinks } from "../scene/locks.js";
import { idsOf, isAfresh } from "../scene/scene.js";
import { button, byId, el, loadStyle, setText } from "../ui/dom.js";

/** @import { Editor, Painter } from "../editor/editor.js" */
/** @import { Controls } from "../page/controls.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Link, SceneMirror } from "../scene/scene.js" */

/** A link that starts with this share of its breaking force is pointed out. */
const STRAINED = 0.02;

/** @param {Controls} controls */
export async function buildChallenge(controls) {
  await loadStyle("challenge");
  const parts = [budgetMeter(controls), strainWarning(controls), loadMeter(controls)];
  const panel = el("section", { class: "island panel challenge", "aria-label": "Budget and load" }, ...parts);
  byId("gadgets").prepend(controls.when(() => parts.some((part) => !part.hidden), panel));
  controls.editor.painters.add(doublesPainter(controls.editor));
}

/**
 * Links between the same two joints look like one, and each is paid for.
 * @param {Editor} editor
 * @returns {Painter}
 */
function doublesPainter({ scene, room, camera }) {
  return (_, { mass, paper }, context) => {
    if (!scene.settings.budget || !room.status.at_start) return;
    /** @type {Map<string, Link[]>} */
    const bundles = new Map();
    for (const link of budgetedLinks(scene)) {
      const joints = `${Math.min(link.a, link.b)} ${Math.max(link.a, link.b)}`;
      bundles.set(joints, [...(bundles.get(joints) ?? []), link]);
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

/** @param {Controls} controls */
function budgetMeter(controls) {
  const { editor } = controls;
  const { scene } = editor;
  const [words, left] = [el("span"), el("strong")];
  const bar = el("progress", { "aria-label": "Length used" });
  const element = el("div", {}, words, left, bar);
  const update = () => {
    const { budget } = scene.settings;
    element.hidden = !budget;
    if (!budget) return;
    // What the tool in hand is about to make counts already, so that the cost shows before it is paid.
    const planned = [editor.overlay.plan ?? [], ...editor.builder.unconfirmed].flat().flatMap((plan) => plan.springs);
    const built = budgetedLinks(scene).reduce((sum, link) => sum + link.rest_length, 0);
    const used = planned.reduce((sum, link) => sum + lengthOf(link), built);
    /** @param {number} length */
    const text = (length) =>
      written(length, unitOf(scene.settings, METRE), (shown) => formatNumber(Number(shown.toPrecision(4))));
    const over = used > budget * (1 + 1e-9);
    setText(words, `Links: ${text(used)} of ${text(budget)}`);
    setText(left, over ? `${text(used - budget)} over` : `${text(Math.max(budget - used, 0))} left`);
    element.classList.toggle("over", over);
    bar.value = used / budget;
  };
  controls.watch(update);
  editor.drawn.on(() => editor.overlay.plan && update());
  return element;
}

/**
 * Moving a joint leaves its links their old lengths. Stiff ones would snap in the first step, with no load at all.
 * @param {Controls} controls
 */
function strainWarning(controls) {
  const { editor } = controls;
  const strained = () =>
    budgetedLinks(editor.scene).filter((link) => {
      const force = link.stiffness * Math.abs(lengthOf(link) - link.rest_length);
      return link.parts.kind === "spring" && force > STRAINED * (link.parts.breaks_at ?? Infinity);
    });
  const words = el("span");
  const refit = () => editor.run({ type: "set_rest_length", ids: idsOf(strained()) });
  const element = el(
    "div",
    { class: "warning", hidden: true },
    words,
    button({ class: "text-button", onclick: refit }, "Refit"),
  );
  controls.watch(() => {
    if (editor.tools.gesture) return;
    const number =
      editor.scene.settings.budget && editor.canEdit && editor.room.status.at_start ? strained().length : 0;
    element.hidden = number === 0;
    setText(words, `${count(number, "link")} would start under strain.`);
  });
  return element;
}

/** @param {SceneMirror} scene */
function isBroken({ springsWithParts }) {
  return [...springsWithParts].some(({ parts }) => parts.broken);
}

/** @param {Controls} controls */
function loadMeter(controls) {
  const { editor } = controls;
  const loads = () => [...editor.scene.massesWithParts].filter(({ parts }) => parts.driver === "load");
  const sinceTold = timeSinceClocks(editor);
  const load = () => loads().reduce((sum, { parts }) => sum + parts.load_rate * (parts.clock + sinceTold()), 0);
  /**
   * A collapse is over in a moment, so the link that began it stays marked, also back at the start, until the next test.
   * @type {{ load: number, link: Id, ends: Point[], fair: boolean } | undefined}
   */
  let failure;
  let intact = !isBroken(editor.scene);
  editor.room.applied.on((event) => {
    const changes = event.type === "changed" ? event.changes : [];
    const edits = changes.flatMap((change) => (change.type === "set_springs" ? change.springs : []));
    const link = editor.scene.springs.get(edits.find((edit) => edit.broken)?.id ?? -1);
    const { running, fair_test } = editor.room.status;
    if (intact && running && link && loads().length > 0) {
      failure = { load: load(), link: link.id, ends: [discOf(link.from), discOf(link.to)], fair: fair_test };
    }
    if (event.type === "presence" || event.type === "readings") return;
    intact = !isBroken(editor.scene);
    const begins = event.type === "status" && running;
    if (intact && (begins || !editor.scene.has(failure?.link ?? -1))) failure = undefined;
  });
  editor.painters.add((pen, { alarm }) => {
    if (!failure) return;
    // Once it is whole again, the mark goes wherever its joints are moved.
    const link = intact && editor.scene.springs.get(failure.link);
    pen.paths([link ? [discOf(link.from), discOf(link.to)] : failure.ends], {
      stroke: alarm,
      width: 7,
      alpha: 0.45,
      dash: [10, 6],
    });
  });

  const [now, broke] = [el("span"), el("strong", { role: "status" })];
  const unfair = el("span", { class: "warning" }, "That does not count: it was touched, or began under load.");
  controls.when(() => failure && !failure.fair, unfair);
  controls.watch(() => {
    /** @param {number} force */
    const text = (force) => written(force, unitOf(editor.scene.settings, NEWTON), (shown) => figure(shown, 3));
    setText(now, `Load: ${text(load())}`);
    setText(broke, failure ? `Broke at ${text(failure.load)}` : "");
  });
  return controls.when(() => loads().length, el("div", {}, now, broke, unfair));
}

/**
 * Drivers' clocks are told at a pause and with the first break, and in between only frames say how time goes on.
 * @param {Editor} editor
 */
function timeSinceClocks({ room, connection }) {
  const latest = () => room.motion.latest?.time;
  let toldAt = latest();
  room.applied.on((event) => {
    const changes = event.type === "changed" ? event.changes : [];
    const told = changes.some(
      (change) => change.type === "set_masses" && change.masses.some((edit) => "clock" in edit),
    );
    if (told || isAfresh(event)) toldAt = undefined;
  });
  connection.frames.on(({ time }) => {
    toldAt ??= time;
  });
  return () => (room.status.running && toldAt !== undefined ? Math.max((latest() ?? 0) - toldAt, 0) : 0);
}
