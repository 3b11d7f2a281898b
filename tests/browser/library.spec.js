import { C, demoPath, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

async function save(person, name) {
  await person.menu("Save to the library…");
  if (name) await person.field("Name").fill(name);
  await person.button("Save").click();
}

test("a scene is saved, found and opened, and a stale save is never silent", async ({ ownServer, person }) => {
  const server = await ownServer.start();
  const scenes = `${server.origin}/api/v1/scenes`;
  const older = ["A", "apple", ...Array.from({ length: 10 }, (_, index) => `Bridge ${index + 1}`), "Éclair"];
  for (const name of older) await fetch(`${scenes}/${name}`, { method: "PUT", body: trio() });
  const name = "Wobbly <one> #1?";
  const versions = async () =>
    (await (await fetch(`${scenes}/${encodeURIComponent(name)}/versions`)).json()).map(({ masses }) => masses);
  const room = await server.room(trio());
  const ada = await person(room.url());
  await save(ada, name);
  await expect(ada.notices).toContainText("as version 1");
  await expect(ada.field("Title")).toHaveValue(name);

  const other = await person(null, { beside: ada });
  await other.page.goto(server.origin);
  const cards = other.page.locator("#library li");
  await expect(cards).toHaveCount(10);
  await expect(cards.first()).toContainText(name);
  await other.button("Show more").click();
  await expect(cards).toHaveCount(14);
  await other.button("A to Z").click();
  await expect(cards.locator("strong")).toHaveText([...older, name]);
  for (const [label, found] of [
    ["Search the library", cards.getByText("Bridge 7")],
    ["Search the scenes", other.page.locator("#demos").getByText("Suspension bridge", { exact: true })],
  ]) {
    await other.page.getByRole("searchbox", { name: label }).fill("nowhere");
    await expect(found).toBeHidden();
    await other.page.getByRole("searchbox", { name: label }).fill("Bridges");
    await expect(found).toBeVisible();
  }
  await other.page.getByRole("searchbox", { name: "Search the library" }).fill("wobbly");
  await expect(cards).toHaveCount(1);
  await cards.getByRole("button").click();
  await other.button("Open in a new room").click();
  await other.entered();
  await other.click(C);
  await other.press("Delete");
  await ada.menu("Open from the library…");
  const card = ada.page.getByRole("button", { name: /^Wobbly/ });
  const pixels = () => card.locator("canvas.drawn").evaluate((canvas) => canvas.toDataURL());
  const picture = await pixels();
  await save(other);
  await expect(other.notices).toContainText("as version 2");

  await test.step("a card that was listed before the save leads to the new version, and catches up", async () => {
    await card.click();
    await expect(ada.page.getByRole("combobox", { name: "Version" })).toHaveValue("2");
    await ada.press("Cancel");
    await expect(card).toContainText(/2.masses/);
    expect(await pixels()).not.toBe(picture);
    await fetch(`${scenes}/Late`, { method: "PUT", body: trio() });
    await ada.page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect(ada.dialog.getByText("Late", { exact: true })).toBeVisible();
    await ada.press("Close");
  });

  await room.run({ type: "add_mass", x: 50, y: 50 });
  await save(ada);
  await expect(ada.page.getByRole("dialog", { name: "It has been saved since" })).toBeVisible();
  expect(await versions()).toEqual([2, 3]);
  await ada.button("Save as version 3").click();
  await eventually(versions).toEqual([4, 2, 3]);

  await save(ada, "A");
  await expect(ada.page.getByRole("dialog", { name: "That name is someone else's" })).toBeVisible();
  await ada.press("Use another name");
  await expect(ada.dialog.getByRole("alert")).toContainText("Nothing was saved");
  await ada.press("Cancel");

  await ada.menu("Open from the library…");
  await ada.page.getByRole("button", { name: /^Wobbly/ }).click();
  await ada.page.getByRole("combobox", { name: "Version" }).selectOption("2");
  await ada.button("Open here").click();
  await eventually(() => room.masses()).toHaveLength(2);
  await expect(ada.dialog).toHaveCount(0);

  // Another scene in the same room is no version of this one, until Undo brings this one back.
  await ada.drop(demoPath("jelly"));
  await expect(ada.field("Title")).toHaveValue("Jelly");
  await ada.menu("Save to the library…");
  await expect(ada.field("Name")).toHaveValue("Jelly");
  await ada.field("Name").fill(name);
  await ada.keyboard.press("Enter");
  await expect(ada.page.getByRole("dialog", { name: "You have a scene of that name" })).toBeVisible();
  await ada.press("Use another name", "Cancel");
  await ada.keyboard.press("Control+z");
  await eventually(() => ada.shown()).toHaveLength(2);
  await save(ada);
  await eventually(versions).toEqual([2, 4, 2, 3]);
});

test("a server that keeps new rooms to its admin asks for the key once", async ({ ownServer, person }) => {
  const server = await ownServer.start(["--admin-key", "a-long-enough-admin-key", "--admin-only"]);
  const ada = await person();
  await ada.page.goto(server.origin);
  await ada.button("New room").click();
  await ada.page.getByLabel("Admin key").fill("a-guess");
  await ada.keyboard.press("Enter");
  await expect(ada.dialog.getByRole("alert")).toContainText("not this server's admin key");
  await ada.page.getByLabel("Admin key").fill("a-long-enough-admin-key");
  await ada.keyboard.press("Enter");
  await ada.entered();
  await ada.press("Menu");
  await ada.button("Start a class from this scene").click();
  await ada.button("Start").click();
  await expect(ada.page.locator(".code")).toBeVisible();
});
