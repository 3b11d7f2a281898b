// A classroom reaches the server by plain http, where browsers take the clipboard's API away.

import { A, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const classroom = (server) => `http://classroom.test:${server.port}`;

test("the share dialog copies links that open the room in their roles", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url("host", classroom(server)));
  expect(await ada.page.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([false, false]);

  for (const [choice, role, state] of [
    ["Can edit", "edit", "Saved"],
    ["Can watch", "view", "View only"],
  ]) {
    await ada.press("Share", choice, "Copy link");
    await expect(ada.button("Copied")).toBeVisible();
    await expect(ada.dialog.getByRole("img", { name: "QR code" })).toBeVisible();
    await ada.press("Close");
    await ada.field("Title").focus();
    await ada.keyboard.press("Control+v");
    const link = await ada.field("Title").inputValue();
    await ada.keyboard.press("Escape");
    expect(link).toBe(room.url(role, classroom(server)));
    await expect((await person(link)).saveState).toHaveText(state);
  }
});

test("the QR code is drawn module for module, and loopback is owned up to", async ({ server, person }) => {
  const ada = await person((await server.room()).url());
  const [response] = await Promise.all([ada.page.waitForResponse(/\/share\?/), ada.press("Share")]);
  const { qr } = (await response.json()).links[0];
  const drawn = await ada.page
    .locator(".qr path")
    .evaluate(
      (path, rows) =>
        rows.map((row, y) => [...row].map((_, x) => +path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))).join("")),
      qr,
    );
  expect(drawn).toEqual(qr);
  await expect(ada.dialog).toContainText("springroom --listen 0.0.0.0:8080");
});

test("a teacher picks the address in the links, and it is kept while the server has it", async ({ server, person }) => {
  const [wifi, cable] = ["http://wifi.test:8080", "http://cable.test:8080"];
  // The machine that runs this test may have only one network.
  let json = [wifi, cable].map((origin, index) => ({ origin, interface: `en${index}` }));
  const [room, { url }] = [await server.room(), await server.class()];
  const { page } = await person(room.url("host"));
  await page.route(/\/addresses\?/, (route) => route.fulfill({ json }));
  const [picker, link] = [page.getByLabel("try another address"), page.getByLabel("Link", { exact: true })];
  const press = (name) => page.getByRole("button", { name, exact: true }).click();

  await press("Share");
  await expect(link).toHaveValue(room.url("edit", wifi));
  await press("Can watch");
  await picker.selectOption("cable.test (en1)");
  await expect(link).toHaveValue(room.url("view", cable));

  await page.goto(url);
  const [directions, code] = [page.locator(".directions"), page.locator(".qr path")];
  await expect(directions).toContainText(`${cable}/join`);
  const before = await code.getAttribute("d");
  await picker.selectOption(wifi);
  await expect(directions).toContainText(`${wifi}/join`);
  await expect(code).not.toHaveAttribute("d", before);

  json = [{ origin: "http://home.test:8080", interface: "en0" }, json[1]];
  await page.reload();
  await expect(directions).toContainText("http://home.test:8080/join");
});

test("copy, cut and paste go between rooms, by keys and by the menu", async ({ server, person }) => {
  const [first, second] = [await server.room(trio("mass 4 250 250 3 -4 -2.5 0.125")), await server.room()];
  const ada = await person(first.url("edit", classroom(server)));
  await ada.drag([
    [150, 150],
    [450, 300],
  ]);
  await ada.keyboard.press("Control+x");
  await eventually(() => first.masses()).toHaveLength(1);

  const tab = await person(second.url("edit", classroom(server)), { beside: ada });
  await tab.moveTo([320, 400]);
  await tab.keyboard.press("Control+v");
  await eventually(() => tab.selection()).toHaveLength(4);
  const masses = await second.masses();
  expect(masses[0]).toBeAt([220, 375]);
  expect(masses[2]).toMatchObject({ mass: 2.5, fixed: true, elasticity: 0.125 });
  expect(await second.springs()).toEqual([{ a: 1, b: 2, stiffness: 5, damping: 1, rest_length: 200 }]);

  await tab.moveTo([630, 10]);
  await tab.keyboard.press("Control+v");
  await eventually(async () => (await second.masses())[4]).toBeAt([639, 3]);

  await tab.click([220, 375]);
  await tab.menu("Copy");
  await ada.page.bringToFront();
  await ada.menu("Paste");
  expect(await first.masses()).toHaveLength(2);
  await ada.moveTo(A);
  await ada.keyboard.press("Control+v");
  await eventually(async () => (await first.masses())[2]).toBeAt(A);

  // On Linux a browser pastes at a middle click, which here is a tool's.
  await ada.drag([A, [250, 100]], "middle");
  expect(await first.masses()).toHaveLength(3);
});
