// Finds the bodies in a tangle of masses and links: what is joined to what, and which gaps between links look solid.

import { inOrder } from "../scene/scene.js";
import { neighboursAlong } from "../scene/structure.js";

/** @import { Mass, SceneMirror, Spring } from "../scene/scene.js" */
/** @typedef {Map<Mass, Set<Mass>>} Neighbours */
/**
 * @typedef {object} Body
 * @property {Mass[]} masses The one with the lowest id is first.
 * @property {Face[]} faces Its triangles, and the squares of a cloth.
 * @property {boolean} isDense It has too many triangles to list, and is filled as a whole.
 * @property {string} colour That of its first link that has one, or else of its first such mass, or else one of `HUES`.
 */
/** @typedef {{ corners: Mass[], edges: Spring[], colour: string }} Face */

/** For bodies with no colour of their own. None is the blue or the orange of a loaded link. */
const HUES = ["f2b705", "f0508c", "22b573", "9b5de5", "10b5b0", "ef5350", "8bc020"];
/** A colour whose red, green and blue are all this close is a grey. */
const GREY = 56;
/** A braced square has four triangles to about four links. Many more than that lie over each other many times. */
const MOST_FACES_PER_LINK = 2;
/** A mass inside a cloth has four links, and is a corner of four squares. */
const WEAVE = 4;

/**
 * Whether a link can be the edge of a face. A coil, a cord or a worm's thick body stands alone.
 * @param {Spring} link
 */
function isEdge({ parts, from, to }) {
  return (
    parts.style === "line" &&
    parts.kind !== "seek" &&
    !(from.fixed && to.fixed) &&
    !(parts.colour && isGrey(parts.colour))
  );
}

/**
 * @param {Mass[]} masses
 * @param {Neighbours} neighbours
 * @param {number} most
 * @returns {Mass[][] | undefined} Nothing if there are more than `most`.
 */
function trianglesOf(masses, neighbours, most) {
  const triangles = [];
  for (const a of masses) {
    const around = neighbours.get(a) ?? new Set();
    for (const b of around) {
      if (b.id < a.id) continue;
      const beyond = neighbours.get(b) ?? new Set();
      const [few, many] = around.size < beyond.size ? [around, beyond] : [beyond, around];
      for (const c of few) if (c.id > b.id && many.has(c)) triangles.push([a, b, c]);
      if (triangles.length > most) return undefined;
    }
  }
  return triangles;
}

/**
 * The squares of a cloth. A lone square or a ladder folds flat, so it is left open.
 * @param {Mass[]} masses
 * @param {Neighbours} neighbours
 */
function squaresOf(masses, neighbours) {
  /** @type {Map<string, Mass[]>} */
  const squares = new Map();
  for (const a of masses) {
    if (neighbours.get(a)?.size !== WEAVE) continue;
    const around = [...(neighbours.get(a) ?? [])];
    const found = around.flatMap((b, i) =>
      around.slice(i + 1).flatMap((d) => {
        const [ofB, ofD] = [b, d].map((mass) => neighbours.get(mass) ?? new Set());
        if (ofB.has(d) || ofB.size > WEAVE) return [];
        return [...ofB].filter((c) => c !== a && ofD.has(c) && !around.includes(c)).map((c) => [a, b, c, d]);
      }),
    );
    if (found.length !== WEAVE) continue;
    for (const square of found) squares.set(String(square.map(({ id }) => id).sort()), square);
  }
  return [...squares.values()];
}

/**
 * Grey or white links are steelwork or a web, which one sees through.
 * @param {string} colour
 */
function isGrey(colour) {
  const channels = [0, 2, 4].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return Math.max(...channels) - Math.min(...channels) < GREY;
}

/**
 * A face has the colour that two of its edges share, or else that of any, or else its body's.
 * @param {Mass[]} corners
 * @param {Map<string, Spring>} linkBetween
 * @param {string} usual
 * @returns {Face}
 */
function faceOf(corners, linkBetween, usual) {
  const edges = corners.flatMap(({ id }, i) => linkBetween.get(`${id} ${corners.at(i - 1)?.id}`) ?? []);
  const colours = edges.flatMap(({ parts }) => parts.colour ?? []);
  return { corners, edges, colour: colours.find((colour, i) => colours.indexOf(colour) < i) ?? colours[0] ?? usual };
}

/**
 * Every mass is in one body. A broken link still joins its ends, so that the pieces keep their colour.
 * @param {SceneMirror} scene
 * @returns {Body[]}
 */
function findBodies(scene) {
  const links = [...scene.springs.values()].filter(({ parts }) => parts.style !== "hidden");
  const edges = neighboursAlong(links.filter(isEdge));
  /** @type {Map<string, Spring>} */
  const linkBetween = new Map();
  for (const link of links.filter(isEdge))
    linkBetween.set(`${link.a} ${link.b}`, link).set(`${link.b} ${link.a}`, link);
  const skinned = new Set([...scene.objects.skin.values()].flatMap((skin) => skin.masses));
  /** @type {Map<Mass, Spring[]>} */
  const linksOn = new Map(inOrder(scene.masses.values()).map((mass) => [mass, []]));
  for (const link of links) for (const end of [link.from, link.to]) linksOn.get(end)?.push(link);

  const bodies = [];
  for (const first of linksOn.keys()) {
    const members = new Set([first]);
    /** @type {Set<Spring>} */
    const own = new Set();
    for (const mass of members) {
      for (const link of linksOn.get(mass) ?? []) {
        own.add(link);
        members.add(link.from).add(link.to);
      }
      linksOn.delete(mass);
    }
    const masses = [...members];
    // Whoever gave it a skin has chosen what is filled.
    const bare = masses.some(({ id }) => skinned.has(id)) ? [] : masses;
    const triangles = trianglesOf(bare, edges, MOST_FACES_PER_LINK * own.size);
    const colours = [...inOrder(own), ...inOrder(masses)].flatMap(({ parts }) => parts.colour ?? []);
    const colour = colours.find((one) => !isGrey(one)) ?? HUES[first.id % HUES.length];
    const rings = triangles ? [...triangles, ...squaresOf(bare, edges)] : [];
    bodies.push({ masses, faces: rings.map((ring) => faceOf(ring, linkBetween, colour)), isDense: !triangles, colour });
  }
  return bodies;
}

/** @type {WeakMap<SceneMirror, { revision: number, bodies: Body[], bracing: Set<Spring> }>} */
const cache = new WeakMap();

/**
 * The bodies, and the edges of all their faces. They depend only on what is linked, so they are found again after an
 * edit and not for each frame.
 * @param {SceneMirror} scene
 */
export function bodiesOf(scene) {
  const { revision } = scene;
  let known = cache.get(scene);
  if (known?.revision !== revision) {
    const bodies = findBodies(scene);
    known = { revision, bodies, bracing: new Set(bodies.flatMap(({ faces }) => faces.flatMap(({ edges }) => edges))) };
    cache.set(scene, known);
  }
  return known;
}
