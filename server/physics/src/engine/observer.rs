//! How a step is measured without the engine knowing what is measured.

use super::model::Model;
use crate::bodies::{Phase, Vectors};
use crate::energy::Flows;
use crate::step::Reactions;

/// Is shown the state at each moment of a step. It cannot change the state, so measuring cannot change the motion.
pub trait StepObserver {
    /// The parts have set the velocities with which the solver starts.
    fn after_begin(&mut self, model: &Model, state: &Phase);

    /// Solid contacts have moved masses out of overlaps, and rods to their lengths.
    fn after_correction(&mut self, model: &Model, state: &Phase, follows_edit: bool);

    /// If there was an impact in the step, the velocities at which the forces at its end are evaluated.
    fn after_estimate(&mut self, velocity: Option<&Vectors>);

    /// Constraints have dissipated and supplied this much.
    fn book(&mut self, flows: Flows);

    fn before_drag(&mut self, velocity: &Vectors);

    fn after_drag(&mut self, model: &Model, velocity: &Vectors);

    /// The solver has reached `state` in the time `h`.
    fn after_solve(&mut self, model: &Model, state: &Phase, h: f64);

    /// The drivers have put their masses in place.
    fn after_steer(&mut self, model: &Model, state: &Phase);

    /// Where constraints report what they did.
    fn reactions(&mut self) -> &mut Reactions;
}
