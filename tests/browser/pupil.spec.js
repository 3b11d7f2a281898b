import { smallTargetsOn, violationsOn } from "./support/access.js";
import { lessonClass, onPage, questionOf, SMALL_PHONE, whatCoversWorld } from "./support/pupils.js";
import { trio, trioWith } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** A load on a spring of 20 N/m, at 500 units to the metre. A slider sets its mass, and 0.5 kg settles with no bounce. */
const HANGING = `#1.0 *** XSpringies data file
frce 0 1 4905 0
step 0.004
wall 0 0 0 0
+format 3
+scene title "A load"
+scene description "Hang it."
+scene width 500
+scene height 400
+scene scale 500
+scene speed 1
mass 1 250 380 0 0 -1 1
mass 2 250 255.475 0 0 0.1 1
+mass 2 name "Load" radius 20
spng 1 1 2 20 6.4 100
+control 1 masses 2 name "Mass" property "mass" min 0.1 max 0.5 step 0.1
+readout 1 springs 1 name "Extension" quantity extension
`;

const LESSON = {
  title: "Springs",
  rights: "play",
  pages: [
    {
      title: "Predict",
      text: "<img src=x> costs $5, and $T = 2\\pi\\sqrt{m/k}$.",
      questions: [
        {
          id: "heavier",
          type: "choice",
          prompt: "A heavier load is",
          options: ["faster", "$\\sqrt{2}$ slower"],
          answer: 1,
        },
        { id: "why", type: "text", prompt: "Say why", points: 2 },
      ],
    },
    {
      title: "Stretch it",
      text: "Hang **0.5 kg** on the spring, and press Play.",
      scene: HANGING,
      questions: [
        { id: "stretch", type: "number", prompt: "How far does it stretch?", answer: 24.525, unit: "cm" },
        { id: "force", type: "number", prompt: "What is its weight, upwards?", answer: -4.905, unit: "N" },
      ],
    },
    { title: "Build", scene: trio() },
  ],
};

test("at 360x640 a pupil sees the apparatus, works its control and answers, with nothing over the scene", async ({
  server,
  person,
}) => {
  const { enrol, teach, answers } = await lessonClass(server, LESSON);
  const ada = await person(await enrol("Ada"), { device: { ...SMALL_PHONE, colorScheme: "dark" } });
  const { page } = ada;
  const isClear = (leastHeight = 200) => eventually(() => whatCoversWorld(ada, leastHeight)).toEqual([]);

  // The first page has no scene, so its text has the screen.
  await onPage(ada, "Predict");
  expect((await page.locator("#lesson").boundingBox()).height).toBeGreaterThan(580);
  await ada.button("Next").tap();
  await onPage(ada, "Stretch it");
  await isClear();
  await expect(ada.notices).toBeEmpty();

  const slider = page.locator("#scene-controls").getByRole("slider", { name: "Mass" });
  const [stretch, force] = [questionOf(ada, "stretch"), questionOf(ada, "weight")];
  for (const part of [slider, ada.button("Play"), stretch.field]) await expect(part).toBeInViewport({ ratio: 1 });
  await ada.button("2\u00a0questions").tap();
  await expect(stretch.card).toBeInViewport({ ratio: 0.9 });
  const [, [, before]] = await ada.shown();
  const { x, y, width, height } = await slider.boundingBox();
  for (const [type, share] of [
    ["touchStart", 0.05],
    ["touchMove", 0.5],
    ["touchMove", 0.99],
  ])
    await ada.touch(type, { x: x + share * width, y: y + height / 2 });
  await ada.touch("touchEnd");
  await ada.button("Play").tap();
  await stretch.card.getByRole("button", { name: "Use a measurement" }).tap();
  // The readout is in metres, and the question in centimetres.
  await stretch.card.getByRole("button", { name: /^Extension 24\.5[23] cm$/ }).tap();
  expect(before - (await ada.shown())[1][1]).toBeCloseTo(98.1, 0);
  await stretch.handIn.tap();
  await expect(stretch.verdict).toHaveText("Right");
  await expect(stretch.verdict).toBeInViewport();
  await ada.button("I need help").tap();
  await expect(ada.notices).toContainText("need help");
  await isClear();
  expect((await teach("GET", "/progress")).pupils).toMatchObject([{ name: "Ada", page: 1, stuck: "asked" }]);
  expect([await violationsOn(page), await smallTargetsOn(page)]).toEqual([[], []]);

  // The keyboard comes up, and its keypad has a comma and no minus.
  await force.field.tap();
  await page.setViewportSize({ width: 360, height: 340 });
  await expect(force.field).toBeInViewport({ ratio: 1 });
  await isClear(80);
  await ada.keyboard.type("4,9");
  await force.handIn.tap();
  await expect(force.verdict).toContainText("Not yet");
  await force.card.getByRole("button", { name: "Change the sign" }).tap();
  await force.handIn.tap();
  await expect(force.verdict).toHaveText("Right");
  await page.setViewportSize({ width: 360, height: 640 });

  await page.reload();
  await ada.entered();
  await expect(force.field).toHaveValue("-4.9");
  await expect(stretch.verdict).toHaveText("Right");
  await expect(ada.button("I need help")).toHaveAttribute("aria-pressed", "true");
  expect(await answers()).toEqual([expect.stringMatching(/^Ada stretch 24\.5[23] 1$/), "Ada force -4.9 2"]);

  // An instrument takes the text's place and not the world's, upright or on its side. So does a freeze's banner.
  await ada.button("Measure").tap();
  await expect(page.getByRole("tab", { name: "Graph" })).toBeInViewport({ ratio: 1 });
  await isClear(150);
  await page.setViewportSize({ width: 640, height: 360 });
  await isClear(150);
  await ada.button("Show the text").tap();
  await teach("PATCH", "", { frozen: true });
  await expect(ada.banners).toContainText("paused the class");
  await expect(force.field).not.toBeEditable();
  await isClear(150);

  // A builder has the tools as well, and a finger lands where it is put.
  await page.setViewportSize({ width: 360, height: 640 });
  await teach("PATCH", "", { frozen: false, rights: "edit" });
  await teach("PUT", "/pace", { open: { first: 2, last: 2 } });
  await onPage(ada, "Build");
  await page.locator("#tools").getByRole("button", { name: "Mass" }).tap();
  await ada.swipe([500, 300]);
  expect((await ada.shown()).at(-1)).toBeAt([500, 300], 3);
  await isClear();
});

test("answers wait out a lost connection and a reload, go once and in order, and stay their pupil's", async ({
  server,
  person,
}) => {
  const { enrol, answers } = await lessonClass(server, LESSON);
  const link = await enrol("Ada");
  const ada = await person(link);
  const [heavier, why] = [questionOf(ada, "heavier"), questionOf(ada, "Say why")];
  await expect(ada.page.locator(".page-body p").first()).toContainText("<img src=x> costs $5, and");
  await expect(ada.page.getByRole("math", { name: "T = 2π√(m/k)" })).toBeVisible();

  // The server gets the first answer, but its reply is lost. After that, nothing gets through.
  let isReached = false;
  await ada.page.context().route("**/answers/*", async (route) => {
    const isFirst = !isReached;
    isReached = true;
    if (isFirst) await route.fetch();
    await route.abort();
  });
  await heavier.card.getByRole("radio", { name: "faster" }).check();
  await heavier.handIn.click();
  await eventually(answers).toEqual(["Ada heavier 0 1"]);
  await heavier.card.getByRole("radio", { name: "√2 slower" }).check();
  await heavier.handIn.click();
  await why.field.fill("More inertia");
  await ada.page.reload();
  await expect(why.field).toHaveValue("More inertia");
  for (const { verdict } of [heavier, why]) await expect(verdict).toHaveText(/Saving…|Not saved yet/);

  // The next pupil at the device sees none of it, and sends none of it.
  await ada.visit(await enrol("Ben"));
  await expect(why.field).toBeEditable();
  await expect(why.field).toHaveValue("");
  await expect(heavier.card.getByRole("radio", { checked: true })).toHaveCount(0);
  await ada.page.context().unrouteAll();

  const [tab] = await Promise.all([person(link, { beside: ada }), ada.visit(link)]);
  for (const who of [ada, tab]) {
    await expect(questionOf(who, "heavier").verdict).toHaveText("Right");
    await expect(questionOf(who, "Say why").verdict).toHaveText("Saved");
  }
  expect(await answers()).toEqual(["Ada heavier 1 2", "Ada why More inertia 1"]);

  // Words save by themselves, and the other tab follows. Too many are kept, and not sent.
  await questionOf(tab, "Say why").field.fill("It is harder to move");
  await eventually(answers).toContain("Ada why It is harder to move 1");
  await expect(why.field).toHaveValue("It is harder to move");
  await expect(why.verdict).toHaveText("Saved");
  await why.field.fill("é".repeat(2003));
  await why.field.blur();
  await expect(why.card).toContainText("Take out 3 to save it");
  await expect(why.verdict).toHaveText("Not saved yet");
});

test("a group follows the teacher's pace, marks and shown work, and loses nothing that it typed", async ({
  server,
  person,
}) => {
  const { id, key, enrol, teach, answers } = await lessonClass(server, LESSON);
  await teach("PATCH", "", { group_size: 2 });
  await teach("PUT", "/pace", { open: { first: 0, last: 0 } });
  const links = [await enrol("Ada"), await enrol("Ben")];
  const elsewhere = new URL(await enrol("Cy")).pathname.split("/")[2];
  const [ada, ben] = await Promise.all(links.map((link) => person(link)));
  const lesson = ada.page.locator("#lesson");
  const [why, stretch] = [questionOf(ada, "Say why"), questionOf(ada, "stretch")];
  await expect(lesson).toContainText("You share this room with Ben. Pages turn for all of you");
  await expect(lesson).toContainText("Your teacher has not opened page 2 yet.");
  await expect(ada.button("Next")).toBeDisabled();

  await why.field.fill("Half a thought");
  await teach("PUT", "/pace", { open: { first: 1, last: 2 } });
  await onPage(ada, "Stretch it");
  await expect(ada.notices).toHaveText(/^Your (teacher|room) has turned to page 2\.$/);
  await expect(ada.button("Back")).toBeDisabled();
  await eventually(answers).toEqual(["Ada why Half a thought 1"]);
  await eventually(() => whatCoversWorld(ada, 450)).toEqual([]);

  await stretch.field.fill("12");
  await ben.button("Next").click();
  await expect(ada.notices).toContainText("Your room has turned to page 3.");
  await ada.button("Back").click();
  await expect(stretch.field).toHaveValue("12");
  await expect(stretch.verdict).toHaveText("Not handed in");
  await expect(questionOf(ben, "stretch").field).toHaveValue("");
  await stretch.field.fill("12 kg");
  await stretch.field.press("Enter");
  await expect(stretch.verdict).toContainText(/^Not saved\..*cm/);
  await stretch.field.fill("12");
  await stretch.field.press("Enter");
  await expect(stretch.verdict).toContainText("Not yet");

  const [{ pupil }] = (await teach("GET", "/answers")).answers;
  await teach("PUT", `/marks/${pupil}/stretch`, { right: true, comment: "<b>Near</b> enough" });
  await expect(stretch.card).toContainText(/Right, says your teacher.*<b>Near<\/b> enough/);
  await teach("PUT", "/shown", { question: "why" });
  await expect(ben.page.locator(".on-show")).toContainText("Half a thought");
  await teach("PUT", "/shown", { question: null });
  await expect(ben.page.locator(".on-show")).toBeHidden();

  // The teacher reads the page in their room, with no field that could not work.
  const teacher = await person(links[0].replace(/#.*/, `?class=${id}#${key}`));
  await expect(questionOf(teacher, "stretch").card).toContainText("Pupils answer with a number, in cm.");
  await expect(teacher.page.locator("#lesson :is(input, textarea)")).toHaveCount(0);

  await teach("PATCH", "", { showing: elsewhere });
  await expect(lesson).toContainText("Your answers are still your own");
  await expect(stretch.field).toHaveValue("12");
  await expect(ada.button("Next")).toBeDisabled();
  await teach("PATCH", "", { showing: null });
  await expect(lesson).toContainText("You share this room");

  for (const name of ["Next", "Finish"]) await ada.button(name).click();
  await onPage(ada, "How it went");
  await expect(lesson).toContainText("You have answered 2 of 4 questions. Marked right: 1 of 1.");
  expect(await violationsOn(ada.page)).toEqual([]);

  // A scene that is handed out has the whole window, until the lesson goes on.
  const headers = { Authorization: `Bearer ${key}` };
  const body = trioWith('+scene title "Free play"');
  await fetch(`${server.origin}/api/v1/classes/${id}/scene.xsp`, { method: "PUT", headers, body });
  await expect(ada.notices).toContainText("New scene: Free play. The lesson waits");
  expect(await ada.page.locator("#canvas").boundingBox()).toEqual({ x: 0, y: 0, width: 1366, height: 768 });
  await teach("PUT", "/pace", { open: { first: 1, last: 1 } });
  await expect(stretch.field).toHaveValue("12");
});
