import { readFile } from "node:fs/promises";
import { smallTargetsOn, violationsOn } from "./support/access.js";
import { onPage, questionOf, SMALL_PHONE } from "./support/pupils.js";
import { eventually, expect, LAPTOP, test } from "./support/test.js";

const [NAIL, BOB] = [
  [300, 430],
  [300, 280],
];

async function click(person, ...names) {
  for (const name of names) await person.button(name).click();
}

test("a teacher writes a two-page lesson from nothing, and marks three pupils' answers", async ({ server, person }) => {
  const origin = `http://classroom.test:${server.port}`;
  const teacher = await person();
  const { page } = teacher;
  await page.goto(origin);
  await page.getByRole("link", { name: "Write a lesson" }).click();
  await teacher.field("Lesson title").fill("Bouncing");
  await teacher.field("Page title").fill("Predict");
  await teacher.field("Text").fill("A mass hangs on a **spring**.");
  await click(teacher, "Choice");
  await teacher.keyboard.type("A heavier mass bounces");
  await teacher.field("Option 1").fill("faster");
  await teacher.field("Option 2").fill("slower");
  await page.getByRole("radio", { name: "Option 2 is right" }).check();

  await test.step("the scene is built in a room, and comes back as it is at its start", async () => {
    await click(teacher, "Build a scene");
    await teacher.entered();
    const room = server.roomAt(page.url());
    for (const [tool, place] of Object.entries({ Nail: NAIL, Mass: BOB })) {
      await teacher.press(tool);
      await teacher.click(place);
    }
    await teacher.press("Spring");
    await teacher.drag([NAIL, BOB]);
    await teacher.press("Select");
    await teacher.click(BOB);
    await teacher.type("Name", "Bob", "Selected masses");
    await teacher.press("Add a control");
    await teacher.dialog.getByRole("button", { name: "Mass", exact: true }).click();
    expect(await room.settings()).toMatchObject({ backdrop: "lab", scale: 500, gravity_strength: 4905, speed: 1 });
    expect(await room.springs()).toMatchObject([{ style: "coil", stiffness: 20 }]);
    await expect(page.locator("#banners")).toBeHidden();
    await teacher.press("Single step");
    expect((await room.masses())[1].vy).toBeLessThan(0);
    await click(teacher, "Back to the lesson");
    await expect(page.getByRole("img", { name: "The scene at its start" })).toBeVisible();
    await eventually(() => room.text().catch(String)).toContain("not_found");
  });

  await click(teacher, "Add a page");
  await teacher.keyboard.type("Measure");
  await click(teacher, "Number");
  for (const typed of ["What is the period?", "1,73", "s"]) {
    await teacher.keyboard.insertText(typed);
    await teacher.keyboard.press("Tab");
  }
  await click(teacher, "Words");
  await teacher.keyboard.type("Explain why.");
  await teacher.field("Points", "Question 3").fill("2");
  await click(teacher, "Start a class");
  await teacher.field("Name of the class").fill("9B");
  await teacher.keyboard.press("Enter");
  const code = await page.locator(".code").textContent();

  const pupils = [
    { name: "Ada", choice: "slower", period: "1.74", verdict: "Right", why: "More inertia.", device: LAPTOP },
    { name: "Ben", choice: "faster", period: "1,72", verdict: "Right", why: "It just does.", device: SMALL_PHONE },
    { name: "Cy", choice: "slower", period: "2", verdict: "Not yet", why: "F = ma.", device: LAPTOP },
  ];
  await Promise.all(
    pupils.map(async ({ name, choice, period, verdict, why, device }) => {
      const pupil = await person(null, { name: null, device });
      await pupil.join(`${origin}/join`, name, code);
      await expect(pupil.page.getByRole("slider", { name: "Mass of Bob" })).toBeVisible();
      expect((await pupil.shown())[1]).toBeAt(BOB, 2);
      const [heavier, timed, words] = ["heavier", "period", "Explain"].map((prompt) => questionOf(pupil, prompt));
      await heavier.card.getByRole("radio", { name: choice }).check();
      await heavier.handIn.click();
      await expect(heavier.verdict).toHaveText(choice === "slower" ? /Right/ : /Not yet/);
      await click(pupil, "Next");
      await onPage(pupil, "Measure");
      await timed.field.fill(period);
      await timed.handIn.click();
      await expect(timed.verdict).toContainText(verdict);
      await words.field.fill(why);
      await words.field.blur();
      await expect(words.verdict).toHaveText("Saved");
    }),
  );

  await page.getByRole("button", { name: /^Answers/ }).click();
  await page.getByRole("button", { name: /^Mark 3.answers/ }).click();
  for (const [why, mark] of [
    ["More inertia.", "Right"],
    ["It just does.", "Wrong"],
    ["F = ma.", "Right"],
  ]) {
    const button = teacher.dialog.locator("li", { hasText: why }).getByRole("button", { name: mark, exact: true });
    await button.click();
    await expect(button).toHaveAttribute("aria-pressed", "true");
  }
  await click(teacher, "Close", "Export CSV");
  const [file] = await Promise.all([page.waitForEvent("download"), click(teacher, "Gradebook")]);
  const rows = (await readFile(await file.path(), "utf8")).trim().split(/\r?\n/);
  expect(rows.sort()).toEqual(["Ada,1,1,2,4,4", "Ben,0,1,0,1,4", "Cy,1,0,2,3,4", "name,q1,q2,q3,total,out of"]);

  await page.goto(origin);
  await expect(page.locator("#classes li")).toHaveText([new RegExp(`^9B${code} · Bouncing`)]);
  await expect(page.locator("#recent-section")).toBeHidden();
});

test("on a phone, a bundled lesson is copied, its scene edited by any way back, and it is tried", async ({
  server,
  person,
}) => {
  const ada = await person(null, { device: { ...SMALL_PHONE, colorScheme: "dark" } });
  const { page } = ada;
  const [lesson] = (await (await fetch(`${server.origin}/api/v1/lessons`)).json()).lessons;
  await page.goto(server.origin);
  await page.locator("#lessons").getByRole("button", { name: lesson.title }).click();
  await click(ada, "Edit a copy", "Edit the scene");
  await ada.entered();
  const first = server.roomAt(page.url());
  await first.run({ type: "change_settings", title: "By Back" });
  await page.goBack();
  await expect(page.getByRole("group", { name: "Scene" })).toContainText("By Back");
  const address = page.url();
  await eventually(() => first.text().catch(String)).toContain("not_found");
  expect(await violationsOn(page)).toEqual([]);
  expect(await smallTargetsOn(page)).toEqual([]);

  await click(ada, "Edit the scene");
  await ada.entered();
  const second = server.roomAt(page.url());
  await second.run({ type: "change_settings", title: "Still open" });
  const later = await person(null, { beside: ada });
  await later.page.goto(address);
  const scene = later.page.getByRole("group", { name: "Scene" });
  await expect(scene).toContainText(/Still open.*It is open in a room/);
  await second.run({ type: "change_settings", title: "By closing" });
  await page.close();
  await later.page.reload();
  await expect(scene).toContainText("By closing");
  await eventually(() => second.text().catch(String)).toContain("not_found");

  await later.page.locator("#pages li button").nth(1).click();
  const title = await later.field("Page title").inputValue();
  await click(later, "Try as a pupil");
  await onPage(later, title);
  const trial = server.roomAt(later.page.url());
  await click(later, "Back to writing");
  await expect(later.field("Page title")).toHaveValue(title);
  await eventually(() => trial.settings().catch(String)).toContain("not_found");
  const keys = () => Object.keys(localStorage).filter((name) => /\.(scratch|recent|taught|attended)\b/.test(name));
  await eventually(() => later.page.evaluate(keys)).toEqual([]);
});
