import { readFile } from "node:fs/promises";
import axe from "axe-core";
import { eventually, expect, test } from "./support/test.js";

const LESSON = {
  title: "Swings",
  pages: [
    {
      title: "Time it",
      questions: [
        { id: "period", type: "number", prompt: "How long is one swing?", answer: 1.73, unit: "s" },
        { id: "heavier", type: "choice", prompt: "A heavier block is", options: ["faster", "slower"], answer: 1 },
      ],
    },
    { title: "Explain", questions: [{ id: "why", type: "text", prompt: "Why is *that*?", points: 3 }] },
  ],
};

test("a teacher sees who is stuck, marks by keyboard, shows answers and exports a gradebook", async ({
  server,
  person,
}) => {
  const { id, code, key, url } = await server.class(JSON.stringify(LESSON));
  async function call(method, route, bearer, body) {
    const options = { method, headers: { Authorization: `Bearer ${bearer}` }, body: JSON.stringify(body) };
    const response = await fetch(`${server.origin}/api/v1/classes/${route}`, options);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const keys = {};
  for (const name of ["Cy", "Ben", "Ada"]) keys[name] = (await call("POST", "join", "", { code, name })).key;
  const give = (name, question, value) => call("PUT", `${id}/answers/${question}`, keys[name], { value });
  const marksOf = async (name) =>
    (await call("GET", `${id}/answers`, keys[name])).answers
      .filter(({ question }) => question === "why")
      .map(({ right, points, comment }) => [right, points, comment])[0];

  const teacher = await person(null, { name: null });
  const { page, keyboard } = teacher;
  await page.goto(url);
  const grid = page.getByRole("grid", { name: "Answers" });
  const cell = (name, question) => grid.getByRole("row", { name }).locator(`[data-question="${question}"]`);
  const dialog = page.getByRole("dialog").last();
  async function checkAccess() {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
  await expect(grid.getByRole("rowheader")).toHaveText(["Ada", "Ben", "Cy"]);

  await test.step("the grid follows the class, and gives no value away", async () => {
    await give("Ada", "period", "1,74");
    for (const value of [1, 2, 3]) await give("Ben", "period", value);
    await call("PUT", `${id}/help`, keys.Cy, { wanted: true });
    await call("PUT", `${id}/page`, keys.Ada, { page: 1 });
    for (const [name, words] of [
      ["Ada", "More <b>inertia</b>"],
      ["Ben", "Heavy things are slow"],
      ["Cy", "Rude"],
    ])
      await give(name, "why", words);
    await expect(cell("Cy", "why")).toHaveAccessibleName("To mark");
    await expect(cell("Ada", "period")).toHaveAccessibleName("Right");
    await expect(cell("Ben", "period")).toHaveAccessibleName("Wrong, 3 tries");
    await expect(cell("Ada", "why")).toHaveClass(/here/);
    const stuck = page.getByRole("list", { name: "Who is stuck" }).getByRole("listitem");
    await expect(stuck).toHaveText([/Cy asked for help/, /Ben question 1 is still wrong after 3 tries/]);
    await checkAccess();
    const onCards = page.locator(".room .pupil:has(.hand:not([hidden])) bdi");
    await expect(onCards).toHaveCount(2);
    await teacher.button("Helped Cy").click();
    await expect(stuck).toHaveCount(1);
    await expect(onCards).toHaveText(["Ben"]);
    await teacher.button("Fill the screen").click();
    await grid.getByRole("columnheader", { name: "Question 1" }).click();
    await expect(dialog).toContainText("2 of 3 answered");
    await expect(dialog.getByRole("listitem")).toHaveCount(0);
    await teacher.button("Uncover them").click();
    await expect(dialog.getByRole("listitem")).toHaveText([/Ada1.74.s/, /Ben3.s/]);
    for (const left of [1, 0]) {
      await dialog.getByRole("button", { name: "Close" }).click();
      await expect(page.locator("dialog")).toHaveCount(left);
    }
    await cell("Ben", "period").click();
    await expect(dialog).toContainText("3\u00a0s");
    await expect(page.locator("body")).not.toContainText("1.73");
    await teacher.button("Right answer").click();
    await expect(dialog).toContainText("1.73\u00a0s ±\u00a02%");
    await keyboard.press("Escape");
  });

  await test.step("marking by keyboard", async () => {
    await expect(cell("Ben", "period")).toBeFocused();
    for (const name of ["ArrowRight", "ArrowRight", "PageUp", "Enter"]) await keyboard.press(name);
    await expect(dialog.getByRole("listitem").first()).toContainText("More <b>inertia</b>");
    await checkAccess();
    for (const name of ["r", "2", "w", "c"]) await keyboard.press(name);
    await keyboard.type("Try again");
    await keyboard.press("Escape");
    await eventually(() => marksOf("Cy")).toEqual([false, 0, "Try again"]);
    expect([await marksOf("Ada"), await marksOf("Ben")]).toEqual([
      [true, 3, ""],
      [true, 2, ""],
    ]);
    await expect(cell("Ben", "why")).toHaveAccessibleName("Partly right");
    await give("Cy", "why", "Still rude");
    await expect(cell("Cy", "why")).toHaveAccessibleName("To mark, with a comment, changed since you saw it");
  });

  await test.step("a mark that is not stored says so", async () => {
    await page.getByRole("button", { name: /^Mark 1.answer/ }).click();
    await page.route("**/marks/**", async (route) => {
      await give("Cy", "why", "Ruder");
      await route.continue();
    });
    await keyboard.press("r");
    await expect(dialog.getByRole("alert")).toContainText("Not saved. The pupil has just changed this answer");
    await expect(dialog).toContainText("Ruder");
  });

  await test.step("showing words that the teacher has chosen", async () => {
    await teacher.button("Show to the class").click();
    await page.getByRole("checkbox", { name: "Ruder" }).uncheck();
    await teacher.button("Show").click();
    const words = ["Heavy things are slow", "More <b>inertia</b>"];
    await expect(page.locator(".answers-on-show li")).toHaveText(words);
    expect((await call("GET", `${id}/shown`, keys.Ada)).values).toEqual(words);
    await teacher.button("Stop showing").click();
    await expect(page.getByRole("dialog")).toHaveCount(1);
    expect((await call("GET", `${id}/shown`, keys.Ada)).question).toBeNull();
    await keyboard.press("Escape");
  });

  await test.step("hidden names, a removed pupil and the gradebook", async () => {
    await call("DELETE", `${id}/pupils/2`, key);
    await call("PATCH", id, key, { hide_names: true });
    await expect(grid.getByRole("rowheader")).toHaveText(["Pupil 1", "Pupil 3", "Pupil 2 (removed)"]);
    await teacher.button("Export CSV").click();
    const [download] = await Promise.all([page.waitForEvent("download"), teacher.button("Gradebook").click()]);
    expect(download.suggestedFilename()).toBe("Swings-gradebook.csv");
    expect(await readFile(await download.path(), "utf8")).toContain(
      "Cy,0,0,,0,5\r\nBen,0,0,2,2,5\r\nAda,1,0,3,4,5\r\n",
    );
  });
});
