// Times editing in a sheet of 1,024 masses, which is the baseline, and in sheets of 10,000 and 99,856:
// `npm run bench -- bench-edit`. It judges no time, but it fails if an action does not do its work.

import { sheet } from "../support/scenes.js";
import { eventually, expect, test } from "../support/test.js";

const SIDES = [32, 100, 316];
const FRAMES = 20;
const HOVERS = 10;
/** The sheet covers 120 to 520 both ways. */
const [MIDDLE, BESIDE, CORNER] = [
  [320, 320],
  [60, 320],
  [80, 80],
];

/** Adds up the time that the page takes over the socket's binary messages. */
function timeBinaryMessages() {
  window.binary = { ms: 0 };
  const Socket = WebSocket;
  window.WebSocket = class extends Socket {
    constructor(...given) {
      super(...given);
      let start;
      this.addEventListener("message", () => {
        start = performance.now();
      });
      // The page adds its own listener in between.
      queueMicrotask(() =>
        this.addEventListener("message", ({ data }) => {
          if (typeof data !== "string") window.binary.ms += performance.now() - start;
        }),
      );
    }
  };
}

/** The milliseconds that decoding a frame takes, and working out the positions for one picture. */
function timeFrames({ connection, room }, frames) {
  const totals = { frames: 0, pictures: 0, showing: 0 };
  const show = room.show;
  room.show = (now) => {
    const start = performance.now();
    const more = show.call(room, now);
    totals.showing += performance.now() - start;
    totals.pictures++;
    return more;
  };
  window.binary.ms = 0;
  return new Promise((done) => {
    const stop = connection.frames.on(() => {
      if (++totals.frames < frames) return;
      stop();
      room.show = show;
      setTimeout(() => done([window.binary.ms / frames, totals.showing / totals.pictures]));
    });
  });
}

async function measure(server, person, side, note) {
  const room = await server.room(sheet(side));
  const ada = await person();
  await ada.page.addInitScript(timeBinaryMessages);
  // Processor time, so that waiting for the server or for the test's driver does not count.
  await ada.devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await ada.devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  };
  const until = (test, argument) => ada.page.waitForFunction(test, [ada.editor, argument], { polling: 50 });
  const counts = () => ada.read(({ scene, selection }) => [scene.masses.size, scene.springs.size, selection.size]);
  const expectCounts = async (...expected) => expect(await counts()).toEqual(expected);
  async function time(name, act, times = 1) {
    const before = await busy();
    await act();
    await ada.saved();
    note(name, ((await busy()) - before) / times);
  }
  async function hover() {
    for (let i = 0; i < HOVERS; i++) await ada.moveTo([200 + 23 * i, 300]);
    expect(await ada.read(({ overlay }) => overlay.hover)).toBeDefined();
  }
  async function otherEdits(mass) {
    await room.run({ type: "change_masses", ids: [side + 2], mass });
    await until(([{ scene }, [id, mass]]) => scene.masses.get(id).mass === mass, [side + 2, mass]);
  }

  await ada.visit(room.url());
  note("open the room", await busy());
  const [masses, springs] = await counts();
  expect(masses).toBe(side * side);

  await time("hover", hover, HOVERS);
  await time("tap a mass", () => ada.click(MIDDLE));
  await expectCounts(masses, springs, 1);
  await time("drag it", () => ada.drag([MIDDLE, BESIDE]));
  expect(await ada.read(({ selectedMasses: [{ x, y }] }) => [x, y])).toBeAt(BESIDE, 400 / side);
  await time("delete it", () => ada.keyboard.press("Delete"));
  await expectCounts(masses - 1, springs - 8, 0);
  await time("undo that", () => ada.keyboard.press("Control+z"));
  await expectCounts(masses, springs, 0);
  await ada.press("Mass");
  await time("add a mass", () => ada.click([60, 420]));
  await ada.press("Spring");
  await time("add a spring", () => ada.drag([[60, 420], BESIDE]));
  await expectCounts(masses + 1, springs + 1, 1);
  await ada.press("Undo", "Undo", "Undo", "Select");
  await time("someone else's edit", () => otherEdits(2));

  await ada.hold([CORNER]);
  const widen = async () => {
    for (const x of [300, 350, 400, 450, 540]) await ada.moveTo([x, 540]).then(() => ada.painted());
  };
  await time("a move of the selection box", widen, 5);
  await ada.letGo();
  await expectCounts(masses, springs, masses + springs);
  await ada.keyboard.press("Escape");
  await time("select all", () => ada.keyboard.press("Control+a"));
  await expectCounts(masses, springs, masses + springs);
  await time("all selected: hover", hover, HOVERS);
  await time("all selected: someone else's edit", () => otherEdits(1));
  await time("all selected: set the stiffness", () => ada.type("Stiffness", "300", "Selected springs"));
  expect(await ada.read(({ selectedSprings }) => selectedSprings.every((it) => it.stiffness === 300))).toBe(true);
  await time("all selected: drag", () => ada.drag([MIDDLE, [340, 320]]));
  expect(await ada.read(({ scene }) => scene.masses.get(1).x)).toBeCloseTo(140, 0);
  await time("all selected: delete", () => ada.keyboard.press("Delete"));
  await expectCounts(0, 0, 0);
  await time("undo the deletion of all", () => ada.keyboard.press("Control+z"));
  await expectCounts(masses, springs, 0);

  await ada.press("Play");
  await eventually(() => ada.read(({ room }) => room.motion.latest.time)).toBeGreaterThan(0.2);
  expect(await ada.read(({ connection }) => connection.kind), "frames are timed on a WebSocket").toBe("socket");
  const [decoding, showing] = await ada.read(timeFrames, FRAMES);
  note("running: decode a frame", decoding);
  note("running: positions for a picture", showing);
  await ada.press("Pause");
  await ada.page.close();
}

test("editing large scenes", async ({ server, person }) => {
  const table = {};
  for (const side of SIDES) {
    await measure(server, person, side, (name, ms) => {
      table[name] = { ...table[name], [`${side * side} masses`]: Number(ms.toPrecision(2)) };
    });
  }
  console.log("Milliseconds of the page's main thread, drawing included:");
  console.table(table);
});
