//! One equation of a cluster: a rate that should equal a target, by an impulse within bounds.

use crate::vec2::Vec2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bound {
    None,
    AtLeast(f64),
    /// Either way.
    Within(f64),
    /// Within this coefficient times the impulse of the row before.
    Friction(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stiffness {
    /// The row is met exactly.
    Exact,
    /// The impulse for each unit of error in the rate, as a multiple of the masses that the row moves.
    Relative(f64),
    /// The same, as a mass.
    Absolute(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Side {
    Low,
    Between,
    High,
}

#[derive(Debug, Clone)]
pub struct Row {
    /// The row's entries for the free masses, by their index in the cluster. The first `count` are in use.
    terms: [(u32, Vec2); 3],
    count: usize,
    /// What masses that are not free add to its rate.
    pub driven_rate: f64,
    pub target: f64,
    pub impulse: f64,
    pub bound: Bound,
    pub(super) stiffness: Stiffness,
    /// The impulse that changes its rate by 1, or 0 if it moves nothing.
    pub mass: f64,
    pub(super) penalty: f64,
    pub(super) limits: [f64; 2],
    pub(super) side: Side,
    /// `λ̄ - ρ (J v - b)`, and how fast that changes along a Newton step.
    pub(super) trial: f64,
    pub(super) slope: f64,
}

impl Row {
    #[inline]
    pub(super) fn new(terms: &[(u32, Vec2)], bound: Bound, stiffness: Stiffness, inverse_masses: &[f64]) -> Self {
        let mobility = terms.iter().map(|&(mass, j)| j.length_squared() * inverse_masses[mass as usize]).sum::<f64>();
        let mut row = Self {
            terms: [(0, Vec2::ZERO); 3],
            count: terms.len(),
            driven_rate: 0.0,
            target: 0.0,
            impulse: 0.0,
            bound,
            stiffness,
            mass: if mobility > 1e-200 { 1.0 / mobility } else { 0.0 },
            penalty: 0.0,
            limits: [0.0; 2],
            side: Side::Low,
            trial: 0.0,
            slope: 0.0,
        };
        row.terms[..terms.len()].copy_from_slice(terms);
        row
    }

    #[inline]
    pub(super) fn terms(&self) -> &[(u32, Vec2)] {
        &self.terms[..self.count]
    }

    /// The free masses' share of its rate.
    #[inline]
    pub fn rate_of(&self, velocity: &[Vec2]) -> f64 {
        self.terms().iter().fold(0.0, |sum, &(mass, j)| sum + j.dot(velocity[mass as usize]))
    }

    #[inline]
    pub(super) fn error(&self, velocity: &[Vec2]) -> f64 {
        self.rate_of(velocity) + self.driven_rate - self.target
    }

    #[inline]
    pub(super) fn push(&self, impulse: f64, inverse_masses: &[f64], velocity: &mut [Vec2]) {
        for &(mass, j) in self.terms() {
            let mass = mass as usize;
            velocity[mass] = velocity[mass] + j * (impulse * inverse_masses[mass]);
        }
    }

    /// Whether it gives way to what pushes it, and moves something.
    #[inline]
    pub(super) fn is_compliant(&self) -> bool {
        self.stiffness != Stiffness::Exact && self.mass > 0.0
    }

    pub(super) fn anchor(&self) -> f64 {
        if self.stiffness == Stiffness::Exact { self.impulse } else { 0.0 }
    }

    #[inline]
    pub(super) fn side_of(&self, impulse: f64) -> Side {
        match self.limits {
            [low, high] if impulse <= low || low == high => Side::Low,
            [_, high] if impulse >= high => Side::High,
            _ => Side::Between,
        }
    }

    /// Unlike `f64::clamp`, this cannot panic on numbers that have overflowed.
    #[inline]
    pub(super) fn clamped(&self, impulse: f64) -> f64 {
        impulse.max(self.limits[0]).min(self.limits[1])
    }

    /// Whether its impulse is right to within `tolerance`, where its rate is out by `error`.
    #[inline]
    pub(super) fn is_met(&self, error: f64, tolerance: f64) -> bool {
        (self.clamped(self.impulse - self.mass * error) - self.impulse).abs() <= tolerance * self.mass
    }

    /// Sets `ρ`. An exact row is given the relative stiffness `of_exact`.
    #[inline]
    pub(super) fn set_penalty(&mut self, of_exact: f64, masses: &[f64], heaviest: f64) {
        // Light masses that carry a heavy one must be as stiff as it needs.
        let lightest = self.terms().iter().map(|term| masses[term.0 as usize]).fold(heaviest, f64::min);
        let reference = self.mass * (heaviest / lightest).min(100.0);
        self.penalty = match self.stiffness {
            Stiffness::Exact => of_exact * reference,
            Stiffness::Relative(factor) => factor * reference,
            Stiffness::Absolute(mass) => mass,
        };
    }
}

/// Works out the limits of a row from its bound. Returns by how much the upper limit moved.
#[inline]
pub(super) fn renew_limits(rows: &mut [Row], index: usize) -> f64 {
    let limits = match rows[index].bound {
        _ if rows[index].mass == 0.0 => [0.0; 2],
        Bound::None => [f64::NEG_INFINITY, f64::INFINITY],
        Bound::AtLeast(least) => [least, f64::INFINITY],
        Bound::Within(most) => [-most, most],
        Bound::Friction(coefficient) => [-1.0, 1.0].map(|sign| sign * coefficient * rows[index - 1].impulse),
    };
    let before = std::mem::replace(&mut rows[index].limits, limits);
    if before[1] == limits[1] { 0.0 } else { (limits[1] - before[1]).abs() }
}
