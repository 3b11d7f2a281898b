import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";

/** Someone at a page. They act through real input events; places are `[x, y]` in the world. */
export class Person {
  constructor(page, devtools) {
    this.page = page;
    this.devtools = devtools;
    this.keyboard = page.keyboard;
    this.notices = page.locator("#notices");
    this.banners = page.locator("#banners");
    this.dialog = page.getByRole("dialog");
    this.saveState = page.locator("#save-state");
  }

  async visit(url) {
    // With only a new key, the page stays at first, and then reloads itself.
    const [from, to] = [this.page.url(), url].map((address) => address.split("#"));
    const isNewKey = from[0] === to[0] && to[1] && from[1] !== to[1];
    await Promise.all([isNewKey && this.page.waitForEvent("load"), this.page.goto(url)]);
    await this.entered();
  }

  async entered() {
    await expect(this.saveState).toHaveText(/Saved|View only/);
    await this.findEditor();
    await this.painted();
  }

  async findEditor() {
    await expect(this.page.locator("#entry-screen")).toHaveJSProperty("hidden", true);
    this.editor = await this.page.evaluateHandle(async () => (await import("/assets/room.js")).editor);
  }

  /** Reads from the page's editor. Tests change nothing this way. */
  read(reader, argument) {
    return this.editor.evaluate(reader, argument);
  }

  painted() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** Waits until every edit so far has been answered, and shows. */
  async saved() {
    await this.page.waitForFunction((editor) => editor.unsaved + editor.builder.unconfirmed.size === 0, this.editor);
    await this.painted();
  }

  /** Where each mass is drawn, in the order of ids. */
  shown() {
    return this.read(({ scene }) =>
      [...scene.masses.values()].sort((a, b) => a.id - b.id).map((mass) => [mass.shownX, mass.shownY]),
    );
  }

  selection() {
    return this.read(({ selection }) => [...selection].sort((a, b) => a - b));
  }

  /** What this person knows of the one other member. */
  other() {
    return this.read(({ room }) => room.others[0]);
  }

  /** Where a place is in the window. In a lesson, the canvas does not fill it. */
  pixel([x, y]) {
    const inWindow = ({ camera }, point) => {
      const { left, top } = document.getElementById("canvas").getBoundingClientRect();
      return { x: left + camera.screenX(point.x), y: top + camera.screenY(point.y) };
    };
    return this.read(inWindow, { x, y });
  }

  /** The colour that the canvas really has at a place. */
  async colourAt(place) {
    await this.painted();
    return this.page.locator("canvas").evaluate(
      (canvas, { x, y }) => {
        const [r, g, b] = canvas.getContext("2d").getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data;
        return `#${((1 << 24) | (r << 16) | (g << 8) | b).toString(16).slice(1)}`;
      },
      await this.read(({ camera }, [x, y]) => camera.toScreen({ x, y }), place),
    );
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name, group) {
    const within = group ? this.page.getByRole("group", { name: group, exact: true }) : this.page;
    return within.getByRole("textbox", { name, exact: true });
  }

  async type(name, text, group) {
    await this.field(name, group).fill(text);
    await this.keyboard.press("Enter");
    await this.saved();
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
    await this.saved();
  }

  /** Opens one of the inspector's collapsed groups. */
  async expand(title) {
    const summary = this.page.locator("#inspector summary:visible").getByText(title, { exact: true });
    if (!(await summary.evaluate((element) => element.parentElement.open))) await summary.click();
  }

  async pick(name, label) {
    await this.page.getByRole("combobox", { name, exact: true }).selectOption({ label });
    await this.saved();
  }

  async flip(name) {
    await this.page.getByRole("checkbox", { name, exact: true }).click();
    await this.saved();
  }

  /** Goes from the home page into a room of their own. */
  async newRoom(server) {
    await this.page.goto(server.origin);
    await this.button("New room").click();
    await this.entered();
    return server.roomAt(this.page.url());
  }

  /** Goes from the page for joining into their room. With no code, that page has it already. */
  async join(url, name, code) {
    await this.page.goto(url);
    if (code) await this.field("Class code").fill(code);
    await this.field("Your name").fill(name);
    await this.keyboard.press("Enter");
    await this.entered();
  }

  /** Drags the wave's topmost dot by shares of the chart: later in the wave, and stronger. */
  async holdDot(later, stronger) {
    const chart = await this.page.locator(".wave-chart .rules").boundingBox();
    const dot = await this.page.locator(".wave-chart circle").last().boundingBox();
    const [x, y] = [dot.x + dot.width / 2, dot.y + dot.height / 2];
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + later * chart.width, y - stronger * chart.height, { steps: 5 });
  }

  async menu(item) {
    await this.press("Menu", item);
  }

  async moveTo(place, steps = 1) {
    const { x, y } = await this.pixel(place);
    await this.page.mouse.move(x, y, { steps });
  }

  async click(place, button = "left") {
    await this.hold([place], button);
    await this.letGo(button);
  }

  /** Presses at the first place and moves through the others. */
  async hold([first, ...rest], button = "left") {
    await this.moveTo(first);
    await this.page.mouse.down({ button });
    for (const place of rest) await this.moveTo(place, 3);
  }

  letGo(button = "left") {
    return this.page.mouse.up({ button });
  }

  async drag(places, button = "left") {
    await this.hold(places, button);
    await this.letGo(button);
    await this.saved();
  }

  async flick(from, to, button = "left") {
    await this.startFlick(from, to, button);
    await this.saved();
  }

  /** A drag that takes exactly a tenth of a second by its events' clock, however busy the machine is. */
  async startFlick(from, to, button = "left") {
    const [a, b] = [await this.pixel(from), await this.pixel(to)];
    const start = Date.now() / 1000;
    const send = (type, share) =>
      this.devtools.send("Input.dispatchMouseEvent", {
        type,
        button,
        buttons: type === "mouseReleased" ? 0 : { left: 1, right: 2, middle: 4 }[button],
        x: a.x + (b.x - a.x) * share,
        y: a.y + (b.y - a.y) * share,
        timestamp: start + share / 10,
      });
    await send("mousePressed", 0);
    for (const share of [0.25, 0.5, 0.75, 1]) await send("mouseMoved", share);
    await send("mouseReleased", 1);
  }

  /** `type` is touchStart, touchMove, touchEnd or touchCancel; `pixels` are the fingers that are down. */
  touch(type, ...pixels) {
    return this.devtools.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: pixels.map((pixel, id) => ({ ...pixel, id })),
    });
  }

  /** One finger goes down at the first place, through the others, and up. */
  async swipe(...places) {
    for (const [index, place] of places.entries())
      await this.touch(index ? "touchMove" : "touchStart", await this.pixel(place));
    await this.touch("touchEnd");
    await this.saved();
  }

  /** Drags a file from the desktop onto the page. */
  async drop(path) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await this.devtools.send("Input.dispatchDragEvent", { type, x: 380, y: 300, data });
    }
  }

  async choose(path, open) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), open()]);
    await chooser.setFiles(path);
  }

  async download(item) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.menu(item)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}
