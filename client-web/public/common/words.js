/**
 * The server's messages are clauses, which suit a terminal. A page shows them as sentences.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()).replace(/[^.!?…]$/, "$&.");
}

/** @param {number} date Milliseconds since 1970. */
export function dateOf(date) {
  return new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
