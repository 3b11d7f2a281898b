//! Springs from a mass to someone's pointer.

use springroom_protocol::{Id, Point};

use super::springs;
use crate::bodies::{Bodies, Phase, Vectors};

/// A spring of rest length zero from a mass to a point that is no part of the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tether {
    pub mass: Id,
    pub anchor: Point,
    pub stiffness: f64,
    pub damping: f64,
}

impl Tether {
    /// Adds the force on the mass at `index`, and returns its drive.
    pub(super) fn add_force(&self, index: usize, bodies: &Bodies, at: &Phase, out: &mut Vectors) -> f64 {
        let [x, y, vx, vy] = at.get(index);
        let [fx, fy] =
            springs::force([x - self.anchor.x, y - self.anchor.y, vx, vy], self.stiffness, self.damping, 0.0);
        out[0][index] += fx;
        out[1][index] += fy;
        (0.5 * (fx * fx + fy * fy) * bodies.inverse_mass[index]).sqrt()
    }
}
