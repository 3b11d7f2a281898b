// The lists beside the timeline: the edits, the named versions, and who made the edits.

import { capitalised, count, dateOf } from "../common/text.js";
import { deleteVersion } from "../protocol/history.js";
import { ask } from "../ui/ask.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { segments } from "../ui/segmented-control.js";

/** @import { MemberId, PastEdit, Timeline, Version } from "../protocol/types.js" */
/** @import { HistoryContext } from "./dialog.js" */
/** @typedef {{ element: HTMLElement, choice?: HTMLElement, isCurrent?: () => boolean }} Item */

/** Older edits are reached by the slider. */
const MAX_EDITS = 300;

/**
 * @param {string} title
 * @param {string} note
 */
const caption = (title, note) => el("span", { class: "name" }, el("bdi", {}, title), el("small", {}, note));

/**
 * @param {HistoryContext} historyContext
 * @param {MemberId} author
 */
function dot({ colourFor }, author) {
  const element = el("span", { class: "dot" });
  element.style.background = colourFor(author);
  return element;
}

/**
 * Whether a host has reverted all of an edit, or had to leave some of it. Nothing if it stands.
 * @param {HistoryContext} historyContext
 * @param {PastEdit} edit
 */
const isWhollyReverted = ({ player }, edit) => player.timeline.reverted.find(({ at }) => at === edit.at)?.wholly;

/** @type {(historyContext: HistoryContext, edit: PastEdit, latest: () => PastEdit | undefined) => Item} */
function editItem(historyContext, edit, latest) {
  const time = new Date(edit.date).toLocaleTimeString();
  const label = capitalised(edit.label);
  const onclick = () => historyContext.player.seek(edit.at);
  const wholly = isWhollyReverted(historyContext, edit);
  const fate = wholly === undefined ? "" : wholly ? " · reverted" : " · not fully reverted";
  const words = caption(label, `${edit.name} · ${time}${fate}`);
  words.classList.toggle("reverted", wholly === true);
  const choice = button({ onclick }, dot(historyContext, edit.author), words);
  return { element: el("li", {}, choice), choice, isCurrent: () => latest() === edit };
}

/** @type {(historyContext: HistoryContext, version: Version) => Item} */
function versionItem({ editor, player }, version) {
  const { name, number, date } = version;
  const choice = button({ onclick: () => player.open(version) }, caption(name, dateOf(date)));
  const run = () => deleteVersion(editor.address, number).then(() => player.refresh());
  const confirm = () => ask(`Delete “${name}”?`, ["This cannot be undone."], { label: "Delete", danger: true, run });
  const removeButton = editor.may("host") && button({ "aria-label": `Delete ${name}`, onclick: confirm }, icon("bin"));
  return { element: el("li", {}, choice, removeButton), choice, isCurrent: () => player.version?.number === number };
}

/** @type {(historyContext: HistoryContext, edits: PastEdit[]) => Item} All of one author's. */
function authorItem(historyContext, edits) {
  const { editor, close } = historyContext;
  const { author, name } = edits[edits.length - 1];
  async function run() {
    const answer = await editor.connection.command({ type: "revert", member: author });
    if ("code" in answer) throw new Error(answer.message);
    const { skipped } = answer.result;
    const rest = skipped ? `, except on ${count(skipped, "object")} that someone else has worked on since` : "";
    close();
    editor.notifyUndoable(`Reverted ${name}'s edits${rest}.`);
  }
  const explanation =
    "Everyone else's work stays, with whatever it is built on, until you revert that too. You can undo this.";
  const confirm = () => ask(`Revert ${name}'s edits?`, [explanation], { label: "Revert", run });
  const revertButton = button(
    { class: "text-button", "aria-label": `Revert ${name}'s edits`, onclick: confirm },
    "Revert…",
  );
  const fates = edits.map((edit) => isWhollyReverted(historyContext, edit));
  const [reverted, left] = [true, false].map((wholly) => fates.filter((fate) => fate === wholly).length);
  const notes = [count(edits.length, "edit"), reverted && `${reverted} reverted`, left && `${left} not fully reverted`];
  const words = caption(name, notes.filter(Boolean).join(" · "));
  return {
    element: el("li", { class: "author" }, dot(historyContext, author), words, editor.may("host") && revertButton),
  };
}

/** @param {HistoryContext} historyContext */
export function buildLists(historyContext) {
  const { player } = historyContext;
  let latest = player.lastEdit;
  /** @type {Record<string, { label: string, none: string, items: (timeline: Timeline) => Item[] }>} */
  const lists = {
    edits: {
      label: "Edits",
      none: "No edits in the stretch that is kept.",
      items: () =>
        player.edits
          .slice(-MAX_EDITS)
          .reverse()
          .map((edit) => editItem(historyContext, edit, () => latest)),
    },
    versions: {
      label: "Versions",
      none: "No moment has a name yet. One that has is kept for good.",
      items: ({ versions }) => versions.map((version) => versionItem(historyContext, version)).reverse(),
    },
    people: {
      label: "People",
      none: "Nobody has edited this room yet.",
      items: ({ edits }) =>
        [...new Set(edits.map(({ author }) => author))].map((id) =>
          authorItem(
            historyContext,
            edits.filter(({ author }) => author === id),
          ),
        ),
    },
  };
  const tabs = segments(
    Object.entries(lists).map(([name, { label }]) => [name, label]),
    show,
  );
  const body = el("div", { class: "entries", tabindex: 0, role: "group", "aria-label": "List" });
  /** @type {{ name: string, timeline: Timeline, items: Item[] }} */
  let shown;

  /** @param {string} name */
  function show(name) {
    shown = { name, timeline: player.timeline, items: lists[name].items(player.timeline) };
    tabs.show(name);
    const list = el("ul", {}, ...shown.items.map(({ element }) => element));
    body.replaceChildren(shown.items.length > 0 ? list : el("p", { class: "note" }, lists[name].none));
    mark();
  }

  function mark() {
    latest = player.lastEdit;
    for (const { choice, isCurrent } of shown.items) {
      const current = String(Boolean(isCurrent?.()));
      if (!choice || choice.getAttribute("aria-current") === current) continue;
      choice.setAttribute("aria-current", current);
      if (current === "true") choice.scrollIntoView({ block: "nearest" });
    }
  }
  player.changed.on(() => (player.timeline === shown.timeline ? mark() : show(shown.name)));
  show("edits");
  return { element: el("div", { class: "lists" }, tabs.element, body), show };
}
