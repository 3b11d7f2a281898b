import { HELP } from "../../client-web/public/protocol/help.js";
import { SETTINGS_PROPERTIES } from "../../client-web/public/protocol/tables.js";
import { A, BOARD, C, trio, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

test("the inspector shows mixed values, and sets them all", async ({ server, person }) => {
  const room = await server.room(trio("mass 4 100 100 0 0 -6 1"));
  const ada = await person(room.url());
  await ada.menu("Select all");
  await expect(ada.field("Mass")).toHaveAttribute("placeholder", "Mixed");
  await expect(ada.field("Elasticity")).toHaveValue("1");
  await expect(ada.page.getByRole("checkbox", { name: "Fixed" })).toBeChecked({ indeterminate: true });
  await ada.type("Mass", "2,5");
  expect((await room.masses()).map(({ mass }) => mass)).toEqual([2.5, 2.5, 2.5, 2.5]);
});

test("Escape cancels a typed value, a bad one is named, and leaving accepts it", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  const masses = async () => (await room.masses()).map(({ mass }) => mass);
  await ada.click(C);
  await ada.field("Mass").fill("9");
  await ada.keyboard.press("Escape");
  await expect(ada.field("Mass")).toHaveValue("1");
  for (const [text, complaint] of [
    ["0", "Mass must be above 0"],
    ["heavy", "Mass must be a number"],
  ]) {
    await ada.type("Mass", text);
    await expect(ada.notices).toContainText(complaint);
  }
  expect(await masses()).toEqual([1, 1, 1]);
  await ada.field("Mass").fill("4");
  await ada.drag([A]);
  expect(await masses()).toEqual([1, 1, 4]);
});

test("steppers go by one or ten and repeat; a hold or a slide is one undo", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  const stiffness = async () => (await room.springs())[0].stiffness;
  await ada.click([300, 200]);
  await ada.press("Increase Stiffness");
  await ada.button("Increase Stiffness").click({ modifiers: ["Shift"] });
  await ada.press("Decrease Stiffness");
  expect(await stiffness()).toBe(15);

  await ada.button("Increase Stiffness").hover();
  await ada.page.mouse.down();
  await eventually(stiffness).toBeGreaterThan(18);
  await ada.letGo();
  await ada.press("Undo");
  expect(await stiffness()).toBe(15);

  const { x, y, width, height } = await ada.page.getByRole("slider", { name: "Stiffness slider" }).boundingBox();
  await ada.page.mouse.move(x + 30, y + height / 2);
  await ada.page.mouse.down();
  await eventually(stiffness).toBeLessThan(1);
  await ada.page.mouse.move(x + width, y + height / 2, { steps: 8 });
  await ada.letGo();
  await ada.saved();
  expect(await stiffness()).toBe(1000);
  await ada.press("Undo");
  expect(await stiffness()).toBe(15);
});

test("every setting in the protocol's table has a control that changes it", async ({ server, person }) => {
  const ada = await person((await server.room(xsp("frce 0 1 10 0"))).url("host"));
  const settings = () => ada.read(({ scene }) => scene.settings);
  await ada.press("Chain", "World");
  await ada.expand("Radius, drag and grip");
  const elsewhere = ["title", "centre", "instruments", "overlays"];
  const runningState = ["wave_wall", "food_clock", "draws"];
  // The first changes the units of the rest, and the second opens another panel.
  const last = ["scale", "instrument"];
  const namesOnly = { locked_properties: "mass", table_quantities: "mass;period" };
  const properties = Object.values(SETTINGS_PROPERTIES)
    .filter(({ name }) => ![...elsewhere, ...runningState].includes(name))
    .sort((a, b) => last.indexOf(a.name) - last.indexOf(b.name));
  await ada.field("Description").hover();
  for (const property of properties) {
    const { name, label, kind } = property;
    if (name === "scale") await ada.flip("Real units (m, kg, s)");
    const control = ada.page
      .getByTitle(HELP.get(property), { exact: true })
      .locator("input:visible, select:visible")
      .first();
    if (kind.type === "flag") {
      // The last edit may have changed this one too, and controls are updated a frame after the mirror.
      await ada.painted();
      // Each ends up on, to show the fields that come with it.
      for (const on of (await control.isChecked()) ? [false, true] : [true]) {
        await control.click();
        await eventually(settings).toMatchObject({ [name]: on });
      }
    } else if (kind.type === "choice") {
      // Each ends up as it began, since a solver other than the first has fewer fields.
      for (const option of [kind.options[1], kind.options[0]]) {
        await control.selectOption(option);
        await eventually(settings).toMatchObject({ [name]: option });
      }
    } else {
      const value = kind.type === "text" ? (namesOnly[name] ?? label) : kind.whole ? 7 : kind.usual[1] * 0.75;
      await control.fill(String(value));
      await ada.keyboard.press("Enter");
      await eventually(settings).toMatchObject({ [name]: value });
    }
  }
  await ada.page.getByRole("button", { name: /^Speed/ }).click();
  await ada.press("Slow motion");
  expect((await settings()).speed).toBe(0.25);
});

test("view settings colour this device's canvas, and last", async ({ server, person }) => {
  const springs = ["spng 2 1 3 5 1 100", "spng 3 2 3 5 1 400"];
  const room = await server.room(trio(...springs));
  const before = await room.text();
  const ada = await person(room.url());
  const [stretched, squeezed, resting] = [
    [250, 300],
    [350, 300],
    [300, 200],
  ];
  await ada.menu("View settings");
  await ada.type("Thickness", "8");
  expect(await ada.colourAt([300, 202.5])).toBe("#6f7896");
  expect(await ada.colourAt(stretched)).toBe("#e5600b");
  expect(await ada.colourAt(squeezed)).toBe("#0a6cd6");

  await ada.page.getByLabel("Colour by tension").click();
  await ada.page.getByLabel("Spring colour").fill("#00aa00");
  await ada.page.getByLabel("Reverse colours").click();
  await ada.page.reload();
  await ada.entered();
  expect([await ada.colourAt(stretched), await ada.colourAt([500, 500])]).toEqual(["#00aa00", "#1d2240"]);
  await ada.menu("View settings");
  await ada.press("Dark");
  await expect(ada.page.locator("#drawer")).toHaveCSS("background-color", "rgb(36, 40, 56)");
  expect(await room.text()).toBe(before);

  await room.run({ type: "change_settings", show_springs: false });
  await eventually(() => ada.colourAt(resting)).toBe(BOARD);
});
