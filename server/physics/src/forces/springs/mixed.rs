//! The kernel for regular scenes that have links with parts. Bands store the force of every link, plain or not, and
//! each mass then adds up its own in the order that it must.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::bands::Bands;
use super::dense_link::OrientedSpring;
use super::law::Rows;
use super::scratch::Scratch;
use super::sums::{Addend, Sums};
use crate::array::LANES;
use crate::bodies::Phase;
use crate::forces::uniform::UniformPass;
use crate::machine::vectorised;
use crate::prefetch::Prefetch;
use crate::step::Stage;

/// What goes into each mass's force.
#[derive(Clone, Copy)]
struct Include {
    /// What `out` holds already.
    earlier: bool,
    others: bool,
    plain: bool,
}

#[derive(Debug, Clone)]
pub struct Mixed {
    pub bands: Bands,
    /// Of the plain springs of which a mass is the low end, and of those of which it is the high end.
    plain: [Sums; 2],
    others: Sums,
    /// Sums are taken tile by tile, while the forces are in the first-level cache. For each tile, this is the number of
    /// bands up to its end, and the number of groups of eight masses that need no later ones.
    tiles: Vec<(usize, usize)>,
}

impl Mixed {
    /// As [`Bands::new`].
    pub fn new(springs: &mut [OrientedSpring], own: &Range<usize>) -> Option<Self> {
        let (mut plain, mut others) = ([Vec::new(), Vec::new()], Vec::new());
        let bands = Bands::new(springs, own, &mut |lane, spring| {
            for end in (0..2).filter(|&end| spring.moves()[end] && own.contains(&(spring.ends[end] as usize))) {
                let (mass, place) = (spring.ends[end] - own.start as u32, (LANES + lane) as u32);
                if spring.link.plain {
                    // The bands are in the order of the plain springs' sums.
                    plain[end].push(Addend { mass, order: place.into(), place, is_negated: false });
                } else {
                    others.push(Addend { mass, order: spring.link.id.0, place, is_negated: end == 1 });
                }
            }
        })?;
        let others = Sums::new(others, own.len());
        let groups = own.len().div_ceil(LANES);
        let tile = |(bands, end): (usize, usize)| (bands, groups.min(end.saturating_sub(own.start) / LANES));
        let tiles = bands.tiles().map(tile).chain([(bands.lanes() / LANES, groups)]).collect();
        Some(Self { bands, plain: plain.map(|addends| Sums::new(addends, own.len())), others, tiles })
    }

    /// See `Springs::add_others`.
    pub fn add_others(&self, at: &Stage, out: [&mut [f64]; 2], scratch: &mut Scratch) {
        self.write(at, Include { earlier: true, others: true, plain: false }, out, Prefetch::default(), scratch);
    }

    /// See `Springs::accelerate`.
    pub fn accelerate(&self, at: &Stage, mut pass: UniformPass, with_others: bool, scratch: &mut Scratch) {
        let plain = !self.plain.iter().all(Sums::is_empty);
        if with_others || plain {
            let include = Include { earlier: pass.out_has_forces, others: with_others, plain };
            let prefetch = pass.prefetch();
            self.write(at, include, pass.out.each_mut().map(|axis| &mut **axis), prefetch, scratch);
            pass.out_has_forces = true;
        }
        pass.apply_in_place(at.executor.instructions());
    }

    fn write(&self, at: &Stage, include: Include, out: [&mut [f64]; 2], prefetch: Prefetch, scratch: &mut Scratch) {
        // A term's unused lanes may reach into a margin on either side.
        let forces = scratch.forces(self.bands.lanes() + 2 * LANES);
        self.bands.table.read(at, |rows| {
            vectorised!(at.executor.instructions(), simd => self.sum(simd, at.state, rows, include, forces, out, prefetch));
        });
    }

    #[inline(always)]
    #[allow(clippy::too_many_arguments, reason = "it is the body of `write`, for each set of instructions")]
    fn sum<S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        rows: Rows,
        include: Include,
        [fx, fy]: [&mut [f64]; 2],
        [x, y]: [&mut [f64]; 2],
        mut prefetch: Prefetch,
    ) {
        let (zero, mut done) = ([f64x8::splat(simd, 0.0); 2], (0, 0));
        for &tile in &self.tiles {
            self.bands.store_forces(
                simd,
                done.0..tile.0,
                at,
                rows,
                [&mut fx[LANES..], &mut fy[LANES..]],
                &mut prefetch,
            );
            for group in done.1..tile.1 {
                let (forces, x, y) = ([&*fx, &*fy], &mut x[group * LANES..], &mut y[group * LANES..]);
                let mut sum = if include.earlier { [load(simd, x), load(simd, y)] } else { zero };
                if include.others {
                    sum = self.others.add(group, forces, sum);
                }
                if include.plain {
                    let (low, high) = (self.plain[0].add(group, forces, zero), self.plain[1].add(group, forces, zero));
                    sum = [(low[0] - high[0]) + sum[0], (low[1] - high[1]) + sum[1]];
                }
                store(sum[0], x);
                store(sum[1], y);
            }
            done = tile;
        }
    }
}

/// The first eight of `values`, or as many as there are.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64]) -> f64x8<S> {
    let padded = || std::array::from_fn(|lane| values.get(lane).copied().unwrap_or_default());
    f64x8::load_array(simd, values.first_chunk().copied().unwrap_or_else(padded))
}

#[inline(always)]
fn store<S: Simd>(vector: f64x8<S>, values: &mut [f64]) {
    match values.first_chunk_mut() {
        Some(whole) => vector.store_array(whole),
        None => values.copy_from_slice(&vector.to_array()[..values.len()]),
    }
}
