import { readFile } from "node:fs/promises";
import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const mystery = (name, table_columns) => ({
  settings: { table_columns },
  masses: [{ name, x: 200, y: 200, mass: 7.25, hide_mass: true }],
});
const LESSON = {
  title: "Swings",
  guide: "The answer is **slower**.",
  pages: [
    { title: "Look", text: "Let it go.", scene: trio() },
    {
      title: "Predict",
      text: "Is $T = 2\\pi\\sqrt{m/k}$?",
      questions: [
        { id: "q", type: "choice", prompt: "A heavier one swings", options: ["faster", "slower"], answer: 1 },
      ],
    },
    { title: "Weigh", scene: mystery("Red", "Period (s)") },
    { title: "Weigh again", scene: mystery("Blue", "Stretch (cm)") },
  ],
};

test("a teacher names a class, paces its lesson, sets it aside and runs it again", async ({ server, person }) => {
  const { id, code, url } = await server.class(JSON.stringify(LESSON));
  const api = async (method, route, key, body) => {
    const request = { method, headers: { Authorization: `Bearer ${key}` }, body: body && JSON.stringify(body) };
    return (await fetch(`${server.origin}/api/v1/classes${route}`, request)).json();
  };
  const [teacher, ada] = [await person(), await person()];
  const { page } = teacher;
  await page.goto(url);
  const ben = await api("POST", "/join", "", { code, name: "Ben" });
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  const [chips, cards] = [page.locator(".page-strip button"), page.locator(".room .on-page")];
  const press = async (...names) => {
    for (const name of names) await teacher.button(name).click();
  };
  const bens = () => api("GET", `/${id}/page`, ben.key);

  await test.step("it shows who is where, and no answers until they are asked for", async () => {
    await api("PUT", `/${id}/page`, ben.key, { page: 3 });
    await expect(cards).toHaveText(["Page 4", "Page 1"]);
    await expect(chips.locator("small")).toHaveText(["1 pupil", "", "", "1 pupil"]);
    await expect(page.locator("body")).not.toContainText("slower");
    await teacher.button("Teacher's guide").click();
    await expect(teacher.dialog.locator("strong")).toHaveText("slower");
    await page.keyboard.press("Escape");
    await teacher.button("Rename the class").click();
    await page.keyboard.type("9B\n");
    await expect(page.locator("h1")).toHaveText("9B");
  });

  await test.step("choosing a page moves pupils only while they are paced", async () => {
    await chips.nth(1).click();
    expect((await bens()).open).toBe(null);
    await teacher.button("Up to this page").click();
    await expect(cards).toHaveText(["Page 2", "Page 1"]);
    await teacher.button("Everyone on this page").click();
    await expect(cards).toHaveText(["Page 2", "Page 2"]);
    await teacher.button("Show the page").click();
    await expect(teacher.dialog.locator("section li")).toHaveText(["faster", "slower"]);
    await ada.button("Table").click();
    await expect(ada.dialog.locator("thead")).toContainText("Period (s)");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await expect(teacher.dialog.locator("h3")).toHaveText("Weigh again");
    await eventually(async () => (await bens()).page).toBe(3);
    await expect(ada.dialog.locator("thead")).toContainText("Stretch (cm)");
    await page.keyboard.press("Escape");
  });

  await test.step("a hand-out sets the lesson aside", async () => {
    await api("PUT", `/${id}/scene.xsp`, url.split("#")[1], { masses: [] });
    await expect(page.locator("#lesson")).toBeHidden();
    await teacher.button("Back to the lesson").click();
    await expect(cards).toHaveText(["Page 4", "Page 4"]);
  });

  await test.step("a reveal shows the values up to the last open page", async () => {
    await api("PUT", `/${id}/pace`, url.split("#")[1], { open: { first: 1, last: 1 } });
    await api("PUT", `/${id}/pace`, url.split("#")[1], { open: { first: 1, last: 2 } });
    await expect(cards).toHaveText(["Page 2", "Page 2"]);
    await press("Hidden values", "Reveal to the class…", "Reveal");
    await expect(page.locator(".revealed li")).toHaveText([/Red \(page 3\)7\.25/]);
    await page.keyboard.press("Escape");
    await api("PUT", `/${id}/pace`, url.split("#")[1], { open: null });
    await press("Hidden values", "Reveal to the class…", "Reveal");
    await expect(page.locator(".revealed li")).toHaveText([/Blue \(page 4\)7\.25/]);
    await page.keyboard.press("Escape");
  });

  await test.step("the lesson can be downloaded, and run for another class", async () => {
    const downloading = page.waitForEvent("download");
    await press("Lesson", "Download the lesson");
    const file = JSON.parse(await readFile(await (await downloading).path(), "utf8"));
    expect([file.guide, file.pages[2].scene.masses[0].hide_mass]).toEqual([LESSON.guide, true]);
    await press("Lesson", "Run again for another class…");
    await teacher.dialog.getByRole("textbox").fill("9C");
    await page.keyboard.press("Enter");
    await expect(page.locator("h1")).toHaveText("9C");
    await expect(page.locator("#attendance")).toHaveText("No pupils yet");
    await expect(chips).toHaveCount(4);
  });
});
