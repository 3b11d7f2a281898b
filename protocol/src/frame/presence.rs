//! Presence in its compact form. `docs/presence.md` gives the layout bit by bit.
//!
//! A message is a list of entries, each with one field of one member. A member is named by their `colour`, which no
//! two in a room share. Every value is exact, except in a *move*, which takes a cursor to within 2% of the way from
//! where it was last said to be. Both ends keep that rounded place, so rounding never adds up.

use std::collections::BTreeMap;

use super::bits::{Reader, Writer, unzigzag, zigzag};
use crate::{Id, Point, Presence, View};

/// About how many bits an entry with an exact cursor takes.
pub const EXACT_CURSOR_BITS: usize = 136;

const TAG_BITS: u32 = 3;
const END: u32 = 0;
const MOVE: u32 = 1;
const CURSOR: u32 = 2;
const NO_CURSOR: u32 = 3;
const DRAFT: u32 = 4;
const NO_DRAFT: u32 = 5;
const VIEW: u32 = 6;
const SELECTION: u32 = 7;

/// A move goes up to 63 steps either way along each axis.
const STEP_BITS: u32 = 7;
const MOST_STEPS: f64 = 63.0;
/// A step is a power of two, whose exponent is no further from zero than this.
const LARGEST_EXPONENT: i32 = 64;
const EXPONENT_BIAS: i32 = 1023;

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + EXPONENT_BIAS) as u64) << 52)
}

fn moved(from: Point, exponent: i32, [x, y]: [i32; 2]) -> Point {
    let step = power_of_two(exponent);
    Point { x: from.x + f64::from(x) * step, y: from.y + f64::from(y) * step }
}

/// Writes one message, without its first byte.
#[derive(Default)]
pub struct Encoder {
    out: Writer,
    /// The member in the last entry.
    colour: usize,
}

impl Encoder {
    /// The bits written so far.
    pub fn length(&self) -> usize {
        self.out.length()
    }

    /// Writes each field that `presence` has, exactly.
    pub fn exact(&mut self, colour: usize, presence: &Presence) {
        match presence.cursor {
            Some(Some(Point { x, y })) => self.numbers(CURSOR, colour, &[x, y]),
            Some(None) => self.begin(NO_CURSOR, colour),
            None => {}
        }
        match presence.draft {
            Some(Some(Id(id))) => {
                self.begin(DRAFT, colour);
                self.out.varint(id);
            }
            Some(None) => self.begin(NO_DRAFT, colour),
            None => {}
        }
        if let Some(View { x, y, width, height }) = presence.view {
            self.numbers(VIEW, colour, &[x, y, width, height]);
        }
        if let Some(ids) = &presence.selection {
            self.begin(SELECTION, colour);
            for run in ids.chunk_by(|a, b| a.0.checked_add(1) == Some(b.0)) {
                self.out.varint(run.len() as u64);
                self.out.varint(run[0].0);
            }
            self.out.varint(0);
        }
    }

    /// Writes a move of a cursor that decoders have at `from`, and returns where they then have it. Writes nothing for
    /// a move that is too short or too long to be written so.
    pub fn approximate(&mut self, colour: usize, from: Point, to: Point) -> Option<Point> {
        let way = [to.x - from.x, to.y - from.y];
        let least_step = way[0].abs().max(way[1].abs()) / MOST_STEPS;
        let exponent = (least_step.to_bits() >> 52) as i32 - EXPONENT_BIAS + 1;
        if exponent.abs() > LARGEST_EXPONENT {
            return None;
        }
        let steps = way.map(|length| (length / power_of_two(exponent)).round() as i32);
        self.begin(MOVE, colour);
        self.out.varint(zigzag(exponent).into());
        steps.into_iter().for_each(|count| self.out.bits(zigzag(count), STEP_BITS));
        Some(moved(from, exponent, steps))
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.out.bits(END, TAG_BITS);
        self.out.finish()
    }

    fn begin(&mut self, tag: u32, colour: usize) {
        let last = std::mem::replace(&mut self.colour, colour);
        self.out.bits(tag, TAG_BITS);
        self.out.varint(zigzag(colour as i32 - last as i32).into());
    }

    fn numbers(&mut self, tag: u32, colour: usize, numbers: &[f64]) {
        self.begin(tag, colour);
        for bits in numbers.iter().map(|number| number.to_bits()) {
            self.out.bits(bits as u32, 32);
            self.out.bits((bits >> 32) as u32, 32);
        }
    }
}

/// Follows a room's presence, for tests and benchmarks.
#[derive(Debug, Default)]
pub struct Decoder {
    cursors: BTreeMap<usize, Point>,
}

impl Decoder {
    /// What a message says has changed, by the members' colours. `None` if it is malformed.
    pub fn read(&mut self, message: &[u8]) -> Option<BTreeMap<usize, Presence>> {
        let input = &mut Reader::new(message);
        let (mut changes, mut colour) = (BTreeMap::<_, Presence>::new(), 0_usize);
        loop {
            let tag = input.bits(TAG_BITS)?;
            if tag == END {
                return Some(changes);
            }
            colour = colour.checked_add_signed(read_signed(input)? as isize)?;
            let presence = changes.entry(colour).or_default();
            match tag {
                MOVE => {
                    let exponent = read_signed(input).filter(|it| it.unsigned_abs() <= LARGEST_EXPONENT as u32)?;
                    let steps = [input.bits(STEP_BITS)?, input.bits(STEP_BITS)?].map(unzigzag);
                    presence.cursor = Some(Some(moved(*self.cursors.get(&colour)?, exponent, steps)));
                }
                CURSOR => presence.cursor = Some(Some(read_point(input)?)),
                NO_CURSOR => presence.cursor = Some(None),
                DRAFT => presence.draft = Some(Some(Id(input.varint()?))),
                NO_DRAFT => presence.draft = Some(None),
                VIEW => {
                    let (Point { x, y }, size) = (read_point(input)?, read_point(input)?);
                    presence.view = Some(View { x, y, width: size.x, height: size.y });
                }
                _ => presence.selection = Some(read_selection(input)?),
            }
            self.cursors.extend(presence.cursor.flatten().map(|cursor| (colour, cursor)));
        }
    }
}

fn read_signed(input: &mut Reader) -> Option<i32> {
    Some(unzigzag(input.varint()?.try_into().ok()?))
}

fn read_point(input: &mut Reader) -> Option<Point> {
    let mut number = || Some(f64::from_bits(u64::from(input.bits(32)?) | u64::from(input.bits(32)?) << 32));
    Some(Point { x: number()?, y: number()? })
}

fn read_selection(input: &mut Reader) -> Option<Vec<Id>> {
    let mut ids = Vec::new();
    while let length @ 1.. = input.varint()? {
        let first = input.varint().filter(|_| length <= (Presence::LARGEST_SELECTION - ids.len()) as u64)?;
        ids.extend((first..=first.checked_add(length - 1)?).map(Id));
    }
    Some(ids)
}
