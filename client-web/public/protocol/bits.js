/** After this many ones, a Rice code's value follows in 32 plain bits. */
const ESCAPE = 12;
const PEEKED = 17;

/**
 * Unfolds 0, 1, 2, 3 into 0, -1, 1, -2.
 * @param {number} value
 */
export function unzigzag(value) {
  return (value >>> 1) ^ -(value & 1);
}

/**
 * At least `PEEKED` bits. Those past the end are zeros.
 * @param {Uint8Array} bytes
 * @param {number} position In bits.
 */
function peek(bytes, position) {
  const at = position >>> 3;
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16)) >>> (position & 7);
}

/** Reads a frame's codes, least significant bit first. Throws a RangeError when the bytes run out. */
export class BitReader {
  #bytes;
  /** In bits. */
  #position = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {number} position */
  #moveTo(position) {
    if (position > 8 * this.#bytes.length) throw new RangeError("the frame is cut short");
    this.#position = position;
  }

  /** @param {number} count At most 16. */
  bits(count) {
    const value = peek(this.#bytes, this.#position) & ((1 << count) - 1);
    this.#moveTo(this.#position + count);
    return value;
  }

  varint() {
    let value = 0;
    // Multiplied rather than shifted, since clocks and ids outgrow 32 bits.
    for (let weight = 1; ; weight *= 8) {
      const group = this.bits(4);
      value += (group & 7) * weight;
      if (group < 8) return value;
    }
  }

  /**
   * Reads several Rice codes. A frame is little else, so this keeps its place in a local variable.
   * @param {number} shift
   * @param {Int32Array} values
   * @param {number} count
   */
  rice(shift, values, count) {
    const bytes = this.#bytes;
    let position = this.#position;
    for (let index = 0; index < count; index++) {
      const next = peek(bytes, position);
      // The quotient is the number of ones before the first zero.
      const quotient = 31 - Math.clz32(~next & (next + 1));
      if (quotient < ESCAPE) {
        position += quotient + 1;
        const rest = quotient + shift < PEEKED ? next >>> (quotient + 1) : peek(bytes, position);
        values[index] = (quotient << shift) | (rest & ((1 << shift) - 1));
        position += shift;
      } else {
        values[index] = (peek(bytes, position + ESCAPE) & 0xffff) | (peek(bytes, position + ESCAPE + 16) << 16);
        position += ESCAPE + 32;
      }
    }
    this.#moveTo(position);
  }

  ids() {
    const ids = [];
    let last = 0;
    for (let left = this.varint(); left > 0; left--) {
      last += this.varint();
      ids.push(last);
    }
    return ids;
  }
}
