//! What centring, attraction and wall repulsion share.

use std::ops::Range;

use crate::bodies::{Phase, Vectors};
use crate::step::{BuildContext, Stage};
use crate::vec2::Vec2;
use crate::world;

/// Adds `field(index)` to the acceleration of each free mass, and returns the field's forcing.
pub fn add_field(at: &Stage, [x, y]: &mut Vectors, field: impl Fn(usize) -> Vec2 + Sync) -> f64 {
    let add_to_span = |span: Range<usize>, [x, y]: [&mut [f64]; 2]| {
        let mut squares = 0.0;
        let masses = at.bodies.mass[span.clone()].iter().zip(&at.bodies.inverse_mass[span.clone()]);
        for (((index, x), y), (mass, &inverse_mass)) in span.zip(x).zip(y).zip(masses) {
            if inverse_mass == 0.0 {
                continue;
            }
            let acceleration = field(index);
            *x += acceleration.x;
            *y += acceleration.y;
            squares += mass * acceleration.length_squared();
        }
        squares
    };
    (0.5 * at.executor.reduce([x, y], add_to_span, |a, b| a + b)).sqrt()
}

/// The point that centring and attraction pull towards.
///
/// Nothing pulls back on a centre mass, so one that moves does work on the others, as a driver would.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Centre {
    /// The mass at this index.
    Mass(usize),
    Fixed(Vec2),
}

impl Centre {
    /// The scene's centre mass, or else the middle of the world.
    pub fn of(context: &BuildContext) -> Self {
        let settings = context.settings();
        let middle = Self::Fixed(world::size(settings) / 2.0);
        settings.centre.and_then(|id| context.bodies.index_of(id)).map_or(middle, Self::Mass)
    }

    pub fn position(self, state: &Phase) -> Vec2 {
        match self {
            Self::Mass(index) => state.position_of(index),
            Self::Fixed(position) => position,
        }
    }

    pub fn velocity(self, state: &Phase) -> Vec2 {
        match self {
            Self::Mass(index) => state.velocity_of(index),
            Self::Fixed(_) => Vec2::ZERO,
        }
    }
}

/// `base^exponent`. Nearly all scenes have small whole exponents, and a general power costs more than the rest of a
/// mass's step.
pub fn pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        1.0 => base,
        2.0 => base * base,
        3.0 => base * base * base,
        _ => libm::pow(base, exponent),
    }
}

/// The integral of `1 / r^exponent` from `from` to `to`.
pub fn integral_of_inverse_power(exponent: f64, from: f64, to: f64) -> f64 {
    let power = 1.0 - exponent;
    if power == 0.0 { libm::log(to / from) } else { (pow(to, power) - pow(from, power)) / power }
}
