import { readFile } from "node:fs/promises";
import { demo, oscillator } from "./support/scenes.js";
import { eventually, expect, LAPTOP, PHONE, test } from "./support/test.js";

const panelOf = (person) => person.page.getByRole("region", { name: "Instruments" });
const tab = (person, name) => panelOf(person).getByRole("tab", { name }).click();
/** What the panel shows beside or under a word. */
const shown = (person, term) =>
  panelOf(person)
    .locator("dl > div", { has: person.page.getByText(term, { exact: true }) })
    .locator("dd")
    .last();
/** Runs a lesson on by whole seconds of its 240 steps, however slow the machine is. */
const runFor = (room, seconds) => room.run({ type: "step", count: 240 * seconds });

async function exported(person) {
  const [download] = await Promise.all([person.page.waitForEvent("download"), person.press("Export CSV")]);
  return readFile(await download.path(), "utf8");
}

test("on a phone, a pupil measures periods of a spring whose stiffness is kept from them", async ({
  server,
  person,
}) => {
  const room = await server.room(oscillator("period"));
  const ada = await person(room.url(), { device: PHONE });
  await expect(ada.field("Stiffness", "The experiment")).toHaveValue("?");
  await expect(ada.field("Stiffness", "The experiment")).not.toBeEditable();
  await expect(panelOf(ada).locator(".plot .dots")).toHaveAttribute("d", /^M/);
  await runFor(room, 3);
  await expect(shown(ada, "Period")).toHaveText("0.4443 s");
  await ada.press("Back to start");
  await expect(panelOf(ada).getByRole("listitem")).toHaveText(["Run 1"]);
  await expect(shown(ada, "Period")).toHaveText("0.4443 s");

  // The old period must not be noted down beside the new mass.
  await ada.type("Mass", "0,5", "The experiment");
  await expect(shown(ada, "Period")).toHaveText("–");
  await expect(panelOf(ada).getByRole("listitem")).toHaveText(["0.1 kg"]);
  await runFor(room, 4);
  await expect(shown(ada, "Period")).toHaveText("0.9935 s");
  await expect(shown(ada, "Amplitude")).toHaveText("0.2000 m");
  await expect(shown(ada, "Period")).toBeInViewport();
  await expect(panelOf(ada).locator(".plot .faint")).toHaveAttribute("d", /^M.*L/);

  await tab(ada, "Energy");
  await expect(panelOf(ada).getByText("they are hidden too").last()).toBeVisible();
  await room.run({ type: "change_springs", ids: [3], hide_stiffness: false });
  await expect(shown(ada, "Total")).toHaveText("0.4000 J");
  await expect(ada.field("Stiffness", "The experiment")).toHaveValue("20");

  // On its side, the phone has the stopwatch beside the panel, where it can be pressed.
  await ada.page.setViewportSize({ width: 640, height: 360 });
  await tab(ada, "Ruler and more");
  await ada.flip("Stopwatch");
  await ada.button("Put the stopwatch away").tap();
  await expect(ada.page.getByRole("checkbox", { name: "Stopwatch" })).not.toBeChecked();
});

test("a viewer reads energy, decay and cursors by keyboard, and exports in their own locale", async ({
  server,
  person,
}) => {
  const room = await server.room(oscillator("damping"));
  await room.run({ type: "change_springs", ids: [3], damping: 0.1 });
  const ada = await person(room.url("view"), { device: { ...LAPTOP, locale: "de-DE" } });
  await expect(shown(ada, "Elastic")).toHaveText("0.4000 J");
  await tab(ada, "Graph");
  await expect(panelOf(ada).locator(".plot:visible .dots")).toHaveAttribute("d", /^M/);
  await runFor(room, 4);
  await expect(shown(ada, "Half-life")).toHaveText("3.466 s");

  await ada.press("Cursors");
  await ada.page.getByRole("slider", { name: "Cursor A" }).focus();
  for (let press = 0; press < 17; press++) await ada.keyboard.press("PageDown");
  await expect(ada.page.getByRole("slider", { name: "Cursor A" })).toHaveAttribute(
    "aria-valuetext",
    "0.000 s, 0.9800 m",
  );
  await expect(panelOf(ada).locator(".cursor-readout:visible p").last()).toContainText("2.667 s");

  const lines = (await exported(ada)).split("\r\n");
  expect(lines[0]).toMatch(/^\ufeff"Run";"Time \(s\)";"X position \(m\)";/);
  expect([lines[1], lines.length]).toEqual(["1;0;0,98;0,16;0;0;-16;0", 483]);
  await ada.pick("Decimal mark in the CSV file", "as 1.5");
  expect((await exported(ada)).split("\r\n")[1]).toBe("1,0,0.98,0.16,0,0,-16,0");

  await tab(ada, "Energy");
  const joules = async (term) => Number.parseFloat(await shown(ada, term).textContent());
  await eventually(() => joules("Dissipated")).toBeGreaterThan(0.3);
  expect((await joules("Total")) + (await joules("Dissipated"))).toBeCloseTo(0.4, 3);
});

test("the ruler, the stopwatch and the arrows follow the room, in SI units", async ({ server, person }) => {
  const room = await server.room(oscillator("damping"));
  const ada = await person(room.url());
  await tab(ada, "Ruler and more");
  for (const name of ["Ruler", "Stopwatch", "Force arrows"]) await ada.flip(name);
  await expect(panelOf(ada)).toContainText("full length is 4.00 N");
  await eventually(() => ada.colourAt([420, 80])).toBe("#d6336c");

  for (const [name, place] of Object.entries({ "Ruler's start": [44, 83], "Ruler's end": [480, 70] })) {
    await ada.button(name).hover();
    await ada.page.mouse.down();
    await ada.moveTo(place, 2);
    await ada.letGo();
  }
  await expect(ada.button("Ruler: 0.9000 m")).toBeVisible();
  await ada.press("Start");
  await runFor(room, 2);
  await expect(ada.page.getByRole("timer")).toHaveText("2.00 s");
  await expect(ada.button(`Ruler: ${(0.7 + 0.2 * Math.cos(2 * Math.sqrt(80))).toFixed(4)} m`)).toBeVisible();
});

test("a bridge builder sees the budget, the locks, and the load at which it breaks", async ({ server, person }) => {
  const room = await server.room(demo("lesson-bridge"));
  const ada = await person(room.url());
  const meter = ada.page.getByRole("region", { name: "Budget and load" });
  await expect(meter).toContainText("Links: 19 m of 30 m");
  await ada.drag([
    [100, 100],
    [100, 200],
  ]);
  await expect(ada.notices).toContainText("That is locked.");
  await expect(ada.field("Mass", "Selected masses")).not.toBeEditable();

  // Paused, the graph goes from link to link, and reads each one's force.
  await room.run({ type: "step", count: 4000 });
  await ada.press("Measure");
  // The panel is fetched first, and the world moves aside when it opens. It starts on the selected nail's height.
  await expect(panelOf(ada).locator(".reading")).toHaveText("Now 1.000 m");
  await ada.painted();
  await ada.click([400, 300]);
  await expect(panelOf(ada).locator(".reading")).toHaveText(/^Now −3[89]\.\d\d N$/);
  await ada.click([325, 200]);
  await expect(panelOf(ada).locator(".reading")).toHaveText(/^Now 3[12]\.\d\d N$/);
  await ada.press("Close the instruments", "Back to start");

  await ada.click([250, 300]);
  await ada.expand("Position and velocity");
  await expect(ada.field("Y")).toHaveValue("3");
  await ada.type("Y", "3.5");
  expect((await room.masses())[3]).toBeAt([250, 350], 0);
  await expect(meter).toContainText("3 links would start under strain");
  await ada.press("Refit");
  await expect(meter).toContainText("Links: 19.87 m of 30 m");
  await expect(ada.button("Refit")).toBeHidden();

  await room.run({ type: "change_masses", ids: [3], load_rate: 25_000 });
  await ada.press("Play");
  await expect(meter).toContainText(/Broke at [34]\d\d\sN/);
  await ada.press("Back to start");
  await expect(meter).toContainText(/Load: 0\sNBroke at/);
  await ada.press("Undo", "Undo");
  await expect(meter).toContainText("Links: 19 m of 30 m");

  const unfair = meter.getByText("That does not count");
  await expect(unfair).toBeHidden();
  await room.run({ type: "step", count: 1 });
  await room.run({ type: "move", ids: [4], dy: 0.001 });
  await ada.press("Play");
  await expect(unfair).toBeVisible();

  // A link that starts overstrained snaps by itself.
  await ada.press("Back to start");
  await room.run({ type: "move", ids: [4], dy: 20 });
  await ada.press("Play");
  await expect(meter).toContainText(/Broke at 0[.\d]*\sN/);
  await expect(unfair).toBeVisible();
});

test("the instruments open in a browser whose language is no language tag", async ({ server, person }) => {
  const ada = await person();
  await ada.page.addInitScript(() => Object.defineProperty(navigator, "language", { value: "C" }));
  await ada.visit((await server.room(oscillator("period"))).url());
  await expect(panelOf(ada).getByRole("combobox", { name: "Decimal mark" })).toHaveValue("comma");
});

test("CSV keeps text as text, and a ripple or a beat is not taken for a period", async ({ server, person }) => {
  const { page } = await person();
  await page.goto(server.origin);
  const found = await page.evaluate(async () => {
    const { toCsv } = await import("/assets/ui/csv.js");
    const { oscillationOf } = await import("/assets/instruments/oscillation.js");
    const of = (signal) =>
      oscillationOf(Array.from({ length: 2400 }, (_, n) => [n / 120, signal((2 * Math.PI * n) / 120)]));
    const rows = [["=1+1", ' @a"b', "x;-y,+z", "Zoë\nLi", -1.5e-7, null, Number.NaN]];
    return {
      csv: [toCsv(rows, "comma"), toCsv(rows, "semicolon")],
      ripple: of((turn) => Math.sin(turn) + 0.1 * Math.sin(13 * turn)).period,
      beat: of((turn) => Math.sin(turn) + Math.sin(1.618 * turn)),
      others: [of(() => 3), of((turn) => Math.exp(-turn))],
    };
  });
  const texts = [`"'=1+1"`, `"' @a""b"`, `"x;'-y,'+z"`, `"Zoë\nLi"`];
  expect(found.csv).toEqual([`\ufeff${texts.join(",")},-1.5e-7,,\r\n`, `\ufeff${texts.join(";")};-1,5e-7;;\r\n`]);
  expect(found.ripple).toBeCloseTo(1, 6);
  expect([found.beat, ...found.others]).toEqual([{ irregular: true }, {}, {}]);
});
