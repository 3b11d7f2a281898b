import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { termsOf } from "../../client-web/public/common/search.js";
import { sentence } from "../../client-web/public/common/text.js";
import { trio } from "./support/scenes.js";
import { fromRoot } from "./support/server.js";
import { expect, test } from "./support/test.js";

const JARGON = /--[a-z]|\/api\/|\b(GET|PUT|POST|DELETE) |curl|Bearer|Idempotency|If-Match|`springroom|\?[a-z]+=/;
/** These answer only requests that no page makes. */
const FOR_SCRIPTS_ALONE =
  /^(a POST may|give a scene in|\?version=|say which moment|send a key as|this Idempotency-Key)/;

/** The text of every refusal in the server's sources, and of every complaint about a file. */
function refusals() {
  const files = ["server/src", "server/room/src", "protocol/src"].flatMap((folder) =>
    readdirSync(fromRoot(folder), { recursive: true })
      .filter((file) => file.endsWith(".rs") && !/^(cli|config)\b/.test(file))
      .map((file) => join(fromRoot(folder), file)),
  );
  const texts = /(?:because\(|message =|cause =|Error::File\()\s*(?:format!\(\s*)?"((?:[^"\\]|\\.)*)"/gs;
  return files.flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(texts)].map(([, text]) => text.replace(/\\\r?\n\s*/g, "")),
  );
}

test("no refusal that a page can show names a flag, a route or a command", () => {
  const technical = refusals().filter((text) => JARGON.test(text) && !FOR_SCRIPTS_ALONE.test(text));
  expect(technical.length).toBeGreaterThan(20);
  expect(technical.map(sentence).filter((text) => JARGON.test(text))).toEqual([]);

  for (const [message, shown] of [
    ["the room is full, with 2 members (--max-members)", "The room is full, with 2 members."],
    ["it may store 10737418240 bytes (--max-stored-bytes)", "It may store 10.7 GB."],
    ["too many (twice --max-pupils); wait, and try again", "Too many; wait, and try again."],
    [
      "it is cut short (eof); get it again, or if curl sent it, use --data-binary",
      "It is cut short (eof); get it again.",
    ],
    ["no scene `a; curl (--b)`; GET /api/v1/scenes lists them", "No scene `a; curl (--b)`."],
    ["curl --x is holding mass 3", "Curl --x is holding mass 3."],
  ])
    expect(sentence(message)).toBe(shown);
});

test("a search drops the endings of words, but keeps enough of each", () => {
  const typed = "Bridges, “jellies” boxes masses mass ropes bouncing string gas Éclair’s";
  expect(termsOf(typed).join(" ")).toBe("bridge jell box mass mass rope bounc string gas eclair");
});

test("pages speak plainly, and offer only what can be done", async ({ ownServer, person }) => {
  const server = await ownServer.start(["--max-masses", "3"]);
  const hinge = "+hinge 1 a 1 pivot 2 b 3 motor_speed 30";
  const links = ["spng 2 2 3 5 1 224", "+spng 2 kind rod"];
  const room = await server.room(trio("+format 2", ...links, hinge));
  const ada = await person(room.url());
  await ada.press("Mass");
  await ada.click([100, 450]);
  await expect(ada.notices).toHaveText("A scene may hold at most 3 masses.");

  await ada.press("Select");
  await ada.click([350, 300]);
  await expect(ada.button("1 rod")).toBeVisible();
  await expect(ada.field("Rest length", "Selected rods")).toHaveAttribute("inputmode", "decimal");
  await ada.keyboard.press("Control+a");
  await expect(ada.button("3 masses, 2 links, 1 hinge")).toBeVisible();
  await expect(ada.field("Motor speed")).toHaveAttribute("inputmode", "text");
  await expect(ada.button("Reverse motor")).toBeVisible();
  await room.run({ type: "change_hinges", ids: [6], locked: true });
  await expect(ada.button("Reverse motor")).toBeHidden();
  await expect(ada.button("Rest as it is")).toBeHidden();
  await expect(ada.button("Set rest length")).toBeVisible();

  expect((await ada.page.goto(`${server.origin}/jion`)).status()).toBe(404);
  await expect(ada.page.getByRole("heading")).toHaveText("There is no such page");
  expect(await (await fetch(`${server.origin}/jion`)).json()).toMatchObject({ code: "not_found" });
  const Accept = "text/html,application/xhtml+xml";
  const misnamed = await ada.page.request.get(server.origin, { headers: { Accept, Host: "elsewhere.test" } });
  expect([misnamed.status(), await misnamed.text()]).toEqual([403, expect.stringContaining("does not answer to")]);
});
