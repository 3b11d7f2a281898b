// The mirror and the clipboard's text, against the real reader. No page is needed.

import { readFileSync } from "node:fs";
import { SceneMirror } from "../../client-web/public/scene/scene.js";
import { writeXsp } from "../../client-web/public/scene/xsp.js";
import { fromRoot } from "./support/server.js";
import { expect, test } from "./support/test.js";

const LISTS = ["masses", "springs", "hinges", "notes", "controls", "readouts"];

async function objectsOf(room) {
  return Object.fromEntries(await Promise.all(LISTS.map(async (list) => [list, await room.objects(list)])));
}

test("names, notes, controls and readouts are copied whole, and never without their objects", async ({ server }) => {
  const original = await objectsOf(
    await server.room(readFileSync(fromRoot("tests/fuzz/found/reader/lab.xsp"), "utf8")),
  );
  const scene = SceneMirror.of({ settings: {}, ...original });
  const copy = async (isChosen) => {
    const others = scene.all().filter((object) => object.objectKind !== "mass" && isChosen(object));
    const text = writeXsp([...scene.masses.values()], others);
    expect(text).toContain("+format 3\n");
    return objectsOf(await server.room(text));
  };
  expect(await copy(() => true)).toEqual(original);

  const withoutRod = await copy(({ parts }) => parts.name !== "Rod");
  expect(withoutRod.controls.map(({ property }) => property)).toEqual(["rest_angle", "mass", "gravity_strength", "vx"]);
  expect(withoutRod.readouts.map(({ quantity }) => quantity)).toEqual(["time"]);
});
