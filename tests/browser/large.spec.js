// What keeps a large scene quick to edit must give the same answers as a plain search would.

import { Selection } from "../../client-web/public/editor/selection.js";
import { KINDS } from "../../client-web/public/protocol/tables.js";
import { contains, discOf } from "../../client-web/public/scene/geometry.js";
import { isBroken } from "../../client-web/public/scene/parts.js";
import { gapToSpring, massAt, nearestMass, objectsWithin, springsNear } from "../../client-web/public/scene/picking.js";
import { Recording } from "../../client-web/public/scene/recording.js";
import { idsOf, SceneMirror } from "../../client-web/public/scene/scene.js";
import { PlainScene } from "../../client-web/public/script/plain-scene.js";
import { sheet } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** A mirror, and a function that makes a random change to it, as the server could. */
function randomlyEdited(seed) {
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  const some = (map) => [...map.values()].filter(() => random() < 0.15);
  const point = () => ({ x: 200 * random(), y: 200 * random() });
  const scene = SceneMirror.of({ settings: {}, masses: [], springs: [] });
  let lastId = 0;
  const freed = [];
  const linkParts = () =>
    pick([
      {},
      {},
      { kind: "rope" },
      { kind: "spring" },
      { solid: true, thickness: 30 },
      { style: "body" },
      { name: "A" },
    ]);
  const changes = [
    () => {
      // Undo brings back an old id, at the end of the map.
      const mass = () => ({ id: freed.pop() ?? ++lastId, ...point(), vx: 0, vy: 0, mass: 50 * random(), fixed: false });
      const masses = Array.from({ length: 12 }, mass);
      const ends = [...scene.masses.keys(), ...idsOf(masses)];
      const springs = Array.from({ length: 30 }, () => {
        return {
          id: ++lastId,
          a: pick(ends),
          b: pick(ends),
          stiffness: random(),
          rest_length: random(),
          ...linkParts(),
        };
      });
      return { type: "add", masses, springs: springs.filter(({ a, b }) => a !== b) };
    },
    () => {
      const masses = idsOf(some(scene.masses));
      const springs = [...scene.springs.values()].filter(({ a, b }) => masses.includes(a) || masses.includes(b));
      freed.push(...masses);
      return { type: "remove", masses, springs: idsOf([...new Set([...springs, ...some(scene.springs)])]) };
    },
    () => ({
      type: "set_masses",
      masses: some(scene.masses).map(({ id }) => ({ id, ...pick([point(), { fixed: true }, { name: "A" }]) })),
    }),
    () => ({
      type: "set_springs",
      springs: some(scene.springs).map(({ id }) => ({ id, stiffness: random(), ...linkParts() })),
    }),
  ];
  /** Several at once, so that objects are added and set while removals have left gaps. */
  function edit() {
    for (let left = 3; left > 0; left--)
      for (const mass of scene.apply(pick(changes)())) mass.packed.pin(mass.index, mass.x, mass.y, 0);
  }
  return { scene, edit, point, random };
}

test("the packed arrays, indexes and picking follow random edits", () => {
  const { scene, edit, point, random } = randomlyEdited(7);
  const isRope = ({ parts }) => parts.kind === "rope";
  const gone = new Map();
  for (let round = 0; round < 40; round++) {
    const before = [...scene.masses.values()];
    const selection = new Selection(
      scene,
      scene.all().filter(() => random() < 0.3),
    );
    const selected = new Set([...selection].filter((id) => selection.has(id)));
    expect(selected.size).toBe(selection.size);
    edit();
    const [masses, springs] = [[...scene.masses.values()], [...scene.springs.values()]];
    const { packed } = scene;
    for (const mass of before) if (!masses.includes(mass)) gone.set(mass, [mass.x, mass.y]);

    const row = (array, width, index) => [...array.subarray(width * index, width * (index + 1))];
    const actual = {
      masses: packed.masses.map((it, i) => [
        it.id,
        it.index,
        row(packed.shown, 2, i),
        packed.radii[i],
        packed.fixed[i],
      ]),
      springs: packed.springs.map((it, i) => [it.id, it.index, row(packed.ends, 2, i), packed.stiffnesses[i]]),
      attached: masses.map((mass) => idsOf(packed.springsOn(mass))),
      ropes: idsOf([...scene.having("spring", isRope)]).sort(),
      withParts: idsOf([...scene.springsWithParts]).sort(),
      selected: idsOf(scene.all()).filter((id) => selection.has(id)),
      gone: [...gone.keys()].map(({ shownX, shownY }) => [shownX, shownY]),
    };
    const differs = ({ parts }) => JSON.stringify(parts) !== JSON.stringify(KINDS.spring.defaults);
    const expected = {
      masses: masses.map((it, i) => [it.id, i, [it.x, it.y], it.radius, Number(it.fixed)]),
      springs: springs.map((it, i) => [it.id, i, [masses.indexOf(it.from), masses.indexOf(it.to)], it.stiffness]),
      attached: masses.map(({ id }) => idsOf(springs.filter(({ a, b }) => a === id || b === id))),
      ropes: idsOf(springs.filter(isRope)).sort(),
      withParts: idsOf(springs.filter(differs)).sort(),
      selected: idsOf([...masses, ...springs]).filter((id) => selected.has(id)),
      gone: [...gone.values()],
    };
    expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));

    const [at, reach] = [point(), 20 * random()];
    const isHit = (spring) => gapToSpring(spring, at) <= reach;
    const box = { left: at.x - 60, right: at.x + 60, bottom: at.y - 60, top: at.y + 60 };
    const isIn = (object) => scene.massesOf(object).every((mass) => contains(box, discOf(mass)));
    expect([
      massAt(scene, at, reach)?.id,
      idsOf(springsNear(scene, at, reach).filter(isHit)),
      idsOf(objectsWithin(scene, box)),
    ]).toEqual([
      nearestMass(masses, at, reach)?.id,
      idsOf(springs.filter(isHit)),
      idsOf([...masses, ...springs].filter(isIn)),
    ]);
  }
  expect(gone.size).toBeGreaterThan(50);
});

test("a script's objects follow random edits, and stay the same objects", () => {
  const { scene, edit } = randomlyEdited(11);
  const room = { scene, status: { running: false } };
  const plain = new PlainScene(room);
  const lists = (from) => [...from.list("mass"), ...from.list("spring")];
  for (let round = 0; round < 12; round++) {
    const before = lists(plain);
    // Nothing that a script does to its arrays may show later.
    plain.list("mass").reverse();
    edit();
    const after = lists(plain);
    expect(JSON.stringify(after)).toBe(JSON.stringify(lists(new PlainScene(room))));
    expect(before.every((object) => plain.find(object.id) === (scene.has(object.id) ? object : undefined))).toBe(true);
    expect(plain.find("A")).toBe(after.find(({ name }) => name === "A"));
  }
  expect(plain.find("A")).toBeDefined();
});

test("the indexes follow a link that snaps in a card's recording, and is whole again at its start", () => {
  const scene = SceneMirror.of({
    settings: { speed: 1 },
    masses: [1, 2].map((id) => ({ id, x: 10 * id, y: 0, mass: 1 })),
    springs: [{ id: 3, a: 1, b: 2, stiffness: 1, rest_length: 10, breaks_at: 50 }],
  });
  const rows = [20, 30, 200].map((x, time) => [time, x, 0]);
  const recording = new Recording(scene, { columns: ["time", "x:2", "y:2"], rows });
  const brokenAt = (seconds) => {
    recording.show(seconds);
    return idsOf([...scene.having("spring", isBroken)]);
  };
  expect([1, 2, 0].map(brokenAt)).toEqual([[], [3], []]);
});

test("edits that are too large for the socket are made all the same, and can be undone", async ({
  ownServer,
  person,
}) => {
  // The ids of the masses fit in a message, and those of the springs do not.
  await ownServer.start(["--max-message-bytes", "1500"]);
  const room = await ownServer.room(sheet(12));
  const ada = await person(room.url());
  const posts = [];
  ada.page.on("request", (request) => request.url().endsWith("/commands") && posts.push(request));
  const stiffnesses = async () => [...new Set((await room.springs()).map(({ stiffness }) => stiffness))];
  const stiffness = ada.field("Stiffness");

  await ada.keyboard.press("Control+a");
  await expect(ada.button("Make a muscle")).toBeVisible();
  // A server that has been upgraded no longer has this page's late parts.
  await ada.page.route("**/assets/**", (route) => route.fulfill({ status: 404 }));
  await ada.type("Stiffness", "300");
  await ada.page.unrouteAll();
  expect(await stiffness.inputValue()).toBe("300");
  expect([await stiffnesses(), posts.length]).toEqual([[300], 1]);

  // The inspector keeps its answers, but only until something changes.
  await room.run({ type: "change_springs", ids: [400], stiffness: 7, kind: "rope" });
  await expect(stiffness).not.toHaveValue("300");
  await expect(ada.page.locator("#inspector h2")).toContainText("144 masses, 506 links");

  // A large batch is held up on its way, and what follows waits for it. Of three steps, only the last is sent.
  const held = {};
  await ada.page.route("**/commands", (route) => Object.assign(held, { route }), { times: 1 });
  await ada.button("Make a muscle").click();
  await eventually(() => Boolean(held.route)).toBe(true);
  await ada.button("Stop moving").click();
  for (let step = 0; step < 3; step++) await ada.button("Increase Stiffness").click();
  await ada.painted();
  const moving = async () => (await room.masses()).filter(({ vx }) => vx !== 0).length;
  expect([await moving(), await ada.read(({ connection }) => connection.unanswered)]).toEqual([132, 0]);
  await held.route.continue();
  await ada.saved();
  expect([await moving(), (await room.springs()).filter(({ muscle }) => muscle).length]).toEqual([0, 495]);

  expect([await stiffnesses(), posts.length]).toEqual([[303], 3]);

  await ada.press("Delete");
  expect([await room.masses(), posts.length]).toEqual([[], 4]);
  await ada.press("Undo", "Undo");
  await eventually(stiffnesses).toEqual([300, 7]);

  await ada.keyboard.press("Control+a");
  await ownServer.stop();
  await expect(ada.saveState).not.toHaveText("Saved");
  await ada.type("Stiffness", "200");
  await expect(ada.notices).toContainText("needs the connection");
});
