// The lists beside the timeline: the edits, the named versions, and who made the edits.

import { count, dateOf } from "../common/words.js";
import { deleteVersion } from "../protocol/history.js";
import { ask } from "../ui/ask.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { segments } from "../ui/segments.js";

/** @import { MemberId, PastEdit, Timeline, Version } from "../protocol/types.js" */
/** @import { Visit } from "./history.js" */
/** @typedef {{ element: HTMLElement, choice?: HTMLElement, isCurrent?: () => boolean }} Item */

/** Older edits are reached by the slider. */
const MOST_EDITS = 300;

/**
 * @param {string} title
 * @param {string} note
 */
const caption = (title, note) => el("span", { class: "name" }, el("bdi", {}, title), el("small", {}, note));

/**
 * @param {Visit} visit
 * @param {MemberId} author
 */
function dot({ colourFor }, author) {
  const element = el("span", { class: "dot" });
  element.style.background = colourFor(author);
  return element;
}

/** @type {(visit: Visit, edit: PastEdit, latest: () => PastEdit | undefined) => Item} */
function editItem(visit, edit, latest) {
  const time = new Date(edit.date).toLocaleTimeString();
  const label = edit.label[0].toUpperCase() + edit.label.slice(1);
  const onclick = () => visit.past.seek(edit.at);
  const choice = button({ onclick }, dot(visit, edit.author), caption(label, `${edit.name} · ${time}`));
  return { element: el("li", {}, choice), choice, isCurrent: () => latest() === edit };
}

/** @type {(visit: Visit, version: Version) => Item} */
function versionItem({ editor, past }, version) {
  const { name, number, date } = version;
  const choice = button({ onclick: () => past.open(version) }, caption(name, dateOf(date)));
  const run = () => deleteVersion(editor.address, number).then(() => past.refresh());
  const confirm = () => ask(`Delete “${name}”?`, ["This cannot be undone."], { label: "Delete", danger: true, run });
  const remover = editor.may("host") && button({ "aria-label": `Delete ${name}`, onclick: confirm }, icon("bin"));
  return { element: el("li", {}, choice, remover), choice, isCurrent: () => past.version?.number === number };
}

/** @type {(visit: Visit, edits: PastEdit[]) => Item} All of one author's. */
function authorItem(visit, edits) {
  const { editor, close } = visit;
  const { author, name } = edits[edits.length - 1];
  async function run() {
    const answer = await editor.connection.command({ type: "revert", member: author });
    if ("code" in answer) throw new Error(answer.message);
    const { skipped } = answer.result;
    const rest = skipped ? ` Left ${count(skipped, "object")} alone, because of someone else's later work.` : "";
    close();
    editor.sayUndoable(`Reverted ${name}'s edits.${rest}`);
  }
  const explanation = "Everyone else's work stays, with whatever it is built on. You can undo this.";
  const confirm = () => ask(`Revert ${name}'s edits?`, [explanation], { label: "Revert", run });
  const reverter = button(
    { class: "text-button", "aria-label": `Revert ${name}'s edits`, onclick: confirm },
    "Revert…",
  );
  const words = caption(name, count(edits.length, "edit"));
  return { element: el("li", { class: "author" }, dot(visit, author), words, editor.may("host") && reverter) };
}

/** @param {Visit} visit */
export function listsOf(visit) {
  const { past } = visit;
  let latest = past.lastEdit;
  /** @type {Record<string, { none: string, items: (timeline: Timeline) => Item[] }>} */
  const lists = {
    Edits: {
      none: "No edits in the stretch that is kept.",
      items: () =>
        past.edits
          .slice(-MOST_EDITS)
          .reverse()
          .map((edit) => editItem(visit, edit, () => latest)),
    },
    Versions: {
      none: "No moment has a name yet. One that has is kept for good.",
      items: ({ versions }) => versions.map((version) => versionItem(visit, version)).reverse(),
    },
    People: {
      none: "Nobody has edited this room yet.",
      items: ({ edits }) =>
        [...new Set(edits.map(({ author }) => author))].map((id) =>
          authorItem(
            visit,
            edits.filter(({ author }) => author === id),
          ),
        ),
    },
  };
  const tabs = segments(
    Object.keys(lists).map((name) => [name, name]),
    show,
  );
  const body = el("div", { class: "entries", tabindex: 0, role: "group", "aria-label": "List" });
  /** @type {{ name: string, timeline: Timeline, items: Item[] }} */
  let shown;

  /** @param {string} name */
  function show(name) {
    shown = { name, timeline: past.timeline, items: lists[name].items(past.timeline) };
    tabs.show(name);
    const list = el("ul", {}, ...shown.items.map(({ element }) => element));
    body.replaceChildren(shown.items.length > 0 ? list : el("p", { class: "note" }, lists[name].none));
    mark();
  }

  function mark() {
    latest = past.lastEdit;
    for (const { choice, isCurrent } of shown.items) {
      const current = String(Boolean(isCurrent?.()));
      if (!choice || choice.getAttribute("aria-current") === current) continue;
      choice.setAttribute("aria-current", current);
      if (current === "true") choice.scrollIntoView({ block: "nearest" });
    }
  }
  past.changed.on(() => (past.timeline === shown.timeline ? mark() : show(shown.name)));
  show("Edits");
  return { element: el("div", { class: "lists" }, tabs.element, body), show };
}
