//! The kernel for regular scenes. In a cloth, a chain or a grid, masses in a row are joined to masses in a row, so
//! eight springs load their ends and add up their forces as whole vectors.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::constants::{ConstantTable, TableBuilder};
use super::dense_link::OrientedSpring;
use super::law::{Constants, PendingForces, Rows};
use super::scratch::Scratch;
use crate::array::LANES;
use crate::bodies::Phase;
use crate::prefetch::Prefetch;
use crate::step::Stage;

/// The springs of so many masses are done together, while those are in the first-level cache.
const TILE: u32 = 256;
/// With more lanes than this for each spring, the mesh kernel is faster.
const MOST_LANES: f64 = 1.7;

/// Lane `n` joins the masses `ends[0] + n` and `ends[1] + n`, unless it is empty. The first is a multiple of eight.
#[derive(Debug, Clone)]
struct Band {
    ends: [u32; 2],
    /// Where their sums are. Masses outside the partition fall in a margin on either side.
    sums: [u16; 2],
    constants: Constants,
}

#[derive(Debug, Clone)]
pub struct Bands {
    bands: Vec<Band>,
    pub table: ConstantTable,
}

impl Bands {
    /// Packs the springs of the masses `own`, unless they are too irregular, and tells `placed` the place of each among
    /// all the lanes. The masses that they join must be in the order of their ids: taking the longest offsets first then
    /// keeps the order of the plain springs' sums.
    pub fn new<'a>(
        springs: &mut [OrientedSpring<'a>],
        own: &Range<usize>,
        placed: &mut dyn FnMut(usize, &OrientedSpring<'a>),
    ) -> Option<Self> {
        let offset = |spring: &OrientedSpring| spring.ends[1] - spring.ends[0];
        springs.sort_by_key(|spring| (spring.ends[0] / TILE, Reverse(offset(spring)), spring.ends[0]));
        let (mut bands, mut table) = (Vec::new(), TableBuilder::new(springs));
        let most = (springs.len() as f64 * MOST_LANES) as usize / LANES;
        let mut springs = springs.iter().peekable();
        while let Some(&first) = springs.peek() {
            let low = first.ends[0] - first.ends[0] % LANES as u32;
            let lanes = std::array::from_fn(|lane| {
                let low = low + lane as u32;
                let spring = springs.next_if(|spring| spring.ends == [low, low + offset(first)])?;
                placed(bands.len() * LANES + lane, spring);
                Some(spring)
            });
            if bands.len() == most {
                return None;
            }
            let ends = [low, low + offset(first)];
            let sums = ends.map(|end| (end as usize + LANES).saturating_sub(own.start).min(own.len() + LANES));
            let sums = sums.map(|place| u16::try_from(place).expect("a span is short"));
            bands.push(Band { ends, sums, constants: table.add(lanes) });
        }
        Some(Self { bands, table: table.finish() })
    }

    /// How many lanes it has, with a spring or without.
    pub fn lanes(&self) -> usize {
        self.bands.len() * LANES
    }

    /// For x and y, the force on each of the partition's `count` masses, if all the springs are plain.
    #[inline(always)]
    pub fn forces<'a, S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        count: usize,
        mut prefetch: Prefetch,
        scratch: &'a mut Scratch,
    ) -> [impl Iterator<Item = f64> + use<'a, S>; 2] {
        let size = count + 2 * LANES;
        let [low_x, low_y, high_x, high_y] = scratch.sums(size);
        let (low_x, low_y) = (&mut low_x[..size], &mut low_y[..size]);
        let (high_x, high_y) = (&mut high_x[..size], &mut high_y[..size]);
        let (state, rows) = (arrays(at), self.table.fixed());
        if let Some(first) = self.bands.first() {
            let mut next = start(simd, state, first);
            for (index, band) in self.bands.iter().enumerate() {
                let [fx, fy] = next.finish::<false>(rows, &band.constants);
                next = start(simd, state, self.bands.get(index + 1).unwrap_or(band));
                if prefetch.is_on() {
                    prefetch.advance();
                }
                add(low_x, band.sums[0], fx);
                add(low_y, band.sums[0], fy);
                add(high_x, band.sums[1], fx);
                add(high_y, band.sums[1], fy);
            }
        }
        let net =
            |low: &'a [f64], high: &'a [f64]| low[LANES..].iter().zip(&high[LANES..]).map(|(low, high)| low - high);
        [net(low_x, high_x), net(low_y, high_y)]
    }

    /// For each tile, the number of bands up to its end, and the mass that it ends before. The masses before that have
    /// no links in later tiles.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, usize)> {
        let tiles = self.bands.chunk_by(|a, b| a.ends[0] / TILE == b.ends[0] / TILE);
        tiles.scan(0, |count, tile| {
            *count += tile.len();
            Some((*count, (tile[0].ends[0] + 1).next_multiple_of(TILE) as usize))
        })
    }

    /// Stores the force in each lane of these `bands`, for links of any kind. `x` and `y` cover all the lanes.
    #[inline(always)]
    pub fn store_forces<S: Simd>(
        &self,
        simd: S,
        bands: Range<usize>,
        at: &Phase,
        rows: Rows,
        [x, y]: [&mut [f64]; 2],
        prefetch: &mut Prefetch,
    ) {
        let (x, y) = (&mut x.as_chunks_mut().0[bands.clone()], &mut y.as_chunks_mut().0[bands.clone()]);
        let (state, bands) = (arrays(at), &self.bands[bands]);
        let Some(first) = bands.first() else { return };
        let mut next = start(simd, state, first);
        for (((index, band), x), y) in bands.iter().enumerate().zip(x).zip(y) {
            let [fx, fy] = next.finish::<true>(rows, &band.constants);
            next = start(simd, state, bands.get(index + 1).unwrap_or(band));
            if prefetch.is_on() {
                prefetch.advance();
                rows.prefetch_after(&band.constants);
            }
            fx.store_array(x);
            fy.store_array(y);
        }
    }

    /// See `Kernel::energy`.
    #[inline(always)]
    pub fn energy<S: Simd>(&self, simd: S, at: &Stage, rows: Rows) -> f64 {
        let ([x, y, ..], inverse_mass) = (arrays(at.state), at.bodies.inverse_mass.padded());
        let zero = f64x8::splat(simd, 0.0);
        let mut sums = zero;
        for band in &self.bands {
            let ends @ [low, high] = [band.ends[0] as usize, band.ends[1] as usize];
            let mobility = load(simd, inverse_mass, low) + load(simd, inverse_mass, high);
            let springs = PendingForces::new([gap(simd, x, ends), gap(simd, y, ends), zero, zero]);
            sums += springs.energy(rows, &band.constants, mobility);
        }
        sums.to_array().iter().sum()
    }

    /// See `Kernel::may_break`.
    #[inline(always)]
    pub fn may_break<S: Simd>(&self, simd: S, at: &Phase, rows: Rows) -> bool {
        let (state, mut found) = (arrays(at), false);
        for (band, &strength) in self.bands.iter().zip(&self.table.strengths) {
            found |= start(simd, state, band).may_break(rows, &band.constants, strength);
        }
        found
    }
}

/// They are cut to one length, so that one check of an index does for all.
#[inline(always)]
fn arrays(Phase { position: [x, y], velocity: [vx, vy] }: &Phase) -> [&[f64]; 4] {
    let x = x.padded();
    [x, &y.padded()[..x.len()], &vx.padded()[..x.len()], &vy.padded()[..x.len()]]
}

#[inline(always)]
fn start<S: Simd>(simd: S, [x, y, vx, vy]: [&[f64]; 4], band: &Band) -> PendingForces<S> {
    let ends = [band.ends[0] as usize, band.ends[1] as usize];
    PendingForces::new([gap(simd, x, ends), gap(simd, y, ends), gap(simd, vx, ends), gap(simd, vy, ends)])
}

#[inline(always)]
fn gap<S: Simd>(simd: S, values: &[f64], [low, high]: [usize; 2]) -> f64x8<S> {
    load(simd, values, low) - load(simd, values, high)
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f64], first: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[first..first + LANES])
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [f64], first: u16, forces: f64x8<S>) {
    let sums = &mut sums[first as usize..first as usize + LANES];
    (f64x8::from_slice(forces.simd, sums) + forces).store_slice(sums);
}
