//! The force of one damped spring, and of eight at once.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Link;
use crate::array::LANES;

/// Ends that are nearer than the root of this coincide.
const COINCIDE: f64 = 1e-300;

/// The force on end `a`, given `a`'s position `d` and velocity `v` relative to `b`:
/// `(stiffness (rest - |d|) - damping v·n) n` with `n = d / |d|`, and nothing where the ends coincide.
///
/// It is arranged as `(stiffness |d| (rest - |d|) - damping v·d) d / d·d`, where the division need not wait for the root.
#[inline(always)]
pub fn force([dx, dy, vx, vy]: [f64; 4], stiffness: f64, damping: f64, rest_length: f64) -> [f64; 2] {
    let squared = dx * dx + dy * dy;
    let (length, inverse) = (squared.sqrt(), 1.0 / squared);
    let scale = ((stiffness * length) * (rest_length - length) - damping * (vx * dx + vy * dy)) * inverse;
    if squared > COINCIDE { [scale * dx, scale * dy] } else { [0.0; 2] }
}

/// [`force`] for eight springs, half done. The kernels start one lot before they finish the last, so that the root and
/// the division, which are most of the work, never wait.
#[derive(Clone, Copy)]
pub struct Started<S: Simd> {
    dx: f64x8<S>,
    dy: f64x8<S>,
    parting: f64x8<S>,
    length: f64x8<S>,
    squared: f64x8<S>,
}

impl<S: Simd> Started<S> {
    #[inline(always)]
    pub fn new([dx, dy, vx, vy]: [f64x8<S>; 4]) -> Self {
        let squared = dx * dx + dy * dy;
        Self { dx, dy, parting: vx * dx + vy * dy, length: squared.sqrt(), squared }
    }

    #[inline(always)]
    pub fn finish(self, table: &[Row], [stiffness, damping, rest, least]: Constants) -> [f64x8<S>; 2] {
        let Self { dx, dy, parting, length, squared } = self;
        let (stiffness, damping) = (table[stiffness as usize].load(dx.simd), table[damping as usize].load(dx.simd));
        let (rest, least) = (table[rest as usize].load(dx.simd), table[least as usize].load(dx.simd));
        let inverse = f64x8::splat(dx.simd, 1.0) / squared;
        let scale = ((stiffness * length) * (rest - length) - damping * parting) * inverse;
        let (acts, zero) = (squared.simd_gt(least), f64x8::splat(dx.simd, 0.0));
        [acts.select(scale * dx, zero), acts.select(scale * dy, zero)]
    }

    /// The energy that each stores.
    #[inline(always)]
    pub fn energy(self, table: &[Row], [stiffness, _, rest, least]: Constants) -> f64x8<S> {
        let simd = self.dx.simd;
        let stretch = self.length - table[rest as usize].load(simd);
        let energy = table[stiffness as usize].load(simd) * stretch * stretch * 0.5;
        table[least as usize].load(simd).is_finite().select(energy, f64x8::splat(simd, 0.0))
    }
}

/// The rows of a [`Table`] that hold eight springs' stiffness, damping and rest length, and the `d·d` above which each
/// acts. That is infinite in a lane with no spring.
pub type Constants = [u32; 4];

#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub struct Row([f64; LANES]);

impl Row {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }
}

/// Neighbouring springs are mostly alike, so they share rows, and a step has that much less memory to read.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub rows: Vec<Row>,
    /// For each of the constants, the rows that it had last, latest first.
    recent: [[u32; 16]; 4],
}

impl Table {
    /// At least one lane has a link.
    pub fn add(&mut self, lanes: [Option<&Link>; LANES]) -> Constants {
        let any = lanes.iter().flatten().next().expect("no kernel packs an empty lot");
        let links = lanes.map(|link| link.unwrap_or(any));
        [
            self.place(0, links.map(|link| link.stiffness)),
            self.place(1, links.map(|link| link.damping)),
            self.place(2, links.map(|link| link.rest_length)),
            self.place(3, lanes.map(|link| if link.is_some() { COINCIDE } else { f64::INFINITY })),
        ]
    }

    fn place(&mut self, constant: usize, values: [f64; LANES]) -> u32 {
        let (recent, row) = (&mut self.recent[constant], Row(values));
        let age = recent.iter().position(|&place| self.rows.get(place as usize) == Some(&row)).unwrap_or_else(|| {
            recent[recent.len() - 1] = self.rows.len() as u32;
            self.rows.push(row);
            recent.len() - 1
        });
        recent[..=age].rotate_right(1);
        recent[0]
    }
}
