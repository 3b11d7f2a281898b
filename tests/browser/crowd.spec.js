import { Guest } from "./support/guest.js";
import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** More than can be sent exactly in one frame, so that moves are rounded. */
const GUESTS = 90;

test("a crowd's cursors are small and end exactly, and its list can be searched", async ({ server, person }) => {
  const room = await server.room(trio());
  const crowd = [];
  for (const name of [...Array.from({ length: GUESTS }, (_, n) => `Guest ${n}`), "Zoë", "Teacher"]) {
    crowd.push(await new Guest().join(room, name === "Teacher" ? "host" : "view", name));
  }
  const ada = await person(room.url());
  const show = (changes) => {
    for (const [n, change] of changes.entries()) crowd[n].send({ type: "presence", ...change });
  };
  const placesAt = (step) =>
    Array.from({ length: GUESTS + 2 }, (_, n) => ({ x: 100 + n * Math.PI + step * 7.1, y: 400 - step * Math.E - n }));
  const known = (field) => ada.read(({ room }, field) => room.others.map((member) => member[field]), field);

  // The page's decoder must agree with the server's encoder, also about where a rounded move ends.
  const told = await ada.editor.evaluateHandle(({ room }) => {
    const [changes, first] = [[], room.others[0].id];
    room.applied.on(
      (it) => it.type === "presence" && changes.push(...it.members.filter(({ member }) => member === first)),
    );
    return changes;
  });
  let step = 0;
  const distanceFromPath = ({ cursor }) =>
    Math.min(
      ...Array.from({ length: step + 1 }, (_, at) =>
        Math.hypot(cursor.x - 100 - at * 7.1, cursor.y - 400 + at * Math.E),
      ),
    );
  await eventually(async () => {
    show(placesAt(++step % 20).map((cursor) => ({ cursor })));
    return (await told.jsonValue()).some((it) => distanceFromPath(it) > 1e-9);
  }).toBe(true);
  expect(Math.max(...(await told.jsonValue()).map(distanceFromPath))).toBeLessThan(3);
  const places = placesAt(step % 20);
  await eventually(() => known("cursor")).toEqual(places);

  await expect(ada.page.locator(".cursor")).toHaveText(["Teacher"]);
  const { x, y } = await ada.pixel([places[40].x, places[40].y]);
  const opacityAt = (canvas, [x, y]) => canvas.getContext("2d").getImageData(x + 4, y + 6, 1, 1).data[3];
  await eventually(() => ada.page.locator(".small-cursors").evaluate(opacityAt, [x, y])).toBeGreaterThan(128);

  const view = { x: 0.1, y: -1e-9, width: 800 / 3, height: 1e15 };
  show([{ view, draft: 2, selection: [3, 1, 2, 2 ** 40] }]);
  await eventually(() => ada.read(({ room }) => room.others[0])).toMatchObject({
    view,
    draft: 2,
    selection: [3, 1, 2, 2 ** 40],
  });

  await ada.press(`Who is here: ${GUESTS + 3}`);
  const rows = ada.page.getByRole("list", { name: "Others here" }).getByRole("listitem");
  await expect(rows).toHaveCount(50);
  await expect(rows.first()).toContainText("Teacher");
  await expect(ada.page.getByText("And 42 others.")).toBeVisible();
  await ada.page.getByRole("textbox", { name: "Find someone" }).fill("zoe");
  await expect(rows).toHaveCount(1);
  await ada.press("Follow Zoë");
  await expect(ada.page.locator(".cursor")).toHaveText(["Teacher", "Zoë"]);

  for (const guest of crowd.slice(1, -2)) guest.leave();
  await expect(ada.page.locator(".cursor")).toHaveCount(3);
  await expect(ada.page.locator(".small-cursors")).toHaveCount(0);
  show([{ cursor: null, draft: null, selection: [] }]);
  await eventually(() => ada.read(({ room }) => room.others[0])).toMatchObject({
    cursor: null,
    draft: null,
    selection: [],
  });
  for (const guest of crowd) guest.leave();
});
