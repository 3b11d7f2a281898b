//! The damped spring: its force, energy and power, for one spring and for eight at once.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use crate::array::LANES;
use crate::bodies::{Motion, Phase};
use crate::energy::Flows;
use crate::prefetch::Address;
use crate::vec2::Vec2;

/// A kernel asks for its own data this many turns of its loop before it needs them.
pub const AHEAD: usize = 24;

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

    /// The forces on the low ends. Ropes and struts give way only if `MAY_BE_SLACK`, which spares plain springs the test.
    #[inline(always)]
    pub fn finish<const MAY_BE_SLACK: bool>(self, rows: Rows, of: &Constants) -> [f64x8<S>; 2] {
        let Self { dx, dy, parting, length, squared } = self;
        let (simd, zero) = (dx.simd, f64x8::splat(dx.simd, 0.0));
        let (stiffness, damping) = (rows.constant(simd, of.stiffness), rows.constant(simd, of.damping));
        let shortening = rows.rest_lengths[of.rest_length as usize].load(simd) - length;
        let inverse = f64x8::splat(simd, 1.0) / squared;
        let scale = ((stiffness * length) * shortening - damping * parting) * inverse;
        let (fx, fy, mut acts) = (scale * dx, scale * dy, squared.simd_gt(rows.constant(simd, of.least)));
        if MAY_BE_SLACK && of.ropes | of.struts != 0 {
            // Damping must not make a rope push, or a strut pull, either.
            acts &= !(of.gives_way(shortening) | of.gives_way(fx * dx + fy * dy));
        }
        [acts.select(fx, zero), acts.select(fy, zero)]
    }

    /// The energy that each stores, if it is owned and either end is free. `mobility` is the sum of their inverse masses.
    #[inline(always)]
    pub fn energy(self, rows: Rows, of: &Constants, mobility: f64x8<S>) -> f64x8<S> {
        let (simd, zero) = (self.dx.simd, f64x8::splat(self.dx.simd, 0.0));
        let shortening = rows.rest_lengths[of.rest_length as usize].load(simd) - self.length;
        let counts = mask64x8::from_bitmask(simd, of.owned.into()) & mobility.simd_gt(zero) & !of.gives_way(shortening);
        counts.select(rows.constant(simd, of.stiffness) * shortening * shortening * 0.5, zero)
    }

    /// Whether any has reached its strength, the square of which is in the row `strength`.
    #[inline(always)]
    pub fn may_break(self, rows: Rows, of: &Constants, strength: u32) -> bool {
        let [fx, fy] = self.finish::<true>(rows, of);
        (fx * fx + fy * fy).simd_ge(rows.constant(fx.simd, strength)).any_true()
    }
}

/// What eight links are like: the [`Rows`] that hold their constants, and a bit for each lane.
#[derive(Debug, Clone, Copy)]
pub struct Constants {
    pub stiffness: u32,
    pub damping: u32,
    pub rest_length: u32,
    /// The `d·d` above which each acts. That is infinite in a lane with no link.
    pub least: u32,
    pub ropes: u8,
    pub struts: u8,
    /// Those whose energy this partition counts.
    pub owned: u8,
}

impl Constants {
    /// The ropes that would push, and the struts that would pull.
    #[inline(always)]
    fn gives_way<S: Simd>(&self, push: f64x8<S>) -> mask64x8<S> {
        let ropes = mask64x8::from_bitmask(push.simd, self.ropes.into());
        let struts = mask64x8::from_bitmask(push.simd, self.struts.into());
        (ropes & push.simd_ge(0.0)) | (struts & push.simd_le(0.0))
    }
}

/// A kernel's constants at one time.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub constants: &'a [Row],
    pub rest_lengths: &'a [Row],
}

impl Rows<'_> {
    /// In an irregular scene, each eight links have a row of rest lengths that is new. This fetches one that is to come.
    #[inline(always)]
    pub fn prefetch_after(self, of: &Constants) {
        if let Some(row) = self.rest_lengths.get(of.rest_length as usize + AHEAD) {
            Address::of(row).prefetch();
        }
    }

    #[inline(always)]
    fn constant<S: Simd>(self, simd: S, row: u32) -> f64x8<S> {
        self.constants[row as usize].load(simd)
    }
}

#[derive(Debug, Clone, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f64; LANES]);

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }
}

/// A bit for each lane, the first lowest.
pub fn bitmask(lanes: [bool; LANES]) -> u8 {
    lanes.into_iter().rev().fold(0, |mask, is_set| mask << 1 | u8::from(is_set))
}
