//! Collisions between masses.
//!
//! Each pair sees the velocities that earlier pairs left, so the order of pairs, which is that of their ids, is part
//! of the result. Positions do not change here, so the pairs can be found first, in any order, and then sorted.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use springroom_protocol::Id;

use super::grid::{Disc, Grid};
use crate::bodies::{Bodies, Phase, Vectors};
use crate::machine::Crew;

/// There is room for so many pairs for each mass. Discs that only touch have three.
const PAIRS_EACH: usize = 8;
/// A thread hands its pairs in so many at a time.
const BATCH: usize = 64;

/// The ids of two masses, the lower first, and their indices.
type Pair = ([Id; 2], [u32; 2]);

/// Holds the scratch arrays, so that a step allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Collisions {
    grid: Grid,
    pairs: Vec<Pair>,
}

impl Collisions {
    pub fn prepare(&mut self, bodies: &Bodies) {
        self.grid.prepare(bodies);
        self.pairs.clear();
        self.pairs.reserve(PAIRS_EACH * bodies.len());
    }

    /// Bounces every pair that overlaps and is approaching. Returns the number of pairs that it looked at.
    pub fn collide(&mut self, crew: &Crew, bodies: &Bodies, state: &mut Phase) -> u64 {
        self.grid.fill(&state.position);
        if let Some(looked_at) = self.find_all(crew, bodies) {
            self.bounce_found(bodies, state);
            return looked_at;
        }
        // In a heap the pairs grow as the square of the masses, so only those of one mass are kept at a time.
        let mut looked_at = 0;
        for index in bodies.in_order() {
            let disc = Disc::of(bodies, &state.position, index);
            if !disc.is_placed() {
                continue;
            }
            self.pairs.clear();
            let later = |other: &Disc| bodies.ids[other.index as usize] > bodies.ids[index];
            looked_at += self.grid.around(&disc, disc.radius + self.grid.largest, later, |other| {
                self.pairs.push(pair(bodies, [disc.index, other.index]));
            });
            self.bounce_found(bodies, state);
        }
        looked_at
    }

    /// Finds every pair, unless there is no room for them. It is for the larger of two to find the other, so that one
    /// giant does not make every mass look far.
    fn find_all(&mut self, crew: &Crew, bodies: &Bodies) -> Option<u64> {
        self.pairs.clear();
        let (grid, most, pairs) = (&self.grid, PAIRS_EACH * bodies.len(), Mutex::new((&mut self.pairs, true)));
        let hand_in = |found: &[[u32; 2]]| {
            let (pairs, fit) = &mut *pairs.lock().unwrap_or_else(PoisonError::into_inner);
            *fit &= pairs.len() + found.len() <= most;
            pairs.extend(found.iter().filter(|_| *fit).map(|&found| pair(bodies, found)));
            *fit
        };
        let search = |span: Range<usize>, []: [&mut [f64]; 0]| {
            let (mut found, mut count, mut fit, mut looked_at) = ([[0; 2]; BATCH], 0, true, 0);
            for disc in grid.placed().iter().take(span.end).skip(span.start) {
                let smaller = |other: &Disc| {
                    (other.radius < disc.radius) | ((other.radius == disc.radius) & (other.index < disc.index))
                };
                looked_at += grid.around(disc, 2.0 * disc.radius, smaller, |other| {
                    (found[count], count) = ([disc.index, other.index], count + 1);
                    if count == BATCH {
                        (fit, count) = (hand_in(&found), 0);
                    }
                });
                if !fit {
                    break;
                }
            }
            hand_in(&found[..count]);
            looked_at
        };
        let looked_at = crew.reduce([], search, |a, b| a + b);
        hand_in(&[]).then_some(looked_at)
    }

    fn bounce_found(&mut self, bodies: &Bodies, Phase { position: [x, y], velocity }: &mut Phase) {
        self.pairs.sort_unstable_by_key(|&(ids, _)| ids);
        self.pairs.dedup();
        for [i, j] in self.pairs.iter().map(|(_, pair)| pair.map(|index| index as usize)) {
            bounce(bodies, velocity, i, j, [x[j] - x[i], y[j] - y[i]]);
        }
    }
}

fn pair(bodies: &Bodies, [i, j]: [u32; 2]) -> Pair {
    let [a, b] = [i, j].map(|index| bodies.ids[index as usize]);
    if a < b { ([a, b], [i, j]) } else { ([b, a], [j, i]) }
}

fn bounce(bodies: &Bodies, [vx, vy]: &mut Vectors, i: usize, j: usize, [dx, dy]: [f64; 2]) {
    let distance = (dx * dx + dy * dy).sqrt();
    let (nx, ny) = (dx / distance, dy / distance);
    let approach = (vx[i] - vx[j]) * nx + (vy[i] - vy[j]) * ny;
    if approach > 0.0 {
        let rebound = approach * (1.0 + (bodies.elasticity[i] + bodies.elasticity[j]) / 2.0);
        for (this, other, sign) in [(i, j, -1.0), (j, i, 1.0)] {
            if bodies.is_free(this) {
                let divisor = if bodies.is_free(other) { 1.0 + bodies.mass[this] / bodies.mass[other] } else { 1.0 };
                let change = sign * rebound / divisor;
                vx[this] += change * nx;
                vy[this] += change * ny;
            }
        }
    }
}
