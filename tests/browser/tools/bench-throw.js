// Throws a ball and a pendulum through a slow network, with and without prediction: `npm run bench -- bench-throw`.

import { setTimeout as sleep } from "node:timers/promises";
import { eventually, expect, test } from "../support/test.js";

const ROUNDS = 2;
/** The flick: its velocity in units a second, and its moves, which are 1/60 s apart. */
const [VX, VY, MOVES] = [200, 120, 10];
const SPEED = 3;
const ROD = 400;

const settings = { contacts: "solid", gravity: true, gravity_strength: 20, speed: SPEED, width: 1200, height: 600 };
/** It has no friction, so it keeps its speed across the world through its bounces. */
const BALL = { settings, masses: [{ id: 1, x: 60, y: 10, radius: 10, elasticity: 0.8, friction: 0 }] };
const PENDULUM = {
  settings,
  masses: [
    { id: 1, x: 600, y: 100, radius: 10 },
    { id: 2, x: 600, y: 100 + ROD, fixed: true },
  ],
  springs: [{ id: 3, a: 2, b: 1, kind: "rod", rest_length: ROD }],
};
const straight = ({ x, y }, seconds) => [x + VX * seconds, y + VY * seconds];
const alongArc = ({ x, y }, seconds) => {
  const angle = (VX * seconds) / ROD;
  return [x + ROD * Math.sin(angle), y + ROD * (1 - Math.cos(angle))];
};

const CASES = [
  { name: "ball", scene: BALL, path: straight, delay: 0 },
  { name: "ball", scene: BALL, path: straight, delay: 150 },
  { name: "ball, 40 ms of jitter", scene: BALL, path: straight, delay: 150, jitter: 40 },
  { name: "ball", scene: BALL, path: straight, delay: 400 },
  { name: "pendulum", scene: PENDULUM, path: alongArc, delay: 150 },
];

/** Notes where the first mass is drawn, and where the frames have it, from the next release on. */
function watch({ drawn, room, scene }) {
  const trace = [];
  const [mass] = scene.masses.values();
  const note = (time) => trace.push({ time, x: mass.shownX, y: mass.shownY, played: room.motion.positionOf(mass) });
  const begin = () => {
    note(performance.now());
    trace.stop = drawn.on(() => note(document.timeline.currentTime));
  };
  addEventListener("pointerup", begin, { once: true, capture: true });
  return trace;
}

/** A real flick, in real time. */
async function flick({ devtools }, pixels) {
  const start = Date.now();
  const send = (type, index) =>
    devtools.send("Input.dispatchMouseEvent", {
      type,
      button: "left",
      buttons: type === "mouseReleased" ? 0 : 1,
      ...pixels[index],
      timestamp: start / 1000 + index / 60,
    });
  await send("mousePressed", 0);
  for (let index = 1; index <= MOVES; index++) {
    await sleep(start + (1000 * index) / 60 - Date.now());
    await send("mouseMoved", index);
  }
  await send("mouseReleased", MOVES);
}

function figuresOf(trace, isBall) {
  const [start, ...rest] = trace;
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const drawings = rest.filter(({ time }) => time > start.time);
  const lastApart = drawings.findLast((drawing) => distance(drawing, drawing.played) > 0.1) ?? start;
  expect(lastApart, "it joins the frames").not.toBe(drawings.at(-1));
  const moved = drawings.findIndex((drawing) => distance(drawing, start) > 1);
  expect(moved, "it leaves the hand").toBeGreaterThanOrEqual(0);
  const figures = { hangs: (drawings[moved - 1] ?? start).time - start.time, joins: lastApart.time - start.time };
  if (!isBall)
    return { ...figures, stretch: Math.max(...drawings.map((it) => Math.abs(distance(it, PENDULUM.masses[1]) - ROD))) };
  const moves = drawings.slice(1).map(({ x, time }, n) => [x - drawings[n].x, (VX * (time - drawings[n].time)) / 1000]);
  return {
    ...figures,
    jump: Math.max(0, ...moves.map(([moved, due]) => moved - due)),
    slowing: Math.max(...moves.map(([moved, due]) => 100 * (1 - moved / due))),
  };
}

test("a throw", async ({ server, network, person }) => {
  const room = await server.room();
  const ada = await person(room.url("edit", network.origin));
  const table = [];
  for (const { name, scene, path, delay, jitter = 0 } of CASES) {
    Object.assign(network, { delay, jitter });
    const [rest] = scene.masses;
    const rounds = { with: [], without: [] };
    for (let round = 0; round < 2 * ROUNDS; round++) {
      const prediction = round % 2 ? "with" : "without";
      await room.run({ type: "replace", xsp: JSON.stringify(scene) }, { type: "play" });
      await eventually(async () => (await ada.shown())[0]).toBeAt([rest.x, rest.y]);
      await ada.page.waitForFunction(({ held }) => held.predictor, ada.editor);
      await sleep(300 + delay);
      // A ruler on the scene turns prediction off in the same way.
      await ada.editor.evaluate(
        (editor, isOff) => Object.assign(editor, { isMeasured: isOff }) && 0,
        prediction === "without",
      );
      const pixels = await Promise.all(Array.from({ length: MOVES + 1 }, (_, n) => ada.pixel(path(rest, n / 60))));
      const watched = await ada.editor.evaluateHandle(watch);
      await flick(ada, pixels);
      await sleep(900 + 8 * (delay + jitter));
      const trace = await watched.evaluate((trace) => {
        trace.stop();
        return trace.slice();
      });
      const [thrown] = await room.masses();
      if (scene === BALL) expect(thrown.vx * SPEED, "the room has the throw").toBeCloseTo(VX, -1);
      rounds[prediction].push(figuresOf(trace, scene === BALL));
    }
    for (const [prediction, figures] of Object.entries(rounds)) {
      const worst = (name, digits) =>
        name in figures[0] ? Number(Math.max(...figures.map((it) => it[name])).toFixed(digits)) : "";
      table.push({
        what: name,
        "ms each way": delay,
        prediction,
        "hangs, ms": worst("hangs", 0),
        "slows by, %": worst("slowing", 0),
        "jump, units": worst("jump", 1),
        "joins, ms": prediction === "with" ? worst("joins", 0) : "",
        "stretch, units": worst("stretch", 1),
      });
    }
  }
  console.table(table);
});
