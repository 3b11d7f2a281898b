//! Food mode's timer: a piece of food appears at a random place at regular intervals.

use springroom_protocol::{Driver, Mass, Scene};

use super::part::Part;
use crate::bodies::Phase;
use crate::step::{Build, BuildContext, Step, StepEvent};
use crate::vec2::Vec2;
use crate::world;

/// The masses that can be eaten. The centre is left out since it cannot be removed, and a forager since it would eat
/// itself.
pub fn edible(scene: &Scene) -> impl Iterator<Item = &Mass> {
    scene.masses_with_parts().filter(|mass| {
        mass.parts.food && mass.parts.driver != Driver::Forage && scene.settings().centre != Some(mass.id)
    })
}

#[derive(Debug)]
pub struct FoodTimer {
    interval: f64,
    world_size: Vec2,
}

impl Build for FoodTimer {
    fn build(context: &BuildContext) -> Option<Self> {
        let settings = context.settings();
        let wanted = settings.food_mode && (edible(context.scene).count() as f64) < settings.food_most;
        wanted.then(|| Self { interval: settings.food_every, world_size: world::size(settings) })
    }
}

impl Part for FoodTimer {
    fn finish(&self, _: &Phase, step: &mut Step) {
        step.auxiliary.food_clock += step.h;
        if step.auxiliary.food_clock >= self.interval {
            step.auxiliary.food_clock = 0.0;
            let place = step.auxiliary.random_place(self.world_size);
            step.events.push(StepEvent::FoodAppeared(place));
        }
    }
}
