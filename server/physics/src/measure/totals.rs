//! Adds up the energy and the power that the forces and parts report.

use crate::bodies::{Bodies, Vectors};
use crate::energy::{Energy, Flows};
use crate::engine::Model;
use crate::step::{Reactions, Stage};
use crate::vec2::Vec2;

pub fn kinetic(bodies: &Bodies, velocity: &Vectors) -> f64 {
    bodies.free().fold(0.0, |sum, index| sum + 0.5 * bodies.mass[index] * Vec2::load(velocity, index).length_squared())
}

/// The kinetic, elastic and potential energy. The other accounts are zero.
pub fn stored(model: &Model, at: &Stage) -> Energy {
    let mut energy = Energy { kinetic: kinetic(at.bodies, &at.state.velocity), ..Energy::default() };
    for force in model.forces.iter() {
        energy.elastic += force.elastic_energy(at);
        energy.potential += force.field_energy(at);
    }
    energy
}

/// The rates at which energy is dissipated and supplied.
pub fn power(model: &Model, at: &Stage, reactions: &Reactions) -> Flows {
    let of_forces = model.forces.iter().map(|force| force.power(at));
    of_forces.chain(model.parts.iter().map(|part| part.power(at, reactions))).sum()
}
