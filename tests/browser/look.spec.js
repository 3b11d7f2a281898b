import { bodiesOf } from "../../client-web/public/canvas/bodies.js";
import { SceneMirror } from "../../client-web/public/scene/scene.js";
import { BOARD, demo, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** Lines for masses at `places`, and for links between the pairs of them that `links` lists, as in "1-2 2-3". */
function figure(places, links, parts = "") {
  const masses = places.map(([x, y], i) => `mass ${i + 1} ${x} ${y} 0 0 1 1`);
  const springs = links.split(" ").flatMap((pair, i) => {
    const [a, b] = pair.split("-");
    const length = Math.hypot(places[a - 1][0] - places[b - 1][0], places[a - 1][1] - places[b - 1][1]);
    return [`spng ${i + 1} ${a} ${b} 5 1 ${length}`, ...(parts ? [`+spng ${i + 1} ${parts}`] : [])];
  });
  return xsp("+format 1", ...masses, ...springs);
}

/** Two rows of three, or three of three: 1, 2 and 3 are along the bottom. */
const grid = (rows) => Array.from({ length: 3 * rows }, (_, i) => [100 + 200 * (i % 3), 100 + 150 * Math.floor(i / 3)]);
const LADDER = "1-2 2-3 4-5 5-6 1-4 2-5 3-6";
const everyPair = (count) =>
  Array.from({ length: count }, (_, a) => Array.from({ length: a }, (_, b) => `${a + 1}-${b + 1}`))
    .flat()
    .join(" ");

test("what holds its shape is filled, and what folds or is grey is left open", async ({ server, person }) => {
  const room = await server.room(figure(grid(2), `${LADDER} 1-5`, "colour ff0000"));
  const ada = await person(room.url());
  const [BRACED, LOOSE] = [
    [250, 135],
    [450, 135],
  ];
  await eventually(() => ada.colourAt(BRACED)).toBe("#ff6b6b");
  expect(await ada.colourAt(LOOSE)).toBe(BOARD);
  expect((await ada.download("Export as SVG")).bytes.toString()).toContain('fill="#ff6b6b"');

  await ada.click([200, 175]);
  expect(await ada.selection(), "a link inside a body can be picked").toEqual([14]);
  await room.run({ type: "change_springs", ids: [14], broken: true });
  await eventually(() => ada.colourAt(BRACED)).toBe(BOARD);

  /** How many faces each body of a scene has. */
  const faces = async (text) => {
    const { bodies } = bodiesOf(SceneMirror.of(await (await server.room(text)).scene()));
    return bodies.map((body) => (body.isDense ? "dense" : body.faces.length));
  };
  expect(await faces(figure(grid(3), `${LADDER} 7-8 8-9 4-7 5-8 6-9`)), "a cloth").toEqual([4]);
  expect(await faces(figure(grid(2), "1-2 2-4 4-1 3-5 5-6")), "a triangle and a chain").toEqual([1, 0]);
  expect(await faces(figure(grid(2), `${LADDER} 1-5`, "colour d0d4e0")), "steelwork").toEqual([0]);
  expect(await faces(figure(grid(2), `${LADDER} 1-5`, "style coil")), "coils").toEqual([0]);
  expect(await faces(figure(grid(3), everyPair(9))), "all joined to all").toEqual(["dense"]);
});

test("a world stands in the middle of a landscape, with one hint, and selecting never moves it", async ({
  server,
  person,
}) => {
  const room = await server.room(demo("walker"));
  const ada = await person(room.url());
  const { page } = ada;
  const { width } = await room.settings();
  const wave = page.locator(".wave-chart");
  await expect(wave).toBeVisible();
  await eventually(async () => (await ada.pixel([width / 2, 0])).x).toBeCloseTo(page.viewportSize().width / 2, 0);
  const beyondTheWall = () => Promise.all([-8, 300].map((y) => ada.colourAt([-12, y])));
  const lightness = (colour) => Number.parseInt(colour.slice(3, 5), 16);
  await eventually(async () => (await beyondTheWall())[0]).toBe("#7ccb62");
  expect(lightness((await beyondTheWall())[1])).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(async () => (await beyondTheWall())[0]).toBe("#3b8551");
  expect(lightness((await beyondTheWall())[1])).toBeLessThan(80);

  const hints = page.locator(":is(#hint, #about):visible");
  await expect(hints).toHaveId("about");
  // This mass is where the inspector usually opens.
  const place = [12, 300];
  await room.run({ type: "add_mass", x: place[0], y: place[1] });
  await eventually(async () => (await ada.shown()).length).toBe(10);
  const [pixel, chart] = [await ada.pixel(place), await wave.boundingBox()];
  await ada.click(place);
  await expect(hints).toHaveId("hint");
  expect((await page.locator("#inspector").boundingBox()).x).toBeGreaterThan(pixel.x);
  expect([await ada.pixel(place), await wave.boundingBox()]).toEqual([pixel, chart]);

  await ada.press("Mass");
  const inspector = await page.locator("#inspector").boundingBox();
  await eventually(async () => (await ada.pixel([0, 0])).x).toBeGreaterThan(inspector.x + inspector.width);
});
