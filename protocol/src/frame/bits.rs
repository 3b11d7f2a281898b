//! Bit-level writing and reading, least significant bit first, and the two integer codes that frames use.

/// A Rice quotient of this size is the escape: the value follows in 32 plain bits.
pub const ESCAPE: u32 = 12;

/// Folds signed numbers into unsigned ones so that small sizes stay small: 0, -1, 1, -2 become 0, 1, 2, 3.
pub fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)).cast_unsigned()
}

pub fn unzigzag(value: u32) -> i32 {
    (value >> 1).cast_signed() ^ -(value & 1).cast_signed()
}

/// The bits that [`Writer::rice`] spends on `value`.
pub fn rice_length(value: u32, shift: u32) -> u32 {
    let quotient = value >> shift;
    if quotient < ESCAPE { quotient + 1 + shift } else { ESCAPE + 32 }
}

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Writes the low `count` bits of `value`, at most 32.
    pub fn bits(&mut self, value: u32, count: u32) {
        self.pending |= (u64::from(value) & ((1 << count) - 1)) << self.pending_bits;
        self.pending_bits += count;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..4]);
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Groups of three bits from the lowest up, each followed by a bit that says whether another comes.
    pub fn varint(&mut self, mut value: u64) {
        while value >= 8 {
            self.bits(value as u32 & 7 | 8, 4);
            value >>= 3;
        }
        self.bits(value as u32, 4);
    }

    /// `value >> shift` as so many ones and a zero, then the low `shift` bits, of which there are at most 20.
    pub fn rice(&mut self, value: u32, shift: u32) {
        let quotient = value >> shift;
        if quotient < ESCAPE {
            self.bits(value << (quotient + 1) | ((1 << quotient) - 1), quotient + 1 + shift);
        } else {
            self.bits(u32::MAX, ESCAPE);
            self.bits(value, 32);
        }
    }

    /// The bits written so far.
    pub fn length(&self) -> usize {
        8 * self.bytes.len() + self.pending_bits as usize
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..self.pending_bits.div_ceil(8) as usize]);
        self.bytes
    }
}

/// Each method mirrors the [`Writer`]'s, and returns `None` when the bytes run out.
pub struct Reader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    pending_bits: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, pending_bits: 0 }
    }

    pub fn bits(&mut self, count: u32) -> Option<u32> {
        while self.pending_bits < count {
            self.pending |= u64::from(*self.bytes.next()?) << self.pending_bits;
            self.pending_bits += 8;
        }
        let value = self.pending & ((1 << count) - 1);
        self.pending >>= count;
        self.pending_bits -= count;
        Some(value as u32)
    }

    pub fn varint(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(3) {
            let group = self.bits(4)?;
            value |= u64::from(group & 7) << shift;
            if group < 8 {
                return Some(value);
            }
        }
        None
    }

    pub fn rice(&mut self, shift: u32) -> Option<u32> {
        for quotient in 0..ESCAPE {
            if self.bits(1)? == 0 {
                return Some(quotient << shift | self.bits(shift)?);
            }
        }
        self.bits(32)
    }
}
