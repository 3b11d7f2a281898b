//! Collisions between masses.
//!
//! Each pair sees the velocities that earlier pairs left, so the order of pairs, which is that of their ids, is part
//! of the result. Positions do not change here, so the pairs can be found first, in any order, and then sorted.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use springroom_protocol::Id;

use super::grid::{Disc, Grid};
use crate::bodies::{Bodies, Phase, Vectors};
use crate::machine::Executor;
use crate::step::Lanes;

/// Room is reserved for this many pairs for each mass. Discs that only touch have three.
const PAIRS_EACH: usize = 8;
/// A thread submits its pairs in batches of this many, to take the lock less often.
const BATCH: usize = 64;

/// The ids of two masses, the lower first, and their indices.
type Pair = ([Id; 2], [u32; 2]);

/// Holds the scratch arrays, so that a step allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Collisions {
    grid: Grid,
    pairs: Vec<Pair>,
    lanes: Lanes,
}

impl Collisions {
    pub fn prepare(&mut self, bodies: &Bodies, lanes: Lanes) {
        self.lanes = lanes;
        self.grid.prepare(bodies);
        self.pairs.clear();
        self.pairs.reserve(PAIRS_EACH * bodies.len());
    }

    /// Bounces every pair that overlaps and is approaching. Returns the number of pairs that it looked at.
    pub fn collide(&mut self, executor: &Executor, bodies: &Bodies, state: &mut Phase) -> u64 {
        self.grid.fill(&state.position);
        if let Some(looked_at) = self.find_all(executor, bodies) {
            self.bounce_found(bodies, state);
            return looked_at;
        }
        // In a heap the pairs grow as the square of the masses, so only those of one mass are kept at a time.
        let mut looked_at = 0;
        for index in bodies.in_order() {
            let disc = Disc::of(bodies, &state.position, index);
            if !disc.is_finite() {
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

    /// Finds every pair, unless there is no room for them. Each disc searches only for smaller ones, so that one very
    /// large disc does not widen every search.
    fn find_all(&mut self, executor: &Executor, bodies: &Bodies) -> Option<u64> {
        self.pairs.clear();
        let (grid, most) = (&self.grid, PAIRS_EACH * bodies.len());
        // The pairs so far, and whether all have fitted.
        let pairs = Mutex::new((&mut self.pairs, true));
        let submit = |found: &[[u32; 2]]| {
            let (pairs, fit) = &mut *pairs.lock().unwrap_or_else(PoisonError::into_inner);
            *fit &= pairs.len() + found.len() <= most;
            pairs.extend(found.iter().filter(|_| *fit).map(|&found| pair(bodies, found)));
            *fit
        };
        let search = |span: Range<usize>, []: [&mut [f64]; 0]| {
            let mut found = [[0; 2]; BATCH];
            let mut count = 0;
            let mut fit = true;
            let mut looked_at = 0;
            for disc in grid.finite_discs().iter().take(span.end).skip(span.start) {
                let smaller = |other: &Disc| {
                    (other.radius < disc.radius) | ((other.radius == disc.radius) & (other.index < disc.index))
                };
                looked_at += grid.around(disc, 2.0 * disc.radius, smaller, |other| {
                    found[count] = [disc.index, other.index];
                    count += 1;
                    if count == BATCH {
                        fit = submit(&found);
                        count = 0;
                    }
                });
                if !fit {
                    break;
                }
            }
            submit(&found[..count]);
            looked_at
        };
        let looked_at = executor.reduce([], search, |a, b| a + b);
        submit(&[]).then_some(looked_at)
    }

    fn bounce_found(&mut self, bodies: &Bodies, Phase { position: [x, y], velocity }: &mut Phase) {
        self.pairs.retain(|&(_, [i, j])| self.lanes.get(i as usize).meets(self.lanes.get(j as usize)));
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
