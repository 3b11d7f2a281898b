//! Finds the masses that overlap, with a hashed grid.

use std::ops::Range;

use crate::bodies::{Bodies, Vectors};

#[derive(Debug, Clone, Copy, Default)]
pub struct Disc {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
    pub index: u32,
    pub free: bool,
}

impl Disc {
    #[inline]
    pub fn of(bodies: &Bodies, [x, y]: &Vectors, index: usize) -> Self {
        Self {
            x: x[index],
            y: y[index],
            radius: bodies.radius[index],
            index: index as u32,
            free: bodies.is_free(index),
        }
    }

    /// Whether a collision between the two could move either.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        let (dx, dy, reach) = (other.x - self.x, other.y - self.y, self.radius + other.radius);
        let squared = dx * dx + dy * dy;
        // The first test spares most pairs the root.
        squared < ROOMY * reach * reach && squared > 0.0 && squared.sqrt() < reach && (self.free || other.free)
    }
}

/// Widens a bound by more than rounding can narrow it.
const ROOMY: f64 = 1.0 + 1e-9;

/// The cell at `row` and `column` has the bucket `row · stride + column`, modulo their number. A row's cells are then
/// side by side, and so are the discs in them, and going through the buckets reads each neighbouring row in order.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    /// In the order of their buckets. Those that have overflowed are left out.
    pub discs: Vec<Disc>,
    /// The largest radius.
    pub largest: f64,
    /// Where each bucket starts in `discs`, and then where the last one ends.
    starts: Vec<u32>,
    /// For each mass.
    buckets: Vec<u32>,
    per_cell: f64,
    stride: usize,
    mask: usize,
}

const NOWHERE: u32 = u32::MAX;

impl Grid {
    pub fn prepare(&mut self, bodies: &Bodies) {
        let size = (2 * bodies.len()).next_power_of_two();
        // Multiples of the golden ratio spread most evenly, however many rows there are.
        (self.stride, self.mask) = ((size as f64 * 0.618_033_988_749_895) as usize | 1, size - 1);
        self.starts.resize(size + 1, 0);
        self.buckets.resize(bodies.len(), NOWHERE);
        self.discs.clear();
        self.discs.reserve(bodies.len());
        // A usual mass then looks at two rows, and the largest at no more than 33.
        let mean = bodies.radius.iter().sum::<f64>() / bodies.len().max(1) as f64;
        self.largest = bodies.radius.iter().copied().fold(0.0, f64::max);
        self.per_cell = 1.0 / (4.0 * mean).max(self.largest / 8.0).max(1e-6);
    }

    /// The row or column. Any rising function would do, so far away the cells widen as the gaps between numbers do.
    #[inline]
    fn cell(&self, value: f64) -> i64 {
        const FAR: f64 = (1_u64 << 40) as f64;
        let cell = value * self.per_cell;
        if cell.abs() < FAR {
            return (cell + FAR) as i64;
        }
        let beyond = FAR as i64 + ((cell.abs().to_bits() - FAR.to_bits()) >> 12) as i64;
        FAR as i64 + if cell < 0.0 { -beyond } else { beyond }
    }

    #[inline]
    fn bucket(&self, row: i64, column: i64) -> usize {
        (row as usize).wrapping_mul(self.stride).wrapping_add(column as usize) & self.mask
    }

    /// Sorts the masses into their buckets, by counting.
    pub fn fill(&mut self, bodies: &Bodies, position: &Vectors) {
        self.starts.fill(0);
        for (index, (&x, &y)) in position[0].iter().zip(position[1].iter()).enumerate() {
            self.buckets[index] = NOWHERE;
            if x.is_finite() && y.is_finite() {
                let bucket = self.bucket(self.cell(y), self.cell(x));
                (self.buckets[index], self.starts[bucket]) = (bucket as u32, self.starts[bucket] + 1);
            }
        }
        let mut count = 0;
        for end in &mut self.starts {
            count += *end;
            *end = count;
        }
        self.discs.resize(count as usize, Disc::default());
        for (index, &bucket) in self.buckets.iter().enumerate().filter(|&(_, &bucket)| bucket != NOWHERE) {
            let start = &mut self.starts[bucket as usize];
            *start -= 1;
            self.discs[*start as usize] = Disc::of(bodies, position, index);
        }
    }

    /// Shows `visit` every disc whose centre is within `reach` of `disc`'s, among others, and some perhaps twice.
    /// Returns how many that was.
    #[inline]
    pub fn around(&self, disc: &Disc, reach: f64, mut visit: impl FnMut(&Disc)) -> u64 {
        let cells = |centre: f64| [self.cell(centre - ROOMY * reach), self.cell(centre + ROOMY * reach)];
        let ([left, right], [bottom, top], size) = (cells(disc.x), cells(disc.y), self.mask + 1);
        let mut seen = 0;
        let mut look = |buckets: Range<usize>| {
            let discs = &self.discs[self.starts[buckets.start] as usize..self.starts[buckets.end] as usize];
            discs.iter().for_each(&mut visit);
            seen += discs.len() as u64;
        };
        for row in bottom..top + 1 {
            let first = self.bucket(row, left);
            let end = first + (right - left + 1).min(size as i64) as usize;
            look(first..end.min(size));
            if end > size {
                look(0..end - size);
            }
        }
        seen
    }
}
