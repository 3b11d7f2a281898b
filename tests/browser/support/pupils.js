import { expect, PHONE } from "./test.js";

export const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };

/** A class with a lesson, given as a file's contents or by its name. `teach` makes a request as its teacher. */
export async function lessonClass(server, lesson) {
  async function call(method, path, key, body) {
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(`${server.origin}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.status === 204 ? null : response.json();
  }
  const isNamed = typeof lesson === "string";
  const made = await (isNamed ? call("POST", `/classes?lesson=${lesson}`) : call("POST", "/classes", "", lesson));
  const teach = (method, path, body) => call(method, `/classes/${made.id}${path}`, made.key, body);
  return {
    ...made,
    teach,
    /** Joins as a pupil, and gives the link to their room. */
    async enrol(name, origin = server.origin) {
      const { room, key } = await call("POST", "/classes/join", "", { code: made.code, name });
      return `${origin}/r/${room}#${key}`;
    },
    /** What the server has stored, each as "name question value tries". */
    async answers() {
      const { answers } = await teach("GET", "/answers");
      return answers.map(({ name, question, value, tries }) => `${name} ${question} ${value} ${tries}`);
    },
  };
}

/** Gives a device what the page for joining would leave on it, and returns the path of the pupil's room. */
export async function asPupil(context, { code, enrol }, name) {
  const path = await enrol(name, "");
  const remember = (place) => {
    if (location.protocol === "http:") localStorage[`springroom.attended.${place.key}`] ??= JSON.stringify(place);
  };
  await context.addInitScript(remember, { key: path.split("#")[1], code, name, visited: Date.now() });
  return path;
}

/** The parts of the question whose prompt has these words. */
export function questionOf({ page }, name) {
  const card = page.locator("#lesson").getByRole("group", { name });
  const handIn = card.getByRole("button", { name: "Hand in" });
  return { card, handIn, field: card.getByRole("textbox"), verdict: card.locator(".verdict") };
}

export const onPage = ({ page }, title) => expect(page.locator("#lesson h2:visible").last()).toHaveText(title);

/** All that keeps someone from seeing or touching the whole of the world, at no less than this height. */
export async function whatCoversWorld(person, leastHeight) {
  await person.painted();
  return person.read(({ camera, scene }, leastHeight) => {
    const canvas = document.getElementById("canvas");
    const frame = canvas.getBoundingClientRect();
    const [left, right] = [0, scene.settings.width].map((x) => frame.left + camera.screenX(x));
    const [bottom, top] = [0, scene.settings.height].map((y) => frame.top + camera.screenY(y));
    const nameOf = (element) => (element ? element.outerHTML.slice(0, 60) : "the window's edge");
    const faults = new Set(bottom - top < leastHeight ? [`it is ${Math.round(bottom - top)} px high`] : []);
    for (let across = 0; across <= 10; across++) {
      for (let down = 0; down <= 10; down++) {
        const hit = document.elementFromPoint(
          left + ((right - left) * across) / 10,
          top + ((bottom - top) * down) / 10,
        );
        if (hit !== canvas) faults.add(nameOf(hit));
      }
    }
    // Notices and hints let presses through, so only their boxes give them away.
    const parts = "#lesson, #hint, #about, .notice, .banner, .lesson-dock, .lesson-panels, .lesson-bar, .lesson-tools";
    for (const part of document.querySelectorAll(parts)) {
      const box = part.getBoundingClientRect();
      const across = Math.min(box.right, frame.right) - Math.max(box.left, frame.left);
      const down = Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top);
      if (across > 0.5 && down > 0.5) faults.add(nameOf(part));
    }
    return [...faults];
  }, leastHeight);
}
