// Measures how fast the page draws running scenes, beside the same scenes drawn wholly as canvas paths. It prints
// figures and judges only whether the work was done: `npm run bench -- bench-draw`.

import { balls, net, sheetWith } from "../support/large-scenes.js";
import { demo, sheet } from "../support/scenes.js";
import { eventually, expect, LAPTOP, test } from "../support/test.js";

const SECONDS = Number(process.env.SECONDS_EACH ?? 2);

/** Lets the benchmark turn off the drawing of large scenes and the copy of the background, with `globalThis.asPaths`. */
async function addBaseline(page) {
  await page.route("**/canvas/draw-scene.js", async (route) => {
    let body = await (await route.fetch()).text();
    for (const condition of ["masses.length + springs.length >=", "whole.masses.size + whole", "lateLooks.still &&"]) {
      expect(body).toContain(condition);
      body = body.replace(condition, `!globalThis.asPaths && ${condition}`);
    }
    await route.fulfill({ body: `${body}globalThis.asPaths = false;`, contentType: "text/javascript" });
  });
}

/** The processor time of the page's main thread: its script, its painting of the canvas and its layout. */
async function busySeconds({ devtools }) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration").value;
}

/** Counts the frames that are drawn, and those in which the masses are not where they were in the one before. */
function countFrames({ scene, drawn }, seconds) {
  return new Promise((done) => {
    let [start, before, frames, moved] = [undefined, Number.NaN, 0, 0];
    const stop = drawn.on(() => {
      const { shown, masses } = scene.packed;
      let sum = 0;
      for (let i = 0; i < 2 * masses.length; i += 1 + 2 * (masses.length >> 10)) sum += shown[i];
      const now = performance.now();
      if (start === undefined) start = now;
      else [frames, moved] = [frames + 1, moved + Number(sum !== before)];
      before = sum;
      if (now - start < 1000 * seconds) return;
      stop();
      done({ frames, rate: (1000 * moved) / (now - start) });
    });
  });
}

async function measure(person, seconds) {
  const before = await busySeconds(person);
  const { frames, rate } = await person.read(countFrames, seconds);
  const milliseconds = (1000 * ((await busySeconds(person)) - before)) / (frames + 1);
  return `${rate.toFixed(1).padStart(4)} frames a second, ${milliseconds.toFixed(1).padStart(6)} ms each`;
}

const hashOfPixels = ({ page }) =>
  page.locator("#canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Int32Array(data.buffer).reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0);
  });

async function measureBoth(person) {
  const first = await hashOfPixels(person);
  // The script is compiled afresh for each kind of view.
  await person.read(countFrames, SECONDS / 2);
  const own = await measure(person, SECONDS);
  expect(await hashOfPixels(person), "the pixels have changed").not.toBe(first);
  await person.page.evaluate(() => Reflect.set(globalThis, "asPaths", true));
  const paths = await measure(person, SECONDS / 2);
  await person.page.evaluate(() => Reflect.set(globalThis, "asPaths", false));
  return `${own}  |  as paths: ${paths}`;
}

const VIEWS = {
  whole: () => {},
  "all selected": (person) => person.keyboard.press("Control+a"),
  /** Until about 15 masses of a sheet would span the screen's height. */
  "zoomed in": async (person) => {
    await person.keyboard.press("Escape");
    await person.read(({ camera, scene: { packed } }) => {
      const { shownX, shownY } = packed.masses[Math.round(0.3025 * packed.masses.length)];
      camera.zoom(Math.sqrt(packed.masses.length) / 9);
      camera.pan(camera.width / 2 - camera.screenX(shownX), camera.height / 2 - camera.screenY(shownY));
    });
  },
};
const ropesAndMuscles = (link) => (link % 2 ? "kind rope" : `muscle 0.1 muscle_phase ${(link % 997) / 997}`);
const DENSE = { ...LAPTOP, deviceScaleFactor: 2 };

for (const [name, text, views = ["whole"], device = LAPTOP] of [
  ["the walker", () => demo("walker")],
  ["sheet 100", () => sheet(100), Object.keys(VIEWS)],
  ["sheet 100, double density", () => sheet(100), ["whole"], DENSE],
  ["ropes and muscles 100", () => sheetWith(100, ropesAndMuscles)],
  ["balls 100", () => balls(100)],
  ["sheet 316", () => sheet(316), Object.keys(VIEWS)],
  ["net 316", () => net(316)],
]) {
  test(name, async ({ unbundled, person }) => {
    const room = await unbundled.room(text());
    const ada = await person(undefined, { device });
    await addBaseline(ada.page);
    await ada.visit(room.url());
    expect(await ada.page.evaluate(() => globalThis.asPaths), "the baseline is in the page").toBe(false);
    await ada.devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const size = await ada.read(({ scene }) => `${scene.masses.size} masses and ${scene.springs.size} links`);
    await room.run({ type: "play" });
    await eventually(() => ada.read(({ room }) => room.motion.latest?.time ?? 0)).toBeGreaterThan(0.2);
    console.log(`${name}: ${size}`);
    for (const view of views) {
      await VIEWS[view](ada);
      console.log(`  ${view.padEnd(12)}  ${await measureBoth(ada)}`);
    }
    await room.run({ type: "pause" });
  });
}
