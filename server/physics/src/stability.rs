//! How short a scene's time step must be.

use springroom_protocol::{DEFAULT_TIME_STEP, SHORTEST_TIME_STEP, Scene};

use crate::bodies::Bodies;
use crate::forces::FORCES;
use crate::rates::Rates;

/// The largest `h ω` that counts as accurate. RK4 then loses `(h ω)⁶ / 144` of the amplitude a step, which is 0.14%
/// a period, in the very fastest mode.
const ACCURATE_ANGLE: f64 = 0.5;
/// The largest `h c` that counts as accurate, for a motion that decays at the rate `c`.
const ACCURATE_DECAY: f64 = 1.0;

/// The longest step for solid contacts in SI units. A double pendulum needs it.
const LONGEST_SI_STEP: f64 = 1.0 / 240.0;
/// With solid contacts, `g h²` is at most this share of the largest free mass's radius. That keeps the bounces that are
/// too slow to count a few pixels high at most, whatever the scene's units.
const ACCURATE_FALL: f64 = 0.02;

/// The longest step that a scene may have, whatever its springs are.
pub fn longest_step(scene: &Scene) -> f64 {
    let settings = scene.settings();
    if !settings.is_solid() {
        return DEFAULT_TIME_STEP;
    }
    let mut h = if settings.scale.is_some() { LONGEST_SI_STEP } else { DEFAULT_TIME_STEP };
    let gravity = if settings.gravity { settings.gravity_strength.abs() } else { 0.0 };
    let radius = scene.masses().filter(|mass| !mass.is_anchored()).map(|mass| mass.radius()).fold(0.0, f64::max);
    while radius > 0.0 && gravity * h * h > ACCURATE_FALL * radius && h > LONGEST_SI_STEP / 16.0 {
        h /= 2.0;
    }
    h
}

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
