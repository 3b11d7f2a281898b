//! The `wander` driver: each step adds a random velocity. A forager that is not hunting does the same.

use springroom_protocol::{Driver, Mass};

use super::forage::is_hunting;
use super::part::Part;
use crate::step::{Build, BuildContext, Step, non_empty};
use crate::vec2::Vec2;

/// Each mass's index, and the most velocity that a step of 1 adds on each axis.
#[derive(Debug)]
pub struct RandomWalks(Vec<(usize, f64)>);

impl Build for RandomWalks {
    fn build(context: &BuildContext) -> Option<Self> {
        let idle_foragers = context.driven(Driver::Forage).filter(|(_, mass)| !is_hunting(context.scene, mass));
        let walkers = context.driven(Driver::Wander).chain(idle_foragers).filter(|(_, mass)| !mass.fixed);
        let strength = |mass: &Mass| mass.radius() * mass.parts.wander_speed / 4.0;
        non_empty(walkers.map(|(driven, mass)| (driven.index, strength(mass)))).map(Self)
    }
}

impl Part for RandomWalks {
    fn begin(&self, step: &mut Step) {
        for &(index, strength) in &self.0 {
            // Random kicks add up as the root of their number, so scaling by `sqrt(h)` spreads as far at any step.
            let kick = Vec2::from_fn(|_| step.auxiliary.random()) * (strength * step.h.sqrt());
            step.set_velocity(index, step.state.velocity_of(index) + kick);
        }
    }
}
