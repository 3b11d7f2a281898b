// The members, and the edits that both the socket transcripts and the data folder have.

/** @typedef {import("./transcript.js").Client} Client */

/**
 * The fields of a `hello`. A member's id is a hash of the token, so it is the same in every run.
 * @param {string} name
 * @param {string} key
 */
export const member = (name, key) => ({ name, key, token: `the-secret-token-of-${name}` });

/** Its last line earns a warning. */
export const PAIR = "mass 1 100 100 0 0 1 1\nmass 2 160 100 0 0 2 0.5\nspng 1 1 2 3 0.5 50\nzoom 2\n";

/**
 * Two members build a triangle on a nail in an empty room, with every command that edits objects.
 * @param {Client} ada
 * @param {Client} ben
 */
export async function build(ada, ben) {
  const { id: nail } = await ada.command({ type: "add_mass", x: 300, y: 500, fixed: true });
  const { id: bob } = await ada.command({ type: "add_mass", x: 380.1, y: 1400 / 3, colour: "ff8800", shape: "box" });
  const { id: spring } = await ada.command({ type: "add_spring", a: nail, b: bob, stiffness: 20 });
  const { results } = await ben.command({
    type: "batch",
    commands: [
      { type: "add_mass", ref: "tip", x: 340, y: 400, radius: 9 },
      { type: "add_spring", a: nail, b: "tip", kind: "rope", breaks_at: 1e5 },
      { type: "add_spring", a: bob, b: "tip", rest_length: 70, style: "coil" },
    ],
  });
  const [tip, rope] = results.map(({ id }) => id);
  await ada.command({ type: "change_settings", gravity: true, title: "Trójkąt; 三角形", new_stiffness: 4 });
  for (const mass of [2, 3, 4.5]) await ben.command({ type: "change_masses", ids: [tip], mass }, { gesture: 1 });
  await ada.command({ type: "change_masses", ids: [bob], colour: null, elasticity: 0.5 });
  await ben.command({ type: "change_springs", ids: [rope], damping: 0.25, breaks_at: null });
  await ada.command({ type: "move", ids: [bob], dx: 12.5, dy: -3 });
  await ben.command({ type: "transform", ids: [bob, tip], mirror: "horizontal", scale: 1.1, rotate: 15 });
  await ben.command({ type: "transform", ids: [bob, tip], mirror: "vertical" });
  await ada.command({ type: "set_rest_length", ids: [spring] });
  const { ids: copies } = await ben.command({ type: "duplicate", ids: [tip, rope] });
  await ben.command({ type: "delete", ids: [copies[0]] });
  await ada.command({ type: "insert", xsp: PAIR, at: { x: 120, y: 300 } });
  return { nail, bob, spring, tip, rope };
}

/**
 * They then drag, tug, throw and step it, and go back to earlier states.
 * @param {Client} ada
 * @param {Client} ben
 * @param {{bob: number, tip: number}} ids
 */
export async function handle(ada, ben, { bob, tip }) {
  await ada.command({ type: "grab", ids: [bob], x: 380, y: 460 });
  await ben.command({ type: "grab", ids: [bob], x: 380, y: 460 }, { refused: "held" });
  await ada.send({ type: "drag", x: 400, y: 450 });
  await ada.send({ type: "drag", x: 410.5, y: 440.25 });
  await ada.command({ type: "release" });
  await ada.command({ type: "save_state" });
  await ben.command({ type: "step" });
  for (let turn = 0; turn < 3; turn++) await ben.command({ type: "step", count: 4 });
  await ben.command({ type: "grab", ids: [tip], x: 340, y: 400 });
  await ben.send({ type: "drag", x: 320, y: 410 });
  await ben.command({ type: "throw", vx: -15, vy: 8 });
  await ada.command({ type: "tug", id: bob, x: 500, y: 300 });
  await ada.command({ type: "step", count: 10 });
  await ada.command({ type: "release" });
  await ben.command({ type: "back_to_start" });
  await ben.command({ type: "step", count: 7 });
  await ada.command({ type: "set_start" });
}
