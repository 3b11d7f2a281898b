//! The classical fourth-order Runge-Kutta method.

use std::ops::Range;

use super::System;
use crate::bodies::Phase;
use crate::machine::vectorised;
use crate::prefetch::Address;
use crate::step::Fused;

/// The method is stable while the step times the fastest rate in the scene stays below about this.
pub const STABILITY_LIMIT: f64 = 2.6;

#[derive(Debug, Clone, Default)]
pub struct Rk4 {
    /// A stage reads one and writes the other, since a span's neighbours need its old state after it has its new one.
    trials: [Phase; 2],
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
        self.trials.iter_mut().for_each(|trial| trial.resize(count));
    }

    /// Writes the state a time `h` after `now` to `next`.
    pub fn step(&mut self, now: &Phase, next: &mut Phase, h: f64, system: &mut impl System) {
        let ([trial, ahead], instructions) = (&mut self.trials, system.executor().instructions());
        let (mut trial, mut ahead, mut time) = (trial, ahead, 0.0);
        // Each stage's weight in the result, and how far ahead the next stage looks.
        for (kind, weight, reach) in [
            (StageKind::First, h / 6.0, h / 2.0),
            (StageKind::Middle, h / 3.0, h / 2.0),
            (StageKind::Middle, h / 3.0, h),
            (StageKind::Last, h / 6.0, 0.0),
        ] {
            let at = if kind == StageKind::First { now } else { &*trial };
            let work = |span: Range<usize>, [ax, ay]: [&mut [f64]; 2], [x, y, vx, vy, px, py]: [&mut [f64]; 6]| {
                for (axis, (x, v, px, a)) in [(x, vx, px, ax), (y, vy, py, ay)].into_iter().enumerate() {
                    let [x0, v0, pv] = [&now.position[axis], &now.velocity[axis], &at.velocity[axis]];
                    let from = [&x0[span.clone()], &v0[span.clone()], &pv[span.clone()]];
                    vectorised!(instructions, _ => stage(kind, [weight, reach], from, x, v, px, a));
                }
            };
            // The accelerations go where the next trial's velocities will be, which spares the cache two arrays.
            let ([x, y, vx, vy], Phase { position: [px, py], velocity: accelerations }) =
                (next.slices_mut(), &mut *ahead);
            let Phase { position: [x0, y0], velocity: [vx0, vy0] } = now;
            let touches = [&*x, y, vx, vy, px, py, x0, y0, vx0, vy0].map(Address::of);
            let touches = match kind {
                StageKind::First => &touches[..6],
                StageKind::Middle => &touches,
                StageKind::Last => &touches[..4],
            };
            system.accelerate_fused(
                at,
                time,
                accelerations,
                Fused { work: &work, arrays: [x, y, vx, vy, px, py], touches },
            );
            std::mem::swap(&mut trial, &mut ahead);
            time = reach;
        }
    }
}

/// One axis of a stage. `x` and `v` are the result so far, and `pv` is the trial's velocity. The next trial's position
/// goes in `px`, and its velocity replaces the acceleration `a`.
#[inline(always)]
fn stage(
    kind: StageKind,
    [weight, reach]: [f64; 2],
    [x0, v0, pv]: [&[f64]; 3],
    x: &mut [f64],
    v: &mut [f64],
    px: &mut [f64],
    a: &mut [f64],
) {
    let masses = x.iter_mut().zip(v).zip(px.iter_mut().zip(a)).zip(x0.iter().zip(v0).zip(pv));
    match kind {
        StageKind::First => {
            for (((x, v), (px, a)), ((&x0, &v0), _)) in masses {
                (*x, *v, *px, *a) = (x0 + weight * v0, v0 + weight * *a, x0 + reach * v0, v0 + reach * *a);
            }
        }
        StageKind::Middle => {
            for (((x, v), (px, a)), ((&x0, &v0), &pv)) in masses {
                (*x, *v, *px, *a) = (*x + weight * pv, *v + weight * *a, x0 + reach * pv, v0 + reach * *a);
            }
        }
        StageKind::Last => {
            for (((x, v), (_, a)), (_, &pv)) in masses {
                (*x, *v) = (*x + weight * pv, *v + weight * *a);
            }
        }
    }
}
