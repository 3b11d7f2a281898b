//! The equations of motion, apart from any state or solver.

use std::sync::Arc;

use crate::bodies::{Bodies, Phase, Vectors};
use crate::forces::Forces;
use crate::machine::Executor;
use crate::parts::Part;
use crate::step::{AuxiliaryState, Stage};

/// What does not change during a step. It can be read while the step changes the state.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub bodies: &'a Bodies,
    pub forces: &'a Forces,
    pub parts: &'a [Arc<dyn Part>],
    pub executor: &'a Executor,
}

impl<'a> Model<'a> {
    pub fn stage(&self, state: &'a Phase, auxiliary: &'a AuxiliaryState, time: f64) -> Stage<'a> {
        Stage { state, time, bodies: self.bodies, auxiliary, executor: self.executor }
    }

    /// Writes the accelerations that the forces give and the parts allow. Returns the forces' forcing.
    pub fn accelerate(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let forcing = self.forces.accelerate(at, out);
        for part in self.parts {
            part.override_accelerations(at, out);
        }
        forcing
    }
}
