import { readFileSync } from "node:fs";
import { readCompactEvent } from "../../client-web/public/protocol/compact.js";
import { sheet } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

test("the decoder of compact events agrees with the server's encoder, however they are cut up", () => {
  const vectors = JSON.parse(readFileSync(new URL("../vectors/compact-events.json", import.meta.url), "utf8"));
  expect(Object.keys(vectors)).toEqual(["scene", "changed"]);
  for (const { bytes, event } of Object.values(vectors)) {
    const whole = Buffer.from(bytes, "base64");
    expect(readCompactEvent([whole.subarray(0, 99), whole.subarray(99)])).toStrictEqual(event);
    expect(() => readCompactEvent([whole.subarray(0, -1)])).toThrow();
  }
});

test("a page follows a large room exactly, from few bytes, after losing its connection in mid-scene", async ({
  server,
  person,
}) => {
  const MASSES = 46 ** 2;
  const room = await server.room(sheet(46));
  await room.run({ type: "step", count: 20 });
  const ada = await person();
  let [connections, bytes] = [0, 0];
  await ada.page.routeWebSocket(/./, (page) => {
    const isFirst = ++connections === 1;
    page.connectToServer().onMessage((data) => {
      if (!isFirst) bytes += data.length;
      // The last piece of the scene.
      if (isFirst && data[0] === 1) return page.close();
      page.send(data);
      // A later server may have more kinds.
      if (typeof data !== "string") page.send(Buffer.of(200, 1, 2));
    });
  });
  await ada.visit(room.url());
  const isExact = async () =>
    ada.read(
      ({ scene }, json) => {
        const masses = JSON.parse(json);
        const isSame = (mass) => Object.entries(mass).every(([name, it]) => scene.masses.get(mass.id)[name] === it);
        return masses.length === scene.masses.size && masses.every(isSame);
      },
      JSON.stringify(await room.objects("masses")),
    );
  expect(await isExact()).toBe(true);
  await ada.page.waitForFunction(({ room }) => room.motion.shownTime > 0, ada.editor);
  const joined = bytes;

  await room.run({ type: "step" });
  await eventually(isExact).toBe(true);
  expect(connections).toBe(2);
  expect(joined / MASSES).toBeLessThan(110);
  expect((bytes - joined) / MASSES).toBeLessThan(40);
});
