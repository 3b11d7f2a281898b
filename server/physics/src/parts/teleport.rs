//! The `hop` driver: a mass is moved to a random place at regular intervals.

use springroom_protocol::Driver;

use super::part::Part;
use crate::bodies::Phase;
use crate::step::{Build, BuildContext, Driven, Step, StepEvent, non_empty};
use crate::vec2::Vec2;
use crate::world;

#[derive(Debug)]
pub struct Teleports {
    /// Each mass, and the time between its hops.
    masses: Vec<(Driven, f64)>,
    world_size: Vec2,
}

impl Build for Teleports {
    fn build(context: &BuildContext) -> Option<Self> {
        let masses = non_empty(context.driven(Driver::Hop).map(|(driven, mass)| (driven, mass.parts.patience)))?;
        Some(Self { masses, world_size: world::size(context.settings()) })
    }
}

impl Part for Teleports {
    fn finish(&self, _: &Phase, step: &mut Step) {
        for &(Driven { index, clock }, interval) in &self.masses {
            step.auxiliary.advance_clock(clock, step.h);
            if step.auxiliary.clock(clock) >= interval {
                step.auxiliary.reset_clock(clock);
                let to = step.auxiliary.random_place(self.world_size);
                step.events.push(StepEvent::Hopped(step.bodies.ids[index], to));
            }
        }
    }
}
