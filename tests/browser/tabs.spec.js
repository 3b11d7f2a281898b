import { A, B, C, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

test("a person's tabs are one member, and a closed one loses neither undo nor unsent edits", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(trio());
  // A school's address is no secure context.
  const url = room.url("edit", network.origin.replace("127.0.0.1", "classroom.test"));
  const ada = await person();
  const released = `springroom.token.${room.id}.${room.keys.edit}`;
  await ada.page.addInitScript((name) => sessionStorage.setItem(name, '"a-token-of-the-first-release"'), released);
  await ada.visit(url);
  await ada.drag([C, [500, 450]]);
  const copy = await person(url, { beside: ada });
  expect(await copy.read(({ connection }) => connection.token)).toBe("a-token-of-the-first-release");
  await expect(copy.button("Who is here: 1")).toBeVisible();
  await copy.press("Undo");
  await eventually(async () => (await ada.shown())[2]).toBeAt(C);
  expect(await ada.read(({ connection }) => connection.joins)).toBe(1);
  await copy.page.close();

  // The room makes the first mass, but its answer is lost. The rest never leaves the tab.
  await ada.press("Chain");
  network.stallAnswers();
  await ada.click([100, 100]);
  await eventually(() => room.masses()).toHaveLength(4);
  network.cut();
  await expect(ada.saveState).toHaveText("Offline");
  for (const place of [[100, 100], [200, 100], B]) await ada.click(place);
  await ada.keyboard.press("Control+z");
  await ada.keyboard.press("v");
  await ada.click(A);
  await ada.field("Mass").fill("2");
  await ada.keyboard.press("Enter");
  await ada.page.close();
  await room.run({ type: "change_masses", ids: [1], mass: 7 });
  network.restore();

  const later = await person(null, { beside: ada });
  await later.page.goto(url);
  await later.button("Discard it").click();
  await later.entered();
  expect((await room.masses()).map(({ mass }) => mass)).toEqual([7, 1, 1, 1, 1]);
  expect(await room.springs()).toMatchObject([{}, { a: 4, b: 5 }]);
  await later.press("Undo", "Undo");
  expect(await room.masses()).toHaveLength(3);

  // A tab that is only cut off hands its edits to one that is not, and does not send them again.
  network.cut();
  await expect(later.saveState).toHaveText("Offline");
  await later.keyboard.press("m");
  await later.click([100, 100]);
  await later.devtools.send("Network.enable");
  await later.devtools.send("Network.emulateNetworkConditions", {
    offline: true,
    latency: 0,
    downloadThroughput: -1,
    uploadThroughput: -1,
  });
  network.restore();
  await (await person(url, { beside: ada })).saved();
  await later.devtools.send("Network.disable");
  await expect(later.saveState).toHaveText("Saved");
  expect(await room.masses()).toHaveLength(4);
  expect(await later.page.evaluate(() => Object.keys(localStorage).join())).not.toContain("unsent");
});

test("seven tabs on the fallback connection all stay live", async ({ server, network, person }) => {
  const room = await server.room(trio());
  const tabs = [];
  while (tabs.length < 7) {
    const tab = await person(null, { beside: tabs[0] });
    await tab.page.addInitScript(() => sessionStorage.setItem("springroom.line", '"stream"'));
    await tab.visit(room.url("edit", network.origin.replace("127.0.0.1", "classroom.test")));
    tabs.push(tab);
  }
  await expect(tabs[0].button("Who is here: 1")).toBeVisible();
  await tabs[6].drag([C, [500, 450]]);
  for (const tab of tabs) {
    await eventually(() => tab.read(({ scene }) => scene.masses.get(3))).toBeAt([500, 450]);
    expect(await tab.read(({ connection: { kind, joins } }) => [kind, joins])).toEqual(["stream", 1]);
  }
});
