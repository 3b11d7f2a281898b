//! The hop driver: a mass jumps to a random place now and then.

use springroom_protocol::Driver;

use super::{Built, Driven, Happening, Part, Step, Survey, gather};
use crate::bodies::Phase;

#[derive(Debug)]
struct Hoppers {
    /// Each mass, and the time between its hops.
    masses: Vec<(Driven, f64)>,
    world: [f64; 2],
}

pub fn build(survey: &Survey) -> Built {
    let world = [survey.scene.settings().width, survey.scene.settings().height];
    gather(survey.driven(Driver::Hop).map(|(driven, mass)| (driven, mass.parts.patience)), |masses| Hoppers {
        masses,
        world,
    })
}

impl Part for Hoppers {
    fn finish(&self, _: &Phase, step: &mut Step) {
        for &(Driven { index, clock }, patience) in &self.masses {
            let waited = step.memory.tick(clock, step.h);
            if *waited >= patience {
                *waited = 0.0;
                step.happenings.push(Happening::Hopped(step.bodies.ids[index], step.memory.place(self.world)));
            }
        }
    }
}
