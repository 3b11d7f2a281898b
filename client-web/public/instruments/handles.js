// The handles of instruments that lie over the scene. They are buttons, so that keys move them too.

import { massAt } from "../scene/picking.js";
import { button, byId, el } from "../ui/dom.js";

/** @import { Canvas, RoomState } from "../editor/interfaces.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @typedef {Point & { mass?: Id }} Place A point of the world, which stays on its mass if it has one. */

/** How near, in pixels, a handle must come to stay on a mass. */
const CATCH = 10;
/** @type {Record<string, [number, number] | undefined>} Pixels for each press, or with Shift a tenth of them. */
const KEYS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

/**
 * A layer for an instrument's handles, hidden at first.
 * @param {string} id
 * @param {HTMLElement[]} handles
 */
export function handleLayer(id, handles) {
  const layer = el("div", { id, class: "handles", hidden: true }, ...handles);
  byId("cursors").after(layer);
  return layer;
}

/**
 * @param {Canvas} editor
 * @param {string} label
 * @param {string} kind Its class.
 * @param {() => (by: Point, how: "drag" | "catch" | "key" | "enter") => void} grip Called at each press. What it
 *   returns is told how far the handle has gone in the world since then. A drag catches, unless Shift is down.
 */
export function buildHandle({ camera, redraw }, label, kind, grip) {
  const element = button({ class: kind, "aria-label": label });
  /** @type {(dx: number, dy: number) => Point} */
  const inWorld = (dx, dy) => ({ x: dx / camera.scale, y: -dy / camera.scale });
  /** @type {{ move: ReturnType<typeof grip>, x: number, y: number } | undefined} */
  let held;
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    held = { move: grip(), x: event.clientX, y: event.clientY };
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, clientY, shiftKey }) => {
    if (!held || !element.hasPointerCapture(pointerId)) return;
    held.move(inWorld(clientX - held.x, clientY - held.y), shiftKey ? "drag" : "catch");
    redraw.emit();
  });
  element.addEventListener("pointerup", () => byId("canvas").focus());
  element.addEventListener("keydown", (event) => {
    const [dx, dy] = KEYS[event.key] ?? [0, 0];
    if (!dx && !dy && event.key !== "Enter") return;
    event.preventDefault();
    const share = event.shiftKey ? 0.1 : 1;
    grip()(inWorld(share * dx, share * dy), event.key === "Enter" ? "enter" : "key");
    redraw.emit();
  });
  return element;
}

/**
 * Where a handle comes to.
 * @param {RoomState & Canvas} editor
 * @param {Point} from
 * @param {Point} by
 * @param {string} how As `buildHandle` tells it.
 * @returns {Place}
 */
export function moved({ scene, camera }, from, by, how) {
  const to = { x: from.x + by.x, y: from.y + by.y };
  const catches = how === "catch" || how === "enter";
  return { ...to, mass: catches ? massAt(scene, to, CATCH / camera.scale)?.id : undefined };
}

/**
 * Brings a place up to date with its mass, or lets go of one that has gone.
 * @param {RoomState} editor
 * @param {Place} place
 */
export function followMass({ scene }, place) {
  const mass = scene.masses.get(place.mass ?? -1);
  Object.assign(place, mass ? { x: mass.shownX, y: mass.shownY } : { mass: undefined });
}

/**
 * @param {Canvas} editor
 * @param {HTMLElement} handle
 * @param {Point} point
 */
export function putHandle({ camera }, handle, point, caught = false) {
  const { x, y } = camera.toScreen(point);
  handle.style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 50%)`;
  handle.classList.toggle("caught", caught);
}

/**
 * The part of the world that the panels leave in sight or, if there is none, whatever they leave.
 * @param {RoomState & Canvas} editor
 * @returns {Box}
 */
export function boxInSight({ camera, viewpoint, scene }) {
  const { left, right, top, bottom } = viewpoint.margins();
  const low = camera.toWorld({ x: left, y: camera.height - bottom });
  const high = camera.toWorld({ x: camera.width - right, y: top });
  const { width, height } = scene.settings;
  const box = {
    left: Math.max(low.x, 0),
    right: Math.min(high.x, width),
    bottom: Math.max(low.y, 0),
    top: Math.min(high.y, height),
  };
  return box.left < box.right && box.bottom < box.top
    ? box
    : { left: low.x, right: high.x, bottom: low.y, top: high.y };
}
