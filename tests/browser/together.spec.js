import { A, B, C, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** Ada and Ben in one room. Ben's page is at the far end of `network`. */
const pair = test.extend({
  room: async ({ server }, use) => use(await server.room(trio())),
  ada: async ({ room, person }, use) => use(await person(room.url())),
  ben: async ({ room, person, network }, use) => use(await person(room.url("edit", network.origin), { name: "Ben" })),
});

pair("cursors, selections, half-made springs and grabs show live", async ({ room, network, ada, ben }) => {
  const paper = await ada.colourAt([500, 500]);
  await ben.moveTo([500, 450]);
  const cursor = ada.page.locator(".cursor", { hasText: "Ben" });
  const { x, y } = await ada.pixel([500, 450]);
  await eventually(() => cursor.boundingBox()).toBeAt([x - 6, y - 4], 1);

  const halo = [C[0] + 7, C[1]];
  expect(await ada.colourAt(halo)).toBe(paper);
  await ben.click(C);
  await eventually(() => ada.colourAt(halo)).not.toBe(paper);

  await ben.press("Spring");
  await ben.click(C);
  await ben.moveTo([500, 400]);
  const alongDraft = () => Promise.all([400, 402, 404, 406].map((x) => ada.colourAt([x, 400])));
  await eventually(async () => (await alongDraft()).some((colour) => colour !== paper)).toBe(true);
  await ben.press("Select");
  await eventually(alongDraft).toEqual([paper, paper, paper, paper]);

  await ben.hold([A, [150, 250]]);
  await eventually(async () => (await ada.shown())[0]).toBeAt([150, 250]);
  await ada.drag([
    [150, 250],
    [100, 100],
  ]);
  await expect(ada.notices).toContainText("Ben is holding that");
  expect((await room.masses())[0]).toBeAt([150, 250]);

  network.cut();
  await expect(cursor).toBeHidden();
  await ada.drag([
    [150, 250],
    [100, 100],
  ]);
  expect((await room.masses())[0]).toBeAt([100, 100]);
});

pair("following shows another's view until the follower moves their own", async ({ ada, ben }) => {
  const view = (member) => member.read(({ camera }) => [camera.x, camera.y, camera.scale].map((n) => n.toFixed(3)));
  await ada.press("Who is here: 2", "Follow Ben");
  await ben.press("Zoom in", "Pan");
  await ben.drag([A, C]);
  await eventually(() => view(ada)).toEqual(await view(ben));
  await expect(ada.banners).toContainText("Following Ben");
  await ada.press("Zoom out");
  await expect(ada.banners).not.toContainText("Following Ben");
});

pair("undo takes back one's own edit, a whole drag at once, and nobody else's", async ({ room, ada, ben }) => {
  await ada.drag([A, [150, 250], [100, 300], [120, 120]]);
  await ben.drag([C, [500, 450]]);
  await ada.press("Undo");
  let masses = await room.masses();
  expect(masses[0]).toBeAt(A);
  expect(masses[2]).toBeAt([500, 450]);
  await expect(ada.button("Undo")).toBeDisabled();
  await eventually(async () => (await ada.shown())[0]).toBeAt(A);

  await expect(ben.button("Redo")).toBeDisabled();
  await ben.keyboard.press("Control+z");
  await ben.saved();
  await ada.press("Redo");
  masses = await room.masses();
  expect(masses[0]).toBeAt([120, 120]);
  expect(masses[2]).toBeAt(C);
});

pair("undo says so when a colleague has built on the edit", async ({ room, ada, ben }) => {
  await ada.press("Mass");
  await ada.drag([[500, 400]]);
  await eventually(() => ben.shown()).toHaveLength(4);
  await ben.press("Spring");
  await ben.drag([C, [500, 400]]);
  await ada.press("Undo");
  await expect(ada.notices).toContainText(/someone|later|since/i);
  expect(await room.masses()).toHaveLength(4);
  expect(await room.springs()).toHaveLength(2);
});

pair("a spring to a mass just deleted is refused quietly, and both agree", async ({ room, network, ada, ben }) => {
  await ben.press("Spring");
  network.stall();
  await ben.hold([A, C]);
  await ben.letGo();
  await ada.click(C);
  await ada.press("Delete");
  network.restore();
  await expect(ben.notices).toContainText("just deleted");
  await ben.saved();
  expect(await ben.shown()).toEqual(await ada.shown());
  expect(await ben.read(({ scene }) => scene.springs.size)).toBe(1);
  expect(await room.springs()).toHaveLength(1);
  expect(await ada.notices.textContent()).toBe("");

  await ben.click(B);
  await ada.click(B);
  await ada.press("Delete");
  await expect(ben.notices).toContainText("started from is gone");
});

pair("two people on one slider end on one value, and the loser is told", async ({ room, network, ada, ben }) => {
  const slide = async (member, share) => {
    const slider = member.page.getByRole("slider", { name: "Viscosity slider" });
    const { width, height } = await slider.boundingBox();
    await slider.click({ position: { x: width * share, y: height / 2 } });
  };
  for (const member of [ada, ben]) await member.press("World");
  await expect(ben.field("Viscosity")).toBeVisible();
  network.stall();
  await slide(ben, 0.5);
  await slide(ada, 0.9);
  network.restore();
  await expect(ada.notices).toContainText(/Ben changed the viscosity/i);
  for (const member of [ada, ben]) await expect(member.field("Viscosity")).toHaveValue("1");
  expect(await room.text()).toContain("visc 1\n");
  expect(await ben.notices.textContent()).toBe("");
});

test("names and titles are text, wherever they are shown", async ({ server, person }) => {
  const markup = '<img src=x onerror="a()">&amp;';
  const room = await server.room(trio());
  const ada = await person(room.url());
  const ben = await person(room.url(), { name: "" });
  await ben.type("You have company! What should they call you?", markup);
  await ben.type("Title", `</title>${markup}`);
  await ben.moveTo(C);
  await expect(ada.page.locator(".cursor")).toHaveText(markup);
  await ada.press("Who is here: 2");
  await expect(ada.page.getByRole("list", { name: "Others here" })).toContainText(markup);
  await expect(ada.page).toHaveTitle(`</title>${markup} · Springroom`);
  await expect(ada.page.locator("img[src=x]")).toHaveCount(0);

  const { bytes } = await ada.download("Export as SVG");
  const parsed = await ada.page.evaluate((text) => {
    const picture = new DOMParser().parseFromString(text, "image/svg+xml");
    return [picture.querySelector("title").textContent, picture.querySelectorAll("img, parsererror").length];
  }, bytes.toString());
  expect(parsed).toEqual([`</title>${markup}`, 0]);

  await ada.page.goto(server.origin);
  await expect(ada.page.locator("#recent strong")).toHaveText(`</title>${markup}`);
});

test("a view link watches, and offers nothing that would edit", async ({ server, person }) => {
  const room = await server.room(trio());
  const before = await room.text();
  const eve = await person(room.url("view"));
  await expect(eve.saveState).toHaveText("View only");
  for (const name of ["Mass", "Play", "Undo", "Single step"]) await expect(eve.button(name)).toBeHidden();
  await eve.drag([C, [500, 450]]);
  for (const key of ["Delete", "Space", "m", "ArrowUp", "Control+d"]) await eve.keyboard.press(key);
  await expect(eve.field("Mass")).not.toBeEditable();
  await eve.saved();
  expect(await eve.notices.textContent()).toBe("");
  expect(await room.text()).toBe(before);

  await room.run({ type: "move", ids: [3], dx: 50, dy: 0 });
  await eventually(async () => (await eve.shown())[2]).toBeAt([350, 400]);
  await eve.press("Share");
  await expect(eve.field("Link")).toHaveValue(room.url("view"));
  await expect(eve.button("Can edit")).toBeHidden();
});
