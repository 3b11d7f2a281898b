//! From the ids in a file to the order in which they came.

use std::collections::HashMap;

/// Most files count upwards, and then a huge one needs no table that outgrows the cache.
#[derive(Default)]
pub struct IdIndex {
    first: i64,
    /// How many ids counted up from the first.
    counted: usize,
    others: HashMap<i64, usize>,
}

impl IdIndex {
    pub fn get(&self, id: i64) -> Option<usize> {
        self.offset(id).filter(|&place| place < self.counted).or_else(|| self.others.get(&id).copied())
    }

    /// Gives `id` the next place, or returns the one that it has already.
    pub fn add(&mut self, id: i64) -> Result<(), usize> {
        self.get(id).map_or(Ok(()), Err)?;
        if self.counted == 0 {
            self.first = id;
        }
        if self.others.is_empty() && self.offset(id) == Some(self.counted) {
            self.counted += 1;
        } else {
            self.others.insert(id, self.counted + self.others.len());
        }
        Ok(())
    }

    fn offset(&self, id: i64) -> Option<usize> {
        usize::try_from(id.checked_sub(self.first)?).ok()
    }
}
