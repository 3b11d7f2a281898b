//! The classical fourth-order Runge-Kutta method.

use super::System;
use crate::bodies::{Phase, Vectors};
use crate::machine::vectorised;

/// The method is stable while the step times the fastest rate in the scene stays below about this.
pub const STABILITY_LIMIT: f64 = 2.6;

#[derive(Debug, Clone, Default)]
pub struct Rk4 {
    probe: Phase,
}

/// The first stage has no probe or sum to read yet, and the last has no probe to write. In a large scene these loops
/// wait for memory, so each does only what it must.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    Middle,
    Last,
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
        let mut time = 0.0;
        // Each stage's weight in the result, and how far ahead the next stage looks.
        for (turn, weight, reach) in [
            (Turn::First, h / 6.0, h / 2.0),
            (Turn::Middle, h / 3.0, h / 2.0),
            (Turn::Middle, h / 3.0, h),
            (Turn::Last, h / 6.0, 0.0),
        ] {
            let at = if turn == Turn::First { now } else { &self.probe };
            system.accelerate(at, std::mem::replace(&mut time, reach), acceleration);
            let ([x, y, vx, vy], [px, py, pvx, pvy]) = (next.slices_mut(), self.probe.slices_mut());
            let crew = system.crew();
            crew.each([x, y, vx, vy, px, py, pvx, pvy], |span, [x, y, vx, vy, px, py, pvx, pvy]| {
                for (axis, (x, v, px, pv)) in [(x, vx, px, pvx), (y, vy, py, pvy)].into_iter().enumerate() {
                    let from = [&now.position, &now.velocity, &*acceleration].map(|of| &of[axis][span.clone()]);
                    vectorised!(crew.instructions(), _ => stage(turn, [weight, reach], from, x, v, px, pv));
                }
            });
        }
    }
}

/// One axis of a stage. `x` and `v` are the result so far, and `px` and `pv` the probe.
#[inline(always)]
fn stage(
    turn: Turn,
    [weight, reach]: [f64; 2],
    [x0, v0, a]: [&[f64]; 3],
    x: &mut [f64],
    v: &mut [f64],
    px: &mut [f64],
    pv: &mut [f64],
) {
    let masses = x.iter_mut().zip(v).zip(px.iter_mut().zip(pv)).zip(x0.iter().zip(v0).zip(a));
    match turn {
        Turn::First => {
            for (((x, v), (px, pv)), ((&x0, &v0), &a)) in masses {
                (*x, *v, *px, *pv) = (x0 + weight * v0, v0 + weight * a, x0 + reach * v0, v0 + reach * a);
            }
        }
        Turn::Middle => {
            for (((x, v), (px, pv)), ((&x0, &v0), &a)) in masses {
                (*x, *v, *px, *pv) = (*x + weight * *pv, *v + weight * a, x0 + reach * *pv, v0 + reach * a);
            }
        }
        Turn::Last => {
            for (((x, v), (_, pv)), (_, &a)) in masses {
                (*x, *v) = (*x + weight * *pv, *v + weight * a);
            }
        }
    }
}
