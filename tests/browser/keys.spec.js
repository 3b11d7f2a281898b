import { readFile } from "node:fs/promises";
import { readKeys, writeKeys } from "../../client-web/public/library/keys-file.js";
import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const stored = (page) => page.evaluate(() => JSON.stringify({ ...localStorage }));
const listed = (page, list) => page.locator(`#${list} strong`);

/** Lets writes reach the server, and loses their answers. Gives a way to list those writes' `Idempotency-Key`s. */
async function loseAnswers({ devtools }, urlPatterns, times) {
  const lost = [];
  devtools.on("Fetch.requestPaused", ({ requestId, request }) => {
    const passes = request.method === "GET" || lost.length === times;
    if (!passes) lost.push({ url: request.url, once: request.headers["Idempotency-Key"] });
    const errorReason = "ConnectionReset";
    // The page may have closed meanwhile.
    devtools.send(passes ? "Fetch.continueRequest" : "Fetch.failRequest", { requestId, errorReason }).catch(() => {});
  });
  await devtools.send("Fetch.enable", {
    patterns: urlPatterns.map((urlPattern) => ({ urlPattern, requestStage: "Response" })),
  });
  return (ending) => lost.filter(({ url }) => url.endsWith(ending)).map(({ once }) => once);
}

async function replaceKeys(room, roles) {
  const headers = { Authorization: `Bearer ${room.keys.host}` };
  const request = { method: "POST", headers, body: JSON.stringify({ roles }) };
  return (await fetch(`${room.server.origin}/api/v1/rooms/${room.id}/keys`, request)).json();
}

async function load({ page }, text) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Load keys" }).click();
  await (await chooser).setFiles({ name: "keys.json", mimeType: "application/json", buffer: Buffer.from(text) });
}

test("no key is crowded out, untouched copies are set apart, and all keys travel in a file", async ({
  server,
  person,
}) => {
  const [room, lesson] = [await server.room(trio('+scene title "Mine"')), await server.class(trio())];
  const save = () => fetch(`${server.origin}/api/v1/scenes/carried`, { method: "PUT", body: trio() });
  const sceneKey = (await (await save()).json()).key;
  const ada = await person();
  const { page } = ada;
  await page.goto(server.origin);
  // As the first release left them, with its list of rooms full.
  const others = Array.from({ length: 29 }, (_, n) => ({ id: `r${n}`, key: "k", role: "view", title: "", visited: 2 }));
  const released = {
    recent: [...others, { id: room.id, key: room.keys.host, role: "host", title: "Mine", visited: 1 }],
    taught: [{ id: lesson.id, key: lesson.key, code: lesson.code, title: "Year 9", visited: 1 }],
    attended: [{ key: "pupil", code: "BCDFGH", name: "Zoë", visited: 1 }],
    "scene-key.carried": sceneKey,
  };
  await page.evaluate((items) => {
    for (const [name, value] of Object.entries(items)) localStorage[`springroom.${name}`] = JSON.stringify(value);
    // A copied scene has taken all the space that is left.
    for (let size = 1 << 23, text = ""; size >= 1; size >>= 1) {
      try {
        localStorage["springroom.clipboard"] = `"${text}${"x".repeat(size)}"`;
        text += "x".repeat(size);
      } catch {}
    }
  }, released);

  const home = (await person(null, { beside: ada })).page;
  await home.goto(server.origin);
  await page
    .locator("#demos")
    .getByRole("button", { name: /^Jelly/ })
    .first()
    .click();
  await ada.entered();
  await ada.press("Single step", "Play");
  const [held] = await ada.shown();
  await ada.drag([held, [320, 400]]);
  await ada.press("Back to start");
  await expect(listed(home, "untouched")).toHaveCount(1);
  await expect(home.getByRole("button", { name: "Show all 30" })).toBeVisible();
  await ada.menu("Select all");
  await ada.keyboard.press("Delete");
  await expect(home.locator("#untouched-section")).toBeHidden();
  await home.getByRole("button", { name: "Show all 31" }).click();
  await expect(listed(home, "recent").last()).toHaveText("Mine");

  // Two tabs write at the same moment.
  const flood = (tab) =>
    tab.evaluate(async () => {
      const { attended } = await import("/assets/common/stored-classes.js");
      for (let n = 0; n < 50; n++) attended.remember({ key: location.pathname + n, code: "B", name: "", visited: 0 });
    });
  await Promise.all([flood(page), flood(home)]);
  await eventually(async () => (await stored(home)).match(/springroom\.attended\./g).length).toBe(100);

  await home.getByRole("button", { name: "Save your keys" }).click();
  const download = home.waitForEvent("download");
  await home.getByRole("button", { name: "Save the file" }).click();
  const file = await readFile(await (await download).path(), "utf8");

  const elsewhere = await person(room.url("view"));
  await elsewhere.page.evaluate(() => localStorage.setItem("springroom.scene-key.carried", '"dead"'));
  await elsewhere.page.goto(server.origin);
  await load(elsewhere, trio());
  await expect(elsewhere.dialog).toContainText("not a file of Springroom keys");
  await elsewhere.button("Close").click();
  await load(elsewhere, file);
  await expect(elsewhere.dialog).toContainText(/31\srooms, 1\sclass, 101\spupil's places and 1\slibrary scene/);
  await elsewhere.button("Close").click();
  await expect(elsewhere.page.getByRole("link", { name: /Mine/ })).toHaveAttribute("href", room.url("host", ""));
  const merged = await stored(elsewhere.page);
  for (const key of [room.keys.view, sceneKey]) expect(merged).toContain(key);

  await load(elsewhere, file.replace(sceneKey, "dead").replace(server.origin, "http://classroom.test"));
  await elsewhere.button("Load them").click();
  await expect(elsewhere.page.getByRole("dialog", { name: "Keys loaded" })).toBeVisible();
  expect(JSON.parse(await stored(elsewhere.page))).toEqual(JSON.parse(merged));
  await elsewhere.keyboard.press("Escape");
  await elsewhere.page.getByRole("link", { name: /Year 9/ }).click();
  await expect(elsewhere.page.locator("#dashboard")).toBeVisible();
});

test("a file of keys is read whole, or refused with the cause", async () => {
  const room = { id: "a", key: "k", role: "host", title: "<b>\n", visited: 1, untouched: true };
  const owed = [
    { once: "1", visited: 1, scene: "a" },
    { once: "2", visited: 1, room: "a", key: "k", roles: ["host"] },
  ];
  const keys = { server: "http://a", admin: "k", rooms: [room], classes: [], places: [], scenes: [], owed };
  const text = await writeKeys(keys).text();
  const read = (...parts) => readKeys(new Blob(parts));
  // An earlier release wrote no list of lessons.
  expect(await read("\ufeff", text.replaceAll("\n", "\r\n"))).toEqual({ ...keys, lessons: [] });
  const changed = (patch) => JSON.stringify({ ...JSON.parse(text), ...patch });
  for (const [contents, cause] of [
    ["", "is empty"],
    [new Uint8Array(20_000_001), "over 20 MB"],
    [Buffer.from(`\ufeff${text}`, "utf16le"), "UTF-8"],
    ["null", "not a file of Springroom keys"],
    ['{"masses": []}', "not a file of Springroom keys"],
    [changed({ version: 2 }), "newer Springroom"],
    [changed({ scenes: 7 }), "no list of “scenes”"],
    [changed({ rooms: [room, null] }), "number 2 of its “rooms” is not an object"],
    [changed({ rooms: [{ ...room, id: "../c/a" }] }), "a wrong “id”"],
    [changed({ rooms: [{ ...room, key: undefined }] }), "no “key”"],
  ]) {
    await expect(read(contents)).rejects.toThrow(cause);
  }
  for (let end = 40; end < text.length - 1; end++) await expect(read(text.slice(0, end))).rejects.toThrow("cut short");
});

test("neither a proxy's 404 nor the server's own erases a teacher's key or a pupil's place", async ({
  server,
  person,
}) => {
  const lesson = await server.class(trio());
  const ada = await person();
  const { page } = ada;
  const lost = await loseAnswers(ada, ["*/classes/join"], 1);
  await ada.join(`${server.origin}/join#${lesson.code}`, "Ada");
  const [place, pupilsKey] = [page.url(), new URL(page.url()).hash.slice(1)];
  expect(lost("join")).toHaveLength(1);

  await page.goto(lesson.url);
  await expect(page.locator("#attendance")).toContainText(/1\spupil,/);
  const proxy = (route) => route.fulfill({ status: 404, body: "404 page not found" });

  // A retry never overtakes a later change, and a sign-in page's 200 is not taken for the server's.
  await page.route(
    (url) => url.pathname.endsWith(lesson.id) && url.pathname.startsWith("/api"),
    (route) => {
      if (route.request().postData()?.includes("true")) return route.abort();
      if (route.request().method() === "DELETE") return route.fulfill({ contentType: "text/html", body: "Sign in" });
      return route.fallback();
    },
  );
  const freezes = [];
  page.on("request", (request) => request.method() === "PATCH" && freezes.push(request.postDataJSON().frozen));
  const outcomes = await page.evaluate(async (address) => {
    const routes = (await import("/assets/protocol/classes.js")).classRoutes(address);
    const writes = [routes.setRules({ frozen: true }), routes.setRules({ frozen: false })];
    await Promise.allSettled(writes);
    // Offline, there are no more tries to wait for.
    Object.defineProperty(navigator, "onLine", { value: false });
    writes.push(routes.remove());
    return (await Promise.allSettled(writes)).map(({ status }) => status);
  }, lesson);
  expect(outcomes).toEqual(["rejected", "fulfilled", "rejected"]);
  expect(freezes).toEqual([true, false]);

  await page.route("**/api/**", proxy);
  await expect(ada.banners).toContainText("answered in its place, with status 404");
  await page.reload();
  await expect(page.locator("#entry-title")).toHaveText("The class cannot be reached");
  await page.goto(`${server.origin}/join`);
  const refused = page.waitForResponse("**/classes/join");
  await page.getByRole("button", { name: "Continue as Ada" }).click();
  await refused;
  await page.unroute("**/api/**", proxy);
  await page.waitForURL(place);

  const headers = { Authorization: `Bearer ${lesson.key}` };
  await fetch(`${server.origin}/api/v1/classes/${lesson.id}`, { method: "DELETE", headers });
  await expect(page.locator("#entry-title")).toHaveText("This class has ended");
  await page.goto(`${server.origin}/c/${lesson.id}`);
  await expect(page.locator("#entry-title")).toHaveText("There is no such class");
  for (const key of [lesson.key, pupilsKey]) expect(await stored(page)).toContain(key);
});

test("a dead link gives way to one that works", async ({ server, person }) => {
  const room = await server.room(trio());
  const ben = await person(room.url("edit"));
  const link = ben.page.locator("#recent a");
  await ben.page.goto(server.origin);
  const { edit } = await replaceKeys(room, ["edit"]);
  await ben.visit(room.url("view"));
  await eventually(() => stored(ben.page)).toContain("refused");
  await ben.page.goto(server.origin);
  await expect(link).toHaveAttribute("href", room.url("view", ""));

  // This time the link dies after both were last used.
  await ben.visit(`${server.origin}/r/${room.id}#${edit}`);
  await ben.page.goto(server.origin);
  await expect(link).toContainText("Can edit");
  await replaceKeys(room, ["edit"]);
  await link.click();
  await expect(ben.saveState).toHaveText("View only");

  await ben.page.goto(room.url("edit"));
  await expect(ben.page.getByRole("link", { name: "your other link" })).toHaveAttribute("href", `#${room.keys.view}`);
  await replaceKeys(room, ["view"]);
  await ben.page.getByRole("link", { name: "your other link" }).click();
  await eventually(async () => (await stored(ben.page).catch(() => "")).match(/refused/g)?.length).toBe(3);
  await ben.page.goto(server.origin);
  await expect(link).toContainText("Did not open");
});

test("a key whose answer was lost is found again after the page has closed", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url("host"));
  const lost = await loseAnswers(ada, ["*/scenes/lost", "*/keys"]);
  await ada.menu("Save to the library…");
  await ada.field("Name").fill("lost");
  await ada.keyboard.press("Enter");
  await eventually(() => lost("lost").length).toBeGreaterThan(1);
  expect(new Set(lost("lost")).size).toBe(1);
  await ada.keyboard.press("Escape");

  await ada.menu("Keys and deletion…");
  await ada.page.getByRole("checkbox", { name: "The host's link" }).check();
  await ada.button("Replace").click();
  await eventually(() => lost("keys").length).toBeGreaterThan(0);
  const later = await person(null, { beside: ada });
  await ada.page.close();
  await expect(room.text()).rejects.toThrow("bad_key");

  await later.page.goto(server.origin);
  await later.page.locator("#library-search").fill("lost");
  await expect(later.page.locator("#library li")).toContainText(["Yours"]);
  await later.page.locator("#recent a").click();
  await expect(later.saveState).toHaveText("Saved");
  expect(await server.roomAt(later.page.url()).masses()).toHaveLength(3);
  expect(await stored(later.page)).not.toContain("springroom.owed");

  // Making something again after a reload is one more try.
  await later.page.goto(server.origin);
  const rooms = await loseAnswers(later, ["*/api/v1/rooms"]);
  await later.button("New room").click();
  await eventually(() => rooms("").length).toBeGreaterThan(0);
  await later.page.reload();
  await later.devtools.send("Fetch.disable");
  const again = later.page.waitForRequest("**/api/v1/rooms");
  await later.button("New room").click();
  expect((await again).headers()["idempotency-key"]).toBe(rooms("")[0]);
});

test("a browser that stores nothing says so, and shows the key", async ({ server, person }) => {
  const ada = await person(null, { name: "" });
  await ada.page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await ada.visit((await server.room(trio())).url("host"));
  await expect(ada.notices).toContainText("cannot remember the room");
  await ada.menu("Save to the library…");
  await ada.dialog.getByRole("textbox").fill("unkept");
  await ada.keyboard.press("Enter");
  const key = await ada.page.getByRole("dialog", { name: "Keep this key" }).locator("code").textContent();
  const request = { method: "DELETE", headers: { Authorization: `Bearer ${key}` } };
  expect((await fetch(`${server.origin}/api/v1/scenes/unkept`, request)).status).toBe(204);
});
