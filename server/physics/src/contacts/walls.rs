//! Elastic, sticky walls, one-way or solid.

use springroom_protocol::{Mass, Scene};

use crate::bodies::{Bodies, Phase};
use crate::world::WallPair;

/// A mass at rest whose rim is this near a wall is on it.
const TOUCHING: f64 = 0.5;

/// How a mass with parts meets a wall.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Rim {
    grip: Option<f64>,
    /// On each axis.
    kick: [Option<f64>; 2],
    /// It sinks in rather than bounces.
    soft: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Walls {
    pairs: [WallPair; 2],
    solid: bool,
    stickiness: f64,
    /// By the mass's index.
    rims: Vec<(usize, Rim)>,
}

impl Walls {
    pub fn new(scene: &Scene, bodies: &Bodies) -> Self {
        let rim = |Mass { id, parts, .. }: &Mass| {
            let rim =
                Rim { grip: parts.wall_grip, kick: [parts.kick_x, parts.kick_y], soft: parts.soft_wall.is_some() };
            bodies.index_of(*id).filter(|_| rim != Rim::default()).map(|index| (index, rim))
        };
        let (settings, rims) = (scene.settings(), scene.masses_with_parts().filter_map(rim).collect());
        Self { pairs: WallPair::of(settings), solid: settings.solid_walls, stickiness: settings.stickiness, rims }
    }

    /// Corrects `new`, the state after a step from `old`. `h` sets how much stickiness holds. Returns how much the
    /// square root of the energy may honestly have grown.
    pub fn apply(&self, bodies: &Bodies, old: &Phase, new: &mut Phase, h: f64) -> f64 {
        if self.stickiness > 0.0 {
            for index in bodies.free() {
                let hold = h * self.stickiness / bodies.mass[index];
                if self.is_stuck(bodies.radius[index], old.get(index), new.get(index), hold) {
                    new.set(index, old.get(index));
                }
            }
        }
        let mut growth = 0.0;
        for (axis, pair) in self.pairs.into_iter().enumerate() {
            for index in 0..bodies.len() {
                let (low, high) = (bodies.radius[index], pair.size - bodies.radius[index]);
                let (before, after) = (old.position[axis][index], new.position[axis][index]);
                let (wall, inward, was_inside) = if pair.low && after < low {
                    (low, 1.0, before >= low)
                } else if pair.high && after > high {
                    (high, -1.0, before <= high)
                } else {
                    continue;
                };
                let rim = self
                    .rims
                    .binary_search_by_key(&index, |&(index, _)| index)
                    .map_or(Rim::default(), |n| self.rims[n].1);
                // A one-way wall acts only on a mass that was inside it, so masses come in freely.
                if !(was_inside || self.solid) || rim.soft || !bodies.is_free(index) {
                    continue;
                }
                new.position[axis][index] = wall;
                let velocity = [inward * new.velocity[axis][index], new.velocity[1 - axis][index]];
                let (elasticity, mass) = (bodies.elasticity[index], bodies.mass[index]);
                let [away, along] =
                    bounce(velocity, [elasticity, rim.grip.unwrap_or(elasticity)], self.stickiness / mass);
                (new.velocity[axis][index], new.velocity[1 - axis][index]) =
                    (inward * rim.kick[axis].unwrap_or(away), along);
                // Fetching a mass from outside may stretch its springs by any amount.
                growth += if was_inside {
                    rim.kick[axis].map_or(0.0, |kick| kick * (0.5 * mass).sqrt())
                } else {
                    f64::INFINITY
                };
            }
        }
        growth
    }

    fn is_stuck(&self, radius: f64, old: [f64; 4], new: [f64; 4], hold: f64) -> bool {
        let touches = |&axis: &usize| {
            let (pair, position) = (self.pairs[axis], old[axis]);
            (pair.low && (position - radius).abs() < TOUCHING)
                || (pair.high && (position - pair.size + radius).abs() < TOUCHING)
        };
        old[2] == 0.0 && old[3] == 0.0 && (0..2).find(touches).is_some_and(|axis| new[2 + axis].abs() < hold)
    }
}

/// Takes and gives the velocity as its parts away from the wall and along it. `kept` is the share of each that is kept.
fn bounce([away, along]: [f64; 2], kept: [f64; 2], hold: f64) -> [f64; 2] {
    if away >= 0.0 {
        return [away, along];
    }
    let (away, along) = (-away * kept[0], along * kept[1]);
    // A dead bounce slides on: only a mass that would leave the wall can be caught by it.
    if away > 0.0 && away < hold { [0.0, 0.0] } else { [(away - hold).max(0.0), along] }
}
