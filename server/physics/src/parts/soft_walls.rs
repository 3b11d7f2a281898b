//! Soft walls: in place of a bounce, an acceleration in proportion to the overlap.

use super::{Built, Part, Stage, Survey, gather};
use crate::bodies::Vectors;
use crate::world::WallPair;

#[derive(Debug)]
struct SoftWalls {
    /// Each mass's index, the acceleration for a unit of overlap, and whether the floor pulls it too.
    masses: Vec<(usize, f64, bool)>,
    walls: [WallPair; 2],
}

pub fn build(survey: &Survey) -> Built {
    let masses =
        survey.free_masses().filter_map(|(index, mass)| Some((index, mass.parts.soft_wall?, mass.parts.clings)));
    gather(masses, |masses| SoftWalls { masses, walls: WallPair::of(survey.scene.settings()) })
}

impl Part for SoftWalls {
    fn accelerate(&self, at: &Stage, out: &mut Vectors) {
        for &(index, stiffness, clings) in &self.masses {
            for (axis, walls) in self.walls.into_iter().enumerate() {
                let (position, radius) = (at.state.position[axis][index], at.bodies.radius[index]);
                let (low, high) = (radius - position, position + radius - walls.size);
                if walls.low && (low > 0.0 || (clings && axis == 1)) {
                    out[axis][index] += stiffness * low;
                }
                if walls.high && high > 0.0 {
                    out[axis][index] -= stiffness * high;
                }
            }
        }
    }

    fn feeds(&self) -> bool {
        true
    }
}
