//! Rails: a mass moves only vertically, or only horizontally.

use springroom_protocol::Rail;

use super::{Built, Part, Stage, Step, Survey, gather};
use crate::bodies::{Phase, Vectors};

/// Each mass's index, and the axis on which it cannot move.
#[derive(Debug)]
struct Rails(Vec<(usize, usize)>);

pub fn build(survey: &Survey) -> Built {
    let locked = survey.free_masses().filter_map(|(index, mass)| match mass.parts.rail {
        Rail::Vertical => Some((index, 0)),
        Rail::Horizontal => Some((index, 1)),
        _ => None,
    });
    gather(locked, Rails)
}

impl Part for Rails {
    fn begin(&self, step: &mut Step) {
        self.0.iter().for_each(|&(index, axis)| step.state.velocity[axis][index] = 0.0);
    }

    fn accelerate(&self, _: &Stage, out: &mut Vectors) {
        self.0.iter().for_each(|&(index, axis)| out[axis][index] = 0.0);
    }

    fn finish(&self, before: &Phase, step: &mut Step) {
        self.0.iter().for_each(|&(index, axis)| step.state.position[axis][index] = before.position[axis][index]);
        self.begin(step);
    }
}
