// Measures the page on a swinging sheet at two sizes. It prints figures and judges nothing: `npm run bench`.

import { sheet } from "../support/scenes.js";
import { eventually, test } from "../support/test.js";

const SECONDS = 8;
const EDITS = 5;

async function scriptSeconds({ devtools }) {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ScriptDuration").value;
}

/** All the page's script, decoding and controls included, for each frame that the browser paints. */
async function whileRunning(person) {
  const before = await scriptSeconds(person);
  const counts = await person.read(
    ({ connection, drawn }, seconds) =>
      new Promise((done) => {
        const counts = { painted: 0, received: 0 };
        const stop = connection.frames.on(() => counts.received++);
        const stopCounting = drawn.on(() => counts.painted++);
        setTimeout(() => {
          stop();
          stopCounting();
          done(counts);
        }, seconds * 1000);
      }),
    SECONDS,
  );
  const script = ((await scriptSeconds(person)) - before) * 1000;
  const rate = (count) => (count / SECONDS).toFixed(0);
  return `${(script / counts.painted).toFixed(2)} ms of script a frame, ${rate(counts.painted)} drawn and ${rate(counts.received)} received a second`;
}

/** The median time from the start of an act to its being stored and on screen. */
async function timeOf(person, act) {
  const times = [];
  for (let i = 0; i < EDITS; i++) {
    const start = performance.now();
    await act(i);
    await person.saved();
    times.push(performance.now() - start);
  }
  return `${times.sort((a, b) => a - b)[EDITS >> 1].toFixed(0)} ms`;
}

for (const side of [32, 100]) {
  test(`a sheet of ${side} by ${side}`, async ({ server, person }) => {
    const room = await server.room(sheet(side));
    const ada = await person(room.url());
    // Processor time, so that whatever else the machine is doing does not count.
    await ada.devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const report = {
      scene: await ada.read(({ scene }) => `${scene.masses.size} masses, ${scene.springs.size} springs`),
    };

    await ada.press("Play");
    await eventually(() => ada.read(({ room }) => room.motion.latest.time)).toBeGreaterThan(2);
    report.running = await whileRunning(ada);
    await ada.keyboard.press("Control+a");
    report["running, all selected"] = await whileRunning(ada);
    await ada.press("Back to start");

    report["select by a box"] = await timeOf(ada, (i) =>
      ada.drag([
        [60, 60],
        [300 + i, 400],
      ]),
    );
    await ada.click([60, 60]);
    report["drag a mass"] = await timeOf(ada, (i) =>
      ada.drag([
        [120 + 40 * i, 520],
        [120 + 40 * i, 540],
      ]),
    );
    await ada.press("Mass");
    report["add a mass"] = await timeOf(ada, (i) => ada.click([30, 60 + 30 * i]));
    console.log(report);
  });
}
