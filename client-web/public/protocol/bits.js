/** After this many ones, a Rice code's value follows in 32 plain bits. */
const ESCAPE = 12;

/**
 * Unfolds 0, 1, 2, 3 into 0, -1, 1, -2.
 * @param {number} value
 */
export function unzigzag(value) {
  return (value >>> 1) ^ -(value & 1);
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

  /** At least the next 17 bits. Those past the end are zeros. */
  #peek() {
    const bytes = this.#bytes;
    const at = this.#position >>> 3;
    return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16)) >>> (this.#position & 7);
  }

  /** @param {number} count At most 16. */
  bits(count) {
    const value = this.#peek() & ((1 << count) - 1);
    this.#position += count;
    if (this.#position > 8 * this.#bytes.length) throw new RangeError("the frame is cut short");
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

  /** @param {number} shift */
  rice(shift) {
    const next = this.#peek();
    // The quotient is the number of ones before the first zero.
    const quotient = 31 - Math.clz32(~next & (next + 1));
    this.#position += Math.min(quotient + 1, ESCAPE);
    if (quotient < ESCAPE) return (quotient << shift) | this.bits(shift);
    return this.bits(16) | (this.bits(16) << 16);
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
