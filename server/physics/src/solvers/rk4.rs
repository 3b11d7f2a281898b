//! The classical fourth-order Runge-Kutta method.

use super::System;
use crate::bodies::{Phase, Vectors};

/// The method is stable while the step times the fastest rate in the scene stays below about this.
pub const STABILITY_LIMIT: f64 = 2.6;

#[derive(Debug, Clone, Default)]
pub struct Rk4 {
    probe: Phase,
}

impl Rk4 {
    pub fn resize(&mut self, count: usize) {
        self.probe.resize(count);
    }

    /// Writes the state a time `h` after `now` to `next`.
    pub fn step(
        &mut self,
        now: &Phase,
        next: &mut Phase,
        h: f64,
        acceleration: &mut Vectors,
        system: &mut impl System,
    ) {
        next.copy_from(now);
        self.probe.copy_from(now);
        let mut time = 0.0;
        // Each stage's weight in the result, and how far ahead the next stage looks.
        for (weight, reach) in [(h / 6.0, h / 2.0), (h / 3.0, h / 2.0), (h / 3.0, h), (h / 6.0, 0.0)] {
            system.accelerate(&self.probe, std::mem::replace(&mut time, reach), acceleration);
            for (axis, acceleration) in acceleration.iter().enumerate() {
                let (position, velocity) = (&mut self.probe.position[axis], &mut self.probe.velocity[axis]);
                stage(&now.position[axis], velocity, &mut next.position[axis], position, weight, reach);
                stage(&now.velocity[axis], acceleration, &mut next.velocity[axis], velocity, weight, reach);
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
