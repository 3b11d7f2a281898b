//! Sequences of whole numbers, in which a run or a short repeating pattern costs next to nothing.
//!
//! This is LZ77 with numbers for symbols: some numbers as they are, then a copy of earlier ones, and so on.

/// How far back the encoder looks. The links of a regular structure repeat within this many.
const FARTHEST: usize = 16;
/// A copy takes three bytes, with the count that follows it.
const SHORTEST_COPY: usize = 4;

/// LEB128: seven bits in each byte, lowest first, with the top bit set if another byte follows.
pub fn write_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub fn read_varint(input: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *input.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// `value - base`, folded so that a small difference of either sign is a small number.
pub fn difference(value: u64, base: u64) -> u64 {
    let signed = value.wrapping_sub(base).cast_signed();
    ((signed << 1) ^ (signed >> 63)).cast_unsigned()
}

pub fn add_difference(base: u64, difference: u64) -> u64 {
    base.wrapping_add((difference >> 1) ^ (difference & 1).wrapping_neg())
}

/// The length and the distance of the longest copy that could start at `at`.
fn longest_copy(numbers: &[u64], at: usize) -> (usize, usize) {
    let mut best = (0, 0);
    for distance in 1..=FARTHEST.min(at) {
        // Only a copy that gets past the end of the best one is worth measuring.
        let Some(&next) = numbers.get(at + best.0) else { break };
        if numbers[at + best.0 - distance] == next {
            let length = numbers[at..].iter().zip(&numbers[at - distance..]).take_while(|(a, b)| a == b).count();
            best = best.max((length, distance));
        }
    }
    best
}

pub fn write(out: &mut Vec<u8>, numbers: &[u64]) {
    let write_literals = |out: &mut Vec<u8>, literals: &[u64]| {
        write_varint(out, literals.len() as u64);
        literals.iter().for_each(|&number| write_varint(out, number));
    };
    let (mut written, mut at) = (0, 0);
    while at < numbers.len() {
        let (length, distance) = longest_copy(numbers, at);
        if length < SHORTEST_COPY {
            at += 1;
            continue;
        }
        write_literals(out, &numbers[written..at]);
        write_varint(out, length as u64);
        write_varint(out, distance as u64);
        at += length;
        written = at;
    }
    if written < at {
        write_literals(out, &numbers[written..]);
    }
}

pub fn read(input: &mut &[u8], count: usize) -> Option<Vec<u64>> {
    let mut numbers = Vec::new();
    while numbers.len() < count {
        for _ in 0..read_varint(input)? {
            numbers.push(read_varint(input)?);
        }
        if numbers.len() < count {
            let (length, distance) = (read_varint(input)? as usize, read_varint(input)? as usize);
            for _ in 0..length.min(count) {
                numbers.push(*numbers.get(numbers.len().checked_sub(distance)?)?);
            }
        }
    }
    (numbers.len() == count).then_some(numbers)
}
