// How the words that someone types are looked for, in the gallery and in the library alike.

/** What comes off a word. Enough letters must stay that the rest does not turn up everywhere. */
const ENDINGS = [/(.{3})ies$/, /(.{2}(?:ss|x|z|ch|sh))es$/, /(.{2}[^s])s$/, /(.{4})(?:ing|ed)$/];

/**
 * Text as it is searched: without capitals, accents or apostrophes.
 * @param {string} text
 */
export function plain(text) {
  return text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
}

/**
 * What a scene's words must hold. Each term is the start of a typed word, so a search never misses the word itself.
 * @param {string} typed
 */
export function termsOf(typed) {
  const words = plain(typed).split(/[\s,;"“”]+/);
  return words.filter(Boolean).map((word) => word.replace(ENDINGS.find((ending) => ending.test(word)) ?? /()$/, "$1"));
}
