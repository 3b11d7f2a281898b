//! Drag: a mass keeps a share of its velocity in each time unit.

use super::{Built, Part, Survey, gather};
use crate::bodies::Vectors;

#[derive(Debug)]
struct Drag(Vec<(usize, f64)>);

pub fn build(survey: &Survey) -> Built {
    let shares = survey.free_masses().map(|(index, mass)| (index, mass.parts.velocity_kept));
    gather(shares.filter(|&(_, kept)| kept < 1.0), Drag)
}

impl Part for Drag {
    fn slow(&self, [vx, vy]: &mut Vectors, h: f64) {
        // Neighbours mostly have the same share, and a power costs more than the rest of their step.
        let mut last = (1.0, 1.0);
        for &(index, kept) in &self.0 {
            if kept != last.0 {
                last = (kept, libm::pow(kept, h));
            }
            vx[index] *= last.1;
            vy[index] *= last.1;
        }
    }
}
