/**
 * The server's messages are clauses, which suit a terminal. A page shows them as sentences.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()).replace(/[^.!?…]$/, "$&.");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A day and a time, with the year unless it is this one.
 * @param {number} date Milliseconds since 1970.
 */
export function dateOf(date) {
  const then = new Date(date);
  const year = then.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return then.toLocaleString(undefined, { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}

/**
 * "1 mass", "2 masses", never broken across lines.
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  const ending = noun.endsWith("s") ? "es" : "s";
  return `${number.toLocaleString("en-GB")}\u00a0${noun}${number === 1 ? "" : ending}`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * What went wrong, as a sentence.
 * @param {unknown} error
 */
export function explain(error) {
  return sentence(messageOf(error));
}
