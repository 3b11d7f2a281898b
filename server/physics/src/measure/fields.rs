//! The potentials of gravity, XSpringies' other forces and soft walls, and what viscosity takes.

use springroom_protocol::{Scene, Settings};

use super::accounts::Flows;
use super::model::{dot, pair};
use crate::bodies::Bodies;
use crate::parts::Stage;
use crate::world::WallPair;

#[derive(Debug, Clone, Default)]
pub struct Fields {
    settings: Settings,
    centre: Option<usize>,
    /// Each mass's index, the acceleration for a unit of overlap, and whether the floor pulls it too.
    soft: Vec<(usize, f64, bool)>,
}

/// The integral of `1 / r^exponent` from `from` to `to`.
fn integral(exponent: f64, from: f64, to: f64) -> f64 {
    let power = 1.0 - exponent;
    if power == 0.0 { libm::log(to / from) } else { (libm::pow(to, power) - libm::pow(from, power)) / power }
}

impl Fields {
    pub fn new(scene: &Scene, bodies: &Bodies) -> Self {
        let masses = scene.masses_with_parts().filter(|mass| !mass.is_anchored());
        let soft =
            masses.filter_map(|mass| Some((bodies.index_of(mass.id)?, mass.parts.soft_wall?, mass.parts.clings)));
        let settings = scene.settings().clone();
        Self { centre: settings.centre.and_then(|id| bodies.index_of(id)), soft: soft.collect(), settings }
    }

    /// The centre's position and velocity.
    fn centre(&self, at: &Stage) -> [[f64; 2]; 2] {
        let middle = [[self.settings.width / 2.0, self.settings.height / 2.0], [0.0; 2]];
        self.centre.map_or(middle, |index| [pair(&at.state.position, index), pair(&at.state.velocity, index)])
    }

    /// The offset from the centre, and the velocity, of the centre of mass that centring pulls on.
    fn centred(&self, at: &Stage) -> Option<[[f64; 2]; 2]> {
        let others = at.bodies.free().filter(|&index| Some(index) != self.centre);
        let total = self.settings.centring.then(|| others.clone().map(|index| at.bodies.mass[index]).sum::<f64>());
        let (total, [centre, _]) = (total.filter(|&total| total > 0.0)?, self.centre(at));
        let mean = |of: &[f64]| others.clone().map(|index| at.bodies.mass[index] * of[index]).sum::<f64>() / total;
        let offset = [0, 1].map(|axis| mean(&at.state.position[axis]) - centre[axis]);
        Some([offset, [0, 1].map(|axis| mean(&at.state.velocity[axis]))])
    }

    /// For a unit of mass: attraction's potential, which is zero at the centre, and its pull.
    fn attraction(&self, at: &Stage, index: usize) -> (f64, [f64; 2]) {
        let Settings { attraction_strength: strength, attraction_exponent: exponent, .. } = self.settings;
        let ([centre, _], core) = (self.centre(at), at.bodies.radius[index] + 1.0);
        let offset = [0, 1].map(|axis| centre[axis] - at.state.position[axis][index]);
        let distance = dot(offset, offset).sqrt();
        // Within the core the pull fades as the square of the distance.
        let (inner, outer) = (distance.min(core), distance.max(core));
        let within = inner * inner * inner / (3.0 * libm::pow(core, exponent + 2.0));
        let per_length = strength * (inner / core) / libm::pow(outer, exponent + 1.0);
        (strength * (within + integral(exponent, core, outer)), offset.map(|offset| per_length * offset))
    }

    /// For a unit of mass. It is zero in the middle of the world.
    fn repulsion(&self, at: &Stage, index: usize) -> f64 {
        let Settings { repulsion_strength: strength, repulsion_exponent: exponent, .. } = self.settings;
        let work = |gap: f64| strength * (gap.clamp(0.0, 1.0) + integral(exponent, 1.0, gap.max(1.0)));
        let (mut sum, radius) = (0.0, at.bodies.radius[index]);
        for (walls, position) in WallPair::of(&self.settings).into_iter().zip(pair(&at.state.position, index)) {
            for (_, gap) in [(walls.low, position), (walls.high, walls.size - position)].iter().filter(|wall| wall.0) {
                sum += work(walls.size / 2.0 - radius) - work(gap - radius);
            }
        }
        sum
    }

    /// Gravity's is zero in the world's lowest corner. A held mass has its share, so that lifting it is work.
    pub fn potential(&self, at: &Stage) -> f64 {
        let settings = &self.settings;
        let (sin, cos) = libm::sincos(settings.gravity_direction.to_radians());
        let up = [-sin, cos].map(|part| if settings.gravity { part * settings.gravity_strength } else { 0.0 });
        let lowest = (up[0] * settings.width).min(0.0) + (up[1] * settings.height).min(0.0);
        let mut sum =
            self.centred(at).map_or(0.0, |[offset, _]| 0.5 * settings.centring_strength * dot(offset, offset));
        for index in (0..at.bodies.len()).filter(|&index| !at.bodies.nailed[index]) {
            let attraction = if settings.attraction { self.attraction(at, index).0 } else { 0.0 };
            let repulsion = if settings.repulsion { self.repulsion(at, index) } else { 0.0 };
            sum += at.bodies.mass[index] * (dot(up, pair(&at.state.position, index)) - lowest + attraction + repulsion);
        }
        sum
    }

    pub fn in_soft_walls(&self, at: &Stage) -> f64 {
        let mut sum = 0.0;
        for &(index, stiffness, clings) in &self.soft {
            for (axis, walls) in WallPair::of(&self.settings).into_iter().enumerate() {
                let (position, radius) = (at.state.position[axis][index], at.bodies.radius[index]);
                let (low, high) = (radius - position, position + radius - walls.size);
                let low = if walls.low && (low > 0.0 || (clings && axis == 1)) { low } else { 0.0 };
                let high = if walls.high { high.max(0.0) } else { 0.0 };
                sum += 0.5 * at.bodies.mass[index] * stiffness * (low * low + high * high);
            }
        }
        sum
    }

    /// Nothing pulls back on a centre mass, so one that moves does work as a driver would.
    pub fn rates(&self, at: &Stage) -> Flows {
        let (settings, [_, drift], mut rates) = (&self.settings, self.centre(at), Flows::default());
        if let Some([offset, velocity]) = self.centred(at) {
            rates.dissipated += settings.centring_damping * dot(velocity, velocity);
            rates.drivers -= settings.centring_strength * dot(offset, drift);
        }
        for index in (0..at.bodies.len()).filter(|&index| !at.bodies.nailed[index]) {
            let (mass, velocity) = (at.bodies.mass[index], pair(&at.state.velocity, index));
            rates.dissipated += settings.viscosity * mass * dot(velocity, velocity);
            if settings.attraction && drift != [0.0; 2] {
                rates.drivers += mass * dot(self.attraction(at, index).1, drift);
            }
        }
        rates
    }
}
