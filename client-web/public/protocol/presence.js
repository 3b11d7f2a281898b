// Reads presence in its compact form, which docs/presence.md lays out, and gives the event that others get as JSON.

import { BitReader, unzigzag } from "./bits.js";

/** @import { Event, MemberId, MemberPresence, Point } from "./types.js" */

const [END, MOVE, CURSOR, NO_CURSOR, DRAFT, NO_DRAFT, VIEW] = [0, 1, 2, 3, 4, 5, 6];
const scratch = new DataView(new ArrayBuffer(8));

/** @param {BitReader} input */
function float(input) {
  for (let byte = 0; byte < 8; byte += 2) scratch.setUint16(byte, input.bits(16), true);
  return scratch.getFloat64(0, true);
}

/** @param {BitReader} input */
function selection(input) {
  const ids = [];
  for (let length = input.varint(); length > 0; length = input.varint()) {
    for (let id = input.varint(); length > 0; length--) ids.push(id++);
  }
  return ids;
}

export class PresenceDecoder {
  /** @type {MemberId[]} By colour. */
  #members = [];
  /** @type {Point[]} By colour. */
  #cursors = [];

  /**
   * Learns who has which colour.
   * @param {Event} event
   */
  note(event) {
    const isWhole = event.type === "welcome" || event.type === "snapshot";
    const members = isWhole ? event.members : event.type === "member" ? [event.member] : [];
    for (const { id, colour } of members) this.#members[colour] = id;
  }

  /**
   * @param {Uint8Array} bytes A message without its first byte.
   * @returns {Event}
   */
  read(bytes) {
    const input = new BitReader(bytes);
    /** @type {Map<number, MemberPresence>} */
    const changes = new Map();
    let colour = 0;
    for (let tag = input.bits(3); tag !== END; tag = input.bits(3)) {
      colour += unzigzag(input.varint());
      const change = changes.get(colour) ?? { member: this.#members[colour] };
      changes.set(colour, change);
      if (tag === MOVE) {
        const { x, y } = this.#cursors[colour];
        const step = 2 ** unzigzag(input.varint());
        change.cursor = { x: x + step * unzigzag(input.bits(7)), y: y + step * unzigzag(input.bits(7)) };
      } else if (tag === CURSOR) change.cursor = { x: float(input), y: float(input) };
      else if (tag === NO_CURSOR) change.cursor = null;
      else if (tag === DRAFT) change.draft = input.varint();
      else if (tag === NO_DRAFT) change.draft = null;
      else if (tag === VIEW)
        change.view = { x: float(input), y: float(input), width: float(input), height: float(input) };
      else change.selection = selection(input);
      // A copy, since scripts are handed the event and may change it.
      if (change.cursor) this.#cursors[colour] = { ...change.cursor };
    }
    return { type: "presence", members: [...changes.values()] };
  }
}
