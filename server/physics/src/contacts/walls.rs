//! Elastic, sticky walls, one-way or solid.

use std::ops::Range;

use springroom_protocol::{Id, Mass, Scene};

use crate::bodies::{Bodies, Phase};
use crate::machine::{Executor, vectorised};
use crate::world::WallPair;

/// A mass at rest whose rim is this near a wall is on it.
const TOUCHING: f64 = 0.5;
/// So many masses are checked at once, and looked at one by one only if any is past a wall.
const BATCH: usize = 128;

/// How a mass with parts meets a wall.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Response {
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
    /// In the order of the ids.
    responses: Vec<(Id, Response)>,
}

impl Walls {
    pub fn new(scene: &Scene) -> Self {
        let response = |Mass { id, parts, .. }: &Mass| {
            let response =
                Response { grip: parts.wall_grip, kick: [parts.kick_x, parts.kick_y], soft: parts.soft_wall.is_some() };
            (response != Response::default()).then_some((*id, response))
        };
        let (settings, responses) = (scene.settings(), scene.masses_with_parts().filter_map(response).collect());
        Self { pairs: WallPair::of(settings), solid: settings.solid_walls, stickiness: settings.stickiness, responses }
    }

    /// Corrects `new`, the state after a step from `old`. `h` sets how much stickiness holds. Returns how much
    /// kicks may have added to the energy norm.
    pub fn apply(&self, executor: &Executor, bodies: &Bodies, old: &Phase, new: &mut Phase, h: f64) -> f64 {
        let correct = |span: Range<usize>, mut new: [&mut [f64]; 4]| {
            if self.stickiness > 0.0 {
                self.apply_stickiness(bodies, old, span.clone(), &mut new, h);
            }
            let mut growth = 0.0;
            for axis in 0..2 {
                for first in (0..span.len()).step_by(BATCH) {
                    let batch = first..span.len().min(first + BATCH);
                    let (positions, radii) = (&new[axis][batch.clone()], &bodies.radius[span.start + first..]);
                    if vectorised!(executor.instructions(), _ => any_outside(self.pairs[axis], positions, radii)) {
                        for n in batch {
                            growth +=
                                self.bounce_one(bodies, old, span.start + n, axis, new.each_mut().map(|of| &mut of[n]));
                        }
                    }
                }
            }
            growth
        };
        executor.reduce(new.slices_mut(), correct, |a, b| a + b)
    }

    /// Puts the masses that stick back where they were.
    fn apply_stickiness(&self, bodies: &Bodies, old: &Phase, span: Range<usize>, new: &mut [&mut [f64]; 4], h: f64) {
        let at_rest = |&(_, index): &(usize, usize)| old.velocity.iter().all(|axis| axis[index] == 0.0);
        for (n, index) in span.enumerate().filter(at_rest).filter(|&(_, index)| bodies.is_free(index)) {
            let (old, hold) = (old.get(index), h * self.stickiness / bodies.mass[index]);
            if self.is_stuck(bodies.radius[index], old, [new[2][n], new[3][n]], hold) {
                new.iter_mut().zip(old).for_each(|(new, old)| new[n] = old);
            }
        }
    }

    /// Bounces one mass, whose `[x, y, vx, vy]` is `new`, off the walls across `axis`. Returns the growth.
    #[inline]
    fn bounce_one(&self, bodies: &Bodies, old: &Phase, index: usize, axis: usize, new: [&mut f64; 4]) -> f64 {
        let pair = self.pairs[axis];
        let (low, high) = (bodies.radius[index], pair.size - bodies.radius[index]);
        let (before, after) = (old.position[axis][index], *new[axis]);
        let (wall, inward, was_inside) = if pair.low && after < low {
            (low, 1.0, before >= low)
        } else if pair.high && after > high {
            (high, -1.0, before <= high)
        } else {
            return 0.0;
        };
        let id = bodies.ids[index];
        let response = self
            .responses
            .binary_search_by_key(&id, |&(id, _)| id)
            .map_or(Response::default(), |n| self.responses[n].1);
        // A one-way wall acts only on a mass that was inside it, so masses come in freely.
        if !(was_inside || self.solid) || response.soft || !bodies.is_free(index) {
            return 0.0;
        }
        let (elasticity, mass) = (bodies.elasticity[index], bodies.mass[index]);
        let velocity = [inward * *new[2 + axis], *new[3 - axis]];
        let [away, along] = bounce(velocity, [elasticity, response.grip.unwrap_or(elasticity)], self.stickiness / mass);
        *new[axis] = wall;
        *new[2 + axis] = inward * response.kick[axis].unwrap_or(away);
        *new[3 - axis] = along;
        // Fetching a mass from outside may stretch its springs by any amount.
        if was_inside { response.kick[axis].map_or(0.0, |kick| kick * (0.5 * mass).sqrt()) } else { f64::INFINITY }
    }

    /// Whether a mass that was at rest, and would now have this `velocity`, stays.
    fn is_stuck(&self, radius: f64, old: [f64; 4], velocity: [f64; 2], hold: f64) -> bool {
        let touches = |&axis: &usize| {
            let (pair, position) = (self.pairs[axis], old[axis]);
            (pair.low && (position - radius).abs() < TOUCHING)
                || (pair.high && (position - pair.size + radius).abs() < TOUCHING)
        };
        (0..2).find(touches).is_some_and(|axis| velocity[axis].abs() < hold)
    }
}

#[inline(always)]
fn any_outside(pair: WallPair, positions: &[f64], radii: &[f64]) -> bool {
    let mut outside = 0;
    for (&position, &radius) in positions.iter().zip(radii) {
        // Only signs are looked at, which takes fewer instructions than comparing.
        let (low, high) = (position - radius, pair.size - radius - position);
        outside |= if pair.low { low.to_bits() } else { 0 } | if pair.high { high.to_bits() } else { 0 };
    }
    f64::from_bits(outside).is_sign_negative()
}

/// Takes and gives the velocity as its parts away from the wall and along it. `kept` is the share of each that is kept.
fn bounce([away, along]: [f64; 2], kept: [f64; 2], hold: f64) -> [f64; 2] {
    if away >= 0.0 {
        return [away, along];
    }
    let (away, along) = (-away * kept[0], along * kept[1]);
    // Only a mass that would leave the wall can stick to it. One with an elasticity of 0 slides on.
    if away > 0.0 && away < hold { [0.0, 0.0] } else { [(away - hold).max(0.0), along] }
}
