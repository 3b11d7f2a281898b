// How the room looks on this device.

import { currentPalette } from "../canvas/palette.js";
import { DEFAULT_PREFERENCES, prefer, preferences, preferencesChanged } from "../common/preferences.js";
import { button, el } from "../ui/dom.js";
import { segments } from "../ui/segmented-control.js";
import { localFlag, localNumber } from "./bindings.js";
import { field } from "./fields.js";
import { group } from "./sections.js";

/** @import { Preferences } from "../common/preferences.js" */
/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Property } from "../protocol/types.js" */

/** @type {[Preferences["theme"], string][]} */
const THEMES = [
  ["system", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const COLOURS = /** @type {const} */ ([
  ["paper", "Background colour"],
  ["mass", "Mass colour"],
  ["spring", "Spring colour"],
]);

/** @param {Ui<FieldContext>} ui */
export function viewPanel(ui) {
  /** @type {(name: keyof Preferences, property: Property) => HTMLElement} */
  const preference = (name, property) =>
    field(ui, {
      property,
      local: true,
      values: () => [preferences[name]],
      write: async (value) => prefer({ [name]: value }),
    });

  const themes = segments(THEMES, (theme) => prefer({ theme }));
  const pickers = COLOURS.map(([name]) => {
    const input = el("input", { type: "color" });
    input.addEventListener("input", () => prefer({ [name]: input.value }));
    return input;
  });
  const legend = el(
    "div",
    { class: "legend" },
    el("span", {}, "Squeezed"),
    el("span", {}, "At rest"),
    el("span", {}, "Stretched"),
  );

  function update() {
    const palette = currentPalette();
    themes.show(preferences.theme);
    for (const [index, [name]] of COLOURS.entries()) pickers[index].value = palette[name];
    legend.hidden = !preferences.tension;
    legend.style.borderImageSource = `linear-gradient(to right, ${palette.strains.join()})`;
    ui.editor.changed.emit();
  }
  preferencesChanged.on(update);
  update();

  return [
    el("p", { class: "note" }, "These change only what you see."),
    group("Theme", themes.element),
    group(
      "Springs",
      preference("tension", localFlag("Colour by tension", "Shows which springs pull and which push.")),
      legend,
      preference("thickness", localNumber("Thickness", "How thick springs are drawn.", [0.5, 8])),
    ),
    group(
      "Colours",
      ...COLOURS.map(([, label], index) => el("label", { class: "field" }, el("span", {}, label), pickers[index])),
      preference("reverse", localFlag("Reverse colours", "Swaps light and dark on the canvas.")),
    ),
    group("People", preference("cursors", localFlag("Show cursors", "Shows where the others are pointing."))),
    el(
      "div",
      { class: "commands" },
      button({ class: "text-button", onclick: () => prefer(DEFAULT_PREFERENCES) }, "Reset the view settings"),
    ),
  ];
}
