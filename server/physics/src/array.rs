//! The arrays of numbers that the solver's loops run over.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// The numbers in a cache line, and in the widest vector.
pub const LANES: usize = 8;

/// Starts on a cache line, since a vector that straddles two is stored at half the speed.
#[derive(Default)]
pub struct Array {
    store: Vec<f64>,
    start: usize,
    len: usize,
}

impl Array {
    pub fn zeros(len: usize) -> Self {
        let mut array = Self::default();
        array.resize(len);
        array
    }

    /// Makes room for `len` numbers in all.
    pub fn reserve(&mut self, len: usize) {
        if self.start + len + LANES > self.store.len() {
            let mut store = vec![0.0; len.max(self.len + self.len / 8) + 2 * LANES];
            let start = store.as_ptr().align_offset(LANES * size_of::<f64>()).min(LANES);
            store[start..][..self.len].copy_from_slice(&self.store[self.start..][..self.len]);
            self.store = store;
            self.start = start;
        }
    }

    /// New numbers are zero.
    pub fn resize(&mut self, len: usize) {
        self.reserve(len);
        let kept = self.len.min(len);
        self.len = len;
        self[kept..].fill(0.0);
    }

    /// With [`LANES`] more numbers of no meaning, so that a whole vector can be read from any index.
    #[inline(always)]
    pub fn padded(&self) -> &[f64] {
        &self.store[self.start..][..self.len + LANES]
    }
}

impl Deref for Array {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.store[self.start..self.start + self.len]
    }
}

impl DerefMut for Array {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.store[self.start..self.start + self.len]
    }
}

impl Clone for Array {
    fn clone(&self) -> Self {
        let mut array = Self::default();
        array.clone_from(self);
        array
    }

    fn clone_from(&mut self, other: &Self) {
        self.reserve(other.len);
        self.len = other.len;
        self.copy_from_slice(other);
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}
