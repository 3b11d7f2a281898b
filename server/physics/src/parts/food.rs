//! Food mode's timer: a piece appears at a random place now and then.

use std::sync::Arc;

use springroom_protocol::{Driver, Mass, Scene};

use super::{Built, Happening, Part, Step, Survey};
use crate::bodies::Phase;

/// The masses that can be eaten. The centre cannot go, and a forager would eat itself.
pub fn pieces(scene: &Scene) -> impl Iterator<Item = &Mass> {
    let edible = |mass: &&Mass| {
        mass.parts.food && mass.parts.driver != Driver::Forage && scene.settings().centre != Some(mass.id)
    };
    scene.masses_with_parts().filter(edible)
}

#[derive(Debug)]
struct Timer {
    every: f64,
    world: [f64; 2],
}

pub fn build(survey: &Survey) -> Built {
    let settings = survey.scene.settings();
    let wanted = settings.food_mode && (pieces(survey.scene).count() as f64) < settings.food_most;
    wanted.then(|| Arc::new(Timer { every: settings.food_every, world: [settings.width, settings.height] }) as _)
}

impl Part for Timer {
    fn finish(&self, _: &Phase, step: &mut Step) {
        step.memory.food_clock += step.h;
        if step.memory.food_clock >= self.every {
            step.memory.food_clock = 0.0;
            step.happenings.push(Happening::FoodAppeared(step.memory.place(self.world)));
        }
    }
}
