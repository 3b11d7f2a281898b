//! Semi-implicit Euler and Verlet, the two methods of the classic sketches. With `(p - previous p) / h` stored as the
//! velocity they differ only in where drag and sticks come.

use super::{System, add_scaled};
use crate::bodies::{Phase, Vectors};
use crate::machine::{Executor, vectorised};

/// Both are stable while the step times the fastest rate in the scene stays below this, if damping is light.
pub const STABILITY_LIMIT: f64 = 2.0;

/// `v += a h`, then drag, then `p += v h`, and then the sticks.
pub fn euler(now: &Phase, next: &mut Phase, h: f64, acceleration: &mut Vectors, system: &mut impl System) {
    system.accelerate(now, 0.0, acceleration);
    advance(system.executor(), &mut next.velocity, Some(&now.velocity), acceleration, h);
    system.apply_drag(&mut next.velocity, h);
    advance(system.executor(), &mut next.position, Some(&now.position), &next.velocity, h);
    system.project(next);
}

/// The sticks, and then `p += (p - previous p) + a h²`, where drag takes from the first term.
pub fn verlet(now: &Phase, next: &mut Phase, h: f64, acceleration: &mut Vectors, system: &mut impl System) {
    next.copy_from(now);
    system.project(next);
    system.accelerate(next, 0.0, acceleration);
    system.apply_drag(&mut next.velocity, h);
    advance(system.executor(), &mut next.velocity, None, acceleration, h);
    advance(system.executor(), &mut next.position, None, &next.velocity, h);
}

/// `to = from + rate h`, where `from` is `to` itself if there is no other.
fn advance(executor: &Executor, [x, y]: &mut Vectors, from: Option<&Vectors>, rate: &Vectors, h: f64) {
    executor.each([x, y], |span, to| {
        for (axis, to) in to.into_iter().enumerate() {
            let (from, rate) = (from.map(|from| &from[axis][span.clone()]), &rate[axis][span.clone()]);
            vectorised!(executor.instructions(), _ => add_scaled(to, from, rate, h));
        }
    });
}
