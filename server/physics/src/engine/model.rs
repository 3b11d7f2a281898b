//! The equations of motion, apart from any state or solver.

use std::sync::Arc;

use crate::bodies::{Bodies, Phase, Vectors};
use crate::forces::Forces;
use crate::machine::Executor;
use crate::parts::Part;
use crate::step::{AuxiliaryState, Fused, Stage};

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
        for part in self.parts.iter().filter(|part| part.overrides_accelerations()) {
            part.override_accelerations(at, out);
        }
        forcing
    }

    /// As [`Self::accelerate`], and then does `fused`. That is in the same loop unless anything comes between them.
    pub fn accelerate_fused(&self, at: &Stage, out: &mut Vectors, fused: Fused) -> f64 {
        if self.forces.can_fuse() && !self.parts.iter().any(|part| part.overrides_accelerations()) {
            return self.forces.accelerate_fused(at, out, fused);
        }
        let forcing = self.accelerate(at, out);
        fused.run_alone(self.executor, out);
        forcing
    }
}
