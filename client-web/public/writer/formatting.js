// What each format button does to the text of a field.

/**
 * Replaces the text from `start` to `end`, and then selects from `from` to `to` within the new text.
 * @typedef {{ start: number, end: number, text: string, from: number, to: number }} Replacement
 */
/** @typedef {(text: string, start: number, end: number) => Replacement} Format */

const LINE_MARK = /^(- |\d+\. |## )/;

/**
 * Puts marks around the selection, or takes them off.
 * @param {string} mark
 * @param {string} example Stands in for an empty selection.
 * @returns {Format}
 */
export const around = (mark, example) => (text, selectedFrom, selectedTo) => {
  // A double click selects the space after a word, and a mark must touch its words.
  const selected = text.slice(selectedFrom, selectedTo);
  const start = selectedTo - selected.trimStart().length;
  const end = start + selected.trim().length;
  const words = selected.trim();
  const { length } = mark;
  const isMarked = text.slice(0, start).endsWith(mark) && text.startsWith(mark, end);
  const isOnlyStrong = mark === "*" && /(^|[^*])\*\*$/.test(text.slice(Math.max(start - 3, 0), start));
  if (isMarked && !isOnlyStrong)
    return { start: start - length, end: end + length, text: words, from: 0, to: words.length };
  const marked = (words || example).replace(
    /^(- |\d+\. |## )?(.*\S)/gm,
    (_, lead = "", rest) => lead + mark + rest + mark,
  );
  return { start, end, text: marked, from: marked.indexOf(mark) + length, to: marked.length - length };
};

/**
 * Starts each selected line with a mark, or takes it off if they all have it.
 * @param {(index: number) => string} markOf
 * @returns {Format}
 */
export const beforeLines = (markOf) => (text, selectedFrom, selectedTo) => {
  const start = text.slice(0, selectedFrom).lastIndexOf("\n") + 1;
  const last = selectedTo > selectedFrom && text[selectedTo - 1] === "\n" ? selectedTo - 1 : selectedTo;
  const end = `${text}\n`.indexOf("\n", last);
  const lines = text.slice(start, end).split("\n");
  const isMarked = lines.every((line, index) => line.startsWith(markOf(index)));
  const marked = lines.map((line, index) => (isMarked ? "" : markOf(index)) + line.replace(LINE_MARK, "")).join("\n");
  return { start, end, text: marked, from: lines.length > 1 ? 0 : marked.length, to: marked.length };
};

/** @type {Format} Adds a small table after the line that the caret is on. */
export function table(text, _, selectedTo) {
  const end = `${text}\n`.indexOf("\n", selectedTo);
  const gap = end > 0 ? "\n\n" : "";
  const rows = "| Mass (kg) | Period (s) |\n| 0.1 |  |\n| 0.2 |  |\n";
  return { start: end, end, text: gap + rows, from: gap.length + 2, to: gap.length + rows.indexOf(" |") };
}

/**
 * @param {HTMLTextAreaElement} area
 * @param {Format} format
 */
export function applyFormat(area, format) {
  const { start, end, text, from, to } = format(area.value, area.selectionStart, area.selectionEnd);
  area.focus();
  area.setSelectionRange(start, end);
  // Only this way of changing the text is kept in the field's own undo.
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) {
    area.setRangeText(text);
    area.dispatchEvent(new Event("input"));
  }
  area.setSelectionRange(start + from, start + to);
}
