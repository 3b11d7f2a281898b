import { C, demo, trioWith } from "./support/scenes.js";
import { expect, PHONE, test } from "./support/test.js";

const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 }, deviceScaleFactor: 1 };
const long = (length) => "W".repeat(length);

/** The panels, banners and bars that lie over the world, and a complaint if the world has become too small to use. */
const covering = (person) =>
  person.read(({ camera, scene: { settings } }) => {
    const [from, to] = [camera.toScreen({ x: 0, y: settings.height }), camera.toScreen({ x: settings.width, y: 0 })];
    const over = [...document.querySelectorAll("#chrome :is(.floating, .banner, #hint)")].filter((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const overlaps = left < to.x - 1 && right > from.x + 1 && top < to.y - 1 && bottom > from.y + 1;
      return overlaps && part.checkVisibility({ visibilityProperty: true });
    });
    const names = over.map((part) => part.id || part.ariaLabel || part.textContent);
    return Math.max(to.x - from.x, to.y - from.y) < 130 ? [...names, "too small"] : names;
  });

/** What reaches past a side of the screen or makes something scroll sideways, except in a table or a row that is meant to. */
const overflowing = (page) =>
  page.evaluate((width) => {
    const exempt = ".scroller, .rows, .section-links, #demos .cards, #tools, #cursors, .visually-hidden, svg";
    const parts = [...document.querySelectorAll("body *")].filter(
      (part) => part.checkVisibility() && !part.closest(exempt),
    );
    const faults = parts.filter((part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      if (part.matches("dialog, dialog > *, .popover") && (top < 0 || bottom > innerHeight + 1)) return true;
      const scrolls = getComputedStyle(part).overflowX === "auto" && part.scrollWidth > part.clientWidth + 1;
      return scrolls || left < -1 || right > width + 1;
    });
    const wide = document.documentElement.scrollWidth > width ? ["the page"] : [];
    return [...wide, ...faults.slice(0, 3).map((part) => part.outerHTML.slice(0, 70))];
  }, SMALL_PHONE.viewport.width);

test("on a small phone, nothing lies over the world", async ({ server, person }) => {
  const room = await server.room(trioWith("frce 0 1 10 0", "+spng 1 muscle 0.5"));
  const ada = await person(room.url("host"), { device: SMALL_PHONE });
  const check = async (place) => {
    await expect.poll(() => covering(ada), { message: place, intervals: [20, 50] }).toEqual([]);
  };
  await expect(ada.button("Wave")).toBeVisible();
  await check("the wave's chip");
  for (const [opens, closes] of [
    ["Wave", "Wave"],
    ["Measure", "Close the instruments"],
    ["World", "Close the panel"],
    ["Shapes", "Select"],
    ["Chain", "Select"],
  ]) {
    await ada.press(opens);
    if (closes.startsWith("Close")) await expect(ada.button(closes)).toBeVisible();
    await check(opens);
    await ada.press(closes);
  }
  await check("at rest");
  const before = await ada.pixel(C);
  await ada.swipe(C);
  await check("a selection");
  expect(await ada.pixel(C)).toEqual(before);
  await ada.press("1 mass");
  await check("the inspector");
  await ada.press("1 mass");

  await ada.page.setViewportSize({ width: 640, height: 360 });
  for (const tool of ["Shapes", "Chain", "Chain tool", "Select", "Wave"]) {
    await ada.press(tool);
    await check(`${tool} on its side`);
  }
  await ada.page.setViewportSize(SMALL_PHONE.viewport);

  for (const name of ["lesson-period", "build-and-simulate"]) {
    await ada.visit((await server.room(demo(name))).url());
    await expect(ada.page.locator("#instruments:visible, #modes:visible")).toBeVisible();
    await check(name);
  }

  for (const name of ["lesson-bridge", "lesson-period"]) {
    const { id, code, key } = await server.class(demo(name));
    await ada.join(`${server.origin}/join#${code}`, "Ada");
    const showing = server.roomAt(ada.page.url()).id;
    const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
    const body = JSON.stringify({ frozen: true, showing });
    await fetch(`${server.origin}/api/v1/classes/${id}`, { method: "PATCH", headers, body });
    await expect(ada.banners).toContainText("watching your room");
    await check(`${name} shown to the class`);
    await ada.visit(`${server.origin}/r/${showing}#${key}`);
    await expect(ada.banners).toContainText("Dashboard");
    await check(`${name} for the teacher`);
  }
});

test("on a small phone, long names push nothing off the screen", async ({ ownServer, person }) => {
  const server = await ownServer.start();
  const scene = trioWith(`+scene title "${long(80)}"`, `+scene description "${long(200)}"`, "+spng 1 hide_stiffness 1");
  const room = await server.room(scene);
  const ada = await person(room.url("host"), { device: SMALL_PHONE, name: long(32) });
  const check = async (place, sign) => {
    if (sign) await expect(sign.first()).toBeVisible();
    await ada.painted();
    expect(await overflowing(ada.page), place).toEqual([]);
  };
  const dialog = (name) => ada.page.getByRole("dialog", { name });
  const close = () => ada.button("Close").last().click();

  const ben = await person(room.url(), { name: `B${long(31)}` });
  await ben.drag([C, [320, 420]]);
  await ada.press("Who is here: 2");
  await ada.page.getByRole("button", { name: /^Follow/ }).click();
  await check("members", ada.button("Stop following"));
  await ada.press("Who is here: 2", "Stop following", "Share");
  await check("sharing", ada.field("Link"));
  await close();
  await ada.menu("Keys and deletion…");
  await ada.press("Delete the room…");
  await check("deleting the room", dialog("Delete this room?"));
  await close();
  await ada.menu("Save to the library…");
  await check("saving", ada.field("Name"));
  await ada.press("Save");
  await check("saved", ada.notices.getByText("as version 1"));

  await ada.menu("History and versions");
  await ada.press("Name it…");
  await ada.field("Name").fill(long(60));
  await ada.press("Save");
  await ada.page.locator(".entries li > button", { hasText: long(60) }).click();
  await check("versions");
  await ada.press(`Delete ${long(60)}`);
  await check("deleting a version", dialog(/^Delete/));
  await close();
  await ada.press("People");
  await ada.page.getByRole("button", { name: /^Revert B/ }).click();
  await check("reverting", dialog(/^Revert/));

  await ada.page.goto(server.origin);
  await check("home", ada.page.locator("#library li"));
  await ada.page.locator("#library .card").click();
  await check("a library scene", ada.button("Delete…"));
  await ada.button("Delete…").click();
  await check("deleting a scene", dialog(/^Delete/));

  const { code, url } = await server.class(scene);
  await ada.join(`${server.origin}/join#${code}`, long(32));
  await ada.press("Table");
  await ada.field("x").fill("1");
  await ada.keyboard.press("Enter");
  await check("the class table", ada.page.getByRole("button", { name: /^Remove W/ }));
  await ada.page.goto(`${server.origin}/join`);
  await check("returning", ada.page.locator(".place"));
  await ada.page.goto(url);
  await ada.page.getByRole("button", { name: /^Show W/ }).click();
  await check("the dashboard", ada.button("Stop showing"));
  await ada.page.locator(".pupil").click();
  await check("a pupil", ada.button("Remove…"));
  await ada.button("Remove…").click();
  await check("removing a pupil", dialog(/^Remove/));
  await close();
  for (const name of ["Show large", "Hidden values"]) {
    await ada.button(name).click();
    await check(name, ada.dialog);
    await close();
  }
  await ada.button("Hand out a scene").click();
  await ada.button("Library").click();
  await check("handing out", ada.dialog.getByText(long(80)));
});
