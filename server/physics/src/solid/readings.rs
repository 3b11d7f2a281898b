//! What the constraints did in a step, for probes and the energy accounts. None of it bears on the motion, apart from
//! the tensions at which rods break.

use super::constraint::{Constraint, Frame, Key};
use super::contact::Path;
use super::layout::Layout;
use crate::energy::Flows;
use crate::step::WavePhases;
use crate::vec2::Vec2;

/// The impulses of one step.
#[derive(Debug, Clone, Default)]
pub struct Readings {
    pub tensions: Vec<f64>,
    pub torques: Vec<f64>,
    /// For each mass: from contacts along their normals, from their friction, and from rods and motors.
    pub forces: Vec<[Vec2; 3]>,
    /// For each mass, the sum of its impulses within the step, each times the share of the step that came before it.
    pub moments: Vec<Vec2>,
    /// In the whole step.
    pub flows: Flows,
}

impl Readings {
    pub fn reset(&mut self, layout: &Layout) {
        for (list, count) in [(&mut self.tensions, layout.rods.len()), (&mut self.torques, layout.motors.len())] {
            list.clear();
            list.resize(count, 0.0);
        }
        self.forces.clear();
        self.forces.resize(layout.discs.len(), [Vec2::ZERO; 3]);
        self.moments.clear();
        self.moments.resize(layout.discs.len(), Vec2::ZERO);
        self.flows = Flows::default();
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.tensions.clone_from(&other.tensions);
        self.torques.clone_from(&other.torques);
        self.forces.clone_from(&other.forces);
        self.moments.clone_from(&other.moments);
        self.flows = other.flows;
    }

    pub fn add(&mut self, key: Key, frame: &Frame, [along, across]: [f64; 2]) {
        let accounts = match key {
            Key::Rod(rod) => {
                self.tensions[rod as usize] -= along;
                [2, 2]
            }
            Key::Motor(motor) => {
                self.torques[motor as usize] += along;
                [2, 2]
            }
            Key::Contact(..) => [0, 1],
        };
        for (disc, j) in frame.along {
            let forces = &mut self.forces[disc as usize];
            forces[accounts[0]] = forces[accounts[0]] + j * along;
            forces[accounts[1]] = forces[accounts[1]] + j.perpendicular() * across;
        }
    }

    /// Adds the impulses of constraints at rest, which are the same in both halves of the step.
    pub fn add_resting(&mut self, layout: &Layout, constraints: &[Constraint], paths: &[Path], waves: &WavePhases) {
        for constraint in constraints {
            let frame = constraint.key.frame(layout, waves, 0.0, |disc| paths[disc as usize].position);
            self.add(constraint.key, &frame, constraint.first_impulse.map(|impulse| 2.0 * impulse));
        }
    }

    /// Notes impulses that came after this `share` of the step.
    pub fn add_moment(&mut self, frame: &Frame, [along, across]: [f64; 2], share: f64) {
        for (disc, j) in frame.along.into_iter().filter(|_| share > 0.0) {
            let moment = &mut self.moments[disc as usize];
            *moment = *moment + (j * along + j.perpendicular() * across) * share;
        }
    }

    /// Books the kinetic energy that a constraint gave, of which `driven` came from masses that drivers move.
    pub fn book(&mut self, is_driver: bool, [work, driven]: [f64; 2]) {
        self.flows.drivers += if is_driver { work } else { driven };
        self.flows.dissipated += if is_driver { 0.0 } else { driven - work };
    }
}
