//! Tethers: springs from a mass to someone's pointer.
//!
//! They are no part of the scene. So all their work is the hand's, they store none of the scene's energy, and they do not
//! shorten its time step.

use super::force::{Force, Mode, forcing};
use super::springs::SpringLaw;
use crate::bodies::{Motion, Vectors};
use crate::energy::Flows;
use crate::step::{Build, BuildContext, Stage, Tether, non_empty};
use crate::vec2::Vec2;

/// Each tether on a free mass, with the index of that mass.
#[derive(Debug)]
pub struct Tethers(Vec<(usize, Tether)>);

impl Build for Tethers {
    fn build(context: &BuildContext) -> Option<Self> {
        let bodies = context.bodies;
        let tethers = context.tethers.iter().filter_map(|&tether| Some((bodies.index_of(tether.mass)?, tether)));
        non_empty(tethers.filter(|&(index, _)| bodies.is_free(index))).map(Self)
    }
}

fn pull(tether: &Tether, mass: Motion) -> Vec2 {
    let law = SpringLaw { stiffness: tether.stiffness, damping: tether.damping, rest_length: 0.0 };
    law.force(Motion { position: mass.position - tether.anchor.into(), ..mass })
}

impl Force for Tethers {
    fn mode(&self) -> Mode {
        Mode::ForceBeforeLinks
    }

    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let mut total = 0.0;
        for &(index, ref tether) in &self.0 {
            let force = pull(tether, at.state.motion_of(index));
            force.add_to(out, index);
            total += forcing(force, at.bodies.inverse_mass[index]);
        }
        total
    }

    fn power(&self, at: &Stage) -> Flows {
        let power = |(index, tether): &(usize, Tether)| {
            let mass = at.state.motion_of(*index);
            pull(tether, mass).dot(mass.velocity)
        };
        Flows { hands: self.0.iter().map(power).sum(), ..Flows::default() }
    }
}
