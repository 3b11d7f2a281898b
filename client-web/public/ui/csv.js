// Tables for spreadsheets. No one file opens rightly everywhere: where 1.5 is written 1,5, a spreadsheet also expects
// semicolons between cells. So the file follows the browser's language, and a choice beside the button overrides that.

import { hasDecimalComma } from "../common/numbers.js";
import { deviceStore } from "../common/storage.js";
import { button, el } from "./dom.js";
import { saveFile } from "./files.js";

/** @typedef {"comma" | "semicolon"} Dialect */
/** @typedef {(string | number | null | undefined)[]} Row */

/**
 * Where a spreadsheet would start a formula: at the start of a cell, and after anything that one which expects the
 * other dialect would take for the end of a cell.
 */
const FORMULA = /(^|[,;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

/** The dialect that was last chosen on this device, or else that of the browser's language. */
export const preferredDialect = () =>
  deviceStore.get("csv", hasDecimalComma(navigator.language) ? "semicolon" : "comma");

/**
 * Numbers keep every digit. The byte-order mark has Excel read the text as UTF-8.
 * @param {Row[]} rows
 * @param {Dialect} dialect
 */
export function toCsv(rows, dialect) {
  const [separator, point] = dialect === "comma" ? ",." : ";,";
  /** @param {Row[number]} value */
  const cell = (value) => {
    if (typeof value === "string") return `"${value.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
    return Number.isFinite(value) ? String(value).replace(".", point) : "";
  };
  return `\ufeff${rows.map((row) => `${row.map(cell).join(separator)}\r\n`).join("")}`;
}

/**
 * The button that downloads a table, and the choice of its dialect.
 * @param {() => string} name Of the file, without its ending.
 * @param {() => Row[]} rows The first has the headings.
 */
export function csvExport(name, rows) {
  const choice = el(
    "select",
    { "aria-label": "Decimal mark in the CSV file", title: "Pick the way that your spreadsheet writes numbers" },
    el("option", { value: "comma" }, "as 1.5"),
    el("option", { value: "semicolon" }, "as 1,5"),
  );
  choice.value = preferredDialect();
  choice.addEventListener("change", () => deviceStore.set("csv", choice.value));
  const save = () => {
    const text = toCsv(rows(), choice.value === "semicolon" ? "semicolon" : "comma");
    saveFile(name(), "csv", new Blob([text]));
  };
  return el("span", { class: "csv-export" }, button({ class: "text-button", onclick: save }, "Export CSV"), choice);
}
