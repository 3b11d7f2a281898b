//! Rails: a mass moves only vertically, or only horizontally.

use springroom_protocol::Rail;

use super::part::Part;
use crate::bodies::{Phase, Vectors};
use crate::step::{Build, BuildContext, Stage, Step, non_empty};

/// Each mass's index, and the axis on which it cannot move.
#[derive(Debug)]
pub struct Rails(Vec<(usize, usize)>);

impl Build for Rails {
    fn build(context: &BuildContext) -> Option<Self> {
        let locked = context.free_masses().filter_map(|(index, mass)| match mass.parts.rail {
            Rail::Vertical => Some((index, 0)),
            Rail::Horizontal => Some((index, 1)),
            _ => None,
        });
        non_empty(locked).map(Self)
    }
}

impl Rails {
    fn zero_locked_axes(&self, vectors: &mut Vectors) {
        for &(index, axis) in &self.0 {
            vectors[axis][index] = 0.0;
        }
    }
}

impl Part for Rails {
    fn begin(&self, step: &mut Step) {
        self.zero_locked_axes(&mut step.state.velocity);
    }

    fn overrides_accelerations(&self) -> bool {
        true
    }

    fn override_accelerations(&self, _: &Stage, out: &mut Vectors) {
        self.zero_locked_axes(out);
    }

    fn finish(&self, before: &Phase, step: &mut Step) {
        for &(index, axis) in &self.0 {
            step.state.position[axis][index] = before.position[axis][index];
        }
        self.zero_locked_axes(&mut step.state.velocity);
    }
}
