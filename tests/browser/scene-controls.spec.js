import { readFile } from "node:fs/promises";
import axe from "axe-core";
import { CONTROLS, joinToPlay, lab, READOUTS } from "./support/lab.js";
import { xsp } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 }, deviceScaleFactor: 1 };

const panelOf = ({ page }) => page.locator("#scene-controls");
/** A readout's number with its unit. */
const readout = (person, name) =>
  panelOf(person)
    .locator(".readout", { has: person.page.getByText(name, { exact: true }) })
    .locator("dd");
const graphResult = ({ page }, name) => page.locator(`.results dt:text-is('${name}') + dd`);
const measurements = (person) =>
  person.read(async (editor) => (await import("/assets/instruments/measurements.js")).measurementsOf(editor));
/**
 * Runs a room from its start for seconds of 240 steps. The page takes the first step, and has its readings before the
 * rest, which it would otherwise take for motion from before the last edit.
 */
async function runFor(person, room, seconds) {
  const heard = await person.editor.evaluateHandle(({ connection }) => {
    const heard = { time: 0 };
    connection.events.on((event) => event.type === "readings" && Object.assign(heard, event.now));
    return heard;
  });
  await person.press("Single step");
  await person.page.waitForFunction(({ time }) => time > 0, heard);
  await room.run({ type: "step", count: 240 * seconds - 1 });
}

/** The panels and bars that lie over some of the world, and whether the world is too small to use. */
const covering = (person) =>
  person.read(({ camera, scene: { settings } }) => {
    const [low, high] = [camera.toScreen({ x: 0, y: 0 }), camera.toScreen({ x: settings.width, y: settings.height })];
    const over = [...document.querySelectorAll("#chrome > .floating")].filter((element) => {
      const { left, right, top, bottom, height } = element.getBoundingClientRect();
      const isOff = right > innerWidth + 1 || left < -1 || bottom > innerHeight + 1;
      return height > 0 && (isOff || (left < high.x && right > low.x && top < low.y && bottom > high.y));
    });
    return [...over.map(({ id }) => id), ...(low.y - high.y < 100 ? [`${low.y - high.y} pixels high`] : [])];
  });

test("a pupil with Play rights works a scene's controls on a small phone, through a freeze and a new scene", async ({
  unbundled: server,
  person,
}) => {
  const ada = await person(null, { device: SMALL_PHONE });
  const settings = ['instruments "graph ruler"', 'overlays "protractor"', 'table_columns "Mass (g);Period (s)"'];
  const scene = lab(...CONTROLS, ...READOUTS, ...settings.map((line) => `+scene ${line}`));
  const { room, asTeacher } = await joinToPlay(server, ada, scene);
  const slider = ada.page.getByRole("slider", { name: "Load" });
  const load = async () => (await room.masses())[1].mass;

  await test.step("the page is plain, and the protractor is on the pendulum", async () => {
    await expect(readout(ada, "Extension")).toHaveText("4.905 cm");
    await expect(ada.button("Protractor: 36.9° from the vertical")).toBeVisible();
    await ada.swipe([130, 215]);
    await ada.keyboard.press("w");
    for (const part of ["#tools", "#inspector", "#drawer", "#undo-bar", "[title^='World']"])
      await expect(ada.page.locator(part)).toBeHidden();
    expect(await covering(ada)).toEqual([]);
    await ada.page.evaluate(axe.source);
    expect((await ada.page.evaluate(() => axe.run())).violations).toEqual([]);
  });

  await test.step("a slider takes a finger, keys and typing", async () => {
    const { x, y, width, height } = await slider.boundingBox();
    for (const [index, share] of [0.2, 0.6, 1].entries())
      await ada.touch(index ? "touchMove" : "touchStart", { x: x + share * width, y: y + height / 2 });
    await eventually(load).toBe(0.5);
    // Someone else's change waits for the finger to lift.
    await room.run({ type: "change_masses", ids: [2], mass: 0.3 });
    await expect(ada.field("Load (g)")).toHaveValue("300");
    await expect(slider).toHaveValue("45");
    await ada.touch("touchEnd");
    await expect(slider).toHaveValue("25");
    await slider.press("ArrowLeft");
    await eventually(load).toBe(0.29);
    await expect(slider).toHaveAttribute("aria-valuetext", "290 g");
    await ada.type("Load (g)", "900");
    await expect(ada.notices).toContainText("Load must be at most 500.");
    await ada.type("Load (g)", "203,5");
    expect(await load()).toBe(0.2);
  });

  await test.step("a period waits for its swings, goes to the class table, and starts again after a change", async () => {
    await expect(readout(ada, "Period")).toContainText("It needs two whole swings");
    await runFor(ada, room, 3);
    await expect(readout(ada, "Period")).toHaveText("0.6283 s");
    expect(await measurements(ada)).toContainEqual({ label: "Period", value: 0.6283, unit: "s" });
    await ada.button("Add to class table").tap();
    await expect(ada.notices).toContainText("Added: Mass 200 g, Period 0.6283 s.");
    await ada.press("Back to start", "Moon", "Push");
    await ada.page.getByRole("switch", { name: "Damper" }).tap();
    await expect(readout(ada, "Period")).toContainText("–");
    await expect(ada.button("Moon")).toHaveAttribute("aria-pressed", "true");
    await eventually(async () => (await room.springs())[0].damping).toBe(2);
    expect([(await room.settings()).gravity_strength, (await room.masses())[3].vx]).toEqual([810, 500]);
  });

  await test.step("the graph has only the named objects, and covers nothing at any size", async () => {
    await ada.press("Measure");
    await expect(ada.page.getByRole("tab")).toHaveText(["Graph", "Ruler and more"]);
    await expect(ada.page.getByLabel("Object to graph").locator("option")).toHaveText(["Weight", "Bob", "Spring"]);
    await expect(ada.page.getByRole("group", { name: "The experiment" })).toBeHidden();
    for (const size of ["640x360", "768x1024", "1024x600", "1366x650", "360x640"]) {
      const [width, height] = size.split("x").map(Number);
      await ada.page.setViewportSize({ width, height });
      await ada.painted();
      await eventually(async () => [size, await covering(ada)]).toEqual([size, []]);
    }
  });

  await test.step("a freeze disables the controls, and new rights and a new scene need no reload", async () => {
    await asTeacher("PATCH", "", { frozen: true });
    await expect(slider).toBeDisabled();
    await expect(panelOf(ada)).toContainText("Your teacher has paused these.");
    await expect(ada.page.locator("#tools")).toBeHidden();
    await asTeacher("PATCH", "", { frozen: false, rights: "edit" });
    await expect(slider).toBeEnabled();
    await expect(ada.page.getByRole("tab", { name: "Energy" })).toBeVisible();
    await asTeacher("PATCH", "", { rights: "play" });

    const next = ['+readout 1 masses 2 quantity y name "Height"', '+scene instruments "none"'];
    // The scene goes from under a finger.
    const { x, y, height } = await slider.boundingBox();
    await ada.touch("touchStart", { x: x + 20, y: y + height / 2 });
    await asTeacher("PUT", "/scene.xsp", lab(...next, '+scene overlays "ruler"'));
    await expect(slider).toBeHidden();
    await ada.touch("touchEnd");
    await expect(panelOf(ada).locator(".readout, .control")).toHaveText([/^Height0\.43\d\d\sm$/]);
    await expect(ada.page.locator("#ruler .reading")).toBeVisible();
    for (const part of ["#instruments", "#protractor"]) await expect(ada.page.locator(part)).toBeHidden();
    await asTeacher("PUT", "/scene.xsp", lab());
    await expect(ada.page.locator("#tools")).toBeVisible();
    for (const part of ["#scene-controls", "#ruler"]) await expect(ada.page.locator(part)).toBeHidden();
  });
});

test("a host reads every quantity within one allowance of probes, and sees the scene as a player", async ({
  server,
  network,
  person,
}) => {
  /** Weight is let go 5 cm low, at 0.3 m/s across and 0.4 m/s up. The skin and the hinge are on a triangle of nails. */
  const QUANTITIES = {
    time: ["", "0.00 s"],
    x: ["masses 2", "0.2600 m"],
    y: ["masses 2", "0.3800 m"],
    vx: ["masses 2", "0.3000 m/s"],
    vy: ["masses 2", "0.4000 m/s"],
    speed: ["masses 2", "0.5000 m/s"],
    acceleration: ["masses 2", "10.19 m/s²"],
    momentum: ["masses 2 4", "0.03000 kg·m/s"],
    kinetic: ['masses 2 4 unit "mJ"', "12.50 mJ"],
    length: ["springs 1 2", "1.000 m"],
    extension: ['springs 1 unit "mm"', "100.0 mm"],
    force: ["springs 1", "2.000 N"],
    angle: ["hinges 1", "90.0°"],
    incline: ["springs 2", "53.1°"],
    area: ['skins 1 unit "cm²"', "50.00 cm²"],
    pressure: ["skins 1", /^\d\.\d+\sN\/m$/],
    frequency: ["springs 1", /^–/],
    amplitude: ["springs 2", /^–/],
  };
  const lines = Object.entries(QUANTITIES).flatMap(([quantity, [objects]], index) => [
    `+readout ${index + 1} quantity ${quantity} name "${quantity}"`,
    ...(objects ? [`+readout ${index + 1} ${objects}`] : []),
  ]);
  const triangle = ["mass 5 20 20 0 0 -1 1", "mass 6 70 20 0 0 -1 1", "mass 7 20 70 0 0 -1 1"];
  const others = ["+hinge 1 a 6 pivot 5 b 7", "+skin 1 masses 5 6 7", "+skin 1 pressure 2 rest_area 1250"];
  const scene = lab(...triangle, ...others, CONTROLS[0], ...lines).replace("130 215.475 0 0", "130 190 150 200");
  const room = await server.room(scene);
  const ada = await person(room.url("host", network.origin));
  const shown = () => panelOf(ada).locator(".readout dd");
  await expect(shown()).toHaveText(Object.values(QUANTITIES).map(([, text]) => text));

  await test.step("a slider is stepped, undone, and disabled while the connection is lost", async () => {
    await ada.press("Increase Load");
    await expect(readout(ada, "momentum")).toHaveText("0.03300 kg·m/s");
    await ada.press("Undo");
    await expect(ada.field("Load (g)")).toHaveValue("100");
    network.cut();
    await expect(panelOf(ada)).toContainText("once you are connected");
    await expect(ada.field("Load (g)")).toBeDisabled();
    network.restore();
    await expect(ada.field("Load (g)")).toBeEnabled();
  });

  await test.step("the graph comes first, and readouts that can do so use the frames", async () => {
    await ada.press("Measure");
    await expect(ada.page.locator(".chart .reading")).toHaveText("Now 0.3800 m");
    await expect(readout(ada, "extension")).toHaveText("100.0 mm");
    await expect(shown().filter({ hasText: "Too much is being measured" })).not.toHaveCount(0);
    const [download] = await Promise.all([ada.page.waitForEvent("download"), ada.press("Export CSV")]);
    expect(await readFile(await download.path(), "utf8")).toContain('"Y position of Weight (m)"');
    await eventually(() => covering(ada)).toEqual([]);
  });

  await test.step("the protractor is turned by key and by hand, and the natural length is marked", async () => {
    await ada.page.getByRole("tab", { name: "Ruler and more" }).click();
    for (const name of ["Protractor", "Natural length"]) await ada.flip(name);
    await ada.press("Close the instruments");
    await expect(shown().filter({ hasText: "Too much is being measured" })).toHaveCount(0);
    await ada.button("Protractor's arm").press("ArrowRight");
    await expect(ada.button("Protractor: 37.9° from the vertical")).toBeVisible();
    await ada.keyboard.press("Enter");
    await ada.button("Protractor's zero line").hover();
    await ada.page.mouse.down();
    await ada.moveTo([130, 190], 2);
    await ada.letGo();
    // atan(290 / 210) + atan(3 / 4)
    await expect(ada.button("Protractor: 91.0°")).toBeVisible();
    const along = await Promise.all([146, 149, 152, 155].map((x) => ada.colourAt([x, 262])));
    expect(along).toContain("#0c8599");
  });

  await test.step("a player is shown nothing that gives a hidden mass away", async () => {
    await room.run({ type: "change_masses", ids: [2], hide_mass: true });
    await expect(ada.field("Load (g)")).toBeDisabled();
    await expect(readout(ada, "force")).toHaveText("2.000 N");
    await panelOf(ada).getByRole("button", { name: "See it as a player" }).click();
    await expect(ada.page.locator("#tools")).toBeHidden();
    await expect(shown().filter({ hasText: "?" })).toHaveText([/hidden mass/, /hidden mass/, /Forces/, /Forces/]);
    await expect(panelOf(ada).locator(".control")).toHaveCount(0);
    await ada.press("Stopwatch");
    await expect(ada.page.getByRole("timer")).toBeVisible();
    await ada.press("Back to building");
    await expect(readout(ada, "momentum")).toHaveText("0.03000 kg·m/s");
  });
});

test("noise is not shown, and the same swing in a world small enough is", async ({ unbundled: server, person }) => {
  const swinging = (size) =>
    xsp(
      ...["step 0.004166666666666667", "wall 0 0 0 0", "+format 3", `+scene width ${size}`, `+scene height ${size}`],
      ...["+scene scale 500", "+scene speed 1", "+scene instrument graph", '+scene overlays "arrows"'],
      ...["mass 1 10 5 0 0 -1 1", "mass 2 60.02 5 0 0 0.1 1", "+mass 2 rail horizontal", "spng 1 1 2 20 0 50"],
      ...["amplitude", "period"].map((it, index) => `+readout ${index + 1} masses 2 quantity ${it} name "${it}"`),
    );
  const room = await server.room(swinging(5000));
  const ada = await person(room.url());
  await expect(ada.page.locator(".plot .dots")).toHaveAttribute("d", /^M/);
  await ada.pick("Quantity to graph", "X velocity");
  await runFor(ada, room, 2);
  await expect(ada.page.locator(".plot .line")).toHaveAttribute("d", /L/);
  await ada.painted();
  await expect(ada.page.locator(".results dd, .readout dd > :first-child")).toHaveText(Array(6).fill("–"));
  // The swing would fill a plot that fitted itself to it.
  const line = await ada.page.evaluate(() => document.querySelector(".plot .line").getBoundingClientRect().toJSON());
  expect(line.width).toBeGreaterThan(16);
  expect(line.height).toBeLessThan(16);
  expect((await measurements(ada)).map(({ label }) => label)).toEqual(["X velocity"]);

  await room.run({ type: "replace", xsp: swinging(100) });
  await expect(ada.page.getByLabel("Quantity to graph")).toHaveValue("0");
  await runFor(ada, room, 2);
  await expect(graphResult(ada, "Period")).toHaveText("0.4443 s");
  await expect(readout(ada, "amplitude")).toHaveText("4.00e−5 m");

  const pairs = ["m>cm", "m/s²>cm s^-2", "N/m>N/mm", "kg·m/s>N s", "min>ms", "s>m", ">s", "m>cubits"];
  const converted = await ada.page.evaluate(async (pairs) => {
    const { convert } = await import("/assets/common/unit-conversion.js");
    return pairs.map((pair) => convert(0.07, ...pair.split(">")));
  }, pairs);
  expect(converted).toEqual([7, 7, 0.00007, 0.07, 4200, null, null, null]);
});
