import { A, B, C, trio } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

test("a drag follows the pointer with no answer, and does not snap back", async ({ server, network, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url("edit", network.origin));
  const paper = await ada.colourAt([500, 450]);
  network.stallAnswers();
  await ada.hold([C, [400, 420]]);
  // The frames of this stop on the way are held back, and come after the release.
  await eventually(async () => (await room.masses())[2]).toBeAt([400, 420]);
  await ada.moveTo([500, 450]);
  expect(await ada.colourAt([500, 450])).not.toBe(paper);
  expect(await ada.colourAt(C)).toBe(paper);
  await ada.letGo();
  await expect(ada.saveState).toHaveText("Saving…");

  const watched = await ada.editor.evaluateHandle(({ scene }) => {
    const places = new Set();
    const watch = () => {
      places.add(Math.round(scene.masses.get(3).shownX));
      requestAnimationFrame(watch);
    };
    watch();
    return places;
  });
  network.restore();
  await ada.saved();
  await ada.page.waitForFunction(({ room }) => !room.motion.show(performance.now()), ada.editor);
  expect(await watched.evaluate((places) => [...places])).toEqual([500]);
});

test("on a slow network a drag never lags or goes back, for its maker or a watcher", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(trio());
  const [ada, ben] = [await person(room.url("edit", network.origin)), await person(room.url(), { name: "Ben" })];
  network.delay = 150;
  const watch = (editor) => {
    const xs = [];
    editor.drawn.on(() => xs.push(editor.scene.masses.get(3).shownX));
    return xs;
  };
  const traces = [await ada.editor.evaluateHandle(watch), await ben.editor.evaluateHandle(watch)];
  for (const [mode, from] of Object.entries({ pause: 300, play: 400 })) {
    await room.run({ type: mode });
    await expect(ada.button(mode === "play" ? "Pause" : "Play")).toBeVisible();
    await ada.click([from, 400]);
    await ada.hold([[from, 400]], "middle");
    for (const x of [from + 30, from + 60, from + 100]) {
      await ada.moveTo([x, 400]);
      await ada.painted();
      expect((await ada.shown())[2]).toBeAt([x, 400]);
    }
    await ada.letGo("middle");
    await ada.saved();
    await eventually(async () => (await ben.shown())[2]).toBeAt([from + 100, 400]);
  }
  for (const trace of traces) {
    const xs = await trace.jsonValue();
    expect(xs.filter((x, index) => x < xs[index - 1] - 0.1)).toEqual([]);
  }
});

test("a drag and a pull go on through a restart of the server", async ({ ownServer, person }) => {
  const room = await (await ownServer.start()).room(trio());
  const [ada, ben] = [await person(room.url()), await person(room.url(), { name: "Ben" })];
  const seen = () => eventually(async () => (await ben.shown())[2]);
  async function restart(signal, meanwhile) {
    await ownServer.stop(signal);
    for (const each of [ada, ben]) await expect(each.saveState).toHaveText("Offline");
    await meanwhile();
    await ownServer.start();
    for (const each of [ada, ben]) await each.page.evaluate(() => dispatchEvent(new Event("online")));
  }

  await ada.hold([C, [350, 400]]);
  await seen().toBeAt([350, 400]);
  await restart("SIGTERM", async () => {
    await ada.moveTo([400, 420]);
    await ada.painted();
    expect((await ada.shown())[2]).toBeAt([400, 420]);
  });
  await seen().toBeAt([400, 420]);
  await ada.moveTo([450, 440]);
  await seen().toBeAt([450, 440]);

  await restart("SIGKILL", async () => {
    await ada.moveTo([500, 450]);
    await ada.letGo();
    await expect(ada.banners).toContainText("1 edit not saved yet");
  });
  await expect(ada.saveState).toHaveText("Saved");
  await seen().toBeAt([500, 450]);
  expect((await room.masses())[2]).toBeAt([500, 450]);

  await ada.press("Play");
  await ada.hold([
    [500, 450],
    [450, 450],
  ]);
  await restart("SIGKILL", () => ada.moveTo([400, 450]));
  await seen().toBeAt([400, 450]);
  await ada.keyboard.press("Escape");
  await ada.letGo();
  await seen().toBeAt([500, 450]);
  await eventually(async () => (await ada.shown())[2]).toBeAt([500, 450]);

  await ada.press("Pull");
  await ada.hold([[500, 450]]);
  await restart("SIGTERM", () => ada.moveTo([200, 450]));
  await eventually(async () => (await ben.shown())[2][0]).toBeLessThan(300);
  await ada.letGo();
  await eventually(async () => (await ben.other()).holding).toEqual([]);
});

test("edits whose answers were lost, or that were made offline, each apply once", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room();
  const ada = await person(room.url("edit", network.origin));
  await ada.press("Mass");
  network.stallAnswers();
  await ada.click(A);
  await eventually(() => room.masses()).toHaveLength(1);
  network.cut();
  await expect(ada.saveState).toHaveText("Offline");

  await ada.click(B);
  await ada.button("Spring").click();
  await ada.hold([A, B]);
  await ada.letGo();
  await expect(ada.banners).toContainText("3 edits not saved yet");
  expect(await ada.shown()).toEqual([]);
  expect(await ada.colourAt([B[0] + 4.5, B[1]])).not.toBe(await ada.colourAt(C));

  network.restore();
  await ada.saved();
  await expect(ada.saveState).toHaveText("Saved");
  expect(await room.masses()).toHaveLength(2);
  expect(await room.springs()).toMatchObject([{ a: 1, b: 2 }]);
});

test("a connection that dies in silence is noticed, and replaced", async ({ server, network, person }) => {
  const room = await server.room(trio());
  const ada = await person();
  await ada.page.clock.install();
  await ada.visit(room.url("edit", network.origin));
  network.stall();
  await room.run({ type: "delete", ids: [3] });
  const [socket] = await Promise.all([ada.page.waitForEvent("websocket"), ada.page.clock.runFor(11_000)]);
  expect(socket.url()).toContain(room.id);
  await eventually(() => ada.shown()).toHaveLength(2);
});

test("a lost connection is plain to see on a phone", async ({ server, network, person }) => {
  const ada = await person((await server.room(trio())).url("edit", network.origin), { device: PHONE });
  await ada.button("World").tap();
  network.cut();
  await expect(ada.page.getByRole("alert").getByText("Connection lost")).toBeInViewport({ ratio: 1 });
  network.restore();
  await expect(ada.page.getByRole("alert")).toHaveCount(0);
});

test("a bad link says what is wrong", async ({ server, person }) => {
  const room = await server.room();
  const { page } = await person();
  await page.goto(`${server.origin}/r/${room.id}#wrong`);
  await expect(page.locator("#entry-screen")).toContainText("does not open the room");
  await page.goto(`${server.origin}/r/${"0".repeat(room.id.length)}#${room.keys.edit}`);
  await expect(page.locator("#entry-screen")).toContainText("no such room");
});

const INTERRUPTIONS = {
  Escape: (ada) => ada.keyboard.press("Escape"),
  "a lost pointer": async (ada) => {
    await ada.page.locator("canvas").evaluate((canvas) => canvas.releasePointerCapture(1));
    await ada.moveTo([402, 201]);
  },
  async "a dropped connection"(ada, network) {
    network.cut();
    await expect(ada.saveState).toHaveText("Offline");
    network.restore();
    await expect(ada.saveState).not.toHaveText("Offline");
  },
};

for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
  test(`every tool survives ${name}`, async ({ server, network, person }) => {
    const room = await server.room(trio());
    const ada = await person(room.url("edit", network.origin));
    const starts = {
      Select: [100, 100],
      Mass: [100, 100],
      Nail: [100, 100],
      Spring: C,
      Chain: C,
      Shapes: C,
      Pull: C,
      Pan: C,
    };
    const before = await room.text();
    for (const [tool, start] of Object.entries(starts)) {
      await ada.press(tool);
      await ada.hold([start, B]);
      await interrupt(ada, network);
      await ada.letGo();
      await ada.saved();
      expect(await room.text(), tool).toBe(before);
      expect(await ada.selection(), tool).toEqual([]);
    }

    await ada.press("Fit the world", "Select");
    await ada.hold([C, [500, 450]]);
    await eventually(async () => (await room.masses())[2]).toBeAt([500, 450]);
    await interrupt(ada, network);
    await ada.letGo();
    await ada.saved();
    // A drag outlasts its connection.
    const left = name === "a dropped connection" ? [500, 450] : C;
    await eventually(async () => (await ada.shown())[2]).toBeAt(left);
    await ada.drag([left, [100, 450]]);
    expect((await room.masses())[2]).toBeAt([100, 450]);
  });
}

test("an edit made offline does not overwrite a newer one unless asked to", async ({ server, network, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url("edit", network.origin));
  await ada.click(C);
  network.cut();
  await expect(ada.saveState).toHaveText("Offline");
  await room.run({ type: "change_masses", ids: [3], mass: 7 });
  for (const [name, text] of Object.entries({ Mass: "2", Elasticity: "0.25" })) {
    await ada.field(name).fill(text);
    await ada.keyboard.press("Enter");
  }
  network.restore();
  await ada.saved();
  await expect(ada.saveState).toHaveText("Not saved");
  expect((await room.masses())[2]).toMatchObject({ mass: 7, elasticity: 0.25 });
  await expect(ada.field("Mass")).toHaveValue("7");

  await ada.press("Apply it anyway");
  await expect(ada.saveState).toHaveText("Saved");
  expect((await room.masses())[2]).toMatchObject({ mass: 2 });

  // Drags that went into a dead connection are made again, but not over someone else's.
  async function dragUnheard(places, meanwhile) {
    network.stall();
    for (const [index, to] of places.slice(1).entries()) {
      await ada.hold([places[index], to]);
      await ada.letGo();
      await ada.painted();
    }
    network.cut();
    await expect(ada.saveState).toHaveText("Offline");
    await meanwhile?.();
    network.restore();
    await ada.saved();
  }
  await dragUnheard([C, [400, 450], [500, 450]]);
  await expect(ada.saveState).toHaveText("Saved");
  expect((await room.masses())[2]).toBeAt([500, 450]);
  await dragUnheard([[500, 450], C], () => room.run({ type: "move", ids: [3], dx: 0, dy: -100 }));
  await expect(ada.saveState).toHaveText("Not saved");
  expect((await ada.shown())[2]).toBeAt([500, 350]);
});

test("with sockets swallowed, a page works over plain HTTP, and through a break", async ({
  server,
  network,
  person,
}) => {
  network.swallowSockets();
  const room = await server.room(trio());
  const ada = await person(room.url("edit", network.origin));
  expect(await ada.read(({ connection }) => connection.kind)).toBe("stream");
  await ada.drag([C, [500, 450]]);
  await ada.press("Mass");
  network.stallStream();
  await ada.click([100, 100]);
  await eventually(() => room.masses()).toHaveLength(4);
  expect(await ada.shown()).toHaveLength(3);
  network.cut();
  await expect(ada.saveState).toHaveText("Offline");
  network.restore();
  await ada.saved();
  expect((await ada.shown()).map((place) => place.map(Math.round))).toEqual([A, B, [500, 450], [100, 100]]);
});

test("a tab whose timers have stopped stays in the room, on either transport", async ({ ownServer, person }) => {
  const room = await (await ownServer.start(["--ping-every", "2"])).room(trio());
  const [ada, ben] = [await person(), await person(null, { name: "Ben" })];
  await ben.page.routeWebSocket(/./, (socket) => socket.close());
  for (const each of [ada, ben]) {
    await each.page.clock.install({ time: 0 });
    await each.page.clock.pauseAt(3_600_000);
    await each.page.goto(room.url());
    await each.findEditor();
  }
  // The server drops a connection that is silent through two pings.
  for (let ping = 0; ping < 4; ping++) await ben.page.waitForRequest((request) => request.postData() === "[]");
  const stateOf = (each) => each.read(({ connection: { kind, online, joins } }) => ({ kind, online, joins }));
  expect(await stateOf(ada)).toEqual({ kind: "socket", online: true, joins: 1 });
  expect(await stateOf(ben)).toEqual({ kind: "stream", online: true, joins: 1 });
});

test("a refused measure is told, and is not taken for the reason of a close", async ({ server, person }) => {
  const ada = await person();
  let refused = false;
  await ada.page.routeWebSocket(/./, (socket) => {
    const upstream = socket.connectToServer();
    socket.onMessage((message) => {
      if (refused || JSON.parse(message).type !== "measure") return upstream.send(message);
      refused = true;
      socket.send(JSON.stringify({ type: "error", code: "limit", message: "too many probes" }));
      socket.close();
    });
  });
  await ada.visit((await server.room(trio())).url());
  await ada.keyboard.press("i");
  await expect(ada.notices).toContainText("Too many probes.");
  await eventually(() => ada.read(({ connection: { online, joins } }) => [online, joins])).toEqual([true, 2]);
});
