//! Fields that are the same for every mass. They are applied in the pass that turns the springs' forces into
//! accelerations, which saves a pass over the arrays.

use crate::machine::{Instructions, vectorised};
use crate::prefetch::{Address, Prefetch};
use crate::vec2::Vec2;

/// The acceleration `constant - decay v`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UniformField {
    pub constant: Vec2,
    pub decay: f64,
    /// The forcing of `constant` on all the free masses.
    pub forcing: f64,
}

impl Default for UniformField {
    /// No field. It is made of `-0.0`, since adding that leaves every number as it is, even the sign of a zero.
    fn default() -> Self {
        Self { constant: Vec2::new(-0.0, -0.0), decay: -0.0, forcing: 0.0 }
    }
}

impl UniformField {
    pub fn add(&mut self, other: Self) {
        self.constant = self.constant + other.constant;
        self.decay += other.decay;
        self.forcing += other.forcing;
    }

    /// Along one axis, of a mass that has `force` on it too.
    #[inline(always)]
    fn acceleration(self, axis: usize, force: f64, velocity: f64, inverse_mass: f64) -> f64 {
        let constant = if axis == 0 { self.constant.x } else { self.constant.y };
        let acceleration = force * inverse_mass + (constant - self.decay * velocity);
        if inverse_mass == 0.0 { 0.0 } else { acceleration }
    }
}

/// The pass over one span of masses. Every slice covers that span.
pub struct UniformPass<'a> {
    pub field: &'a UniformField,
    pub inverse_mass: &'a [f64],
    pub velocity: [&'a [f64]; 2],
    pub out: [&'a mut [f64]; 2],
    /// Whether `out` holds other forces already. If not, it holds nothing of use.
    pub out_has_forces: bool,
    /// What this pass and those after it will need, for the kernel to fetch.
    pub upcoming: &'a [Address],
}

impl<'a> UniformPass<'a> {
    #[inline]
    pub fn prefetch(&self) -> Prefetch<'a> {
        Prefetch::new(self.upcoming, self.inverse_mass.len())
    }

    /// The other forces, to add to.
    pub fn other_forces(&mut self) -> [&mut [f64]; 2] {
        if !std::mem::replace(&mut self.out_has_forces, true) {
            self.out.iter_mut().for_each(|axis| axis.fill(0.0));
        }
        self.out.each_mut().map(|axis| &mut **axis)
    }

    /// As [`Self::apply`], with no more forces.
    pub fn apply_in_place(mut self, instructions: Instructions) {
        self.other_forces();
        vectorised!(instructions, _ => {
            let field = *self.field;
            for (axis, out) in self.out.into_iter().enumerate() {
                for ((out, &velocity), &inverse_mass) in out.iter_mut().zip(self.velocity[axis]).zip(self.inverse_mass) {
                    *out = field.acceleration(axis, *out, velocity, inverse_mass);
                }
            }
        });
    }

    /// Writes the accelerations that the field, the springs' `forces` and any other forces come to.
    #[inline(always)]
    pub fn apply(self, forces: [impl Iterator<Item = f64>; 2]) {
        let field = *self.field;
        for (axis, (out, forces)) in self.out.into_iter().zip(forces).enumerate() {
            let masses = out.iter_mut().zip(forces).zip(self.velocity[axis].iter().zip(self.inverse_mass));
            for ((out, force), (&velocity, &inverse_mass)) in masses {
                let force = if self.out_has_forces { force + *out } else { force };
                *out = field.acceleration(axis, force, velocity, inverse_mass);
            }
        }
    }
}
