//! Damped springs.

use springroom_protocol::{Id, LinkKind, Spring};

use crate::bodies::{Phase, Vectors};
use crate::parts::is_plain;

/// Springs in a tile. A tile's numbers stay in the first-level cache.
const TILE: usize = 128;

/// One array for each quantity, in the order of the springs' ids.
#[derive(Debug, Clone, Default)]
pub struct Springs {
    pub ids: Vec<Id>,
    /// The indices of the masses `a` and `b`.
    pub ends: Vec<[u32; 2]>,
    pub stiffness: Vec<f64>,
    pub damping: Vec<f64>,
    pub rest_length: Vec<f64>,
    /// The stiffness and damping that bear on stability. They differ from those above for a link that a part moves.
    pub nominal: Vec<[f64; 2]>,
}

/// The force on end `a`, given `a`'s position `d` and velocity `v` relative to `b`:
/// `(stiffness (rest - |d|) - damping v·n) n` with `n = d / |d|`, and nothing where `d = 0`.
#[inline(always)]
pub fn force([dx, dy, vx, vy]: [f64; 4], stiffness: f64, damping: f64, rest_length: f64) -> [f64; 2] {
    let length = (dx * dx + dy * dy).sqrt();
    let inverse = if length == 0.0 { 0.0 } else { 1.0 / length };
    let per_length = (stiffness * (rest_length - length) - damping * (vx * dx + vy * dy) * inverse) * inverse;
    [per_length * dx, per_length * dy]
}

impl Springs {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn ends(&self, index: usize) -> [usize; 2] {
        self.ends[index].map(|end| end as usize)
    }

    pub fn push(&mut self, spring: &Spring, ends: [usize; 2]) {
        self.ids.push(spring.id);
        self.ends.push(ends.map(|end| end as u32));
        self.nominal.push([0.0; 2]);
        [&mut self.stiffness, &mut self.damping, &mut self.rest_length].into_iter().for_each(|array| array.push(0.0));
        self.set(self.len() - 1, spring);
    }

    pub fn update(&mut self, spring: &Spring) {
        if let Ok(index) = self.ids.binary_search(&spring.id) {
            self.set(index, spring);
        }
    }

    fn set(&mut self, index: usize, spring: &Spring) {
        let values = |counts: bool| if counts { [spring.stiffness, spring.damping] } else { [0.0; 2] };
        [self.stiffness[index], self.damping[index]] = values(is_plain(spring));
        self.rest_length[index] = spring.rest_length;
        self.nominal[index] =
            values(!spring.parts.broken && !matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Seek));
    }

    /// Adds each spring's force to its two masses, in the springs' order.
    ///
    /// Each tile is gathered, worked out and scattered in three loops. The middle one, which has the square root and
    /// the division, then runs over plain arrays and vectorises, and its lanes cannot affect the order of any sum.
    pub fn add_forces(&self, at: &Phase, [fx, fy]: &mut Vectors) {
        let count = fx.len();
        let ([x, y, vx, vy], fy) = (at.arrays().map(|array| &array[..count]), &mut fy[..count]);
        let [mut dx, mut dy, mut dvx, mut dvy] = [[0.0; TILE]; 4];
        for (tile, ends) in self.ends.chunks(TILE).enumerate() {
            let size = ends.len().min(TILE);
            let [stiffness, damping, rest_length] =
                [&self.stiffness, &self.damping, &self.rest_length].map(|array| &array[tile * TILE..][..size]);
            for i in 0..size {
                let [a, b] = ends[i].map(|end| end as usize);
                (dx[i], dy[i], dvx[i], dvy[i]) = (x[a] - x[b], y[a] - y[b], vx[a] - vx[b], vy[a] - vy[b]);
            }
            for i in 0..size {
                [dx[i], dy[i]] = force([dx[i], dy[i], dvx[i], dvy[i]], stiffness[i], damping[i], rest_length[i]);
            }
            for i in 0..size {
                let [a, b] = ends[i].map(|end| end as usize);
                fx[a] += dx[i];
                fy[a] += dy[i];
                fx[b] -= dx[i];
                fy[b] -= dy[i];
            }
        }
    }

    /// The energy stored in one spring, given the offset between its ends.
    pub fn energy(&self, index: usize, [dx, dy]: [f64; 2]) -> f64 {
        let stretch = (dx * dx + dy * dy).sqrt() - self.rest_length[index];
        0.5 * self.stiffness[index] * stretch * stretch
    }
}
