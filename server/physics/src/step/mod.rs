//! What forces and parts are given: to be built from, to evaluate, and to change during a step.

mod auxiliary;
mod build;
mod event;
mod fused;
mod lanes;
mod reactions;
pub mod stops;
mod strokes;
mod wave_phases;

pub use auxiliary::AuxiliaryState;
pub use build::{Build, BuildContext, Driven, Tether, non_empty};
pub use event::StepEvent;
pub use fused::Fused;
pub use lanes::{Lane, Lanes};
pub use reactions::Reactions;
pub use strokes::{Stroke, Strokes};
pub use wave_phases::WavePhases;

use crate::bodies::{Bodies, Phase};
use crate::machine::Executor;
use crate::vec2::Vec2;

/// A state at which forces are evaluated, such as one stage of a Runge-Kutta step.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub state: &'a Phase,
    /// The time since `auxiliary` was last brought up to date, which is the start of the step.
    pub time: f64,
    pub bodies: &'a Bodies,
    pub auxiliary: &'a AuxiliaryState,
    pub executor: &'a Executor,
}

impl Stage<'_> {
    /// The time on a driver's clock.
    pub fn clock(&self, mass: Driven) -> f64 {
        self.auxiliary.clock(mass.clock) + self.time
    }
}

/// A step in progress.
pub struct Step<'a> {
    pub state: &'a mut Phase,
    pub h: f64,
    pub bodies: &'a Bodies,
    pub auxiliary: &'a mut AuxiliaryState,
    pub executor: &'a Executor,
    pub events: &'a mut Vec<StepEvent>,
    /// How much the drivers may have added to the energy norm, for the blow-up detector.
    pub growth: &'a mut f64,
    /// Where constraints report what they did, if the step is being measured.
    pub reactions: Option<&'a mut Reactions>,
}

impl Step<'_> {
    /// Sets a mass's velocity, and tells the blow-up detector to expect the energy.
    pub fn set_velocity(&mut self, index: usize, velocity: Vec2) {
        let change = velocity - self.state.velocity_of(index);
        *self.growth += (0.5 * self.bodies.mass[index]).sqrt() * (change.x.abs() + change.y.abs());
        velocity.store(&mut self.state.velocity, index);
    }

    /// The present state, taken as the end of the step.
    pub fn end(&self) -> Stage<'_> {
        Stage {
            state: self.state,
            time: self.h,
            bodies: self.bodies,
            auxiliary: self.auxiliary,
            executor: self.executor,
        }
    }
}
