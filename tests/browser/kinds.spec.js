// The client handles any kind of object that `KINDS` declares. These tests declare two that the server lacks, and stand
// between the page and the real server to play the server's part for those two.

import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** One kind that refers to three masses by name, and one that refers to a list of them. */
const DECLARATIONS = `
const { stiffness, locked } = SPRING_PROPERTIES;
const kind = (list, references) => ({ list, references, properties: { stiffness, locked }, defaults: {} });
Object.assign(KINDS, { elbow: kind("elbows", ["a", "pivot", "b"]), patch: kind("patches", ["masses"]) });
`;
const OBJECTS = {
  elbows: [{ id: 101, a: 1, pivot: 3, b: 2, stiffness: 20, locked: false }],
  patches: [{ id: 102, masses: [2, 3], stiffness: 7, locked: true }],
};

/** Ada in a room that has those objects. Commands are kept from the server, and acknowledged. */
async function enter(server, person) {
  const ada = await person();
  await ada.page.route("**/tables.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()) + DECLARATIONS });
  });
  const commands = [];
  let send;
  await ada.page.routeWebSocket(/./, (page) => {
    const upstream = page.connectToServer();
    send = (event) => page.send(JSON.stringify(event));
    upstream.onMessage((data) => {
      const event = typeof data === "string" && JSON.parse(data);
      if (event.type === "welcome") send({ ...event, scene: { ...event.scene, ...OBJECTS } });
      else page.send(data);
    });
    page.onMessage((data) => {
      const { type, seq, command } = JSON.parse(data);
      if (type !== "command") return upstream.send(data);
      commands.push(command.type === "keep_design" ? command.command : command);
      send({ type: "ack", seq, result: {} });
    });
  });
  await ada.visit((await server.room(trio())).url());
  return { ada, commands, change: (...changes) => send({ type: "objects_changed", by: null, changes }) };
}

test("objects of a new kind are selected, inspected, edited, locked and deleted", async ({ unbundled, person }) => {
  const { ada, commands, change } = await enter(unbundled, person);
  await ada.drag([
    [250, 450],
    [450, 150],
  ]);
  expect(await ada.selection(), "a box takes what lies wholly inside it").toEqual([2, 3, 102]);
  await ada.keyboard.press("Control+a");
  await expect(ada.page.locator("#inspector h2")).toContainText(/3.masses, 1.spring, 1.elbow, 1.patch/);

  await expect(ada.field("Stiffness", "Selected patches")).not.toBeEditable();
  await ada.type("Stiffness", "30", "Selected elbows");
  expect(commands).toEqual([{ type: "change_elbows", ids: [101], stiffness: 30 }]);
  change({ type: "set_elbows", elbows: [{ id: 101, stiffness: 31 }] });
  await expect(ada.field("Stiffness", "Selected elbows")).toHaveValue("31");

  await ada.press("Delete");
  expect(commands[1]).toEqual({ type: "delete", ids: [1, 2, 3, 4, 101, 102] });
  change({ type: "remove", masses: [], springs: [], elbows: [101] });
  await eventually(() => ada.selection()).toEqual([1, 2, 3, 4, 102]);
});

test("an object of a new kind is listed, and is copied with its masses", async ({ unbundled, person }) => {
  const { ada, change } = await enter(unbundled, person);
  change({ type: "add", masses: [], springs: [], patches: [{ id: 103, masses: [3, 1], stiffness: 9, locked: true }] });
  await ada.keyboard.press("t");
  const copied = async (name) => {
    await ada.flip(name);
    await ada.menu("Copy");
    await ada.flip(name);
    const text = await ada.page.evaluate(() => JSON.parse(localStorage["springroom.clipboard"]));
    return text.trimEnd().split("\n").slice(1);
  };
  const [first, second, third] = ["200 200", "400 200", "300 400"].map((place) => `${place} 0 0 1 1`);
  expect(await copied("Select elbow 101 (1 to 3 to 2)")).toEqual([
    "+format 1",
    ...[`mass 1 ${first}`, `mass 2 ${second}`, `mass 3 ${third}`],
    "+elbow 1 stiffness 20 a 1 pivot 3 b 2 locked 0",
  ]);
  expect(await copied("Select patch 103 (3 to 1)"), "only a host's copy keeps a lock").toEqual([
    "+format 1",
    ...[`mass 1 ${first}`, `mass 2 ${third}`],
    "+patch 1 masses 2 1",
    "+patch 1 stiffness 9 locked 0",
  ]);
});
