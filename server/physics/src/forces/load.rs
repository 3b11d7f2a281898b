//! The load driver: a downward force that rises steadily with time.

use springroom_protocol::Driver;

use super::force::{Force, forcing};
use crate::bodies::Vectors;
use crate::energy::Flows;
use crate::step::{Build, BuildContext, Driven, Stage, Step, non_empty};
use crate::vec2::Vec2;

#[derive(Debug)]
struct Load {
    mass: Driven,
    /// The force that is added in each time unit.
    rate: f64,
}

impl Load {
    fn force(&self, at: &Stage) -> Vec2 {
        Vec2::new(0.0, -self.rate * at.clock(self.mass))
    }
}

#[derive(Debug)]
pub struct Loads(Vec<Load>);

impl Build for Loads {
    fn build(context: &BuildContext) -> Option<Self> {
        let loads =
            context.driven(Driver::Load).map(|(driven, mass)| Load { mass: driven, rate: mass.parts.load_rate });
        non_empty(loads).map(Self)
    }
}

impl Force for Loads {
    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let mut total = 0.0;
        for load in &self.0 {
            let force = load.force(at);
            force.add_to(out, load.mass.index);
            total += forcing(force, at.bodies.inverse_mass[load.mass.index]);
        }
        total
    }

    fn power(&self, at: &Stage) -> Flows {
        let power = |load: &Load| load.force(at).dot(at.state.velocity_of(load.mass.index));
        Flows { drivers: self.0.iter().map(power).sum(), ..Flows::default() }
    }

    fn finish(&self, step: &mut Step) {
        for load in &self.0 {
            step.auxiliary.advance_clock(load.mass.clock, step.h);
        }
    }
}
