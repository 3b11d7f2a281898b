//! How short a scene's time step must be.

use springroom_protocol::{SHORTEST_TIME_STEP, Scene};

use crate::bodies::Bodies;
use crate::forces::FORCES;
use crate::rates::Rates;

/// The largest `h ω` that counts as accurate. RK4 then loses `(h ω)⁶ / 144` of the amplitude a step, which is 0.14%
/// a period, in the very fastest mode.
const ACCURATE_ANGLE: f64 = 0.5;
/// The largest `h c` that counts as accurate, for a motion that decays at the rate `c`.
const ACCURATE_DECAY: f64 = 1.0;

/// The step `h`, halved as often as it takes to be stable and accurate under all the forces together. `links` is the
/// bound for the links, which `Springs` keeps up to date from edit to edit.
pub fn accurate_step(scene: &Scene, bodies: &Bodies, links: Rates, mut h: f64) -> f64 {
    let bounds = FORCES.iter().map(|force| (force.stiffness_bound)(scene, bodies));
    let Rates { frequency, decay } = bounds.fold(links, Rates::combined);
    while (h * frequency > ACCURATE_ANGLE || h * decay > ACCURATE_DECAY) && h / 2.0 >= SHORTEST_TIME_STEP {
        h /= 2.0;
    }
    h
}
