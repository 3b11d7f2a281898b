//! The masses as the solver sees them: one array for each quantity, so that loops over them vectorise.

use springroom_protocol::{Id, Mass};

/// An x array and a y array.
pub type Vectors = [Vec<f64>; 2];

/// The position and velocity of every mass.
#[derive(Debug, Clone, Default)]
pub struct Phase {
    pub position: Vectors,
    pub velocity: Vectors,
}

impl Phase {
    pub fn arrays(&self) -> [&Vec<f64>; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx, vy]
    }

    pub fn arrays_mut(&mut self) -> [&mut Vec<f64>; 4] {
        let Self { position: [x, y], velocity: [vx, vy] } = self;
        [x, y, vx, vy]
    }

    /// `[x, y, vx, vy]` of one mass.
    pub fn get(&self, index: usize) -> [f64; 4] {
        self.arrays().map(|array| array[index])
    }

    pub fn set(&mut self, index: usize, motion: [f64; 4]) {
        self.arrays_mut().into_iter().zip(motion).for_each(|(array, value)| array[index] = value);
    }

    pub fn resize(&mut self, count: usize) {
        self.arrays_mut().into_iter().for_each(|array| array.resize(count, 0.0));
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.arrays_mut().into_iter().zip(other.arrays()).for_each(|(to, from)| to.clone_from(from));
    }

    pub fn is_finite(&self) -> bool {
        self.arrays().into_iter().all(|array| array.iter().fold(true, |finite, value| finite & value.is_finite()))
    }
}

/// What does not change about the masses from step to step, in the order of their ids.
#[derive(Debug, Clone, Default)]
pub struct Bodies {
    pub ids: Vec<Id>,
    pub mass: Vec<f64>,
    /// `1 / mass`, or 0 for a mass that is anchored or held.
    pub inverse_mass: Vec<f64>,
    pub elasticity: Vec<f64>,
    pub radius: Vec<f64>,
    pub nailed: Vec<bool>,
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.inverse_mass[index] != 0.0
    }

    /// The indices of the masses that forces move.
    pub fn free(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&index| self.is_free(index))
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    pub fn resize(&mut self, count: usize) {
        self.ids.resize(count, Id::default());
        self.nailed.resize(count, false);
        for array in [&mut self.mass, &mut self.inverse_mass, &mut self.elasticity, &mut self.radius] {
            array.resize(count, 0.0);
        }
    }

    pub fn set(&mut self, index: usize, mass: &Mass, held: bool) {
        self.ids[index] = mass.id;
        self.mass[index] = mass.mass;
        self.inverse_mass[index] = if mass.is_anchored() || held { 0.0 } else { 1.0 / mass.mass };
        self.elasticity[index] = mass.elasticity;
        self.radius[index] = mass.radius();
        self.nailed[index] = mass.is_anchored();
    }
}
