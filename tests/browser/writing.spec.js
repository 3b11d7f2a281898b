import { readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { findHidden } from "../../client-web/public/writer/draft.js";
import { around, beforeLines } from "../../client-web/public/writer/formatting.js";
import { trioWith } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const ADMIN = "a-long-enough-admin-key";

const question = (person, number) => person.page.getByRole("group", { name: `Question ${number}`, exact: true });
const pageLinks = (person) => person.page.locator("#pages li strong");
const stored = (person) => expect(person.page.locator("#draft-state[aria-busy=false]")).toHaveText(/Saved/);

async function click(person, ...names) {
  for (const name of names) await person.button(name).click();
}

async function download(person) {
  await click(person, "Menu", "Download…");
  await expect(person.dialog).toContainText("holds the answers");
  const [file] = await Promise.all([person.page.waitForEvent("download"), click(person, "Download")]);
  return JSON.parse(await readFile(await file.path(), "utf8"));
}

test("a format goes on and comes off, and a question follows its hidden value", () => {
  /** Brackets show the selection. */
  const apply = (format, shown) => {
    const before = shown.replace(/[[\]]/g, "");
    const { start, end, text, from, to } = format(before, shown.indexOf("["), shown.indexOf("]") - 1);
    return `${before.slice(0, start)}${text.slice(0, from)}[${text.slice(from, to)}]${text.slice(to)}${before.slice(end)}`;
  };
  const [bold, italic, numbers] = [around("**", "bold"), around("*", "it"), beforeLines((index) => `${index + 1}. `)];
  for (const [format, from, to] of [
    [bold, "a [big ]one", "a **[big]** one"],
    [bold, "a **[big]** one", "a [big] one"],
    [bold, "a []", "a **[bold]**"],
    [bold, "[- a\n- b]", "- **[a**\n- **b]**"],
    [italic, "**[big]**", "***[big]***"],
    [italic, "***[big]***", "**[big]**"],
    [numbers, "x\n- a[a\nb\n]c", "x\n[1. aa\n2. b]\nc"],
    [numbers, "[1. a\n2. b]", "[a\nb]"],
    [numbers, "[]", "1. []"],
  ])
    expect(apply(format, from)).toBe(to);

  const [red, blue] = [
    { label: "Red", value: 20, unit: "N/m" },
    { label: "Blue", value: 30, unit: "N/m" },
  ];
  expect(findHidden(red, [blue, red])).toBe(1);
  expect(findHidden(red, [blue, { ...red, value: 25 }])).toBe(1);
  expect(findHidden(red, [blue, { ...red, label: "Pink" }])).toBe(1);
  expect(findHidden(red, [blue])).toBe(-1);
});

test("a draft is checked, undone, shared by two tabs, and survives as a file", async ({ server, person }, info) => {
  const ada = await person();
  const { page } = ada;
  await page.goto(`http://classroom.test:${server.port}/write`);
  await ada.field("Lesson title").fill("Springs <b>");
  await ada.field("Page title").fill("Stretch");
  await ada.field("Text").fill("Pull");
  await ada.keyboard.press("Control+a");
  await click(ada, "Bold");
  await expect(page.getByRole("region", { name: "Pupils see" }).locator("strong")).toHaveText("Pull");

  const scene = info.outputPath("hidden.xsp.gz");
  await writeFile(scene, gzipSync(trioWith("+scene scale 100", '+spng 1 hide_stiffness 1 name "Red"')));
  await ada.drop(scene);
  await ada.page.getByLabel("Its hidden values").selectOption("room");
  await click(ada, "Add a page", "Number");
  await ada.keyboard.type("How stiff?");
  await ada.field("Answer").fill("1,73 s");
  await expect(question(ada, 1)).toContainText("must be a number");
  await ada.field("Answer").fill("1,73");
  await expect(question(ada, 1)).toContainText("Right from 1.6954 to 1.7646");
  await expect(question(ada, 1)).toContainText("drawn anew");
  await click(ada, "Duplicate the question");
  await question(ada, 2).getByLabel("Marked against").selectOption({ label: "Hidden: Stiffness of Red" });
  await expect(ada.field("Unit", "Question 2")).toHaveValue("N/m");
  await click(ada, "Choice");
  await ada.field("Question", "Question 3").fill("x".repeat(990));
  await expect(question(ada, 3)).toContainText(/10.characters left/);

  await test.step("what is unfinished is gone to, from any page", async () => {
    await pageLinks(ada).first().click();
    await click(ada, "Try as a pupil");
    await expect(ada.notices).toContainText("Page 2, question 3: Write at least two options.");
    await expect(ada.field("Option 1")).toBeFocused();
    await ada.keyboard.type("Red\nBlue\n");
    await page.getByRole("radio", { name: "Option 2 is right" }).check();
  });

  await test.step("a page that is moved ahead of its scene says so, and a deletion is undone", async () => {
    await click(ada, "Move the page earlier");
    await expect(question(ada, 2)).toContainText("does not hide “Stiffness of Red”");
    await ada.keyboard.press("Control+z");
    await click(ada, "Delete the page");
    await expect(pageLinks(ada)).toHaveText(["1. Stretch"]);
    await ada.notices.getByRole("button", { name: "Undo" }).click();
    await stored(ada);
  });

  await test.step("another tab follows, and a change that it has not heard of is not written over", async () => {
    const other = await person(null, { beside: ada });
    await other.page.goto(page.url());
    await other.field("Page title").fill("Measure");
    await expect(pageLinks(ada)).toHaveText(["1. Stretch", "2. Measure"]);
    await other.page.evaluate(() => Object.assign(BroadcastChannel.prototype, { postMessage() {} }));
    await other.field("Lesson title").fill("Theirs");
    await stored(other);
    await ada.field("Page title").fill("Measure it");
    await expect(ada.notices).toContainText("Both versions are kept");
    await stored(ada);
    await other.page.goto(new URL("/", page.url()).href);
    await expect(other.page.locator("#lessons li", { hasText: "Draft" })).toContainText(["Springs <b>", "Theirs"]);
    await other.page.close();
  });

  await page.reload();
  const lesson = await download(ada);
  expect(lesson).toMatchObject({
    title: "Springs <b>",
    rights: "play",
    pages: [
      { title: "Stretch", text: "**Pull**", draw: "room", scene: { springs: [{ hide_stiffness: true }] } },
      {
        title: "Measure it",
        questions: [
          { id: "q1", type: "number", prompt: "How stiff?", answer: 1.73, tolerance: 0.02, points: 1 },
          { id: "q2", hidden: 0, unit: "N/m" },
          { id: "q3", type: "choice", options: ["Red", "Blue"], answer: 1 },
        ],
      },
    ],
  });

  await test.step("the file opens as it was, and a broken one names its page", async () => {
    const file = info.outputPath("springs.json");
    await page.goto(server.origin);
    await writeFile(file, JSON.stringify(lesson).replace('"answer":1}', '"answer":7}'));
    await ada.drop(file);
    await expect(ada.dialog).toContainText("page 2: question 3");
    await click(ada, "Close");
    await writeFile(file, JSON.stringify(lesson));
    await ada.choose(file, () => click(ada, "Open a file"));
    await expect(pageLinks(ada)).toHaveCount(2);
    expect(await download(ada)).toEqual(lesson);
  });

  await test.step("a browser that is full says so, and is not left", async () => {
    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      window.makeSpace = () => Object.assign(IDBObjectStore.prototype, { put });
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    });
    await ada.field("Page title").fill("Late");
    await expect(page.getByRole("alert")).toContainText("storage is full");
    await click(ada, "Edit the scene");
    await expect(ada.notices).toContainText("would lose the lesson");
    await page.evaluate(() => window.makeSpace());
    await click(ada, "Try again");
    await stored(ada);
  });
});

test("the library keeps a lesson under its key, on a server that is for its admin", async ({
  ownServer,
  person,
}, info) => {
  const server = await ownServer.start(["--admin-key", ADMIN, "--admin-only", "--max-masses", "5"]);
  const listed = async () => (await (await fetch(`${server.origin}/api/v1/lessons?search=Bounce`)).json()).lessons;
  const ada = await person();
  await ada.page.goto(`${server.origin}/write`);
  await ada.field("Lesson title").fill("Bounce");
  const scene = info.outputPath("trio.xsp");
  await writeFile(scene, trioWith());
  await ada.drop(scene);
  await expect(ada.button("Edit the scene")).toBeVisible();

  await test.step("the server's refusal leads to its page", async () => {
    await click(ada, "Duplicate the page", "About the lesson", "Menu", "Save to the library…");
    await expect(ada.notices).toContainText("Page 2: A lesson's scenes count as one");
    await click(ada, "Keep the one before");
  });

  await test.step("the key of a save whose answer was lost is asked for again", async () => {
    await click(ada, "Menu", "Save to the library…", "Save");
    await ada.page.getByLabel("Admin key").fill(ADMIN);
    await ada.page.route("**/lessons/Bounce", async (route) => {
      await route.fetch();
      await route.abort();
    });
    await ada.keyboard.press("Enter");
    await eventually(listed).toMatchObject([{ name: "Bounce", pages: 2 }]);
    await ada.page.goto("about:blank");
    await ada.page.unrouteAll({ behavior: "ignoreErrors" });
    await ada.page.goto(server.origin);
    await expect(ada.page.locator("#lessons li", { hasText: "Yours, in the library" })).toHaveCount(1);
  });
  await click(ada, "Save your keys");
  const [keys] = await Promise.all([ada.page.waitForEvent("download"), click(ada, "Save the file")]);
  // Ben gets the lesson's key alone.
  const keysFile = info.outputPath("keys.json");
  await writeFile(keysFile, (await readFile(await keys.path(), "utf8")).replace(/"admin": .*/, ""));

  const ben = await person();
  await ben.page.goto(server.origin);
  const card = ben.page.locator("#lessons").getByRole("button", { name: /^Bounce/ });
  await card.click();
  await expect(ben.dialog).toContainText("does not have its key");
  await ben.page.getByLabel("Its key").fill("a-guess");
  await click(ben, "Edit");
  await expect(ben.dialog.getByRole("alert")).toContainText("not this lesson's key");
  await click(ben, "Cancel");
  await ben.choose(keysFile, () => click(ben, "Load keys"));
  await expect(ben.dialog).toContainText(/1.library lesson/);
  await click(ben, "Close");
  await card.click();
  await click(ben, "Edit", "Add a page", "Menu", "Save to the library…", "Save");
  await expect(ben.notices).toContainText("Saved “Bounce”");

  await ada.page.locator("#lessons li", { hasText: "Draft" }).click();
  await click(ada, "Menu", "Save to the library…", "Save");
  await expect(ada.page.getByRole("dialog", { name: /has a lesson of that name/ })).toContainText(/3.pages/);

  await test.step("a lesson and its draft share a card, which says if the draft is newer", async () => {
    await stored(ben);
    await ben.page.goto(server.origin);
    await expect(card).toHaveText([/3.pages · Yours, in the library$/]);
    await card.click();
    await click(ben, "Edit", "Add a page");
    await stored(ben);
    await ben.page.goBack();
    await expect(card).toHaveText([/3.pages · Yours, in the library · Newer draft/]);
  });
  await card.click();
  await expect(ben.dialog).toContainText("is not saved to the library");
  await ben.field("Name of the class").fill("9B");
  await ben.keyboard.press("Enter");
  await ben.page.getByLabel("Admin key").fill(ADMIN);
  await ben.keyboard.press("Enter");
  await expect(ben.page.locator(".code")).toBeVisible();
  await ben.page.goto(`${server.origin}/write?class=${new URL(ben.page.url()).pathname.split("/")[2]}`);
  await expect(pageLinks(ben)).toHaveCount(3);
  await ben.field("Lesson title").fill("Rebound");
  await click(ben, "Menu", "Update the class…", "Update the class");
  await expect(ben.notices).toContainText("“9B” now has this lesson");
  await ben.page.goBack();
  await expect(ben.page.locator("header")).toContainText("Rebound");
  await ben.page.goto(server.origin);
  await expect(ben.page.locator("#classes strong")).toHaveText(["9B"]);
  await card.filter({ hasText: "library" }).click();
  await click(ben, "Delete…", "Delete");
  await eventually(listed).toEqual([]);
});
