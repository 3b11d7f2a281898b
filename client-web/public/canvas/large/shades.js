// The shades of tints.js, worked out from a large scene's typed arrays. A test holds the two to each other.

import { HIDDEN_STAND_INS } from "../../protocol/limits.js";
import { restLengthOf, waveAt } from "../../scene/wave.js";
import { displacementShade, loadOf, NOISE } from "../tints.js";

/** @import { SceneMirror } from "../../scene/scene.js" */
/** @import { Looks } from "./looks.js" */

/**
 * Finds the force that each link is shaded by.
 * @param {SceneMirror} scene
 * @param {Looks} looks
 * @param {Float32Array} forces Where to put them.
 * @returns {number} The usual force, which the shades are relative to.
 */
export function findForces(scene, { links, plainLink }, forces) {
  const { springs, shown, ends, restLengths, stiffnesses, linkLooks, muscles } = scene.packed;
  const standIn = HIDDEN_STAND_INS.spring.stiffness;
  // A sine at any phase is a mixture of those at two phases a quarter of a cycle apart.
  const [inPhase, inQuadrature] = [waveAt(scene, 0), waveAt(scene, 0.25)];
  const count = springs.length;
  let sum = 0;
  for (let link = 0; link < count; link++) {
    const look = linkLooks[link] === plainLink ? undefined : links.all[linkLooks[link]];
    let rest = restLengths[link];
    if (look?.hasOwnLength) rest = restLengthOf(scene, springs[link]);
    else if (look?.isMuscle) rest *= 1 + muscles[2 * link] * inPhase + muscles[2 * link + 1] * inQuadrature;
    const a = 2 * ends[2 * link];
    const b = 2 * ends[2 * link + 1];
    const dx = shown[b] - shown[a];
    const dy = shown[b + 1] - shown[a + 1];
    const stretch = Math.sqrt(dx * dx + dy * dy) - rest;
    const stiffness = Number.isNaN(stiffnesses[link]) ? standIn : stiffnesses[link];
    // Each is the stretch beyond the noise, or 0, with no branch for the processor to guess.
    const longer = (stretch - NOISE + Math.abs(stretch - NOISE)) / 2;
    const shorter = (stretch + NOISE - Math.abs(stretch + NOISE)) / 2;
    const force = stiffness * (look ? (look.pulls ? longer : 0) + (look.pushes ? shorter : 0) : longer + shorter);
    forces[link] = force;
    sum += loadOf(force, stiffness);
  }
  return sum / count || 1;
}

/**
 * Each mass's link with the lowest id, or -1 if it has none.
 * @param {SceneMirror} scene
 */
export function firstLinksOf({ packed: { masses, springs, ends } }) {
  const firsts = new Int32Array(masses.length).fill(-1);
  const ids = new Float64Array(masses.length).fill(Infinity);
  for (let end = 0; end < 2 * springs.length; end++) {
    const { id } = springs[end >> 1];
    if (id > ids[ends[end]]) continue;
    ids[ends[end]] = id;
    firsts[ends[end]] = end >> 1;
  }
  return firsts;
}

/**
 * The shade of a mass, by how far its first link is from rest.
 * @param {SceneMirror} scene
 * @param {Looks} looks
 * @param {number} mass
 * @param {number} link
 */
export function displacementOf(scene, { plainLink }, mass, link) {
  const { springs, shown, ends, restLengths, linkLooks } = scene.packed;
  const other = ends[2 * link] + ends[2 * link + 1] - mass;
  const rest = linkLooks[link] === plainLink ? restLengths[link] : restLengthOf(scene, springs[link]);
  const dx = shown[2 * mass] - shown[2 * other];
  const dy = shown[2 * mass + 1] - shown[2 * other + 1];
  return displacementShade(dx, dy, rest, restLengths[link] > 0, scene.settings.height);
}
