//! The wander driver: each step adds a random velocity.

use springroom_protocol::{Driver, Mass};

use super::{Built, Part, Step, Survey, forage, gather};

/// Each mass's index, and the most velocity that a step of 1 adds on each axis.
#[derive(Debug)]
struct Wanderers(Vec<(usize, f64)>);

pub fn build(survey: &Survey) -> Built {
    let idle_foragers = survey.driven(Driver::Forage).filter(|(_, mass)| !forage::is_hunting(survey, mass));
    let wanderers = survey.driven(Driver::Wander).chain(idle_foragers).filter(|(_, mass)| !mass.fixed);
    let reach = |mass: &Mass| mass.radius() * mass.parts.wander_speed / 4.0;
    gather(wanderers.map(|(driven, mass)| (driven.index, reach(mass))), Wanderers)
}

impl Part for Wanderers {
    fn begin(&self, step: &mut Step) {
        for &(index, reach) in &self.0 {
            // Random kicks add up as the root of their number, so this wanders as far whatever the step.
            let reach = reach * step.h.sqrt();
            let velocity = [0, 1].map(|axis| step.state.velocity[axis][index] + reach * step.memory.random());
            step.launch(index, velocity);
        }
    }
}
