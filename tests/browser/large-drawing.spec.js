import { sheetWith } from "./support/large-scenes.js";
import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** With 1,600 masses and 6,162 links, a sheet of this side is a large scene. */
const SIDE = 40;
const PARTS = [
  "",
  "kind rope",
  "kind strut",
  "kind stick colour 22b573",
  "muscle 0.4 muscle_phase 0.3",
  "muscle 0.4 own_speed 1 own_phase 0.6",
  "style coil",
  "broken 1",
  "style hidden",
];

/** Runs in the page, and leaves there what the checks below share. */
async function prepare() {
  const paths =
    "canvas/large/draw canvas/large/raster canvas/large/ink canvas/large/looks canvas/large/shades canvas/tints canvas/scenery";
  const more = "canvas/draw-scene canvas/pen canvas/camera canvas/palette scene/scene";
  const modules = await Promise.all(`${paths} ${more}`.split(" ").map((path) => import(`/assets/${path}.js`)));
  const client = Object.assign({}, ...modules);
  const blank = (width, height) => {
    const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    context.fillStyle = "#ffffff";
    context.fillRect(0, 0, width, height);
    return context;
  };
  const pixelsOf = (context) => context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;
  /** The largest difference between two pictures in any colour, out of 255, once each is averaged over squares. */
  const difference = (a, b, side = 1) => {
    const [{ width, height }, first, second] = [a.canvas, pixelsOf(a), pixelsOf(b)];
    const sums = new Int32Array(4 * width * height);
    for (let at = 0; at < first.length; at++) {
      const [x, y] = [(at >> 2) % width, Math.floor((at >> 2) / width)];
      sums[4 * ((y - (y % side)) * width + x - (x % side)) + (at & 3)] += first[at] - second[at];
    }
    return sums.reduce((most, sum) => Math.max(most, Math.abs(sum)), 0) / side ** 2;
  };
  globalThis.kit = { ...client, blank, difference };
}

test("what is drawn into pixels is what paths would draw", async ({ unbundled, person }) => {
  const wire = await (await unbundled.room(sheetWith(SIDE, (link) => PARTS[link % PARTS.length]))).scene();
  for (const [i, mass] of wire.masses.entries()) {
    Object.assign(mass, { x: mass.x + 3 * Math.sin(i), y: mass.y + 3 * Math.cos(7 * i) });
    Object.assign(mass, [{}, { radius: 3, colour: "d6336c" }, { radius: 2, shape: "box" }, {}][i % 4]);
  }
  // As a pupil gets a hidden stiffness.
  delete wire.springs[8].stiffness;
  const { page } = await person();
  await page.goto(`${unbundled.origin}/join`);
  await page.evaluate(prepare);

  await test.step("lines and discs, also across the edges and far beyond them", async () => {
    const differences = await page.evaluate(() => {
      const { Raster, inkOf, SUBPIXELS, OPAQUE, blank, difference } = kit;
      const raster = new Raster(64, 48);
      const compare = (inPixels, asPath) => {
        const [own, expected] = [blank(64, 48), blank(64, 48)];
        inPixels(inkOf("#c03010"));
        raster.finishLines();
        raster.paint(own, 1, { left: -9, right: 99, bottom: -9, top: 99 });
        expected.fillStyle = expected.strokeStyle = "#c03010";
        asPath(expected);
        return difference(own, expected, 4);
      };
      const line = ([x0, y0, x1, y1, width, near = [x0, y0, x1, y1]]) =>
        compare(
          (ink) => raster.line(Float64Array.of(x0, y0, x1, y1), 0, 1, ink, width * SUBPIXELS, OPAQUE),
          (context) => {
            context.lineWidth = width;
            context.stroke(new Path2D(`M${near.join(" ")}`));
          },
        );
      const disc = ([x, y, radius, ring = 0, isSquare = false]) =>
        compare(
          (ink) => raster.disc(Float64Array.of(x, y), 0, ink, radius * SUBPIXELS, ring * SUBPIXELS, isSquare),
          (context) => {
            if (isSquare) context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
            else context.arc(x, y, radius, 0, 7);
            context.lineWidth = ring;
            context[ring ? "stroke" : "fill"]();
          },
        );
      const lines = [
        [5.3, 7.7, 58.1, 20.2, 0.5],
        [40.6, 44, 31, 2.5, 2],
        [10, 9.5, 50, 9.5, 3],
        [21.5, 21.5, 22.6, 22.1, 1],
        [-30, 70, 90, -20, 6],
        [63.5, -10, 63.5, 99, 4],
        [-1e9, 20 - 5e8, 1e9, 20 + 5e8, 2, [-20, 10, 80, 60]],
        [5, -40, 60, -40, 3],
        [5, 1e9, 60, 1e9, 3, [0, 0]],
        [9, 9, 9, 9, 3],
        [Number.NaN, 9, 30, 30, 2, [0, 0]],
        [40, 18, 29.5, 27.2, 0.5],
        [25.2, 17, 27, 30, 1],
      ];
      const discs = [
        [21.5, 21.5, 0.5],
        [20.4, 20.9, 3],
        [30, 24, 6, 2],
        [30.6, 24.1, 5, 0, true],
        [30, 24, 20],
        [62, 2, 9],
        [1, 46, 15, 2, true],
        [-300, 24, 330],
        [90, 24, 5],
        [Number.NaN, 24, 5],
      ];
      return [...lines.map((it) => [it, line(it)]), ...discs.map((it) => [it, disc(it)])];
    });
    expect(differences.filter(([, difference]) => !(difference < 16))).toEqual([]);
  });

  await test.step("the same shades", async () => {
    const { own, expected } = await page.evaluate((wire) => {
      const { SceneMirror, Looks, findForces, shadeOf, byStrain, byDisplacement, firstLinksOf, displacementOf } = kit;
      const scene = Object.assign(SceneMirror.of(wire), { shownPhase: 0.15 });
      const { springs, masses } = scene.packed;
      const [looks, forces, firsts] = [new Looks(scene.packed), new Float64Array(springs.length), firstLinksOf(scene)];
      const usual = findForces(scene, looks, forces);
      const shades = new Map(byStrain(scene).flatMap((links, shade) => links.map((link) => [link, shade])));
      const displacements = byDisplacement(scene);
      return {
        own: [
          [...forces].map((force) => shadeOf(force, usual)),
          masses.map((_, i) => displacementOf(scene, looks, i, firsts[i])),
        ],
        expected: [springs.map((link) => shades.get(link)), masses.map((mass) => displacements.get(mass))],
      };
    }, wire);
    expect(new Set(own[0]).size).toBe(11);
    expect(own.map(String)).toEqual(expected.map(String));
  });

  await test.step("a mass with a rare look is shaded by a link that is not drawn with it", async () => {
    const [own, expected] = await page.evaluate((wire) => {
      const { SceneMirror, Camera, Pen, canvasSurface, currentPalette, drawObjects, byDisplacement, blank } = kit;
      const scene = SceneMirror.of({ ...wire, settings: { ...wire.settings, colouring: "displacement" } });
      scene.apply({ type: "set_masses", masses: [{ id: 500, outline: true }] });
      const camera = Object.assign(new Camera(), { x: 320, y: 320, scale: 0.1, width: 60, height: 60 });
      const part = drawObjects(new Pen(canvasSurface(blank(60, 60)), camera), scene, currentPalette());
      return [part, scene].map((it) => byDisplacement(it).get(scene.masses.get(500)));
    }, wire);
    expect(own).toEqual(expect.any(Number));
    expect(own).toBe(expected);
  });

  await test.step("a whole scene, as it is edited and zoomed into", async () => {
    const found = await page.evaluate((wire) => {
      const { SceneMirror, Camera, Pen, canvasSurface, currentPalette, drawObjects, blank, difference } = kit;
      const camera = Object.assign(new Camera(), { x: 320, y: 320, scale: 1, width: 300, height: 300 });
      const draw = (scene, { density = 1, asPaths = false } = {}) => {
        const context = blank(300 * density, 300 * density);
        context.scale(density, density);
        const pen = new Pen({ ...canvasSurface(context), context: asPaths ? undefined : context }, camera);
        pen.leastRadius = 1;
        const part = drawObjects(pen, scene, currentPalette(), "running");
        return Object.assign(context, { paths: part.springs.size });
      };
      const scene = SceneMirror.of(wire);
      const first = draw(scene);
      const fromPaths = [1, 1.5].map((density) =>
        difference(draw(scene, { density }), draw(scene, { density, asPaths: true }), 50 * density),
      );

      const changes = [
        { type: "remove", masses: [], springs: wire.springs.slice(2000, 2500).map(({ id }) => id) },
        { type: "set_springs", springs: wire.springs.slice(3000, 3700).map(({ id }) => ({ id, colour: "ff0000" })) },
        { type: "set_masses", masses: wire.masses.slice(800, 900).map(({ id }) => ({ id, fixed: true })) },
        {
          type: "add",
          masses: [],
          springs: [{ ...wire.springs[0], id: 99_999, b: 1500, style: "coil", colour: "0000ff" }],
        },
      ];
      const fresh = SceneMirror.of(wire);
      for (const change of changes) {
        scene.apply(change);
        fresh.apply(change);
        draw(scene);
      }
      const edited = draw(scene);
      const edits = { show: difference(edited, first), differ: difference(edited, draw(fresh)), paths: edited.paths };

      const isCrowdedAt = (scale) => {
        camera.scale = scale;
        return draw(scene).paths === edited.paths;
      };
      let scale = 1;
      while (scale < 20 && isCrowdedAt(scale)) scale *= 1.1;
      const zooming = [isCrowdedAt(scale / 1.1), isCrowdedAt(scale / 2), isCrowdedAt(scale / 1.1)];
      return { paths: first.paths, fromPaths, edits, zooming };
    }, wire);
    expect(found.paths).toBe(0);
    for (const difference of found.fromPaths) expect(difference).toBeLessThan(25);
    expect(found.edits.show).toBeGreaterThan(100);
    expect(found.edits.differ, "edits leave nothing stale").toBe(0);
    expect(found.edits.paths, "links with rare looks are drawn in full").toBeGreaterThan(0);
    expect(found.zooming, "near the threshold, the drawing stays as it was").toEqual([false, true, true]);
  });

  await test.step("a fabric that is too fine for lines is smooth, and has their colour", async () => {
    const [patches, lines] = await page.evaluate((wire) => {
      const { SceneMirror, Camera, Pen, canvasSurface, currentPalette, drawObjects, blank } = kit;
      const masses = wire.masses.map(({ id }, i) => ({ id, x: 10 * (i % 40), y: -12 * Math.floor(i / 40), mass: 1 }));
      const springs = wire.springs.map(({ id, a, b, rest_length }) => ({ id, a, b, rest_length, stiffness: 1 }));
      // A loose mass that comes first must still be in front.
      masses.unshift({ id: 99_998, x: 40, y: -40, mass: 1000 });
      const scene = SceneMirror.of({ settings: wire.settings, masses, springs });
      return [0.29, 0.31].map((scale) => {
        const context = blank(160, 160);
        const camera = Object.assign(new Camera(), { x: 200, y: -240, scale, width: 160, height: 160 });
        drawObjects(
          Object.assign(new Pen(canvasSurface(context), camera), { leastRadius: 1 }),
          scene,
          currentPalette(),
        );
        const { data } = context.getImageData(50, 50, 60, 60);
        const [red, green, blue] = [0, 1, 2].map((channel) => data.filter((_, at) => at % 4 === channel));
        const mean = [red, green, blue].map((values) => values.reduce((sum, value) => sum + value) / values.length);
        const [loose] = context.getImageData(camera.screenX(40), camera.screenY(-40), 1, 1).data;
        return { mean, loose, spread: Math.max(...green) - Math.min(...green) };
      });
    }, wire);
    expect([patches.loose, lines.loose]).toEqual([0x23, 0x23]);
    expect(patches.spread).toBeLessThan(lines.spread / 3);
    expect(lines.mean[0] - lines.mean[2], "it is stretched, so orange").toBeGreaterThan(20);
    for (const [i, mean] of patches.mean.entries()) expect(Math.abs(mean - lines.mean[i])).toBeLessThan(12);
  });

  await test.step("a background that is kept is the one that would be drawn", async () => {
    const differences = await page.evaluate((wire) => {
      const { SceneMirror, Camera, Pen, canvasSurface, currentPalette, drawWorld, blank, difference } = kit;
      const springs = [{ ...wire.springs[0], style: "ground" }];
      const scene = SceneMirror.of({ ...wire, masses: wire.masses.slice(0, 2), springs });
      const camera = Object.assign(new Camera(), { x: 320, y: 250, scale: 0.3, width: 240, height: 200 });
      const [kept, palette] = [blank(240, 200), currentPalette()];
      const pen = new Pen(canvasSurface(kept), camera);
      return [
        () => {},
        () => camera.pan(9, 4),
        () => Object.assign(scene.packed.masses[0], { shownX: 20 }),
        () => scene.apply({ type: "set_settings", settings: { backdrop: "garden" } }),
      ].map((change) => {
        change();
        const expected = blank(240, 200);
        drawWorld(new Pen(canvasSurface(expected), camera), scene, palette);
        for (let frame = 0; frame < 3; frame++) drawWorld(pen, scene, palette);
        return difference(kept, expected);
      });
    }, wire);
    expect(differences).toEqual([0, 0, 0, 0]);
  });
});

test("a card shows a scene that is too large to draw as paths", async ({ unbundled, person }) => {
  const { settings } = await (await unbundled.room(trio())).scene();
  const placeOf = (n) => ({ x: 20 + 3 * (n % 200), y: 20 + 4 * Math.floor(n / 200) });
  const masses = Array.from({ length: 20_000 }, (_, n) => ({ id: n + 1, ...placeOf(n), mass: 1, colour: "ff00ff" }));
  const { page } = await person();
  await page.route("**/large.json", (route) => route.fulfill({ json: { settings, masses, springs: [] } }));
  await page.goto(`${unbundled.origin}/join`);
  await page.evaluate(async () => {
    const { livePicture } = await import("/assets/ui/live-picture.js");
    const canvas = livePicture(document.body, { path: "/large.json" });
    canvas.style.width = "200px";
    document.body.prepend(canvas);
  });
  const magentaShare = await page.locator("canvas.drawn").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += data[at + 1] + 100 < Math.min(data[at], data[at + 2]);
    return count / (data.length / 4);
  });
  expect(magentaShare).toBeGreaterThan(0.1);
});

test("a room that grows large shows its links and everyone's selection, from afar and close up", async ({
  server,
  person,
}) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await room.run({ type: "replace", xsp: sheetWith(SIDE, () => "colour 00c000") });

  /** Whether the canvas has much of a colour that is close to this one. */
  const shows = (colour) =>
    ada.page.locator("#canvas").evaluate((canvas, colour) => {
      const { data } = canvas.getContext("2d").getImageData(canvas.width / 2 - 150, 150, 300, 300);
      const wanted = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += wanted.every((it, i) => Math.abs(data[at + i] - it) < 40);
      return count > 300;
    }, colour);
  const [GREEN, OWN] = ["#00c000", "#5746e3"];
  await eventually(() => shows(GREEN)).toBe(true);
  expect(await shows(OWN)).toBe(false);
  await ada.keyboard.press("Control+a");
  await eventually(() => shows(OWN)).toBe(true);
  await ada.moveTo([320, 320]);
  await ada.read(({ camera }) => camera.zoom(6));
  await ada.painted();
  expect([await shows(OWN), await shows(GREEN)]).toEqual([true, false]);
  await ada.keyboard.press("Escape");
  await eventually(() => shows(GREEN)).toBe(true);
  await ada.read(({ camera }) => camera.zoom(1 / 6));
  const ben = await person(room.url(), { name: "Ben" });
  await ben.keyboard.press("Control+a");
  await eventually(async () => (await ada.other())?.selection?.length).toBeGreaterThan(200);
  const his = await ada.page.evaluate(
    async (member) => (await import("/assets/canvas/palette.js")).colourOf(member),
    await ada.other(),
  );
  await eventually(() => shows(his)).toBe(true);
  expect((await ada.download("Export as SVG")).bytes.toString()).toContain(`stroke="${GREEN}"`);
});
