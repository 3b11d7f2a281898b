import { readFile } from "node:fs/promises";
import { A, B, C, trio } from "./support/scenes.js";
import { readScene } from "./support/server.js";
import { eventually, expect, test } from "./support/test.js";

const places = async (person) => (await person.shown()).map((place) => place.map(Math.round));

async function downloadMoment(ada) {
  await ada.button("Download…").click();
  const [file] = await Promise.all([ada.page.waitForEvent("download"), ada.button(".xsp").click()]);
  return readScene(await readFile(await file.path(), "utf8")).masses;
}

async function picture(ada) {
  await expect(ada.page.locator(".viewer")).toHaveAttribute("aria-busy", "false");
  await ada.painted();
  return ada.page.locator(".viewer canvas").evaluate((canvas) => canvas.toDataURL());
}

test("the past is scrubbed in private, named, restored, undone and forked", async ({ server, person }) => {
  const room = await server.room(trio("frce 0 1 10 0"));
  const ada = await person(room.url("host"));
  await ada.drag([C, [500, 450]]);
  await ada.press("Play");
  await eventually(async () => (await room.masses())[2].y).toBeLessThan(400);
  await ada.press("Pause");
  await room.run({ type: "delete", ids: [1] });
  const present = await room.text();

  await ada.keyboard.press("y");
  const latest = await picture(ada);
  await ada.keyboard.press("Home");
  const first = await picture(ada);
  expect(first).not.toBe(latest);
  expect((await downloadMoment(ada))[2]).toBeAt(C);
  await ada.button("Replay").click();
  await expect(ada.page.locator(".moment")).toContainText("The latest");
  expect(await picture(ada)).toBe(latest);

  await ada.page.locator(".entries").getByRole("button", { name: /Ada/ }).last().click();
  await ada.button("Name it…").click();
  await ada.page.getByRole("dialog", { name: "Name this moment" }).getByRole("textbox").fill("Before <the> fall");
  await ada.keyboard.press("Enter");
  await ada.page.getByRole("button", { name: /^Before <the> fall/ }).click();
  expect(await room.text()).toBe(present);
  await ada.press("Restore for everyone");
  await eventually(() => places(ada)).toEqual([A, B, [500, 450]]);
  await ada.notices.getByRole("button", { name: "Undo" }).click();
  await eventually(() => room.text()).toBe(present);

  await ada.menu("History and versions");
  await ada.page.getByRole("slider", { name: "Moment" }).press("Home");
  await ada.button("Fork to a new room").click();
  await expect(ada.page).not.toHaveURL(room.url("host"));
  await ada.entered();
  expect(await ada.shown()).toEqual([A, B, C]);
});

test("a host reverts a vandal, shuts them out, and deletes the room", async ({ server, person }) => {
  const room = await server.room(trio());
  const [ada, ben] = [await person(room.url("host")), await person(room.url(), { name: "Ben" })];
  await ben.click(A);
  await ben.press("Delete");
  await ada.drag([C, [500, 450]]);
  await ben.drag([B, [400, 100]]);
  await room.run({ type: "move", ids: [2], dx: 10 });
  await ada.press("History", "People", "Revert Ben's edits", "Revert");
  await expect(ada.notices).toContainText("except on 1 object");
  await eventually(() => places(ben)).toEqual([A, [410, 100], [500, 450]]);
  await ada.press("History");
  const entries = ada.page.locator(".entries li");
  await expect(entries.filter({ hasText: "Ben" })).toHaveText([/Move.*not fully reverted/, /Delete.*· reverted/]);
  await ada.press("People");
  await expect(entries.first()).toContainText("2 edits · 1 reverted · 1 not fully reverted");
  await entries.last().getByRole("button").click();
  await ada.press("Revert");
  await eventually(() => places(ben)).toEqual([A, B, [500, 450]]);

  await ada.menu("Keys and deletion…");
  await ada.page.getByRole("checkbox", { name: "The host's link" }).check();
  await Promise.all([ada.page.waitForEvent("load"), ada.button("Replace").click()]);
  await expect(ben.page.locator("#entry-screen")).toContainText("no longer opens the room");
  await ada.entered();
  await expect(room.text()).rejects.toThrow("bad_key");
  await expect(ada.button("Undo")).toBeEnabled();

  const renewed = server.roomAt(ada.page.url());
  await ada.menu("Keys and deletion…");
  for (const name of ["Delete the room…", "Delete the room"]) await ada.button(name).click();
  await expect(ada.button("New room")).toBeVisible();
  await expect(ada.page.getByText("Your recent rooms")).toBeHidden();
  await expect(renewed.text()).rejects.toThrow("not_found");
});
