//! Finds the masses that overlap, with a hashed grid.

use crate::bodies::{Bodies, Vectors};

#[derive(Debug, Clone, Copy)]
pub struct Disc {
    x: f64,
    y: f64,
    pub radius: f64,
    pub index: u32,
    bucket: u32,
}

impl Disc {
    /// Padding, which overlaps nothing.
    const NONE: Self = Self { x: f64::NAN, y: f64::NAN, radius: 0.0, index: 0, bucket: 0 };

    pub fn of(bodies: &Bodies, [x, y]: &Vectors, index: usize) -> Self {
        Self { x: x[index], y: y[index], radius: bodies.radius[index], index: index as u32, bucket: 0 }
    }

    /// Whether its numbers have not overflowed.
    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.x.is_finite() & self.y.is_finite()
    }

    /// The square of the distance between the two, and the sum of their radii.
    #[inline(always)]
    fn measure(&self, other: &Self) -> (f64, f64) {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy, self.radius + other.radius)
    }

    /// Whether they may overlap. This spares most pairs the root.
    #[inline(always)]
    fn is_near(&self, other: &Self) -> bool {
        let (squared, reach) = self.measure(other);
        (squared < ROUNDING_MARGIN * reach * reach) & (squared > 0.0)
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self) -> bool {
        let (squared, reach) = self.measure(other);
        squared.sqrt() < reach
    }
}

/// Widens a bound by more than rounding can narrow it.
const ROUNDING_MARGIN: f64 = 1.0 + 1e-9;

/// The cell at `row` and `column` has the bucket `row · stride + column`, modulo their number. A row's cells are then
/// side by side, and so are the discs in them, and going through the buckets reads each neighbouring row in order.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    /// In the order of their buckets, then those that have overflowed, and then [`AT_ONCE`] of [`Disc::NONE`].
    discs: Vec<Disc>,
    /// What `discs` is sorted into.
    spare: Vec<Disc>,
    /// The largest radius.
    pub largest: f64,
    /// Where each bucket starts in `discs`, and then where the last one ends.
    starts: Vec<u32>,
    per_cell: f64,
    stride: usize,
    mask: usize,
}

/// A row's discs are tried so many at a time, even past its end. That costs less than guessing where the end is.
const AT_ONCE: usize = 4;

impl Grid {
    pub fn prepare(&mut self, bodies: &Bodies) {
        let size = (2 * bodies.len()).next_power_of_two();
        // Multiples of the golden ratio spread most evenly, however many rows there are.
        self.stride = (size as f64 * 0.618_033_988_749_895) as usize | 1;
        self.mask = size - 1;
        self.starts.resize(size + 1, 0);
        self.discs.clear();
        self.discs.extend((0..).zip(bodies.radius.iter()).map(|(index, &radius)| Disc { radius, index, ..Disc::NONE }));
        self.discs.extend([Disc::NONE; AT_ONCE]);
        self.spare.clone_from(&self.discs);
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

    /// Sorts the masses into their buckets, by counting. They are nearly in order from the last step, so this stays in
    /// the cache however many there are.
    pub fn fill(&mut self, [x, y]: &Vectors) {
        let (mut discs, x, y) = (std::mem::take(&mut self.discs), &**x, &**y);
        self.starts.fill(0);
        for disc in &mut discs[..x.len()] {
            (disc.x, disc.y) = (x[disc.index as usize], y[disc.index as usize]);
        }
        for disc in &mut discs[..x.len()] {
            let bucket =
                if disc.is_finite() { self.bucket(self.cell(disc.y), self.cell(disc.x)) } else { self.mask + 1 };
            disc.bucket = bucket as u32;
            self.starts[bucket] += 1;
        }
        let mut count = 0;
        for end in &mut self.starts {
            count += *end;
            *end = count;
        }
        for disc in discs[..x.len()].iter().rev() {
            let start = &mut self.starts[disc.bucket as usize];
            *start -= 1;
            self.spare[*start as usize] = *disc;
        }
        self.discs = std::mem::replace(&mut self.spare, discs);
    }

    /// The discs that have not overflowed.
    pub fn finite_discs(&self) -> &[Disc] {
        &self.discs[..self.starts[self.mask + 1] as usize]
    }

    /// Calls `found` for each disc that `disc` overlaps and that is `wanted`, perhaps twice. It may miss those whose
    /// centres are beyond `reach`. Returns how many discs were in the cells that it searched.
    #[inline(always)]
    pub fn around(&self, disc: &Disc, reach: f64, wanted: impl Fn(&Disc) -> bool, mut found: impl FnMut(&Disc)) -> u64 {
        let (reach, size) = (ROUNDING_MARGIN * reach, self.mask + 1);
        let left = self.cell(disc.x - reach);
        let columns = (self.cell(disc.x + reach) - left + 1).min(size as i64) as usize;
        let mut seen = 0;
        for row in self.cell(disc.y - reach)..self.cell(disc.y + reach) + 1 {
            let (mut first, mut end) = (self.bucket(row, left), self.bucket(row, left) + columns);
            // Twice, if the row runs off the end of the buckets.
            loop {
                let (from, to) = (self.starts[first] as usize, self.starts[end.min(size)] as usize);
                for batch in self.discs[from..(to + AT_ONCE - 1).max(from + AT_ONCE)].as_chunks::<AT_ONCE>().0 {
                    let mut near = 0_u32;
                    for (n, other) in batch.iter().enumerate() {
                        near |= u32::from(disc.is_near(other) & wanted(other)) << n;
                    }
                    while near != 0 {
                        let other = &batch[near.trailing_zeros() as usize];
                        near &= near - 1;
                        if disc.overlaps(other) {
                            found(other);
                        }
                    }
                }
                seen += (to - from) as u64;
                if end <= size {
                    break;
                }
                (first, end) = (0, end - size);
            }
        }
        seen
    }
}
