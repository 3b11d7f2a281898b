import { C, trio } from "./support/scenes.js";
import { expect, test } from "./support/test.js";

/** Presses keys, given as "m ArrowUp*3 Enter". */
async function keys(person, sequence) {
  for (const word of sequence.split(" ")) {
    const [key, times = 1] = word.split("*");
    for (let i = 0; i < times; i++) await person.keyboard.press(key);
  }
  await person.saved();
}

async function tabTo(person, control) {
  for (let stops = 0; stops < 120; stops++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await person.keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${control}`);
}

test("a pendulum is built, changed and run on the canvas with keys alone", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url());
  await keys(ada, "n ArrowUp*10 Enter m ArrowRight*8 Enter");
  await keys(ada, "l ] Enter ] Enter");
  const [nail, bob] = await room.masses();
  expect(nail.fixed).toBe(true);
  expect(bob).toBeAt([nail.x + 80, nail.y]);
  expect(await room.springs()).toMatchObject([{ a: 1, b: 2, rest_length: 80 }]);
  await expect(ada.page.locator("#announcer")).toContainText("Mass 2");

  await tabTo(ada, ada.field("Stiffness", "Selected springs"));
  await keys(ada, "4 0 Enter ArrowUp Escape");
  expect(await room.springs()).toMatchObject([{ stiffness: 41 }]);

  await keys(ada, "v Enter ArrowDown*3 Shift+ArrowLeft");
  expect((await room.masses())[1]).toBeAt([bob.x - 1, bob.y - 30]);
  await keys(ada, "Control+z");
  expect((await room.masses())[1]).toBeAt([bob.x, bob.y - 30]);
  await keys(ada, "Space");
  await expect(ada.button("Pause")).toBeVisible();
  await keys(ada, "Space , Delete");
  await expect(ada.button("Play")).toBeVisible();
  expect(await room.masses()).toEqual([nail]);
});

test("holding Enter drags", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await keys(ada, "[");
  await ada.keyboard.down("Enter");
  await keys(ada, "ArrowRight*4");
  await ada.keyboard.up("Enter");
  await ada.saved();
  expect((await room.masses())[2]).toBeAt([C[0] + 40, C[1]]);
});

test("the table of objects builds, edits and selects in place of the canvas", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url());
  await keys(ada, "t");
  await tabTo(ada, ada.field("X"));
  await keys(ada, "5 0 Tab 6 0 Enter Shift+Tab 9*4 Enter");
  expect(await room.masses()).toMatchObject([
    { x: 50, y: 60 },
    { x: 639, y: 60 },
  ]);
  await tabTo(ada, ada.button("Add spring"));
  await keys(ada, "Enter");
  await expect(ada.notices).toContainText("Tick two masses");
  await tabTo(ada, ada.page.getByRole("checkbox", { name: "Select mass 1" }));
  await keys(ada, "Space");
  await expect(ada.page.getByText("From mass 2 to mass 1")).toBeVisible();
  await tabTo(ada, ada.button("Add spring"));
  await keys(ada, "Enter");
  await tabTo(ada, ada.field("Rest length of spring 3"));
  await keys(ada, "2 5 Enter");
  expect(await room.springs()).toMatchObject([{ a: 2, b: 1, rest_length: 25 }]);

  await tabTo(ada, ada.page.getByRole("checkbox", { name: "Select mass 1" }));
  await keys(ada, "Space Delete");
  expect(await room.masses()).toMatchObject([{ x: 639 }]);
});

test("the menu and the help sheet work by keyboard", async ({ server, person }) => {
  const ada = await person((await server.room(trio())).url());
  await tabTo(ada, ada.button("Menu"));
  await keys(ada, "Enter ArrowUp Enter");
  await expect(ada.dialog).toContainText("Set rest length");
  await keys(ada, "Escape");
  await expect(ada.button("Menu")).toBeFocused();
  await keys(ada, "?");
  await expect(ada.dialog).toContainText("Right drag");
});
