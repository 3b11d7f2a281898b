import { A, B, C, trio } from "./support/scenes.js";
import { expect, test } from "./support/test.js";

const CORNERS = [
  [100, 100],
  [200, 100],
  [300, 100],
  [400, 100],
];

test("edits and undos made offline end as they would have online", async ({ server, network, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url("edit", network.origin));
  async function offline(work, state = "Saved") {
    network.cut();
    await expect(ada.saveState).toHaveText("Offline");
    await work();
    network.restore();
    await ada.page.evaluate(() => dispatchEvent(new Event("online")));
    await ada.saved();
    await expect(ada.saveState).toHaveText(state);
  }
  async function chain(places) {
    await ada.keyboard.press("c");
    for (const place of places) await ada.click(place);
  }
  const sizes = async () => [(await room.masses()).length, (await room.springs()).length];
  const outlines = () => ada.read(({ builder }) => builder.pendingMasses.length);

  await offline(async () => {
    await chain(CORNERS);
    for (const name of ["Undo", "Undo", "Redo"]) await ada.button(name).click();
    expect(await outlines()).toBe(3);
  });
  expect(await sizes()).toEqual([6, 3]);
  await ada.press("Redo");
  expect(await sizes()).toEqual([7, 4]);
  await ada.press("Undo", "Undo", "Undo", "Undo");
  expect(await sizes()).toEqual([3, 1]);

  await offline(async () => {
    await chain([C, ...CORNERS]);
    await room.run({ type: "delete", ids: [3] });
  });
  await expect(ada.notices).toContainText("The rest is saved");
  expect(await sizes()).toEqual([6, 4]);

  // The undo of an edit that is then held back must not take an earlier edit in its place.
  await ada.press("Select");
  await ada.click(A);
  await offline(async () => {
    await ada.keyboard.press("Delete");
    await ada.keyboard.press("Control+z");
    await room.run({ type: "change_masses", ids: [1], mass: 2 });
  });
  expect(await sizes()).toEqual([6, 4]);

  // Nor must the undo of a drag that the room never heard of.
  network.stall();
  await ada.hold([B, [450, 300]]);
  await ada.letGo();
  await offline(() => ada.keyboard.press("Control+z"));
  expect(await sizes()).toEqual([6, 4]);
  expect((await ada.shown())[1]).toBeAt(B);

  await offline(async () => {
    await chain([B, CORNERS[3]]);
    await room.run({ type: "delete", ids: [2] });
  }, "Not saved");
});

test("a pupil's offline work waits through a freeze, and stays out of the next lesson", async ({
  server,
  network,
  person,
}) => {
  const { id, code, key } = await server.class(trio());
  const teach = async (method, route, body) => {
    const headers = { authorization: `Bearer ${key}` };
    expect((await fetch(`${server.origin}/api/v1/classes/${id}${route}`, { method, headers, body })).ok).toBe(true);
  };
  const ada = await person();
  await ada.join(`${network.origin}/join#${code}`, "Ada");
  const room = server.roomAt(ada.page.url().replace(/#.*/, `#${key}`));
  const sizes = async () => [(await room.masses()).length, (await room.springs()).length];
  async function drawOffline(places, meanwhile) {
    await ada.press("Select", "Chain");
    network.cut();
    await expect(ada.saveState).toHaveText("Offline");
    for (const place of places) await ada.click(place);
    await meanwhile();
    network.restore();
    await ada.page.evaluate(() => dispatchEvent(new Event("online")));
    await expect(ada.banners).toContainText("held back");
  }

  await drawOffline(CORNERS.slice(0, 2), () => teach("PATCH", "", '{"frozen": true}'));
  await expect(ada.button("Apply it anyway")).toBeHidden();
  await teach("PATCH", "", '{"frozen": false}');
  await ada.press("Apply it anyway");
  expect(await sizes()).toEqual([5, 2]);

  await drawOffline(CORNERS.slice(2), () => teach("PUT", "/scene.xsp", trio()));
  await ada.press("Discard it");
  expect(await sizes()).toEqual([3, 1]);
});
