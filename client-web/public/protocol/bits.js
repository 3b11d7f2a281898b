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
  #next = 0;
  #pending = 0;
  #pendingBits = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** @param {number} count At most 16, so that the pending bits fit a 32-bit integer. */
  bits(count) {
    while (this.#pendingBits < count) {
      if (this.#next === this.#bytes.length) throw new RangeError("the frame is cut short");
      this.#pending |= this.#bytes[this.#next++] << this.#pendingBits;
      this.#pendingBits += 8;
    }
    const value = this.#pending & ((1 << count) - 1);
    this.#pending >>>= count;
    this.#pendingBits -= count;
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
    for (let quotient = 0; quotient < ESCAPE; quotient++) {
      if (this.bits(1) === 0) return (quotient << shift) | this.bits(shift);
    }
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
