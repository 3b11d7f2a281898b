// What belongs to the lesson as a whole: its description, what pupils may do, and the teacher's guide.

import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el } from "../ui/dom.js";
import { bind } from "./form.js";
import { richField } from "./rich-field.js";
import { spot } from "./writer.js";

/** @import { Role } from "../protocol/types.js" */

/** @type {[Role, string, string][]} */
const RIGHTS = [
  ["view", "Watch", "they look and measure, but cannot run the scene."],
  ["play", "Play", "they run the scene, drag masses and use its controls."],
  ["edit", "Build", "they have the whole editor, and can change whatever is not locked."],
];

/** @param {import("./form.js").Form} form */
export function aboutForm(form) {
  const { writer } = form;
  const { draft } = writer;
  const rights = RIGHTS.map(([role, name, meaning]) => {
    const onchange = () => writer.edit(() => Object.assign(draft, { rights: role }));
    const checked = draft.rights === role;
    const radio = el("input", { type: "radio", name: "rights", "data-spot": spot(undefined, role), checked, onchange });
    return el("label", { class: "ticking" }, radio, el("span", {}, el("strong", {}, name), `: ${meaning}`));
  });
  return [
    el(
      "section",
      { class: "sheet" },
      el("h2", {}, "About the lesson"),
      form.labelled("Description", bind(draft, "description"), {
        most: MOST.description,
        placeholder: "One line, for lists of lessons",
      }),
      el("fieldset", {}, el("legend", {}, "Pupils may"), ...rights),
    ),
    el(
      "section",
      { class: "sheet" },
      el("h2", {}, "Teacher's guide"),
      richField(form, bind(draft, "guide"), {
        label: "Teacher's guide",
        previewLabel: "Only the teacher sees",
        most: MOST.guide,
        placeholder: "Aims, timing, and the mistakes to look out for",
      }),
    ),
  ];
}
