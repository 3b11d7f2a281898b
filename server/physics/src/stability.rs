//! How fast a scene can vibrate or damp, and so how short its time step must be.

use springroom_protocol::{SHORTEST_TIME_STEP, Scene, Settings};

use crate::bodies::Bodies;
use crate::forces::Springs;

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
    /// No root of `λ² + decay λ + frequency²` is larger than this.
    pub fn fastest(self) -> f64 {
        self.frequency.max(self.decay)
    }

    /// The rates of the centre-of-mass force, were every mass let go.
    pub fn of_centring(bodies: &Bodies, settings: &Settings) -> Self {
        let moved =
            (0..bodies.len()).filter(|&index| !bodies.nailed[index] && Some(bodies.ids[index]) != settings.centre);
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

/// For each spring, bounds on the modes around it. The largest of these bounds every mode of the scene.
///
/// With `K` the sum of the stiffnesses at a mass, `ω² ≤ max (Ka/ma + Kb/mb)` over the springs (Gershgorin's theorem,
/// on the matrix of springs rather than of masses), and likewise for damping. A held mass counts as free, so that
/// picking one up does not change the step.
pub fn spring_rates(bodies: &Bodies, springs: &Springs) -> impl Iterator<Item = Rates> {
    let mut loads = vec![[0.0; 2]; bodies.len()];
    for index in 0..springs.len() {
        for end in springs.ends(index).into_iter().filter(|&end| !bodies.nailed[end]) {
            loads[end][0] += springs.nominal[index][0] / bodies.mass[end];
            loads[end][1] += springs.nominal[index][1] / bodies.mass[end];
        }
    }
    (0..springs.len()).map(move |index| {
        let [a, b] = springs.ends(index).map(|end| loads[end]);
        Rates { frequency: (a[0] + b[0]).sqrt(), decay: a[1] + b[1] }
    })
}

/// The step `h`, halved as often as it takes to be stable and accurate.
pub fn accurate_step(bodies: &Bodies, springs: &Springs, scene: &Scene, mut h: f64) -> f64 {
    let settings = scene.settings();
    let springs = spring_rates(bodies, springs).fold(Rates::default(), |most, rates| Rates {
        frequency: most.frequency.max(rates.frequency),
        decay: most.decay.max(rates.decay),
    });
    let centring = Rates::of_centring(bodies, settings);
    let soft_walls = scene.masses_with_parts().filter_map(|mass| mass.parts.soft_wall).fold(0.0, f64::max);
    let frequency = libm::hypot(libm::hypot(springs.frequency, centring.frequency), soft_walls.sqrt());
    let decay = springs.decay + centring.decay + settings.viscosity;
    while (h * frequency > ACCURATE_TURN || h * decay > ACCURATE_DECAY) && h / 2.0 >= SHORTEST_TIME_STEP {
        h /= 2.0;
    }
    h
}
