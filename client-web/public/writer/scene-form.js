// A page's scene: its picture, where it comes from, and whether its hidden values are drawn anew.

import { formatNumber } from "../common/numbers.js";
import { chooseScene } from "../library/scene-chooser.js";
import { el } from "../ui/dom.js";
import { reportWarnings } from "../ui/file-report.js";
import { icon } from "../ui/icons.js";
import { sceneInForce } from "./draft.js";
import { readScene } from "./scenes.js";
import { working } from "./working.js";
import { spot } from "./writer.js";

/** @import { Source } from "../protocol/http.js" */
/** @import { DraftPage, DraftScene } from "./draft.js" */
/** @import { Form } from "./form.js" */
/** @import { ScratchRooms } from "./scratch-rooms.js" */
/** @import { Writer } from "./writer.js" */

const DRAWS = [
  ["", "Stay as I set them"],
  ["class", "Are drawn for each class"],
  ["room", "Are drawn for each pupil or group"],
];
const MAX_LISTED = 6;

/**
 * Gives a page a scene from the gallery or a file.
 * @param {Writer} writer
 * @param {ScratchRooms} rooms
 * @param {string} pageId The page itself may be replaced while the scene is read.
 * @param {Source} source
 */
export async function useScene(writer, rooms, pageId, source) {
  const { scene, warnings } = await readScene(source);
  const page = writer.draft.pages.find(({ id }) => id === pageId);
  if (!page) throw new Error("That page has been deleted.");
  rooms.discard(page);
  writer.scenes.set(scene.id, scene);
  const done = `Page ${writer.numberOf(page)} has a new scene.`;
  writer.edit(() => Object.assign(page, { scene: scene.id }), { done });
  reportWarnings("The file", warnings);
  return true;
}

/**
 * @param {Form} form
 * @param {DraftPage} page
 * @param {DraftScene} scene Its own.
 */
function hiddenValues({ writer }, page, { hidden }) {
  const values = hidden
    .slice(0, MAX_LISTED)
    .map(({ label, value, unit }) => `${label}: ${formatNumber(value)} ${unit}`);
  if (hidden.length > MAX_LISTED) values.push(`and ${hidden.length - MAX_LISTED} more`);
  const select = el(
    "select",
    { "data-spot": spot(page, "draw") },
    ...DRAWS.map(([value, label]) => el("option", { value, selected: value === page.draw }, label)),
  );
  select.addEventListener("change", () => writer.edit(() => Object.assign(page, { draw: select.value || null })));
  const range = page.draw ? " Each is drawn between half and one and a half times that." : "";
  return [
    el("label", {}, "Its hidden values", select),
    el("p", { class: "note" }, `${values.map((value) => value.trim()).join("; ")}.${range}`),
  ];
}

/**
 * @param {Form} form
 * @param {DraftPage} page
 * @param {ScratchRooms} rooms
 */
export function sceneForm(form, page, rooms) {
  const { writer } = form;
  const inForce = sceneInForce(writer, page);
  const own = inForce?.source === page ? inForce.scene : undefined;
  const hasEarlier = writer.draft.pages.slice(0, writer.numberOf(page) - 1).some(({ scene }) => scene);

  /** @type {(name: string, onclick: () => unknown, ...content: (Node | string)[]) => HTMLElement} */
  const action = (name, onclick, ...content) =>
    form.button(spot(page, name), { class: "text-button", onclick }, ...content);
  /** @param {DraftScene} [from] */
  const build = (from) => () => working(writer, () => rooms.build(page, from));
  const choose = () =>
    chooseScene("Choose a scene", "The lesson gets a copy, which you can then edit.", (source) =>
      useScene(writer, rooms, page.id, source),
    );
  const remove = () => {
    rooms.discard(page);
    const then = { focus: spot(page, "choose"), done: `Page ${writer.numberOf(page)} no longer has its own scene.` };
    writer.edit(() => Object.assign(page, { scene: null, draw: null }), then);
  };

  const [title, advice] = own
    ? [own.title || "This page's own scene", "Pupils get it as it is at its start."]
    : inForce
      ? [`The scene of page ${writer.numberOf(inForce.source)}`, "Pupils go on with it as they left it."]
      : ["No scene yet", "Build the apparatus yourself, or start from one that is ready."];
  const buttons = el(
    "div",
    { class: "buttons" },
    inForce && action("edit", build(inForce.scene), icon("spring"), own ? "Edit the scene" : "Edit a copy"),
    !own && action("build", build(), icon("construct"), "Build a scene"),
    action("choose", choose, icon("file"), own ? "Choose another" : "Choose a scene"),
    own && action("remove", remove, hasEarlier ? "Keep the one before" : "Remove the scene"),
  );
  const isOpen = () => rooms.of(page) && "It is open in a room. What you build there comes here when you return.";
  return el(
    "section",
    { class: "sheet scene", role: "group", "aria-label": "Scene" },
    inForce
      ? el("img", { alt: "The scene at its start", src: inForce.scene.picture, class: !own && "kept" })
      : el("span", { class: "no-picture" }, icon("spring")),
    el(
      "div",
      {},
      el("div", {}, el("h2", { dir: "auto" }, title), el("p", { class: "note" }, advice)),
      form.line({ class: "warning" }, isOpen),
      buttons,
      ...(own?.hidden.length ? hiddenValues(form, page, own) : []),
    ),
  );
}
