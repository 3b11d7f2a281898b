//! The classical fourth-order Runge-Kutta method.

use super::System;
use crate::bodies::{Phase, Vectors};
use crate::machine::vectorised;

/// The method is stable while the step times the fastest rate in the scene stays below about this.
pub const STABILITY_LIMIT: f64 = 2.6;

#[derive(Debug, Clone, Default)]
pub struct Rk4 {
    trial: Phase,
}

/// The first stage has no trial state or sum to read yet, and the last has no trial state to write. In a large scene
/// these loops are limited by memory, so each touches only the arrays that it needs.
#[derive(Clone, Copy, PartialEq)]
enum StageKind {
    First,
    Middle,
    Last,
}

impl Rk4 {
    pub fn resize(&mut self, count: usize) {
        self.trial.resize(count);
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
        for (kind, weight, reach) in [
            (StageKind::First, h / 6.0, h / 2.0),
            (StageKind::Middle, h / 3.0, h / 2.0),
            (StageKind::Middle, h / 3.0, h),
            (StageKind::Last, h / 6.0, 0.0),
        ] {
            let at = if kind == StageKind::First { now } else { &self.trial };
            system.accelerate(at, time, acceleration);
            time = reach;
            let ([x, y, vx, vy], [px, py, pvx, pvy]) = (next.slices_mut(), self.trial.slices_mut());
            let executor = system.executor();
            executor.each([x, y, vx, vy, px, py, pvx, pvy], |span, [x, y, vx, vy, px, py, pvx, pvy]| {
                for (axis, (x, v, px, pv)) in [(x, vx, px, pvx), (y, vy, py, pvy)].into_iter().enumerate() {
                    let from = [&now.position, &now.velocity, &*acceleration].map(|of| &of[axis][span.clone()]);
                    vectorised!(executor.instructions(), _ => stage(kind, [weight, reach], from, x, v, px, pv));
                }
            });
        }
    }
}

/// One axis of a stage. `x` and `v` are the result so far, and `px` and `pv` the trial state.
#[inline(always)]
fn stage(
    kind: StageKind,
    [weight, reach]: [f64; 2],
    [x0, v0, a]: [&[f64]; 3],
    x: &mut [f64],
    v: &mut [f64],
    px: &mut [f64],
    pv: &mut [f64],
) {
    let masses = x.iter_mut().zip(v).zip(px.iter_mut().zip(pv)).zip(x0.iter().zip(v0).zip(a));
    match kind {
        StageKind::First => {
            for (((x, v), (px, pv)), ((&x0, &v0), &a)) in masses {
                (*x, *v, *px, *pv) = (x0 + weight * v0, v0 + weight * a, x0 + reach * v0, v0 + reach * a);
            }
        }
        StageKind::Middle => {
            for (((x, v), (px, pv)), ((&x0, &v0), &a)) in masses {
                (*x, *v, *px, *pv) = (*x + weight * *pv, *v + weight * a, x0 + reach * *pv, v0 + reach * a);
            }
        }
        StageKind::Last => {
            for (((x, v), (_, pv)), (_, &a)) in masses {
                (*x, *v) = (*x + weight * *pv, *v + weight * a);
            }
        }
    }
}
