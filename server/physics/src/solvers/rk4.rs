//! The classical fourth-order Runge-Kutta method.

use super::Accelerate;
use crate::bodies::{Phase, Vectors};

/// The method is stable while the step times the fastest rate in the scene stays below about this.
pub const STABILITY_LIMIT: f64 = 2.6;

/// Holds the scratch arrays, so that a step allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Rk4 {
    probe: Phase,
    acceleration: Vectors,
}

impl Rk4 {
    pub fn resize(&mut self, count: usize) {
        self.probe.resize(count);
        self.acceleration.iter_mut().for_each(|axis| axis.resize(count, 0.0));
    }

    /// Writes the state a time `h` after `now` to `next`.
    pub fn step(&mut self, now: &Phase, next: &mut Phase, h: f64, mut accelerate: impl Accelerate) {
        next.copy_from(now);
        self.probe.copy_from(now);
        // Each stage's weight in the result, and how far ahead the next stage looks.
        for (weight, reach) in [(h / 6.0, h / 2.0), (h / 3.0, h / 2.0), (h / 3.0, h), (h / 6.0, 0.0)] {
            accelerate(&self.probe, &mut self.acceleration);
            for axis in 0..2 {
                let Phase { position, velocity } = &mut self.probe;
                stage(
                    &now.position[axis],
                    &velocity[axis],
                    &mut next.position[axis],
                    &mut position[axis],
                    weight,
                    reach,
                );
                let acceleration = &self.acceleration[axis];
                stage(&now.velocity[axis], acceleration, &mut next.velocity[axis], &mut velocity[axis], weight, reach);
            }
        }
    }
}

fn stage(now: &[f64], rate: &[f64], next: &mut [f64], probe: &mut [f64], weight: f64, reach: f64) {
    for (((now, rate), next), probe) in now.iter().zip(rate).zip(next).zip(probe) {
        *next += weight * rate;
        *probe = now + reach * rate;
    }
}
