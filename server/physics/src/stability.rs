//! How fast a scene can vibrate or damp, and so how short its time step must be.

use springroom_protocol::{SHORTEST_TIME_STEP, Scene, Settings};

use crate::bodies::Bodies;

/// The largest `h ω` that counts as accurate. RK4 then loses `(h ω)⁶ / 144` of the amplitude a step, which is 0.14%
/// a period, in the very fastest mode.
const ACCURATE_TURN: f64 = 0.5;
/// The largest `h c` that counts as accurate, for a motion that decays at the rate `c`.
const ACCURATE_DECAY: f64 = 1.0;

/// Bounds on a motion `x'' = -frequency² x - decay x'`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Rates {
    pub frequency: f64,
    pub decay: f64,
}

impl Rates {
    /// Of a unit of mass with this stiffness and damping.
    pub fn of([stiffness, damping]: [f64; 2]) -> Self {
        Self { frequency: stiffness.sqrt(), decay: damping }
    }

    /// Bounds on both motions.
    pub fn max(self, other: Self) -> Self {
        Self { frequency: self.frequency.max(other.frequency), decay: self.decay.max(other.decay) }
    }

    /// No root of `λ² + decay λ + frequency²` is larger than this.
    pub fn fastest(self) -> f64 {
        self.frequency.max(self.decay)
    }

    /// The rates of the centre-of-mass force, were every mass let go.
    pub fn of_centring(bodies: &Bodies, settings: &Settings) -> Self {
        let moved =
            bodies.in_order().filter(|&index| !bodies.nailed[index] && Some(bodies.ids[index]) != settings.centre);
        let mass: f64 = if settings.centring { moved.map(|index| bodies.mass[index]).sum() } else { 0.0 };
        if mass == 0.0 {
            return Self::default();
        }
        Self {
            frequency: (settings.centring_strength.abs() / mass).sqrt(),
            decay: settings.centring_damping.abs() / mass,
        }
    }
}

/// The step `h`, halved as often as it takes to be stable and accurate. `springs` are the fastest of the links.
pub fn accurate_step(bodies: &Bodies, springs: Rates, scene: &Scene, mut h: f64) -> f64 {
    let settings = scene.settings();
    let centring = Rates::of_centring(bodies, settings);
    let soft_walls = scene.masses_with_parts().filter_map(|mass| mass.parts.soft_wall).fold(0.0, f64::max);
    let frequency = libm::hypot(libm::hypot(springs.frequency, centring.frequency), soft_walls.sqrt());
    let decay = springs.decay + centring.decay + settings.viscosity;
    while (h * frequency > ACCURATE_TURN || h * decay > ACCURATE_DECAY) && h / 2.0 >= SHORTEST_TIME_STEP {
        h /= 2.0;
    }
    h
}
