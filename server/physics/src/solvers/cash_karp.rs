//! The embedded 4(5) Runge-Kutta method of Cash and Karp, with XSpringies' control of the step.

use std::ops::Range;

use super::{Accepted, System, add_scaled};
use crate::bodies::Phase;
use crate::machine::{Executor, vectorised};

/// A step this short is accepted whatever its error.
pub const SHORTEST: f64 = 0.0001;
pub const LONGEST: f64 = 0.5;
/// Keeps the next step finite after an exact one.
const LEAST_ERROR: f64 = 0.00001;

/// The weights of the earlier stages in each stage's state.
const STAGES: [&[f64]; 6] = [
    &[],
    &[1.0 / 5.0],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[3.0 / 10.0, -9.0 / 10.0, 6.0 / 5.0],
    &[-11.0 / 54.0, 5.0 / 2.0, -70.0 / 27.0, 35.0 / 27.0],
    &[1631.0 / 55296.0, 175.0 / 512.0, 575.0 / 13824.0, 44275.0 / 110592.0, 253.0 / 4096.0],
];
const FIFTH_ORDER: [f64; 6] = [37.0 / 378.0, 0.0, 250.0 / 621.0, 125.0 / 594.0, 0.0, 512.0 / 1771.0];
const FOURTH_ORDER: [f64; 6] = [2825.0 / 27648.0, 0.0, 18575.0 / 48384.0, 13525.0 / 55296.0, 277.0 / 14336.0, 0.25];

#[derive(Debug, Clone, Default)]
pub struct CashKarp {
    /// Each stage's rates of change: velocities in `position`, and accelerations in `velocity`.
    rates: [Phase; 6],
    trial: Phase,
}

impl CashKarp {
    pub fn resize(&mut self, count: usize) {
        self.rates.iter_mut().chain([&mut self.trial]).for_each(|phase| phase.resize(count));
    }

    /// Tries `h`, or `at_most` if that is shorter, and then shorter steps until one meets `precision`.
    pub fn step(
        &mut self,
        now: &Phase,
        next: &mut Phase,
        mut h: f64,
        at_most: f64,
        precision: f64,
        system: &mut impl System,
    ) -> Accepted {
        loop {
            h = h.clamp(SHORTEST, LONGEST).min(at_most);
            let excess = self.attempt(now, next, h, system) / precision;
            if excess < 1.0 {
                return Accepted { h, next_h: 0.9 * h.max(SHORTEST) * libm::pow(excess, -0.125), precise: true };
            }
            if h <= SHORTEST {
                return Accepted { h, next_h: SHORTEST, precise: false };
            }
            h *= 0.9 * libm::pow(excess, -0.25);
        }
    }

    /// Writes the fifth-order result to `next`, and returns the largest error estimate of any mass.
    fn attempt(&mut self, now: &Phase, next: &mut Phase, h: f64, system: &mut impl System) -> f64 {
        for (stage, weights) in STAGES.into_iter().enumerate() {
            let executor = system.executor();
            executor.each(self.trial.slices_mut(), |span, trial| {
                combine(executor, span, trial, Some(now), &self.rates, weights, h)
            });
            system.accelerate(&self.trial, h * weights.iter().sum::<f64>(), &mut self.rates[stage].velocity);
            std::mem::swap(&mut self.rates[stage].position, &mut self.trial.velocity);
        }

        let differences: [f64; 6] = std::array::from_fn(|stage| FIFTH_ORDER[stage] - FOURTH_ORDER[stage]);
        let ([x, y, vx, vy], [ex, ey, evx, evy], executor) =
            (next.slices_mut(), self.trial.slices_mut(), system.executor());
        let finish = |span: Range<usize>, [x, y, vx, vy, ex, ey, evx, evy]: [&mut [f64]; 8]| {
            combine(executor, span.clone(), [x, y, vx, vy], Some(now), &self.rates, &FIFTH_ORDER, h);
            combine(executor, span, [ex, ey, evx, evy], None, &self.rates, &differences, h);
            vectorised!(executor.instructions(), _ => largest_error([ex, ey, evx, evy]))
        };
        let largest = f64::from_bits(executor.reduce([x, y, vx, vy, ex, ey, evx, evy], finish, u64::max));
        if largest.is_nan() { f64::INFINITY } else { largest.max(LEAST_ERROR) }
    }
}

/// `to = from + h Σ weight rate` for the masses in `span`, where `from` is zero if there is none.
fn combine(
    executor: &Executor,
    span: Range<usize>,
    to: [&mut [f64]; 4],
    from: Option<&Phase>,
    rates: &[Phase],
    weights: &[f64],
    h: f64,
) {
    for (n, to) in to.into_iter().enumerate() {
        match from {
            Some(from) => to.copy_from_slice(&from.arrays()[n][span.clone()]),
            None => to.fill(0.0),
        }
        for (rates, weight) in rates.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
            let rates = &rates.arrays()[n][span.clone()];
            vectorised!(executor.instructions(), _ => add_scaled(to, None, rates, h * weight));
        }
    }
}

/// As bits, which are in the order of the numbers and put a NaN, which must reject the step, above them all.
#[inline(always)]
fn largest_error([x, y, vx, vy]: [&[f64]; 4]) -> u64 {
    let mut largest = 0;
    for (((x, y), vx), vy) in x.iter().zip(y).zip(vx).zip(vy) {
        largest = largest.max((x.abs() + y.abs() + vx.abs() + vy.abs()).to_bits());
    }
    largest
}
