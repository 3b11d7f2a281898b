import { FrameDecoder } from "../../client-web/public/protocol/frames.js";
import { Motion } from "../../client-web/public/scene/motion.js";
import { SceneMirror } from "../../client-web/public/scene/scene.js";
import { demo, trio, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** Joins a room from the page with a bare socket, and keeps what comes. */
function record(page, room, frames) {
  return page.evaluateHandle(
    ({ id, key, frames }) =>
      new Promise((joined) => {
        const messages = [];
        const socket = new WebSocket(`ws://${location.host}/api/v1/rooms/${id}/ws`);
        socket.binaryType = "arraybuffer";
        socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, key, frames }));
        socket.onmessage = ({ data }) => {
          messages.push(typeof data === "string" ? JSON.parse(data) : [...new Uint8Array(data)]);
          joined(messages);
        };
      }),
    { id: room.id, key: room.keys.view, frames },
  );
}

const framesIn = async (recording) =>
  (await recording.jsonValue()).filter(Array.isArray).map((bytes) => Uint8Array.from(bytes));

function decodeAll(frames) {
  const decoder = new FrameDecoder();
  return frames.map((bytes) => structuredClone(decoder.read(bytes)));
}

test("the decoder agrees with the server's exact positions, from the start or a key frame", async ({
  server,
  person,
}) => {
  // Whole blocks of nails, and masses far outside, one of them fast, call on every code that a frame has.
  const nails = Array.from({ length: 50 }, (_, i) => `mass ${9000 + i} ${10 * i} 5 0 0 -1 1`);
  const strays = ["mass 9100 -5e6 7e6 -9e4 3 1 1", "mass 9101 1e8 -1e8 0 0 1 1"];
  const room = await server.room(`${demo("cloth")}${[...nails, ...strays].join("\n")}\n`);
  const { page } = await person();
  await page.goto(server.origin);
  const [early, exact] = [await record(page, room, "binary"), await record(page, room, "json")];
  const moreFrames = async () => {
    const count = (await framesIn(early)).length;
    await eventually(async () => (await framesIn(early)).length).toBeGreaterThan(count + 12);
  };

  await room.run({ type: "play" });
  await moreFrames();
  await room.run({ type: "delete", ids: [20, 21, 60] }, { type: "add_mass", x: 30, y: 400, vx: 50 });
  const late = await record(page, room, "binary");
  await moreFrames();
  await room.run({ type: "pause" }, { type: "step", count: 3 });

  const masses = await room.masses();
  const worstError = async (recording) => {
    const { positions } = decodeAll(await framesIn(recording)).at(-1);
    return Math.max(
      ...masses.map(({ x, y }, i) => Math.max(Math.abs(x - positions[2 * i]), Math.abs(y - positions[2 * i + 1]))),
    );
  };
  for (const recording of [early, late]) await eventually(() => worstError(recording)).toBeLessThanOrEqual(1 / 32);

  const [all, later] = [decodeAll(await framesIn(early)), decodeAll(await framesIn(late))];
  expect(later.slice(1)).toEqual(all.slice(1 - later.length));
  const lastJson = () => exact.evaluate((events) => events.findLast(({ type }) => type === "frame"));
  await eventually(async () => (await lastJson()).time).toBeCloseTo(all.at(-1).time, 2);
  expect(all.at(-1).ids).toEqual((await lastJson()).masses.map(({ id }) => id));

  const [key, next, third] = await framesIn(early);
  const decoder = new FrameDecoder();
  expect(() => decoder.read(next)).toThrow("before any key frame");
  decoder.read(key);
  expect(() => decoder.read(next.subarray(0, next.length >> 1))).toThrow("cut short");
  expect(() => decoder.read(third)).toThrow("before any key frame");
});

/** Plays frames of one mass, each `[arrival, clock, x]`, on a display, and gives x at each refresh. */
function playBack(frames, hertz, until) {
  const scene = new SceneMirror({});
  const [mass] = scene.replace({ settings: {}, masses: [{ id: 1, x: 0, y: 0, mass: 1 }], springs: [] });
  const motion = new Motion(scene);
  const waiting = [...frames];
  const shown = [];
  for (let now = 0; now < until; now += 1000 / hertz) {
    while (waiting[0]?.[0] <= now) {
      const [arrival, clock, x] = waiting.shift();
      motion.receive({ key: clock === 0, clock, time: clock / 1000, ids: [1], positions: [x, 0] }, arrival);
    }
    motion.show(now);
    shown.push({ now, x: mass.shownX });
  }
  return shown;
}

for (const hertz of [50, 60, 144]) {
  test(`steady motion is even at ${hertz} Hz, though frames come unevenly`, () => {
    const frames = Array.from({ length: 120 }, (_, i) => {
      const clock = Math.round((i * 100) / 3);
      return [clock + ((i * 7) % 13), clock, clock];
    });
    const shown = playBack(frames, hertz, 3900).filter(({ now }) => now > 500);
    const speeds = shown.slice(1).map(({ x }, i) => ((x - shown[i].x) * hertz) / 1000);
    expect(Math.min(...speeds)).toBeGreaterThan(0.85);
    expect(Math.max(...speeds)).toBeLessThan(1.15);
  });
}

test("a move after a rest is not spread over the rest", () => {
  const shown = playBack(
    [
      [0, 0, 0],
      [33, 33, 10],
      [5000, 5000, 110],
    ],
    144,
    5200,
  );
  const moving = shown.filter(({ x }) => x > 10 && x < 110);
  expect(moving[0].x).toBeLessThan(35);
  expect(moving.at(-1).now - moving[0].now).toBeLessThan(34);
  expect(shown.at(-1).x).toBe(110);
});

test("a still room is not drawn again, not even for another's cursor", async ({ server, person }) => {
  const room = await server.room(trio());
  const [ada, ben] = [await person(room.url()), await person(room.url(), { name: "Ben" })];
  const cursor = ada.page.locator(".cursor");
  await ben.moveTo([100, 100]);
  await expect(cursor).toBeVisible();
  await ada.painted();
  const draws = await ada.page.locator("canvas").evaluateHandle((canvas) => {
    const context = canvas.getContext("2d");
    const counter = { count: 0 };
    context.fill = () => {
      counter.count++;
      CanvasRenderingContext2D.prototype.fill.call(context);
    };
    return counter;
  });
  await ben.moveTo([500, 100], 10);
  await eventually(async () => (await cursor.boundingBox()).x).toBeCloseTo((await ada.pixel([500, 100])).x - 6, 0);
  expect(await draws.jsonValue()).toEqual({ count: 0 });
  await room.run({ type: "replace", xsp: xsp() });
  await eventually(async () => (await draws.jsonValue()).count).toBeGreaterThan(0);
});
