//! The kernel for regular scenes. In a cloth, a chain or a grid, masses in a row are joined to masses in a row, so
//! eight springs load their ends and add up their forces as whole vectors.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::constants::ConstantTable;
use super::dense_link::OrientedSpring;
use super::law::{Constants, PendingForces};
use super::scratch::Scratch;
use crate::array::LANES;
use crate::bodies::{Bodies, Phase};

/// The springs of so many masses are done together, while those are in the first-level cache.
const TILE: u32 = 256;
/// With more lanes than this for each spring, the mesh kernel is faster.
const MOST_LANES: f64 = 1.7;

/// Lane `n` joins the masses `ends[0] + n` and `ends[1] + n`, unless it is empty. The first is a multiple of eight.
#[derive(Debug, Clone)]
struct Band {
    ends: [u32; 2],
    /// Where their sums are. Masses outside the partition fall in a margin on either side.
    sums: [u32; 2],
    constants: Constants,
}

#[derive(Debug, Clone, Default)]
pub struct Bands {
    bands: Vec<Band>,
    table: ConstantTable,
}

impl Bands {
    /// Packs the springs of the masses `own`, unless they are too irregular. The masses that they join
    /// must be in the order of their ids: taking the longest offsets first then keeps the order of the sums.
    pub fn new(springs: &mut [OrientedSpring], own: &Range<usize>) -> Option<Self> {
        let offset = |spring: &OrientedSpring| spring.ends[1] - spring.ends[0];
        springs.sort_by_key(|spring| (spring.ends[0] / TILE, Reverse(offset(spring)), spring.ends[0]));
        let (mut packed, most) = (Self::default(), (springs.len() as f64 * MOST_LANES) as usize / LANES);
        let mut springs = springs.iter().peekable();
        while let Some(&first) = springs.peek() {
            let low = first.ends[0] - first.ends[0] % LANES as u32;
            let links = std::array::from_fn(|lane| {
                let low = low + lane as u32;
                springs.next_if(|spring| spring.ends == [low, low + offset(first)]).map(|spring| spring.link)
            });
            if packed.bands.len() == most {
                return None;
            }
            let ends = [low, low + offset(first)];
            let sums = ends.map(|end| (end as usize + LANES).saturating_sub(own.start).min(own.len() + LANES) as u32);
            packed.bands.push(Band { ends, sums, constants: packed.table.add(links) });
        }
        Some(packed)
    }

    /// For x and y, the force on each of the partition's `count` masses.
    #[inline(always)]
    pub fn forces<'a, S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        count: usize,
        scratch: &'a mut Scratch,
    ) -> [impl Iterator<Item = f64> + use<'a, S>; 2] {
        let size = count + 2 * LANES;
        let [low_x, low_y, high_x, high_y] = scratch.sums(size);
        let (low_x, low_y) = (&mut low_x[..size], &mut low_y[..size]);
        let (high_x, high_y) = (&mut high_x[..size], &mut high_y[..size]);
        let Phase { position: [x, y], velocity: [vx, vy] } = at;
        let x = x.padded();
        let (y, vx, vy) = (&y.padded()[..x.len()], &vx.padded()[..x.len()], &vy.padded()[..x.len()]);
        if let Some(first) = self.bands.first() {
            let (mut next, table) = (start(simd, [x, y, vx, vy], first), &self.table.rows[..]);
            for (index, band) in self.bands.iter().enumerate() {
                let [fx, fy] = next.finish(table, band.constants);
                next = start(simd, [x, y, vx, vy], self.bands.get(index + 1).unwrap_or(band));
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

    /// See `Partition::energy`.
    #[inline(always)]
    pub fn energy<S: Simd>(&self, simd: S, own: Range<usize>, bodies: &Bodies, at: &Phase) -> f64 {
        let (x, y, inverse_mass) = (at.position[0].padded(), at.position[1].padded(), bodies.inverse_mass.padded());
        let zero = f64x8::splat(simd, 0.0);
        let mut sums = zero;
        for band in self.bands.iter().filter(|band| own.contains(&(band.ends[0] as usize))) {
            let ends @ [low, high] = [band.ends[0] as usize, band.ends[1] as usize];
            let mobility = load(simd, inverse_mass, low) + load(simd, inverse_mass, high);
            let springs = PendingForces::new([gap(simd, x, ends), gap(simd, y, ends), zero, zero]);
            sums += mobility.simd_gt(zero).select(springs.energy(&self.table.rows, band.constants), zero);
        }
        sums.to_array().iter().sum()
    }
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
fn add<S: Simd>(sums: &mut [f64], first: u32, forces: f64x8<S>) {
    let sums = &mut sums[first as usize..first as usize + LANES];
    (f64x8::from_slice(forces.simd, sums) + forces).store_slice(sums);
}
