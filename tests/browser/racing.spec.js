import { readFileSync } from "node:fs";
import { fromRoot } from "./support/server.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

const demo = (name) => readFileSync(fromRoot("demos/scenes", `${name}.xsp`), "utf8");

/** The race as the server has it. */
async function raceIn({ server, id, keys }) {
  const headers = { Authorization: `Bearer ${keys.host}`, Connection: "close" };
  return (await fetch(`${server.origin}/api/v1/rooms/${id}/race`, { headers })).json();
}

test("two people drive two carts to a timed finish, one by keys and one by touch", async ({ server, person }) => {
  const room = await server.room(demo("hill-rally"));
  const wasp = (await room.objects("entrants")).find(({ name }) => name === "Wasp");
  await room.run(
    { type: "withdraw", id: wasp.id },
    { type: "set_course", finish: 1000, countdown: 1, time_limit: 600 },
  );
  const ada = await person(room.url("host"));
  const ben = await person(room.url(), { name: "Ben", device: PHONE });
  const standingOf = async (name) => (await raceIn(room)).standings.find((one) => one.name === name);

  await ada.button("Drive Comet").click();
  await ben.button("Race panel").tap();
  await expect(ben.button("Drive Comet")).toBeHidden();
  await ben.button("Drive Bigfoot").tap();
  await expect(ada.page.getByRole("list", { name: "Standings" })).toContainText("BigfootBen");
  // The countdown is over in a second, so the page keeps what it showed.
  const counted = await ada.page.locator("#countdown").evaluateHandle((countdown) => {
    const shown = [];
    new MutationObserver(() => shown.push(countdown.textContent)).observe(countdown, { childList: true });
    return shown;
  });
  await ben.button("Start race").tap();
  await ada.keyboard.down("ArrowRight");
  await eventually(async () => (await standingOf("Comet")).time).toBeGreaterThan(0.5);
  await ada.keyboard.up("ArrowRight");
  // Her keys did not move his cart, and nor did it run by itself.
  expect((await standingOf("Bigfoot")).distance).toBeLessThan(30);
  await expect(ben.page.locator(".race-place")).toHaveText("2nd");

  const { x, y, width, height } = await ben.button("Right").boundingBox();
  await ben.touch("touchStart", { x: x + width / 2, y: y + height / 2 });
  await eventually(async () => (await raceIn(room)).phase).toBe("finished");
  await ben.touch("touchEnd");
  const { standings } = await raceIn(room);
  expect(standings).toMatchObject([
    { place: 1, name: "Comet", driver: "Ada" },
    { place: 2, name: "Bigfoot", driver: "Ben" },
  ]);
  expect((await counted.jsonValue()).slice(0, 2)).toEqual(["1", "Go!"]);
  for (const { page } of [ada, ben]) {
    const results = page.getByRole("region", { name: "Results" });
    await expect(results.getByRole("heading")).toHaveText("Ada wins!");
    await expect(results.locator(".figure")).toHaveText(standings.map(({ time }) => `${time.toFixed(2)}\u00a0s`));
  }

  // Ada's page saw the race, and has its frames.
  await ada.button("Replay").click();
  const picture = () => ada.dialog.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const pictureAfter = async (key) => {
    await ada.dialog.getByRole("slider").press(key);
    await ada.painted();
    return picture();
  };
  const [atEnd, atStart] = [await pictureAfter("End"), await pictureAfter("Home")];
  expect(atStart === atEnd).toBe(false);
  expect((await pictureAfter("End")) === atEnd).toBe(true);
  // After a reload, Ben's has only the history.
  await ben.page.reload();
  await ben.button("Replay").waitFor();
  const [moment] = await Promise.all([ben.page.waitForResponse(/scene\.json\?at=/), ben.button("Replay").tap()]);
  expect((await moment.json()).entrants.map(({ time }) => time ?? null)).toEqual([null, null]);
});

test("of entrants in one place, the first is drawn whole in front", async ({ server, person }) => {
  const ball = (id, colour) =>
    `mass ${id} 100 30 0 0 1 0\n+mass ${id} radius 30 colour ${colour}\n+entrant ${id} masses ${id}\n+entrant ${id} name "N${id}"\n`;
  const room = await server.room(
    `frce 0 1 10 0\n+format 3\n+course 1 start 130 finish 600\n${ball(1, "ff0000")}${ball(2, "0000ff")}`,
  );
  const ada = await person(room.url());
  await eventually(() => ada.colourAt([100, 30])).toBe("#ff0000");
});

test("a challenge that fails on its play page leads to a room to build in", async ({ ownServer, person }) => {
  const server = await ownServer.start();
  const scene = demo("bridge-challenge").replace("time_limit 8", "time_limit 1");
  await fetch(`${server.origin}/api/v1/scenes/gap`, { method: "PUT", body: scene });
  const ada = await person();
  await ada.page.goto(`${server.origin}/play/gap`);
  await ada.button("Remix and build").click();
  await expect(ada.button("Mass")).toBeVisible();
});

test("a builder sets up a race, and a player enters a creature and withdraws it", async ({ server, person }) => {
  const room = await server.room(
    `frce 0 1 10 0\n+scene width 1200\nmass 1 600 10 0 0 1 0\nmass 2 640 10 0 0 1 0\nspng 1 1 2 5 1 40\n`,
  );
  const names = async (place) => (await place.objects("entrants")).map(({ name }) => name);
  const ada = await person(room.url("host"));
  await ada.menu("Set up a race");
  const [{ finish }] = await room.objects("courses");
  const flag = ada.button("Move the finish");
  await flag.hover();
  const { x, y, width } = await flag.boundingBox();
  await ada.page.mouse.down();
  await ada.page.mouse.move(x + width / 2 - 100 * (await ada.read(({ camera }) => camera.scale)), y, { steps: 4 });
  await ada.page.mouse.up();
  await eventually(async () => (await room.objects("courses"))[0].finish).toBeCloseTo(finish - 100, -1);
  await ada.press("Undo");
  expect(await room.objects("courses")).toMatchObject([{ finish }]);
  await ada.click([600, 10]);
  await ada.press("Enter the selection");
  expect(await names(room)).toEqual(["Ada"]);

  const taught = await server.class(await room.text());
  const headers = { Authorization: `Bearer ${taught.key}` };
  await fetch(`${server.origin}/api/v1/classes/${taught.id}`, { method: "PATCH", headers, body: '{"rights":"play"}' });
  const ben = await person();
  await ben.join(`${server.origin}/join`, "Ben", taught.code);
  const bens = server.roomAt(ben.page.url());
  await expect(ben.button("Start race")).toBeVisible();
  await expect(ben.button("Move the finish")).toBeHidden();
  await ben.button("Enter a machine").click();
  await ben.choose({ name: "empty.xsp", mimeType: "text/plain", buffer: Buffer.from("frce 0 1 10 0\n") }, () =>
    ben.button("A file…").click(),
  );
  await expect(ben.dialog.getByRole("alert")).toContainText("machine");
  const triangle =
    "mass 1 0 0 0 0 1 0\nmass 2 40 0 0 0 1 0\nmass 3 20 30 0 0 1 0\nspng 1 1 2 5 1 40\nspng 2 1 3 5 1 36\n";
  const file = { name: "mine.xsp", mimeType: "text/plain", buffer: Buffer.from(`+scene title "<b>Tri"\n${triangle}`) };
  await ben.choose(file, () => ben.button("A file…").click());
  await eventually(() => names(bens)).toEqual(["Ada", "<b>Tri"]);
  await expect(ben.button("Change or withdraw Ada")).toBeHidden();
  await ben.button("Change or withdraw <b>Tri").click();
  await ben.button("Withdraw").click();
  await eventually(() => names(bens)).toEqual(["Ada"]);
  expect(await bens.masses()).toHaveLength(2);
});

test("a teacher races the class's machines on the projector", async ({ server, person }) => {
  const { url, code } = await server.class(demo("walker"));
  const body = JSON.stringify({ code, name: "Cy" });
  await fetch(`${server.origin}/api/v1/classes/join`, { method: "POST", body });
  const teacher = await person();
  await teacher.page.goto(url);
  await teacher.button("Race machines").click();
  const track = teacher.dialog.getByRole("button", { name: "Creature sprint" });
  await expect(track).toBeInViewport();
  await track.click();
  await teacher.visit(
    server.origin + (await teacher.page.getByRole("link", { name: "Open the race" }).getAttribute("href")),
  );
  await expect(teacher.page.getByRole("list", { name: "Standings" })).toContainText("Cy");
  await expect(teacher.button("Menu")).toBeHidden();
  await teacher.keyboard.press("Escape");
  await expect(teacher.button("Menu")).toBeVisible();
});
