//! The embedded 4(5) Runge-Kutta method of Cash and Karp, with XSpringies' control of the step.

use super::{Accepted, System};
use crate::bodies::Phase;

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
    probe: Phase,
}

impl CashKarp {
    pub fn resize(&mut self, count: usize) {
        self.rates.iter_mut().chain([&mut self.probe]).for_each(|phase| phase.resize(count));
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
            self.probe.copy_from(now);
            add_weighted(&mut self.probe, &self.rates, weights, h);
            self.rates[stage].position.clone_from(&self.probe.velocity);
            system.accelerate(&self.probe, h * weights.iter().sum::<f64>(), &mut self.rates[stage].velocity);
        }
        next.copy_from(now);
        add_weighted(next, &self.rates, &FIFTH_ORDER, h);

        let errors = &mut self.probe;
        errors.arrays_mut().into_iter().for_each(|array| array.fill(0.0));
        add_weighted(errors, &self.rates, &std::array::from_fn::<_, 6, _>(|i| FIFTH_ORDER[i] - FOURTH_ORDER[i]), h);
        let sums = (0..now.position[0].len()).map(|index| errors.get(index).map(f64::abs).iter().sum::<f64>());
        // `max` passes over a NaN, which must reject the step.
        sums.map(|sum| if sum.is_nan() { f64::INFINITY } else { sum }).fold(LEAST_ERROR, f64::max)
    }
}

fn add_weighted(to: &mut Phase, rates: &[Phase], weights: &[f64], h: f64) {
    for (rates, weight) in rates.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
        for (to, rates) in to.arrays_mut().into_iter().zip(rates.arrays()) {
            to.iter_mut().zip(rates).for_each(|(to, rate)| *to += h * weight * rate);
        }
    }
}
