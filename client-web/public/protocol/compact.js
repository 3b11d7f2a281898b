// The decoder of compact events. It mirrors `protocol/src/compact`, and docs/compact.md gives the layout byte by byte.

/** @import { Event, Scene } from "./types.js" */
/** @typedef {Event | { type: "scene", scene: Scene }} CompactEvent */
/** @typedef {{ name: string, values: unknown[] }} Column */
/** @typedef {{ path: (string | number)[], rows: number, references?: string[], columns?: Column[] }} Table */

/** The first byte of a binary message. */
export const KIND = { frame: 0, event: 1, eventPiece: 2, presence: 3 };

// What a column says of each row. Higher codes repeat the later of its values.
const ABSENT = 0;
const NEW_NUMBER = 1;
const FIRST_REPEAT = 3;

/**
 * Throws if the message is malformed.
 * @param {Uint8Array[]} pieces Without their kinds.
 * @returns {CompactEvent}
 */
export function readCompactEvent(pieces) {
  const bytes = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let filled = 0;
  for (const piece of pieces) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  const input = new TableReader(bytes);
  const { event, tables } = input.heading();
  for (const table of /** @type {Table[]} */ (tables)) {
    const parent = table.path.slice(0, -1).reduce((value, step) => value[step], event);
    parent[table.path[table.path.length - 1]] = input.table(table);
  }
  return event;
}

/**
 * Copying an object is far quicker than adding its properties one by one, so each row begins as a copy of the first.
 * @param {[string, unknown[]][]} fields
 * @param {number} count
 */
function rowsOf(fields, count) {
  const inEveryRow = fields.filter(([, cells]) => !cells.includes(undefined));
  const first = Object.fromEntries(inEveryRow.map(([name, cells]) => [name, cells[0]]));
  const rows = new Array(count);
  for (let row = 0; row < count; row++) rows[row] = { ...first };
  for (const [name, cells] of fields) {
    const copied = first[name];
    for (let row = 0; row < count; row++) if (!Object.is(cells[row], copied)) rows[row][name] = cells[row];
  }
  return rows;
}

class TableReader {
  #view;
  #next = 0;

  /** @param {Uint8Array} bytes All of their buffer. */
  constructor(bytes) {
    this.#view = new DataView(bytes.buffer);
  }

  heading() {
    const length = this.#varint();
    this.#next += length;
    return JSON.parse(new TextDecoder().decode(new Uint8Array(this.#view.buffer, this.#next - length, length)));
  }

  /** @param {Table} table */
  table({ rows: count, references = [], columns }) {
    const ids = this.#ids(count);
    if (!columns) return ids;
    /** @type {[string, unknown[]][]} */
    const fields = [["id", ids]];
    /** @type {number[] | undefined} */
    let targets;
    for (const name of references) {
      targets = this.#ids(count, targets);
      fields.push([name, targets]);
    }
    for (const { name, values } of columns) fields.push([name, this.#column(count, values)]);
    return rowsOf(fields, count);
  }

  /**
   * @param {number} count
   * @param {unknown[]} values
   * @returns {unknown[]} Each row's value, or undefined where it has none.
   */
  #column(count, values) {
    const codes = this.#sequence(count);
    const shared = this.#sequence(values.length);
    const seen = [];
    const cells = new Array(count);
    let text = "";
    for (let row = 0, taken = 0; row < count; row++) {
      const code = codes[row];
      if (code === ABSENT) continue;
      if (code === NEW_NUMBER) {
        seen.push(this.#view.getFloat64(this.#next, true));
        this.#next += 8;
      } else if (code < FIRST_REPEAT) {
        const value = values[taken];
        if (typeof value === "string") text = text.slice(0, shared[taken]) + value;
        seen.push(typeof value === "string" ? text : value);
        taken++;
      }
      cells[row] = seen[code < FIRST_REPEAT ? seen.length - 1 : code - FIRST_REPEAT];
    }
    return cells;
  }

  /**
   * @param {number} count
   * @param {number[]} [bases] What each id is relative to, in place of the id before it.
   */
  #ids(count, bases) {
    const ids = this.#sequence(count);
    for (let row = 0, last = 0; row < count; row++) {
      // Divided rather than shifted, since ids outgrow 32 bits.
      last = (bases ? bases[row] : last) + (ids[row] % 2 === 0 ? ids[row] / 2 : -(ids[row] + 1) / 2);
      ids[row] = last;
    }
    return ids;
  }

  /** @param {number} count */
  #sequence(count) {
    /** @type {number[]} */
    const numbers = new Array(count);
    let at = 0;
    while (at < count) {
      for (let left = this.#varint(); left > 0; left--) numbers[at++] = this.#varint();
      if (at >= count) break;
      const end = Math.min(at + this.#varint(), count);
      for (const distance = this.#varint(); at < end; at++) numbers[at] = numbers[at - distance];
    }
    return numbers;
  }

  #varint() {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.#view.getUint8(this.#next++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }
}
