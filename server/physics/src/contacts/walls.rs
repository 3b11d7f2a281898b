//! One-way, elastic, sticky walls.

use springroom_protocol::Settings;

use crate::bodies::{Bodies, Phase};
use crate::world::WallPair;

/// A mass at rest whose rim is this near a wall is on it.
const TOUCHING: f64 = 0.5;

/// Corrects `new`, the state after a step from `old`, for the walls. `h` sets how much stickiness holds.
pub fn apply(settings: &Settings, bodies: &Bodies, old: &Phase, new: &mut Phase, h: f64) {
    let walls = WallPair::of(settings);
    if settings.stickiness > 0.0 {
        for index in bodies.free() {
            let grip = h * settings.stickiness / bodies.mass[index];
            if is_stuck(walls, bodies.radius[index], old.get(index), new.get(index), grip) {
                new.set(index, old.get(index));
            }
        }
    }
    for (axis, pair) in walls.into_iter().enumerate() {
        for index in 0..bodies.len() {
            let (low, high) = (bodies.radius[index], pair.size - bodies.radius[index]);
            let (before, after) = (old.position[axis][index], new.position[axis][index]);
            // A wall acts only on a mass that was inside it, so masses come in freely. A nail never crosses one.
            let (rim, inward) = if pair.low && after < low && before >= low {
                (low, 1.0)
            } else if pair.high && after > high && before <= high {
                (high, -1.0)
            } else {
                continue;
            };
            new.position[axis][index] = rim;
            let velocity = [inward * new.velocity[axis][index], new.velocity[1 - axis][index]];
            let [away, along] = bounce(velocity, bodies.elasticity[index], settings.stickiness / bodies.mass[index]);
            (new.velocity[axis][index], new.velocity[1 - axis][index]) = (inward * away, along);
        }
    }
}

fn is_stuck(walls: [WallPair; 2], radius: f64, old: [f64; 4], new: [f64; 4], grip: f64) -> bool {
    let touches = |&axis: &usize| {
        let (pair, position) = (walls[axis], old[axis]);
        (pair.low && (position - radius).abs() < TOUCHING)
            || (pair.high && (position - pair.size + radius).abs() < TOUCHING)
    };
    old[2] == 0.0 && old[3] == 0.0 && (0..2).find(touches).is_some_and(|axis| new[2 + axis].abs() < grip)
}

/// Takes and gives the velocity as its parts away from the wall and along it.
fn bounce([away, along]: [f64; 2], elasticity: f64, grip: f64) -> [f64; 2] {
    if away >= 0.0 {
        return [away, along];
    }
    let (away, along) = (-away * elasticity, along * elasticity);
    // A dead bounce slides on: only a mass that would leave the wall can be caught by it.
    if away > 0.0 && away < grip { [0.0, 0.0] } else { [(away - grip).max(0.0), along] }
}
