//! Semi-implicit Euler and Verlet, the two methods of the classic sketches. With `(p - previous p) / h` stored as the
//! velocity they differ only in where drag and sticks come.

use super::System;
use crate::bodies::{Phase, Vectors};

/// Both are stable while the step times the fastest rate in the scene stays below this, if damping is light.
pub const STABILITY_LIMIT: f64 = 2.0;

/// `v += a h`, then drag, then `p += v h`, and then the sticks.
pub fn euler(now: &Phase, next: &mut Phase, h: f64, acceleration: &mut Vectors, system: &mut impl System) {
    next.copy_from(now);
    system.accelerate(next, 0.0, acceleration);
    advance(&mut next.velocity, acceleration, h);
    system.slow(&mut next.velocity, h);
    advance(&mut next.position, &next.velocity, h);
    system.relax(next);
}

/// The sticks, and then `p += (p - previous p) + a h²`, where drag takes from the first term.
pub fn verlet(now: &Phase, next: &mut Phase, h: f64, acceleration: &mut Vectors, system: &mut impl System) {
    next.copy_from(now);
    system.relax(next);
    system.accelerate(next, 0.0, acceleration);
    system.slow(&mut next.velocity, h);
    advance(&mut next.velocity, acceleration, h);
    advance(&mut next.position, &next.velocity, h);
}

fn advance(to: &mut Vectors, rate: &Vectors, h: f64) {
    for (to, rate) in to.iter_mut().zip(rate) {
        to.iter_mut().zip(rate).for_each(|(to, rate)| *to += rate * h);
    }
}
