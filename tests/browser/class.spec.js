import { readFile } from "node:fs/promises";
import { C, demo, oscillator, trio } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

const pupilOn = (dashboard, name) => dashboard.page.getByRole("button", { name: new RegExp(`^${name} ?, o`) });
/** A pupil's room, by the teacher's key. */
const roomOf = (server, pupil, key) => server.roomAt(pupil.page.url().replace(/#.*/, `#${key}`));

test("a teacher's rules reach the pupils as they work", async ({ server, person }) => {
  const { code, url, key } = await server.class(trio());
  const [teacher, ada, ben] = [
    await person(null, { name: null }),
    await person(null, { name: null }),
    await person(null, { device: PHONE }),
  ];
  await teacher.page.goto(url);
  await ada.join(`${server.origin}/join`, "Ada <b>", code.toLowerCase());
  await ben.join(`${server.origin}/join#${code}`, "Ben");
  await expect(teacher.page.locator("#attendance")).toHaveText(/2.pupils, 2 online/);
  await expect(ada.button("Table")).toBeVisible();
  await expect(ada.button("Share")).toBeHidden();
  const adas = roomOf(server, ada, key);
  const bensUrl = ben.page.url();

  await test.step("a picture follows its room", async () => {
    const picture = teacher.page.getByRole("link", { name: "Enter the room of Ada <b>" }).locator("img");
    const dots = async () => decodeURIComponent(await picture.getAttribute("src")).match(/<circle/g)?.length;
    await ada.press("Mass");
    await ada.click([100, 450]);
    await eventually(dots).toBe(4);
  });

  await test.step("freezing and rights", async () => {
    await teacher.button("Freeze all").click();
    await expect(ada.banners).toContainText("paused the class");
    await expect(ada.button("Mass")).toBeHidden();
    await expect(ada.button("Play")).toBeHidden();
    await teacher.button("Play").click();
    await teacher.button("Unfreeze").click();
    await expect(ada.button("Play")).toBeVisible();
    await expect(ada.button("Mass")).toBeHidden();
    await ada.drag([C, [500, 450]]);
    expect((await adas.masses())[2]).toBeAt([500, 450]);
    await expect(ada.field("Mass")).not.toBeEditable();
    await teacher.button("Build").click();
    await expect(ada.field("Mass")).toBeEditable();
    await ada.type("Mass", "3");
    expect((await adas.masses())[2].mass).toBe(3);
  });

  await test.step("showing, and going back", async () => {
    await teacher.button("Show Ada <b> to everyone").click();
    await expect(ben.banners).toContainText("showing the work of Ada <b>");
    await expect(ben.saveState).toHaveText("View only");
    await expect(ada.banners).toContainText("watching your room");
    await teacher.button("Stop showing").click();
    await expect(ben.page).toHaveURL(bensUrl);
  });

  await test.step("moving, renaming and removing", async () => {
    await pupilOn(teacher, "Ben").click();
    await teacher.field("Name").fill("Benjamin");
    await teacher.page.getByRole("combobox", { name: "Room" }).selectOption({ label: "Ada <b>" });
    await teacher.button("Save").click();
    await eventually(() => ada.other()).toMatchObject({ name: "Benjamin", role: "edit" });
    await pupilOn(teacher, "Benjamin").click();
    await teacher.button("Remove…").click();
    await teacher.button("Remove").click();
    await expect(ben.page.locator("#entry-screen")).toContainText("no longer in this class");
  });

  await test.step("the teacher enters a room, with no key on the projector", async () => {
    expect(teacher.page.url()).not.toContain(key);
    await teacher.page.getByRole("link", { name: "Enter the room of Ada <b>" }).click();
    await eventually(() => ada.other()).toMatchObject({ name: "Teacher", role: "host" });
    expect(teacher.page.url()).not.toContain(key);
  });
  const wasAsked = await ada.page.evaluate(() => "springroom.name-asked" in localStorage);
  expect(wasAsked, "a pupil with company is not asked for a name again").toBe(false);

  await test.step("a shared device takes each pupil to their own place", async () => {
    const cy = await person(null, { beside: ada });
    await cy.join(`${server.origin}/join#${code}`, "Cy");
    expect(await cy.shown()).toHaveLength(3);
    await cy.page.goto(`${server.origin}/join`);
    await cy.page.getByRole("button", { name: "Continue as Ada <b>" }).click();
    await expect(cy.page).toHaveURL(ada.page.url());
  });
});

test("a teacher draws and reveals a hidden value, hands out a scene, and deletes the class", async ({
  server,
  person,
}) => {
  const { id, code, url, key } = await server.class(trio());
  const [teacher, ada] = [await person(), await person()];
  const stiffness = () => ada.read(({ scene }) => [...scene.springs.values()][0].stiffness);
  await teacher.page.goto(url);
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  await teacher.button("Hand out a scene").click();
  await teacher.dialog.getByRole("button", { name: /mass and period/ }).click();
  await expect(teacher.button("Draw new ones")).toBeVisible();
  await ada.button("Table").click();
  await ada.type("Mass (kg)", "0.1");
  await ada.button("Close").click();
  await expect(teacher.button("Draw new ones")).toBeHidden();
  // Neither a reload nor the same lesson again brings the offer back.
  await teacher.page.reload();
  await teacher.button("Hand out a scene").click();
  await teacher.dialog.getByRole("button", { name: /mass and period/ }).click();
  await expect(teacher.notices).toContainText(/Handed out .* to 1.room\./);
  await expect(teacher.button("Draw new ones")).toBeHidden();

  for (const name of ["Hidden values", "Draw at random…"]) await teacher.button(name).click();
  await teacher.field("At least (N/m)").fill("30");
  await teacher.field("At most (N/m)").fill("40,5");
  await expect(teacher.page.getByRole("checkbox", { name: "Start a new table" })).toBeChecked();
  await teacher.button("Draw").click();
  const shown = teacher.page.locator(".secret output");
  await expect(teacher.dialog).toHaveCount(1);
  await expect(shown).toHaveText("Covered");
  const table = await teacher.page.request.get(`${server.origin}/api/v1/classes/${id}/table`, {
    headers: { authorization: `Bearer ${key}` },
  });
  expect((await table.json()).rows).toEqual([]);
  await teacher.page.getByRole("checkbox", { name: "Show the values" }).check();
  const drawn = Number((await shown.textContent()).replace("\u00a0N/m", ""));
  expect(Math.abs(drawn - 35.25)).toBeLessThanOrEqual(5.25);
  expect(await stiffness()).not.toBe(drawn);
  for (const name of ["Reveal to the class…", "Reveal"]) await teacher.button(name).click();
  await expect(ada.notices).toContainText(`Revealed: Stiffness of Spring is ${drawn} N/m.`);
  // The pupil may hear before the teacher's two dialogs have closed. A list waits until there is just the one.
  await expect(teacher.dialog).toHaveText([`RevealedStiffness of Spring is ${drawn} N/m`]);
  expect(await stiffness()).toBe(drawn);
  await teacher.button("Close").click();

  await teacher.button("Hand out a scene").click();
  await teacher.dialog.getByRole("button", { name: /Suspension bridge/ }).click();
  await expect(ada.notices).toContainText("New scene: Suspension bridge");
  await expect(ada.field("Title")).toHaveValue("Suspension bridge");
  const [work] = await Promise.all([
    teacher.page.waitForEvent("download"),
    teacher.button("Download all work").click(),
  ]);
  expect(work.suggestedFilename()).toBe("Suspension-bridge.zip");
  expect((await readFile(await work.path())).toString("latin1")).toMatch(/^PK.*Ada[^/]*\.xsp/s);

  await teacher.page.goto(server.origin);
  await teacher.page.getByRole("link", { name: new RegExp(`Suspension bridge ${code}`) }).click();
  for (const name of ["Delete the class…", "Delete the class"]) await teacher.button(name).click();
  await expect(ada.page.locator("#entry-screen")).toContainText("This class has ended");
  await expect(teacher.button("New room")).toBeVisible();
  await expect(teacher.page.getByText("Your classes")).toBeHidden();
});

test("a class starts from a tried bridge unloaded, and the dashboard shows a room that lags", async ({
  server,
  person,
}) => {
  const room = await server.room(demo("lesson-bridge"));
  const built = await room.masses();
  await room.run({ type: "step", count: 500 });
  const teacher = await person(room.url("host"));
  await teacher.press("Menu");
  await teacher.button("Start a class from this scene").click();
  await teacher.button("Start").click();
  const code = await teacher.page.locator(".code").textContent();
  const joined = await teacher.page.request.post(`${server.origin}/api/v1/classes/join`, {
    data: { code, name: "Ada" },
  });
  const place = await joined.json();
  expect(await server.roomAt(place.url).masses()).toEqual(built);

  // The API tests bring these answers about. Here they are put in, to see what the page makes of them.
  let change = { waiting: [{ id: place.room, trouble: "the server cannot save just now" }] };
  await teacher.page.route(/\/classes\/\w+(\?|\/rooms)/, async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: Array.isArray(json) ? [{ ...json[0], ...change }] : { ...json, ...change } });
  });
  await expect(teacher.banners).toContainText(/yet to reach 1 of 1.room.*Ada: The server cannot save/);
  await expect(teacher.page.locator(".room .state")).toHaveText("Catching up");
  change = { busy: true };
  await expect(teacher.page.locator(".room .state")).toHaveText("Overloaded");
  await expect(teacher.banners).not.toContainText("yet to reach");
  await teacher.page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a hidden value is typed and shown in the scene's SI units", async ({ server, person }) => {
  const settings = { scale: 200, gravity: true, gravity_strength: 1962, hide_gravity: true };
  const { code, url, key } = await server.class(JSON.stringify({ settings }));
  const [teacher, ada] = [await person(), await person()];
  await teacher.page.goto(url);
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  await teacher.button("Hidden values").click();
  await teacher.page.getByRole("checkbox", { name: "Show the values" }).check();
  const shown = teacher.page.locator(".secret output");
  await expect(shown).toHaveText("9.81 m/s²");
  await teacher.button("Set…").click();
  await teacher.field("New value for every room (m/s²)").fill("1.5");
  await teacher.button("Set").click();
  await expect(shown).toHaveText("1.5 m/s²");
  const adas = roomOf(server, ada, key);
  await eventually(async () => (await adas.settings()).gravity_strength).toBe(300);
});

test("a pupil's graph is as they left it after another room has been shown", async ({ server, person }) => {
  const { code, url, key } = await server.class(oscillator("period"));
  const [teacher, ada, ben] = [await person(), await person(), await person()];
  await teacher.page.goto(url);
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  await ben.join(`${server.origin}/join#${code}`, "Ben");
  const adas = roomOf(server, ada, key);
  const instruments = ada.page.getByRole("region", { name: "Instruments" });
  const period = instruments.locator("dt:text-is('Period') + dd");
  await expect(instruments.locator(".plot .dots")).toHaveAttribute("d", /^M/);
  await adas.run({ type: "step", count: 720 });
  await expect(period).toHaveText("0.4443 s");
  await ada.press("Back to start");
  await ada.type("Mass", "0.5", "The experiment");
  await adas.run({ type: "step", count: 960 });
  await expect(period).toHaveText("0.9935 s");

  await teacher.button("Show Ben to everyone").click();
  await expect(ada.banners).toContainText("showing the work of Ben");
  await expect(period).toHaveText("–");
  await teacher.button("Stop showing").click();
  await expect(period).toHaveText("0.9935 s");
  await expect(instruments.getByRole("listitem")).toHaveText(["0.1 kg"]);
});
