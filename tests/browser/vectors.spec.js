// The rules that the client restates, checked against what the real server does. The vectors are written by
// tests/tests/files/generated/vectors.rs, which says what each one is.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { METRE, NEWTON, unitOf } from "../../client-web/public/common/units.js";
import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../../client-web/public/protocol/tables.js";
import { boxAround, lengthOf, middleOf, transformed } from "../../client-web/public/scene/geometry.js";
import {
  budgetUsed,
  isGrabLocked,
  isLocked,
  isOverBudget,
  withoutLesson,
} from "../../client-web/public/scene/locks.js";
import { SceneMirror } from "../../client-web/public/scene/scene.js";
import { secretsOf } from "../../client-web/public/scene/secrets.js";
import { tensionOf } from "../../client-web/public/scene/tension.js";
import { placeInside } from "../../client-web/public/scene/walls.js";
import { restLengthOf, Wave } from "../../client-web/public/scene/wave.js";
import { writeXsp } from "../../client-web/public/scene/xsp.js";

const { default_settings, ...vectors } = JSON.parse(
  readFileSync(new URL("../vectors/shared-rules.json", import.meta.url), "utf8"),
);

function mirrorOf(scene) {
  return SceneMirror.of({ ...scene, settings: { ...default_settings, ...scene.settings } });
}

/** The vectors have nine significant digits. */
const near = (value) => expect.closeTo(value, 4);
const nearPoint = ({ x, y }) => ({ x: near(x), y: near(y) });

/** For each rule, what the client says of a case and what the server said. */
const RULES = {
  radius: ({ radius }, scene) => [scene.masses.get(1).radius, radius],

  tension({ tension }, scene) {
    const spring = scene.springs.get(3);
    return [tensionOf(spring.parts, spring.stiffness, lengthOf(spring), restLengthOf(scene, spring)), near(tension)];
  },

  wave({ time, phase }, scene) {
    const wave = new Wave(scene);
    for (const frameTime of [0, time / 3, time + 1]) wave.advance(frameTime, true);
    wave.show(time, true);
    return [scene.shownPhase, near(phase)];
  },

  walls: ({ unhindered, end }, { settings, masses }) => [
    placeInside(settings, unhindered, masses.get(1).radius),
    nearPoint(end),
  ],

  units: ({ scale, value, si }) => [
    [METRE, NEWTON].map((unit) => value / unitOf({ scale }, unit).factor),
    [near(si), near(si)],
  ],

  secrets({ secrets, masked }, scene) {
    const names = (list) => list.map(({ id, name }) => `${id ?? "settings"} ${name}`).sort();
    const values = ([mass, spring]) => [mass.mass, spring.stiffness, spring.damping];
    return [
      [
        names(secretsOf(scene).map(({ id, property }) => ({ id, name: property.name }))),
        values([scene.masses.get(2), scene.springs.get(3)].map(withoutLesson)),
      ],
      [names(secrets), values([masked.masses[1], masked.springs[0]])],
    ];
  },

  clipboard({ lines }, { masses, springs }) {
    // The order of the parts on a line means nothing.
    const normalise = (line) => (line.startsWith("+") ? line.match(/\S+ \S+/g).sort() : line);
    const [_header, ...written] = writeXsp([...masses.values()], [...springs.values()])
      .trimEnd()
      .split("\n");
    return [written.map(normalise), lines.map(normalise)];
  },

  locks({ locked }, { settings, masses, springs }) {
    const among = (properties, objects) =>
      Object.keys(properties).filter((name) => isLocked(settings, properties[name], objects));
    const mass = among(MASS_PROPERTIES, [masses.get(1)]);
    const spring = among(SPRING_PROPERTIES, [springs.get(3)]);
    return [{ mass, spring, settings: among(SETTINGS_PROPERTIES) }, locked];
  },

  grabs: ({ locked }, { settings, masses }) => [isGrabLocked(settings, masses.get(1)), locked],

  budget: ({ length, over }, scene) => [isOverBudget(budgetUsed(scene) + length, scene.settings.budget), over],

  transforms({ transform, ends }, scene) {
    const masses = [...scene.masses.values()];
    return [masses.map((mass) => transformed(mass, middleOf(boxAround(masses)), transform)), ends.map(nearPoint)];
  },
};

test("every rule in the vectors has a check", () => {
  expect(Object.keys(RULES)).toEqual(Object.keys(vectors));
});

for (const [rule, check] of Object.entries(RULES)) {
  test(`the client agrees with the server on ${rule}`, () => {
    expect(vectors[rule].length).toBeGreaterThan(0);
    for (const vector of vectors[rule]) {
      const [client, server] = check(vector, vector.scene && mirrorOf(vector.scene));
      expect(client, JSON.stringify(vector)).toEqual(server);
    }
  });
}
