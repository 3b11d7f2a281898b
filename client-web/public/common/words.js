/**
 * The server's messages are clauses, which suit a terminal. A page shows them as sentences.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()).replace(/[^.!?…]$/, "$&.");
}
