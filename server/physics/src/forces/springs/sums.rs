//! Adds up stored forces in any order that each mass asks for, eight masses at a time.
//!
//! In a regular scene, masses in a row take their `n`th forces from places in a row, so one load serves all eight.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use crate::array::LANES;

/// A mass's later forces are searched this far for one that another mass wants now.
const LOOK_AHEAD: usize = 12;

static SIGNS: [f64; 2] = [1.0, -1.0];

/// One force on one mass.
#[derive(Debug, Clone, Copy)]
pub struct Addend {
    /// Counted from the partition's first.
    pub mass: u32,
    /// A mass adds its forces in the order of these.
    pub order: u64,
    /// Where the force is stored. It is at least [`LANES`].
    pub place: u32,
    pub is_negated: bool,
}

impl Addend {
    /// The term that it belongs to.
    fn key(&self) -> (u32, bool) {
        (self.place - self.mass % LANES as u32, self.is_negated)
    }
}

/// Mass `n` of eight takes the force at `first + n`, if it is among `lanes`.
#[derive(Debug, Clone, Copy)]
struct Term {
    first: u32,
    lanes: u8,
    is_negated: bool,
}

#[derive(Debug, Clone)]
pub struct Sums {
    terms: Vec<Term>,
    /// For each group of eight masses, where its terms start. Then comes the end of the last group's.
    starts: Vec<u32>,
}

impl Sums {
    pub fn new(mut addends: Vec<Addend>, masses: usize) -> Self {
        addends.sort_unstable_by_key(|addend| (addend.mass, addend.order));
        let (mut sums, mut rest) = (Self { terms: Vec::new(), starts: vec![0] }, &addends[..]);
        for end in (1..=masses.div_ceil(LANES)).map(|groups| groups * LANES) {
            let group;
            (group, rest) = rest.split_at(rest.iter().take_while(|addend| (addend.mass as usize) < end).count());
            let mut queues = [&group[..0]; LANES];
            group.chunk_by(|a, b| a.mass == b.mass).for_each(|queue| queues[queue[0].mass as usize % LANES] = queue);
            while let Some(key @ (first, is_negated)) = next_term(&queues) {
                let mut lanes = 0;
                for (lane, queue) in queues.iter_mut().enumerate() {
                    if queue.first().is_some_and(|addend| addend.key() == key) {
                        *queue = &queue[1..];
                        lanes |= 1 << lane;
                    }
                }
                sums.terms.push(Term { first, lanes, is_negated });
            }
            sums.starts.push(sums.terms.len() as u32);
        }
        sums
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Adds the `forces` on one group of masses to `[x, y]`.
    #[inline(always)]
    pub fn add<S: Simd>(&self, group: usize, [fx, fy]: [&[f64]; 2], [mut x, mut y]: [f64x8<S>; 2]) -> [f64x8<S>; 2] {
        let (simd, zero, fy) = (x.simd, f64x8::splat(x.simd, 0.0), &fy[..fx.len()]);
        for term in &self.terms[self.starts[group] as usize..self.starts[group + 1] as usize] {
            let places = term.first as usize..term.first as usize + LANES;
            let (lanes, sign) = (mask64x8::from_bitmask(simd, term.lanes.into()), SIGNS[usize::from(term.is_negated)]);
            x += lanes.select(f64x8::from_slice(simd, &fx[places.clone()]) * sign, zero);
            y += lanes.select(f64x8::from_slice(simd, &fy[places]) * sign, zero);
        }
        [x, y]
    }
}

/// A term that some mass wants now and, if there is one, that no other wants later. Any choice gives the same sums, but
/// this one needs the fewest terms.
fn next_term(queues: &[&[Addend]; LANES]) -> Option<(u32, bool)> {
    let mut key = queues.iter().find_map(|queue| queue.first())?.key();
    for _ in 0..LANES {
        let wants_it_later = |queue: &&&[Addend]| {
            queue.iter().take(LOOK_AHEAD).position(|addend| addend.key() == key).is_some_and(|place| place > 0)
        };
        let Some(queue) = queues.iter().find(wants_it_later) else { break };
        key = queue[0].key();
    }
    Some(key)
}
