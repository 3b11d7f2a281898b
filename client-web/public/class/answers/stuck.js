// The pupils who may need the teacher, the most pressing first.

import { button, el, setText } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { orderedList } from "./ordered-list.js";

/** @import { PupilProgress } from "../../protocol/types.js" */
/** @import { Open } from "./grid.js" */
/** @import { MarkBook } from "./mark-book.js" */

const ICONS = /** @type {const} */ ({ asked: "hand", wrong: "close", idle: "history" });

/**
 * @param {MarkBook} book
 * @param {Open} open
 * @param {PupilProgress} pupil
 */
function stuckPupil(book, open, pupil) {
  const [symbol, name, why] = [el("span"), el("bdi"), el("span", { class: "why" })];
  const look = () => open(pupil.id, (pupil.stuck === "wrong" && pupil.question) || undefined);
  const end = () => book.endHelp(pupil.id).catch((error) => book.dashboard.reportError(error));
  const helped = button({ class: "helped", onclick: end }, "Helped");
  const element = el("li", {}, button({ onclick: look }, symbol, el("span", {}, name, " ", why)), helped);
  /** @param {PupilProgress} now */
  function update(now) {
    pupil = now;
    if (now.stuck && element.className !== now.stuck) symbol.replaceChildren(icon(ICONS[now.stuck]));
    element.className = now.stuck ?? "";
    setText(name, now.name);
    setText(why, now.why ?? "");
    helped.hidden = now.stuck !== "asked";
    helped.ariaLabel = `Helped ${now.name}`;
  }
  return { element, update };
}

/**
 * @param {MarkBook} book
 * @param {Open} open
 */
export function stuckList(book, open) {
  const element = el("ul", { class: "stuck-pupils", "aria-label": "Who is stuck" });
  const show = orderedList(element, (/** @type {PupilProgress} */ pupil) => stuckPupil(book, open, pupil));
  const update = () =>
    show(Object.keys(ICONS).flatMap((cause) => book.progress.pupils.filter(({ stuck }) => stuck === cause)));
  return { element, update };
}
