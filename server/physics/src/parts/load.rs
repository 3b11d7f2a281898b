//! The load driver: a downward force that rises steadily with time.

use springroom_protocol::Driver;

use super::{Built, Driven, Part, Stage, Step, Survey, gather};
use crate::bodies::{Phase, Vectors};

#[derive(Debug)]
struct Loads(Vec<(Driven, f64)>);

pub fn build(survey: &Survey) -> Built {
    gather(survey.driven(Driver::Load).map(|(driven, mass)| (driven, mass.parts.load_rate)), Loads)
}

impl Part for Loads {
    fn add_forces(&self, at: &Stage, [_, out_y]: &mut Vectors) -> f64 {
        let push = |&(Driven { index, clock }, rate): &(Driven, f64)| {
            let load = rate * (at.memory.clocks[clock].1 + at.time);
            out_y[index] -= load;
            load.abs() * (0.5 * at.bodies.inverse_mass[index]).sqrt()
        };
        self.0.iter().map(push).sum()
    }

    fn finish(&self, _: &Phase, step: &mut Step) {
        self.0.iter().for_each(|(driven, _)| _ = step.memory.tick(driven.clock, step.h));
    }
}
