// The play page's bars: the title, Restart and Play, Share and Remix, and the scene's description.

import { ACTIONS } from "../../editor/actions.js";
import { button, byId, el, setText } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { banner } from "../../ui/notices.js";
import { IS_FRAMED } from "./original.js";

/** @import { Action } from "../../editor/actions.js" */
/** @import { Commands, Network, Notifier, RoomState, Ui, Viewport } from "../../editor/interfaces.js" */
/** @import { ControlValues } from "./keep-going.js" */
/** @import { Original } from "./original.js" */
/** @typedef {Ui<RoomState & Commands & Network & Notifier & Viewport>} CopyUi */

/** In a lower frame, a scene's controls start folded away. */
const TALL_ENOUGH = 360;

/**
 * @param {CopyUi} ui
 * @param {Original} original
 * @param {{ restarting: Action, measure: HTMLElement, controlValues: () => ControlValues }} parts
 */
export function buildCopyBars(ui, original, { restarting, measure, controlValues }) {
  const { editor } = ui;
  const { source } = original;
  for (const id of ["tools", "undo-bar", "hint", "welcome", "modes", "select-more", "links", "shapes"])
    byId(id).hidden = true;
  buildTitle(ui, original);
  buildAbout(ui);
  byId("playback").append(ui.button(restarting), playButton(ui));
  byId("zoom").append(ui.button(ACTIONS.fit));
  const { connection } = editor;
  banner(ui, "quiet", () => !connection.online && (connection.refusal ? "Waiting for the server…" : "Connecting…"));

  const actions = byId("room-actions");
  if (editor.scene.isForPlayers) actions.append(measure, controlsToggle(ui));
  if (source) {
    const onclick = () => editor.load(import("./share.js"), ({ openPlayShare }) => openPlayShare(source));
    const label = el("span", { class: "wide-only" }, "Share");
    actions.append(button({ class: "share-play", title: "Share", onclick }, icon("share"), label));
  }
  /** @param {(module: typeof import("./remix.js")) => unknown} use */
  const withRemix = (use) => editor.load(import("./remix.js"), use);
  const onclick = () => withRemix(({ remix }) => remix(editor, original, controlValues()));
  const title = "Open it in a room of your own, where you can change anything";
  actions.append(button({ id: "remix", class: "primary", title, onclick }, icon("construct"), "Remix"));
  if (source && !IS_FRAMED && location.hash.startsWith("#remix="))
    withRemix(({ finishRemix }) => finishRemix(editor, original));
}

/**
 * @param {CopyUi} ui
 * @param {Original} original
 */
function buildTitle({ editor }, { address, source, page }) {
  const title = editor.scene.settings.title || Object.values(source ?? {})[0] || "Untitled room";
  document.title = `${title} · Springroom`;
  setText(/** @type {Element} */ (document.querySelector("h1")), title);
  const [href, label] = source
    ? IS_FRAMED
      ? [page, "Open in Springroom"]
      : ["/", "Springroom home"]
    : [`/r/${address.id}#${address.key}`, "Back to the room"];
  const image = source ? el("img", { src: "/assets/icon.svg", alt: "", width: 26, height: 26 }) : icon("back");
  byId("header").append(
    el("a", { class: "menu-button", href, target: IS_FRAMED && "_blank", title: label, "aria-label": label }, image),
    el("p", { class: "copy-title" }, el("b", {}, title), !source && el("span", { class: "note" }, "Your own copy")),
  );
}

/** @param {CopyUi} ui */
function buildAbout({ editor }) {
  const about = byId("about");
  const dismiss = () => {
    about.hidden = true;
  };
  const { settings, isForPlayers } = editor.scene;
  // A description is written for a room, and may suggest an edit. One for players speaks only of their controls.
  const howToEdit = settings.description && !isForPlayers && el("span", { class: "note" }, " Remix to edit.");
  about.append(
    el("p", {}, settings.description || "Drag anything, or flick it to throw it.", howToEdit),
    button({ "aria-label": "Hide the description", onclick: dismiss }, icon("close")),
  );
}

/** @param {CopyUi} ui */
function playButton(ui) {
  const element = button({ class: "play primary", onclick: () => ui.perform(ACTIONS.play) });
  ui.watch(() => {
    const { running } = ui.editor.room.status;
    const word = running ? "Pause" : "Play";
    if (element.textContent === word) return;
    document.body.classList.toggle("running", running);
    element.replaceChildren(icon(running ? "pause" : "play"), el("span", { class: "wide-only" }, word));
    element.title = `${word} (Space)`;
  });
  return element;
}

/**
 * A small frame has no space for both the scene and its controls.
 * @param {CopyUi} ui
 */
function controlsToggle({ editor }) {
  const { control, readout } = editor.scene.objects;
  const element = button(
    {
      class: "controls-toggle",
      title: "Controls",
      "aria-label": "Controls",
      hidden: control.size + readout.size === 0,
    },
    icon("sliders"),
  );
  /** @param {boolean} open */
  function show(open) {
    document.body.classList.toggle("controls-folded", !open);
    element.setAttribute("aria-pressed", String(open));
  }
  element.addEventListener("click", () => show(document.body.classList.contains("controls-folded")));
  show(innerHeight >= TALL_ENOUGH);
  return element;
}
