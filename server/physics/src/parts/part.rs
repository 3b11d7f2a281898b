//! The trait that every part implements.

use std::fmt::Debug;

use crate::bodies::{Phase, Vectors};
use crate::energy::Flows;
use crate::step::{Reactions, Stage, Step};

/// Something that sets positions or velocities directly, or keeps time: a constraint, a driver or a timer.
///
/// The first methods are the moments of a step, in their order. All that a part changes over time is in the
/// [`AuxiliaryState`](crate::step::AuxiliaryState).
pub trait Part: Debug + Send + Sync {
    /// Changes velocities before the solver starts.
    fn begin(&self, _step: &mut Step) {}

    /// Whether [`Self::override_accelerations`] is to be called.
    fn overrides_accelerations(&self) -> bool {
        false
    }

    /// Overrides the accelerations that the forces came to.
    fn override_accelerations(&self, _at: &Stage, _out: &mut Vectors) {}

    /// Moves masses towards a constraint, and corrects their velocities to match. Each solver calls this where its
    /// method has it.
    fn project(&self, _step: &mut Step) {}

    /// Moves masses from where they were `before` the step. Walls and collisions come after this.
    fn steer(&self, _before: &Phase, _step: &mut Step) {}

    /// After the contacts: makes last corrections, advances its clocks, and reports events.
    fn finish(&self, _before: &Phase, _step: &mut Step) {}

    /// Writes the velocity of any anchored mass that it moves. Between steps the state has those as zero.
    fn prescribe_velocities(&self, _at: &Stage, _out: &mut Vectors) {}

    /// The work that drivers do through it while the solver runs. What it changes in `begin`, `steer` and `finish` is
    /// booked from the state.
    fn power(&self, _at: &Stage, _reactions: &Reactions) -> Flows {
        Flows::default()
    }

    /// The energy that it can yet turn into motion, for the blow-up detector.
    fn releasable_energy(&self, _at: &Stage) -> f64 {
        0.0
    }

    /// Whether it can add energy that the blow-up detector sees neither as growth nor as releasable energy.
    fn is_energy_source(&self) -> bool {
        false
    }
}
