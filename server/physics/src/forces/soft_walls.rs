//! Soft walls: in place of a bounce, an acceleration in proportion to the overlap.

use springroom_protocol::Scene;

use super::force::{Force, Mode};
use crate::bodies::{Bodies, Vectors};
use crate::rates::Rates;
use crate::step::{Build, BuildContext, Stage, non_empty};
use crate::world::WallPair;

#[derive(Debug)]
struct SoftMass {
    index: usize,
    /// The acceleration for a unit of overlap.
    stiffness: f64,
    /// Whether the floor pulls it down as well as pushing it up.
    clings: bool,
}

#[derive(Debug)]
pub struct SoftWalls {
    /// Held masses are here too, so that pressing one into a wall counts as work.
    masses: Vec<SoftMass>,
    walls: [WallPair; 2],
    moves_any: bool,
}

impl Build for SoftWalls {
    fn build(context: &BuildContext) -> Option<Self> {
        let unanchored = context.masses_with_parts().filter(|(_, mass)| !mass.is_anchored());
        let masses = non_empty(unanchored.filter_map(|(index, mass)| {
            Some(SoftMass { index, stiffness: mass.parts.soft_wall?, clings: mass.parts.clings })
        }))?;
        let moves_any = masses.iter().any(|mass| context.bodies.is_free(mass.index));
        Some(Self { masses, walls: WallPair::of(context.settings()), moves_any })
    }
}

impl SoftWalls {
    /// Calls `act` for each wall that acts on `mass`, with the wall's axis and the displacement along it that would
    /// leave the mass just touching.
    #[inline]
    fn for_each_contact(&self, mass: &SoftMass, at: &Stage, mut act: impl FnMut(usize, f64)) {
        let radius = at.bodies.radius[mass.index];
        for (axis, walls) in self.walls.into_iter().enumerate() {
            let position = at.state.position[axis][mass.index];
            let (low_overlap, high_overlap) = (radius - position, position + radius - walls.size);
            if walls.low && (low_overlap > 0.0 || (mass.clings && axis == 1)) {
                act(axis, low_overlap);
            }
            if walls.high && high_overlap > 0.0 {
                act(axis, -high_overlap);
            }
        }
    }
}

impl Force for SoftWalls {
    fn mode(&self) -> Mode {
        Mode::Acceleration
    }

    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        for mass in self.masses.iter().filter(|mass| at.bodies.is_free(mass.index)) {
            self.for_each_contact(mass, at, |axis, depth| out[axis][mass.index] += mass.stiffness * depth);
        }
        0.0
    }

    fn elastic_energy(&self, at: &Stage) -> f64 {
        let mut energy = 0.0;
        for mass in &self.masses {
            let stiffness = at.bodies.mass[mass.index] * mass.stiffness;
            self.for_each_contact(mass, at, |_, depth| energy += 0.5 * stiffness * depth * depth);
        }
        energy
    }

    fn stiffness_bound(scene: &Scene, _: &Bodies) -> Rates {
        let stiffest = scene.masses_with_parts().filter_map(|mass| mass.parts.soft_wall).fold(0.0, f64::max);
        Rates::of([stiffest, 0.0])
    }

    /// The blow-up detector credits elastic energy to the masses that links join, but a loose mass can have this. So
    /// soft walls count as an energy source instead.
    fn releasable_energy(&self, _: &Stage) -> f64 {
        0.0
    }

    fn is_energy_source(&self) -> bool {
        self.moves_any
    }
}
