import { writeFileSync } from "node:fs";
import { parseNumber } from "../../client-web/public/common/numbers.js";
import { A, B, C, demoPath, trio } from "./support/scenes.js";
import { eventually, expect, LAPTOP, test } from "./support/test.js";

test("a typed number is read as it was meant, or not at all", () => {
  const everywhere = {
    "1,5": 1.5,
    "0,125": 0.125,
    1.125: 1.125,
    "1234,567": 1234.567,
    "1 000": 1000,
    "1\u202f000,5": 1000.5,
    "1’000.5": 1000.5,
    "−1,000.5": -1000.5,
    "1.000,5": 1000.5,
    "1,000,000": 1e6,
    "1.000.000": 1e6,
    "12,34,567": 1234567,
    "١٬٢٣٤٫٥": 1234.5,
    "१९": 19,
    "１２．５": 12.5,
    "1,5e3": 1500,
    "1,0,0": Number.NaN,
    "1 5": Number.NaN,
    "10²": Number.NaN,
    "": Number.NaN,
  };
  const byLanguage = {
    "en-GB": { "1,000": 1000, "1,250": 1250, "2.500": 2.5 },
    C: { "1,000": 1000 },
    de: { "1,000": Number.NaN, "1,250": 1.25, "2.500": Number.NaN },
  };
  for (const [locale, own] of Object.entries(byLanguage)) {
    for (const [text, number] of Object.entries({ ...everywhere, ...own }))
      expect(parseNumber(text, locale), `${text} in ${locale}`).toBe(number);
  }
});

test("common slips harm nothing, and a room keeps its file's name", async ({ server, person }, info) => {
  const room = await server.room();
  const ada = await person(room.url("host"), { device: { ...LAPTOP, locale: "de" } });
  writeFileSync(info.outputPath("swing.xsp"), trio());
  const upload = new Promise((resolve) => ada.page.route("**/scene.xsp", resolve, { times: 1 }));
  await ada.drop(info.outputPath("swing.xsp"));
  const held = await upload;
  await ada.keyboard.press("Control+z");
  await expect(ada.notices).toContainText("still on its way");
  await held.continue();
  await expect(ada.field("Title")).toHaveAttribute("placeholder", "swing");

  await ada.press("Spring");
  await ada.drag([B, A]);
  expect(await room.springs()).toHaveLength(1);
  await ada.press("Add another link");
  expect(await room.springs()).toHaveLength(2);

  await ada.press("Select");
  await ada.click(C);
  await ada.type("Mass", "1,000");
  await expect(ada.notices).toContainText("Mass could be 1 or 1000");
  await ada.expand("Position and velocity");
  await ada.type("Y", "0");
  const radius = await ada.read(({ selectedMasses }) => selectedMasses[0].radius);
  expect((await room.masses())[2]).toBeAt([C[0], radius], 0);
  await ada.keyboard.press("Space");
  await expect(ada.button("Pause")).toBeVisible();

  await ada.type("Title", "Mine");
  await ada.keyboard.press("Space");
  await expect(ada.button("Play")).toBeVisible();
  await expect(ada.field("Title")).toHaveValue("Mine");
  // An Enter that is held a little too long must not go on to click the canvas.
  await ada.press("Mass");
  await ada.field("Title").fill("");
  for (const move of ["down", "down", "up"]) await ada.keyboard[move]("Enter");
  await ada.saved();
  expect(await room.masses()).toHaveLength(3);

  await ada.menu("Keys and deletion…");
  await ada.press("Delete the room…");
  await expect(ada.dialog.last()).toContainText("“swing” will be gone");
  await ada.press("Cancel");

  await ada.menu("History and versions");
  await expect(ada.button("Download…")).toBeVisible();
  await ada.drop(demoPath("jelly"));
  await ada.press("Download…");
  const [download] = await Promise.all([ada.page.waitForEvent("download"), ada.button(".xsp").click()]);
  expect(download.suggestedFilename()).toBe("swing.xsp");
  expect(await room.masses()).toHaveLength(3);
  await ada.button("Fork to a new room").click();
  await eventually(() => ada.page.url()).not.toContain(room.id);
  await expect(ada.field("Title")).toHaveAttribute("placeholder", "swing");
});
