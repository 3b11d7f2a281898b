//! Finds the impulses that make a cluster's velocities obey its constraints.
//!
//! Each row `i` wants its rate `Jᵢ v` to equal a target `bᵢ`, by an impulse `λᵢ` within bounds, and `v = v* + M⁻¹ Jᵀ λ`.
//! A few Gauss-Seidel sweeps settle most clusters of contacts. Rods, heavy loads and tall piles need a direct solve,
//! which is the augmented Lagrangian method:
//!
//! 1. With `λᵢ(v) = clamp(λ̄ᵢ - ρᵢ (Jᵢ v - bᵢ))`, solve `M (v - v*) = Jᵀ λ(v)` by Newton's method. That is the minimum of a
//!    convex function, and its matrix `M + Σ ρᵢ Jᵢᵀ Jᵢ` has one block for each mass, however many rows are redundant.
//! 2. Set `λ̄ = λ(v)`, renew the bounds of friction, and go again.
//!
//! A compliant row, such as a rod's, keeps `λ̄ = 0`. Stresses that cancel in redundant bracing then cannot build up.

use std::sync::Arc;

use super::cholesky::{Matrix, Pattern};
use crate::vec2::Vec2;

const SWEEPS: usize = 6;
/// For a cluster whose factor would be too dense.
const SWEEPS_ALONE: usize = 40;
/// The block products that the factorisations of one solve may take, before it settles for what it has.
const BUDGET: u64 = 600_000;
const MOST_NEWTON_STEPS: u64 = 60;
/// A cluster with more masses starts with a soft penalty, under which many contacts can change in one Newton step.
const LARGE: usize = 60;
const PATTERNS_KEPT: usize = 24;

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
enum Side {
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
    stiffness: Stiffness,
    /// The impulse that changes its rate by 1, or 0 if it moves nothing.
    pub mass: f64,
    penalty: f64,
    limits: [f64; 2],
    side: Side,
    /// `λ̄ - ρ (J v - b)`, and how fast that changes along a Newton step.
    trial: f64,
    slope: f64,
}

impl Row {
    fn terms(&self) -> &[(u32, Vec2)] {
        &self.terms[..self.count]
    }

    /// The free masses' share of its rate.
    #[inline]
    pub fn rate_of(&self, velocity: &[Vec2]) -> f64 {
        self.terms().iter().fold(0.0, |sum, &(mass, j)| sum + j.dot(velocity[mass as usize]))
    }

    #[inline]
    fn error(&self, velocity: &[Vec2]) -> f64 {
        self.rate_of(velocity) + self.driven_rate - self.target
    }

    #[inline]
    fn push(&self, impulse: f64, inverse_masses: &[f64], velocity: &mut [Vec2]) {
        for &(mass, j) in self.terms() {
            let mass = mass as usize;
            velocity[mass] = velocity[mass] + j * (impulse * inverse_masses[mass]);
        }
    }

    fn anchor(&self) -> f64 {
        if self.stiffness == Stiffness::Exact { self.impulse } else { 0.0 }
    }

    #[inline]
    fn side_of(&self, impulse: f64) -> Side {
        match self.limits {
            [low, high] if impulse <= low || low == high => Side::Low,
            [_, high] if impulse >= high => Side::High,
            _ => Side::Between,
        }
    }

    /// Unlike `f64::clamp`, this cannot panic on numbers that have overflowed.
    #[inline]
    fn clamped(&self, impulse: f64) -> f64 {
        impulse.max(self.limits[0]).min(self.limits[1])
    }
}

/// The masses that a pattern couples, and the pattern, unless that is too dense.
type KnownPattern = (usize, Vec<[u32; 2]>, Option<Arc<Pattern>>);

/// One cluster's problem at a time. Its memory is reused.
#[derive(Debug, Clone, Default)]
pub struct ImpulseSolver {
    pub rows: Vec<Row>,
    /// `v*`: the velocities with no impulse.
    pub unconstrained: Vec<Vec2>,
    pub velocity: Vec<Vec2>,
    /// A count of what it has done, in the unit of `Progress::work`.
    pub work: u64,
    masses: Vec<f64>,
    inverse_masses: Vec<f64>,
    has_compliant_rows: bool,
    /// Whether `velocity` belongs to these rows and impulses.
    is_started: bool,
    pattern: Option<Option<Arc<Pattern>>>,
    known_patterns: Vec<KnownPattern>,
    edges: Vec<[u32; 2]>,
    matrix: Matrix,
    /// The weight of each row in the matrix that was last factorised.
    weights: Vec<f64>,
    step: Vec<Vec2>,
    settled_velocity: Vec<Vec2>,
}

impl ImpulseSolver {
    /// Starts a problem with these masses and unconstrained velocities.
    pub fn begin(&mut self, masses: impl Iterator<Item = (f64, Vec2)>) {
        self.rows.clear();
        self.masses.clear();
        self.inverse_masses.clear();
        self.unconstrained.clear();
        self.weights.clear();
        for (mass, velocity) in masses {
            self.masses.push(mass);
            self.inverse_masses.push(1.0 / mass);
            self.unconstrained.push(velocity);
        }
        self.has_compliant_rows = false;
        self.is_started = false;
        self.pattern = None;
    }

    /// Adds a row with no target and no impulse. `terms` are for different masses, and at most three.
    pub fn add_row(&mut self, terms: &[(u32, Vec2)], bound: Bound, stiffness: Stiffness) -> &mut Row {
        let mobility =
            terms.iter().map(|&(mass, j)| j.length_squared() * self.inverse_masses[mass as usize]).sum::<f64>();
        let mut row = Row {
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
        self.has_compliant_rows |= stiffness != Stiffness::Exact;
        self.rows.push(row);
        self.rows.last_mut().expect("it was just added")
    }

    /// Takes an impulse that the unconstrained velocities already have out of them.
    pub fn take_back(&mut self, row: usize, impulse: f64) {
        self.rows[row].push(-impulse, &self.inverse_masses, &mut self.unconstrained);
    }

    /// Call this after changing the rows' impulses.
    pub fn restart(&mut self) {
        self.is_started = false;
    }

    pub fn kinetic_energy(&self, velocity: impl Iterator<Item = Vec2>) -> f64 {
        self.masses.iter().zip(velocity).map(|(mass, velocity)| 0.5 * mass * velocity.length_squared()).sum()
    }

    /// Solves, starting from the rows' impulses, until no rate is further than `tolerance` from where it should be or
    /// the work allowed is done. It can be called again after the targets have changed.
    pub fn solve(&mut self, tolerance: f64) {
        self.work += 4 * self.rows.len() as u64;
        if !std::mem::replace(&mut self.is_started, true) {
            self.velocity.clone_from(&self.unconstrained);
            for index in 0..self.rows.len() {
                self.renew_limits(index);
                let row = &mut self.rows[index];
                row.impulse = row.clamped(row.impulse);
                row.push(row.impulse, &self.inverse_masses, &mut self.velocity);
            }
        }
        if !self.has_compliant_rows && (self.is_solved(tolerance) || self.sweep(SWEEPS, tolerance)) {
            return;
        }
        match self.pattern() {
            Some(pattern) => self.solve_directly(&pattern, tolerance),
            None => _ = self.sweep(SWEEPS_ALONE, tolerance),
        }
    }

    /// Returns by how much the upper limit moved.
    #[inline]
    fn renew_limits(&mut self, index: usize) -> f64 {
        let limits = match self.rows[index].bound {
            _ if self.rows[index].mass == 0.0 => [0.0; 2],
            Bound::None => [f64::NEG_INFINITY, f64::INFINITY],
            Bound::AtLeast(least) => [least, f64::INFINITY],
            Bound::Within(most) => [-most, most],
            Bound::Friction(coefficient) => [-1.0, 1.0].map(|sign| sign * coefficient * self.rows[index - 1].impulse),
        };
        let before = std::mem::replace(&mut self.rows[index].limits, limits);
        if before[1] == limits[1] { 0.0 } else { (limits[1] - before[1]).abs() }
    }

    fn is_solved(&self, tolerance: f64) -> bool {
        self.rows.iter().all(|row| {
            (row.clamped(row.impulse - row.mass * row.error(&self.velocity)) - row.impulse).abs()
                <= tolerance * row.mass
        })
    }

    /// Projected Gauss-Seidel. Returns whether it converged.
    fn sweep(&mut self, most: usize, tolerance: f64) -> bool {
        (0..most).any(|_| {
            self.work += 2 * self.rows.len() as u64;
            let mut is_converged = true;
            for index in 0..self.rows.len() {
                self.renew_limits(index);
                let row = &mut self.rows[index];
                let impulse = row.clamped(row.impulse - row.mass * row.error(&self.velocity));
                let change = impulse - std::mem::replace(&mut row.impulse, impulse);
                row.push(change, &self.inverse_masses, &mut self.velocity);
                is_converged &= change.abs() <= tolerance * row.mass;
            }
            is_converged
        })
    }

    fn pattern(&mut self) -> Option<Arc<Pattern>> {
        if let Some(pattern) = &self.pattern {
            return pattern.clone();
        }
        self.edges.clear();
        for row in self.rows.iter().filter(|row| !matches!(row.bound, Bound::Friction(_))) {
            for (count, &(mass, _)) in row.terms().iter().enumerate() {
                self.edges.extend(row.terms[..count].iter().map(|&(other, _)| [other, mass]));
            }
        }
        let size = self.masses.len();
        let known = self.known_patterns.iter().position(|known| known.0 == size && known.1 == self.edges);
        let entry = match known {
            Some(index) => self.known_patterns.remove(index),
            None => (size, self.edges.clone(), Pattern::new(size, &self.edges).map(Arc::new)),
        };
        self.pattern = Some(entry.2.clone());
        self.known_patterns.insert(0, entry);
        self.known_patterns.truncate(PATTERNS_KEPT);
        self.known_patterns[0].2.clone()
    }

    fn solve_directly(&mut self, pattern: &Pattern, tolerance: f64) {
        let allowed = (BUDGET / pattern.cost).clamp(4, MOST_NEWTON_STEPS);
        let heaviest = self.masses.iter().copied().fold(0.0, f64::max);
        let is_large = self.masses.len() > LARGE && !self.has_compliant_rows;
        let (mut steps, mut factor) = (0, if is_large { 1e2 } else { 1e6 });
        for round in 0.. {
            for row in &mut self.rows {
                // Light masses that carry a heavy one must be as stiff as it needs.
                let lightest = row.terms().iter().map(|term| self.masses[term.0 as usize]).fold(heaviest, f64::min);
                let reference = row.mass * (heaviest / lightest).min(100.0);
                row.penalty = match row.stiffness {
                    Stiffness::Exact => factor * reference,
                    Stiffness::Relative(factor) => factor * reference,
                    Stiffness::Absolute(mass) => mass,
                };
                // The first step goes by what a sweep would find. After a warm start that is nearly always right.
                let error = row.error(&self.velocity);
                row.side = row.side_of(row.impulse - row.mass * error);
                row.trial = row.anchor() - row.penalty * error;
            }
            self.settled_velocity.clone_from(&self.velocity);
            let most = if round == 0 { 4 * allowed } else { allowed };
            let mut is_guess = true;
            loop {
                steps += 1;
                if self.newton_step(pattern, std::mem::take(&mut is_guess)) {
                    // Stiff rows magnify the rounding of a long step, which would show in the momentum.
                    let is_long = |step: &Vec2| step.length_squared() > 1e8 * tolerance * tolerance;
                    if self.has_compliant_rows && self.step.iter().any(is_long) {
                        self.newton_step(pattern, false);
                    }
                    break;
                }
                if steps >= most {
                    // The impulses of a round that has not converged mean nothing, so those before it stay.
                    if round > 0 {
                        self.velocity.clone_from(&self.settled_velocity);
                    }
                    return;
                }
            }
            if self.accept_round() <= tolerance || steps >= allowed {
                return;
            }
            if is_large || round >= 2 {
                factor = (factor * if is_large { 30.0 } else { 3.0 }).min(1e7);
            }
        }
    }

    /// Takes over the impulses that Newton's method found. Returns how far the rates may still be from their solution.
    fn accept_round(&mut self) -> f64 {
        let mut error = 0.0_f64;
        for index in 0..self.rows.len() {
            let row = &mut self.rows[index];
            let impulse = row.clamped(row.trial);
            if row.stiffness == Stiffness::Exact && row.mass > 0.0 && row.side == Side::Between {
                error = error.max((impulse - row.impulse).abs() / row.penalty);
            }
            row.impulse = impulse;
            let moved = self.renew_limits(index);
            let row = &self.rows[index];
            if moved > 0.0 && (row.side != Side::Between || impulse != row.clamped(impulse)) {
                error = error.max(
                    (moved / row.mass)
                        .min(row.error(&self.velocity).abs().max((impulse - row.clamped(impulse)).abs() / row.mass)),
                );
            }
        }
        error
    }

    /// Returns whether it reached the solution: the whole step left every row on the same side of its limits.
    fn newton_step(&mut self, pattern: &Pattern, is_guess: bool) -> bool {
        let weight = |row: &Row| if row.side == Side::Between { row.penalty } else { 0.0 };
        if self.weights.is_empty() || !self.rows.iter().map(weight).eq(self.weights.iter().copied()) {
            self.weights.clear();
            self.weights.extend(self.rows.iter().map(weight));
            self.matrix.reset(pattern, &self.masses);
            for row in self.rows.iter().filter(|row| row.side == Side::Between) {
                self.matrix.add(pattern, row.terms(), row.penalty);
            }
            self.matrix.factorise(pattern);
        }
        self.work += pattern.cost + 6 * self.rows.len() as u64;

        self.step.clear();
        let momenta = self.masses.iter().zip(&self.unconstrained).zip(&self.velocity);
        self.step.extend(momenta.map(|((&mass, &unconstrained), &velocity)| (unconstrained - velocity) * mass));
        for row in &self.rows {
            let impulse = match row.side {
                Side::Low => row.limits[0],
                Side::Between => row.trial,
                Side::High => row.limits[1],
            };
            for &(mass, j) in row.terms() {
                self.step[mass as usize] = self.step[mass as usize] + j * impulse;
            }
        }
        self.matrix.solve(pattern, &mut self.step);

        let mut is_solution = true;
        for row in &mut self.rows {
            row.slope = -row.penalty * row.rate_of(&self.step);
            let reached = row.trial + row.slope;
            // A row that sits on its limit may fall on either side by rounding.
            let is_on_limit = |limit: f64| (reached - limit).abs() <= 1e-13 * row.penalty + 1e-12 * row.trial.abs();
            is_solution &= row.side_of(reached) == row.side || row.limits.into_iter().any(is_on_limit);
        }
        let length = if is_solution || is_guess { 1.0 } else { self.line_search() };
        for (velocity, &step) in self.velocity.iter_mut().zip(&self.step) {
            *velocity = *velocity + step * length;
        }
        for row in &mut self.rows {
            row.trial = row.anchor() - row.penalty * row.error(&self.velocity);
            row.side = row.side_of(row.trial);
        }
        is_solution
    }

    /// The length of the step at which the convex function is least. Its derivative is piecewise linear and rising.
    fn line_search(&self) -> f64 {
        let (mut offset, mut curvature) = (0.0, 0.0);
        for (index, &step) in self.step.iter().enumerate() {
            offset += self.masses[index] * step.dot(self.velocity[index] - self.unconstrained[index]);
            curvature += self.masses[index] * step.length_squared();
        }
        let (mut low, mut high, mut length) = (0.0, f64::INFINITY, 1.0);
        for _ in 0..16 {
            let (mut derivative, mut second) = (offset + length * curvature, curvature);
            for row in self.rows.iter().filter(|row| row.mass > 0.0) {
                let (trial, rate) = (row.trial + length * row.slope, row.slope / row.penalty);
                let impulse = row.clamped(trial);
                derivative += impulse * rate;
                second += if impulse == trial { row.slope * rate } else { 0.0 };
            }
            *if derivative < 0.0 { &mut low } else { &mut high } = length;
            let next = length - derivative / second;
            if (next - length).abs() <= 1e-6 * length || !next.is_finite() {
                break;
            }
            length = if low < next && next < high { next } else { 0.5 * (low + high.min(4.0 * length)) };
        }
        length
    }
}
