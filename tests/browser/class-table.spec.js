import { readFile } from "node:fs/promises";
import { oscillator } from "./support/scenes.js";
import { expect, PHONE, test } from "./support/test.js";

test("the class table takes its headings' units, hears only what changed, and keeps the last lesson's", async ({
  server,
  person,
}) => {
  const { id, code, url, key } = await server.class(oscillator("period"));
  const asTeacher = async (method, route, body) => {
    const request = { method, headers: { Authorization: `Bearer ${key}` }, body: body && JSON.stringify(body) };
    expect((await fetch(`${server.origin}/api/v1/classes/${id}${route}`, request)).status).toBe(200);
  };
  await asTeacher("PUT", "/table", { columns: ["Mass (g)", "Period squared"] });
  const [teacher, ada] = [await person(), await person(null, { device: PHONE })];
  const [versions, answers] = [[], []];
  ada.page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      if (String(payload).includes('"table_version"')) versions.push(JSON.parse(payload).table_version);
    }),
  );
  ada.page.on("response", (response) => /\/table\b/.test(response.url()) && answers.push(response.json()));
  const rowsSent = async () => (await Promise.all(answers)).flatMap(({ rows }) => rows).length;
  await teacher.page.goto(url);
  await teacher.button("Class table").click();
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  const [teachers, adas] = [teacher.page.locator("#results tbody tr"), ada.dialog.locator("tbody tr")];

  await test.step("a measurement is converted", async () => {
    await expect(ada.page.locator(".plot .dots")).toHaveAttribute("d", /^M/);
    await ada.type("Mass", "0.5", "The experiment");
    await asTeacher("POST", "/table", { values: [100, 0.2] });
    await server.roomAt(ada.page.url().replace(/#.*/, `#${key}`)).run({ type: "step", count: 960 });
    await expect(ada.page.locator("dt:text-is('Period') + dd")).toHaveText("0.9935 s");
    await ada.button("Add to class table").tap();
    await expect(ada.notices).toContainText("Added: Mass 500 g, Period squared 0.987.");
    await expect(teachers).toHaveText([/^Teacher/, /^Ada5000\.98/]);
    expect([versions.length, await rowsSent()]).toEqual([1, 1]);
  });

  await test.step("an open table follows, and gets each row once", async () => {
    await ada.button("Table").tap();
    await expect(adas).toHaveCount(2);
    await expect.poll(() => versions.length).toBe(2);
    await asTeacher("POST", "/table", { values: [200, 0.4] });
    await expect(adas).toHaveCount(3);
    expect((await answers.at(-1)).rows).toHaveLength(1);
    await teacher.page.getByRole("button", { name: /^Remove Teacher: 100/ }).click();
    await asTeacher("PATCH", "/pupils/1", { name: "Ada L" });
    await expect(adas).toHaveText([/^Ada L500/, /^Teacher200/]);
  });

  await test.step("a heading that asks for something else is left to the pupils", async () => {
    await asTeacher("PUT", "/table", { columns: ["Mass (g)", "Period of ten swings"] });
    await expect(teacher.page.locator("#results")).toContainText("have to type it: Period of ten swings");
    await ada.button("Close").tap();
    await ada.button("Add to class table").tap();
    await expect(ada.field("Mass (g)")).toHaveValue("500");
    await expect(ada.field("Period of ten swings")).toHaveValue("");
  });

  await test.step("the last lesson's table opens and exports", async () => {
    await asTeacher("PUT", "/scene.xsp?demo=lesson-bridge");
    for (const [who, rows] of [
      [teacher, teachers],
      [ada, adas],
    ]) {
      await expect(rows).toHaveCount(0);
      await who.page.getByRole("combobox", { name: "Lesson" }).selectOption("Table 1: Lesson: mass and period");
      await expect(rows).toHaveText([/^Ada L500/, /^Teacher200/]);
      await expect(who.button("Add row")).toBeHidden();
    }
    await expect(adas.getByRole("button")).toHaveCount(0);
    await teacher.page.getByRole("combobox", { name: "Decimal mark" }).selectOption("as 1,5");
    const [csv] = await Promise.all([teacher.page.waitForEvent("download"), teacher.button("Export CSV").click()]);
    expect(csv.suggestedFilename()).toContain("period");
    expect(await readFile(await csv.path(), "utf8")).toContain('"Teacher";200;0,4');
    await teacher.button("Rooms").click();
    const [zip] = await Promise.all([
      teacher.page.waitForRequest(/work\.zip/),
      teacher.button("Download all work").click(),
    ]);
    expect(zip.url()).toMatch(/dialect=semicolon&utc_offset=-?\d+$/);
  });
});
