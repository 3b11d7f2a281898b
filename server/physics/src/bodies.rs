//! The masses as the solver sees them: one array for each quantity, so that loops over them vectorise.

use std::ops::Sub;

use springroom_protocol::{Id, Mass, Spring};

use crate::array::{Array, LANES};
use crate::prefetch::Address;
use crate::vec2::Vec2;

/// An x array and a y array.
pub type Vectors = [Array; 2];

impl Vec2 {
    #[inline]
    pub fn load([x, y]: &Vectors, index: usize) -> Self {
        Self::new(x[index], y[index])
    }

    #[inline]
    pub fn store(self, [x, y]: &mut Vectors, index: usize) {
        x[index] = self.x;
        y[index] = self.y;
    }

    #[inline]
    pub fn add_to(self, [x, y]: &mut Vectors, index: usize) {
        x[index] += self.x;
        y[index] += self.y;
    }
}

/// The position and velocity of one mass, or of one relative to another.
#[derive(Debug, Clone, Copy)]
pub struct Motion {
    pub position: Vec2,
    pub velocity: Vec2,
}

impl From<[f64; 4]> for Motion {
    fn from([x, y, vx, vy]: [f64; 4]) -> Self {
        Self { position: Vec2::new(x, y), velocity: Vec2::new(vx, vy) }
    }
}

impl Sub for Motion {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { position: self.position - other.position, velocity: self.velocity - other.velocity }
    }
}

/// A point in phase space: the position and velocity of every mass.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Phase {
    pub position: Vectors,
    pub velocity: Vectors,
}

impl Phase {
    pub fn arrays(&self) -> [&Array; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx, vy]
    }

    pub fn arrays_mut(&mut self) -> [&mut Array; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx, vy]
    }

    pub fn slices_mut(&mut self) -> [&mut [f64]; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx, vy]
    }

    #[inline]
    pub fn position_of(&self, index: usize) -> Vec2 {
        Vec2::load(&self.position, index)
    }

    #[inline]
    pub fn velocity_of(&self, index: usize) -> Vec2 {
        Vec2::load(&self.velocity, index)
    }

    #[inline]
    pub fn motion_of(&self, index: usize) -> Motion {
        self.get(index).into()
    }

    /// `[x, y, vx, vy]` of one mass, as a scene takes them.
    #[inline(always)]
    pub fn get(&self, index: usize) -> [f64; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x[index], y[index], vx[index], vy[index]]
    }

    /// For a loop in the order of the ids. That may take turns between more spans than the processor can follow, but it
    /// goes through each from its start to its end.
    #[inline]
    pub fn prefetch_after(&self, index: usize) {
        for array in self.arrays() {
            Address::of(&array[index]).plus::<f64>(LANES).prefetch();
        }
    }

    pub fn set(&mut self, index: usize, motion: [f64; 4]) {
        self.arrays_mut().into_iter().zip(motion).for_each(|(array, value)| array[index] = value);
    }

    pub fn resize(&mut self, count: usize) {
        self.arrays_mut().into_iter().for_each(|array| array.resize(count));
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.arrays_mut().into_iter().zip(other.arrays()).for_each(|(to, from)| to.clone_from(from));
    }

    pub fn is_finite(&self) -> bool {
        self.arrays().into_iter().all(|array| array.iter().fold(true, |finite, value| finite & value.is_finite()))
    }
}

/// What does not change about the masses from step to step.
///
/// Their order in the arrays depends on the layout and on past edits. Whatever bears on the motion and is sensitive to
/// order, as a sum is, must go by [`Self::in_order`] or [`Self::free`].
#[derive(Debug, Clone, Default)]
pub struct Bodies {
    pub ids: Vec<Id>,
    pub mass: Array,
    /// `1 / mass`, or 0 for a mass that is anchored or held.
    pub inverse_mass: Array,
    pub elasticity: Array,
    pub radius: Array,
    /// Whether it is a nail, or a driver sets its position.
    pub anchored: Vec<bool>,
    sorted_ids: Vec<Id>,
    /// The index of each of `sorted_ids`.
    order: Vec<u32>,
}

/// The place of `id` among the sorted `ids`. Those of a file have no gaps, and need no search.
pub fn rank_of(ids: &[Id], id: Id) -> Option<usize> {
    let guess = id.0.wrapping_sub(ids.first()?.0) as usize;
    if ids.get(guess) == Some(&id) { Some(guess) } else { ids.binary_search(&id).ok() }
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn is_free(&self, index: usize) -> bool {
        self.inverse_mass[index] != 0.0
    }

    pub fn sorted_ids(&self) -> &[Id] {
        &self.sorted_ids
    }

    /// The index of the mass that is at `rank` in the order of the ids.
    pub fn index_at(&self, rank: usize) -> usize {
        self.order[rank] as usize
    }

    /// The indices of the masses, in the order of their ids.
    pub fn in_order(&self) -> impl Iterator<Item = usize> + Clone {
        self.order.iter().map(|&index| index as usize)
    }

    /// The same, of the masses that forces move.
    pub fn free(&self) -> impl Iterator<Item = usize> + Clone {
        self.in_order().filter(|&index| self.is_free(index))
    }

    /// The same, of the masses that are free or held.
    pub fn unanchored(&self) -> impl Iterator<Item = usize> + Clone {
        self.in_order().filter(|&index| !self.anchored[index])
    }

    /// The indices of a link's masses `a` and `b`.
    pub fn ends_of(&self, spring: &Spring) -> [usize; 2] {
        [spring.a, spring.b].map(|end| self.index_of(end).expect("a scene's springs end on masses"))
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        rank_of(&self.sorted_ids, id).map(|rank| self.index_at(rank))
    }

    /// Builds the index by id, once every mass has been set.
    pub fn list_all(&mut self) {
        self.order = (0..self.len() as u32).collect();
        self.order.sort_by_key(|&index| self.ids[index as usize]);
        self.sorted_ids = self.in_order().map(|index| self.ids[index]).collect();
    }

    /// Adds the new mass at `index` to the index by id.
    pub fn list(&mut self, index: usize) {
        let rank = self.sorted_ids.partition_point(|&id| id < self.ids[index]);
        self.sorted_ids.insert(rank, self.ids[index]);
        self.order.insert(rank, index as u32);
    }

    /// Takes a mass out of the index by id, and returns the place in the arrays that it leaves free.
    pub fn unlist(&mut self, id: Id) -> Option<usize> {
        let rank = rank_of(&self.sorted_ids, id)?;
        self.sorted_ids.remove(rank);
        Some(self.order.remove(rank) as usize)
    }

    /// Moves the mass at `from` to the free index `to`.
    pub fn shift(&mut self, from: usize, to: usize) {
        self.ids[to] = self.ids[from];
        self.anchored[to] = self.anchored[from];
        for array in [&mut self.mass, &mut self.inverse_mass, &mut self.elasticity, &mut self.radius] {
            array[to] = array[from];
        }
        if let Some(rank) = rank_of(&self.sorted_ids, self.ids[to]) {
            self.order[rank] = to as u32;
        }
    }

    pub fn resize(&mut self, count: usize) {
        self.ids.resize(count, Id::default());
        self.anchored.resize(count, false);
        for array in [&mut self.mass, &mut self.inverse_mass, &mut self.elasticity, &mut self.radius] {
            array.resize(count);
        }
    }

    pub fn set(&mut self, index: usize, mass: &Mass, held: bool) {
        self.ids[index] = mass.id;
        self.mass[index] = mass.mass;
        self.inverse_mass[index] = if mass.is_anchored() || held { 0.0 } else { 1.0 / mass.mass };
        self.elasticity[index] = mass.elasticity;
        self.radius[index] = mass.radius();
        self.anchored[index] = mass.is_anchored();
    }
}
