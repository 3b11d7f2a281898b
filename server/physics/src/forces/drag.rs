//! Drag: a mass keeps a share of its velocity in each time unit. It is applied as the exact solution
//! `v(t + h) = kept^h v(t)`, which is stable at any step and so needs no stiffness bound.

use super::force::{Force, Mode};
use crate::bodies::Vectors;
use crate::step::{Build, BuildContext, non_empty};

/// Each mass's index, and the share that it keeps.
#[derive(Debug)]
pub struct Drag(Vec<(usize, f64)>);

impl Build for Drag {
    fn build(context: &BuildContext) -> Option<Self> {
        let shares = context.free_masses().map(|(index, mass)| (index, mass.parts.velocity_kept));
        non_empty(shares.filter(|&(_, kept)| kept < 1.0)).map(Self)
    }
}

impl Force for Drag {
    fn mode(&self) -> Mode {
        Mode::Drag
    }

    fn apply_drag(&self, [vx, vy]: &mut Vectors, h: f64) {
        // Neighbours mostly have the same share, and a power costs more than the rest of their step.
        let (mut last_kept, mut factor) = (1.0, 1.0);
        for &(index, kept) in &self.0 {
            if kept != last_kept {
                last_kept = kept;
                factor = libm::pow(kept, h);
            }
            vx[index] *= factor;
            vy[index] *= factor;
        }
    }
}
