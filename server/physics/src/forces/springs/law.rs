//! The damped spring: its force, energy and power, for one spring and for eight at once.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::array::LANES;
use crate::bodies::{Motion, Phase};
use crate::energy::Flows;
use crate::vec2::Vec2;

/// Two ends coincide if the square of their distance is no more than this.
pub const COINCIDE: f64 = 1e-300;

/// The tension `stiffness (length - rest_length) + damping d(length)/dt`.
#[derive(Debug, Clone, Copy)]
pub struct SpringLaw {
    pub stiffness: f64,
    pub damping: f64,
    pub rest_length: f64,
}

impl SpringLaw {
    /// The force on end `a`, given `a`'s position `d` and velocity `v` relative to `b`:
    /// `(stiffness (rest - |d|) - damping v·n) n` with `n = d / |d|`, and nothing where the ends coincide.
    ///
    /// It is arranged as `(stiffness |d| (rest - |d|) - damping v·d) d / d·d`, where the division need not wait for the
    /// root.
    #[inline(always)]
    pub fn force(self, Motion { position: d, velocity: v }: Motion) -> Vec2 {
        let squared = d.length_squared();
        let (length, inverse) = (squared.sqrt(), 1.0 / squared);
        let scale = ((self.stiffness * length) * (self.rest_length - length) - self.damping * v.dot(d)) * inverse;
        if squared > COINCIDE { d * scale } else { Vec2::ZERO }
    }

    /// The strain of a spring between the masses at these indices.
    #[inline]
    pub fn strain(self, state: &Phase, [a, b]: [usize; 2]) -> Strain {
        let offset = state.position_of(a) - state.position_of(b);
        let length = offset.length();
        let along = |end| if length == 0.0 { 0.0 } else { offset.dot(state.velocity_of(end)) / length };
        let end_speeds = [along(a), -along(b)];
        let stretch = length - self.rest_length;
        let elastic_tension = self.stiffness * stretch;
        let tension = elastic_tension + self.damping * (end_speeds[0] + end_speeds[1]);
        Strain { length, stretch, end_speeds, tension, elastic_tension }
    }

    /// The energy that it stores at `length`.
    pub fn energy(self, length: f64) -> f64 {
        let stretch = length - self.rest_length;
        0.5 * self.stiffness * stretch * stretch
    }
}

/// A link at one moment.
#[derive(Debug, Clone, Copy)]
pub struct Strain {
    pub length: f64,
    pub stretch: f64,
    /// How fast each end moves away from the other.
    pub end_speeds: [f64; 2],
    pub tension: f64,
    /// The part of the tension that stores energy.
    pub elastic_tension: f64,
}

impl Strain {
    pub fn energy(&self) -> f64 {
        0.5 * self.elastic_tension * self.stretch
    }

    /// `moves` says which ends the link moves, and `rest_length_rate` how fast its rest length `r` grows.
    ///
    /// With tension `T`, of which `S` is elastic, damping takes `(T - S) dl/dt`. A muscle gives `-S dr/dt`, and an end
    /// that moves by other means gives `T` times the speed at which it draws away.
    pub fn power(&self, moves: [bool; 2], rest_length_rate: f64) -> Flows {
        let imposed_speed: f64 = (0..2).filter(|&end| !moves[end]).map(|end| self.end_speeds[end]).sum();
        Flows {
            dissipated: (self.tension - self.elastic_tension) * (self.end_speeds[0] + self.end_speeds[1]),
            drivers: self.tension * imposed_speed - self.elastic_tension * rest_length_rate,
            hands: 0.0,
        }
    }
}

/// [`SpringLaw::force`] for eight springs, in two halves. The kernels start one batch before they finish the last,
/// so that the root and the division, which are most of the work, never wait for their inputs.
#[derive(Clone, Copy)]
pub struct PendingForces<S: Simd> {
    dx: f64x8<S>,
    dy: f64x8<S>,
    parting: f64x8<S>,
    length: f64x8<S>,
    squared: f64x8<S>,
}

impl<S: Simd> PendingForces<S> {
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

/// The rows of a `ConstantTable` that hold eight springs' stiffness, damping and rest length, and the `d·d` above which
/// each acts. That is infinite in a lane with no spring.
pub type Constants = [u32; 4];

#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f64; LANES]);

impl Row {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }
}
