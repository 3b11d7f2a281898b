//! Collisions between masses, found with a hashed grid.
//!
//! Each pair sees the velocities that earlier pairs left, so the order of pairs is part of the result. Positions do
//! not change here, so each mass's overlapping neighbours can be found first and then sorted into that order.

use crate::bodies::{Bodies, Phase};

/// Holds the scratch arrays, so that a step allocates nothing.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    /// The highest index in each bucket, or [`END`].
    heads: Vec<u32>,
    /// For each mass, the next lower index in its bucket, or [`END`].
    links: Vec<u32>,
    neighbours: Vec<u32>,
}

const END: u32 = u32::MAX;

impl Grid {
    pub fn resize(&mut self, count: usize) {
        self.heads.resize((2 * count).next_power_of_two(), END);
        self.links.resize(count, END);
        self.neighbours.clear();
        self.neighbours.reserve(count);
    }

    /// Bounces every pair that overlaps and is approaching. Returns the number of pairs that it looked at.
    pub fn collide(&mut self, bodies: &Bodies, state: &mut Phase) -> u64 {
        let [x, y] = &state.position;
        let diameter = 2.0 * bodies.radius.iter().copied().fold(1.0, f64::max);
        // Dividing by a power of two is exact, so rounding cannot put two touching masses two cells apart.
        let per_cell = 1.0 / (diameter.ceil() as u64).next_power_of_two() as f64;
        let cell = |index: usize| [x[index], y[index]].map(|value| (value * per_cell).floor() as i64);
        let mask = self.heads.len() - 1;
        // Cells in a row get buckets in a row, which keeps a mass's nine buckets on three cache lines.
        let bucket = |column: i64, row: i64| {
            ((row.cast_unsigned().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize).wrapping_add(column as usize)
                & mask
        };
        // Masses that have overflowed would all share one cell.
        let placed = || (0..bodies.len()).filter(|&index| x[index].is_finite() && y[index].is_finite());

        self.heads.fill(END);
        for index in placed() {
            let [column, row] = cell(index);
            self.links[index] = std::mem::replace(&mut self.heads[bucket(column, row)], index as u32);
        }

        let mut looked_at = 0;
        for i in placed() {
            let [column, row] = cell(i);
            let around: [usize; 9] = std::array::from_fn(|n| {
                bucket(column.wrapping_add(n as i64 % 3 - 1), row.wrapping_add(n as i64 / 3 - 1))
            });
            self.neighbours.clear();
            for (n, &bucket) in around.iter().enumerate() {
                let mut next = self.heads[bucket];
                if next == END || around[..n].contains(&bucket) {
                    continue;
                }
                while next != END && next as usize > i {
                    let j = next as usize;
                    let (dx, dy) = (x[j] - x[i], y[j] - y[i]);
                    let distance = (dx * dx + dy * dy).sqrt();
                    if distance < bodies.radius[i] + bodies.radius[j] && distance > 0.0 {
                        self.neighbours.push(next);
                    }
                    next = self.links[j];
                    looked_at += 1;
                }
            }
            self.neighbours.sort_unstable();
            for j in self.neighbours.iter().map(|&j| j as usize) {
                bounce(bodies, &mut state.velocity, i, j, [x[j] - x[i], y[j] - y[i]]);
            }
        }
        looked_at
    }
}

fn bounce(bodies: &Bodies, [vx, vy]: &mut [Vec<f64>; 2], i: usize, j: usize, [dx, dy]: [f64; 2]) {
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
