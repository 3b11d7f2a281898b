//! The trait that every force implements.

use std::fmt::Debug;
use std::sync::Arc;

use springroom_protocol::Scene;

use super::uniform::UniformField;
use crate::bodies::{Bodies, Vectors};
use crate::energy::Flows;
use crate::rates::Rates;
use crate::step::{Stage, Step};
use crate::vec2::Vec2;

/// How a force enters a step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    /// [`Force::apply`] adds forces, which are then divided by the mass.
    Force,
    /// The same, summed before the links.
    ForceBeforeLinks,
    /// [`Force::apply`] adds accelerations, to free masses only.
    Acceleration,
    /// It is the same for every mass, and is worked out in the kernels' pass over the masses.
    Uniform(UniformField),
    /// [`Force::apply_drag`] scales velocities, apart from the integration of the other forces.
    Drag,
    /// The vectorised kernels work it out. Only links are of this kind.
    Kernel,
}

/// A force that depends only on the state and the time: its law, its energy, its power and its stiffness.
///
/// With `U` the two energies together and `F` the force on each free mass, every force must keep the balance
/// `dU/dt + Σ F·v = hands + drivers - dissipated`, where the right side is its [`Self::power`]. A test checks that,
/// and `F` against the gradient of `U`, for every registered force.
pub trait Force: Debug + Send + Sync {
    fn mode(&self) -> Mode {
        Mode::Force
    }

    /// Adds its share to `out`, as [`Self::mode`] says. Returns its [`forcing`] if it acts from outside the scene or
    /// from a field, and 0 if it only trades kinetic for elastic energy or dissipates.
    fn apply(&self, _at: &Stage, _out: &mut Vectors) -> f64 {
        0.0
    }

    /// Takes away the velocity that is lost in the time `h`. The kinetic energy that goes is booked as dissipated, so
    /// [`Self::power`] leaves it out.
    fn apply_drag(&self, _velocity: &mut Vectors, _h: f64) {}

    /// The potential energy that it stores by deformation.
    fn elastic_energy(&self, _at: &Stage) -> f64 {
        0.0
    }

    /// The potential energy that masses have by their place in its field.
    fn field_energy(&self, _at: &Stage) -> f64 {
        0.0
    }

    /// The rates at which it dissipates energy, and at which hands and drivers do work through it.
    fn power(&self, _at: &Stage) -> Flows {
        Flows::default()
    }

    /// Bounds on how fast it can make the scene vibrate or decay, which set the automatic time step. It takes no
    /// `self`, since it must not depend on which masses are held: picking one up should not change the step.
    fn stiffness_bound(_scene: &Scene, _bodies: &Bodies) -> Rates
    where
        Self: Sized,
    {
        Rates::default()
    }

    /// The elastic energy that the blow-up detector counts. Energy that cannot reach a free mass may be left out.
    fn releasable_energy(&self, at: &Stage) -> f64 {
        self.elastic_energy(at)
    }

    /// Whether it can add energy that the blow-up detector sees neither as forcing nor as releasable energy.
    fn is_energy_source(&self) -> bool {
        false
    }

    /// A copy that has the hinges' windings as `scene` has them, if it depends on those.
    fn with_windings_of(&self, _scene: &Scene) -> Option<Arc<dyn Force>> {
        None
    }

    /// Whether it passes energy between masses that no link need join.
    fn couples_masses(&self) -> bool {
        false
    }

    /// After the contacts: advances its clocks, and reports events such as a break.
    fn finish(&self, _step: &mut Step) {}
}

/// The *forcing* `sqrt(m a² / 2)` of a force on one mass, which is how fast it can raise the energy norm.
///
/// The energy norm is `sqrt(E)`, where `E` is kinetic plus elastic energy. By Cauchy-Schwarz the power `m a·v` is at
/// most `2 sqrt(E)` times the forcing. Forcings may be added up.
pub fn forcing(force: Vec2, inverse_mass: f64) -> f64 {
    (0.5 * force.length_squared() * inverse_mass).sqrt()
}
