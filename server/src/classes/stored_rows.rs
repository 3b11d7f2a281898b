//! What a class collects from its pupils one row at a time. Each row is stored by itself, and whoever has an earlier
//! version, whether the store, another node or a browser, needs only the rows that have come and gone since.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::{Blob, DecodeError, RowChanges};

/// How many removals are remembered. Whoever has missed more gets every row again.
const MOST_REMOVALS: usize = 16;

/// Rows that are added and removed, and never changed. A row's id is the version to which it was added. The rows
/// themselves are not serialised with it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredRows<R> {
    version: u64,
    /// The earliest version that can be brought up to date by adding and removing rows.
    earliest: u64,
    /// The version to which each of the latest removals was made, and the row's id.
    removals: VecDeque<(u64, u64)>,
    #[serde(skip, default = "Arc::default")]
    rows: Arc<BTreeMap<u64, Arc<R>>>,
    /// The version that the store has, or 0 if it has none.
    #[serde(skip)]
    stored: u64,
}

impl<R> StoredRows<R> {
    /// Rows that the store does not have yet. Their ids are below `version`.
    pub fn new(version: u64, rows: impl IntoIterator<Item = (u64, R)>) -> Self {
        let rows = Arc::new(rows.into_iter().map(|(id, row)| (id, Arc::new(row))).collect());
        Self { version, earliest: version, removals: VecDeque::new(), rows, stored: 0 }
    }

    /// Rises with each change.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: u64) -> Option<&R> {
        self.rows.get(&id).map(|row| &**row)
    }

    /// The rows that `version` did not have, with their ids, oldest first.
    pub fn added_since(&self, version: u64) -> impl Iterator<Item = (u64, &R)> {
        self.rows.range(version..).map(|(&id, row)| (id, &**row))
    }

    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.rows.values().map(|row| &**row)
    }

    /// The ids of the rows that have gone since `version`. All are there if it [can catch up](Self::can_catch_up).
    pub fn removed_since(&self, version: u64) -> impl Iterator<Item = u64> {
        self.removals.iter().filter(move |&&(at, _)| at >= version).map(|&(_, id)| id)
    }

    /// Whether the rows that have come and gone since `version` are all that has changed.
    pub fn can_catch_up(&self, version: u64) -> bool {
        (self.earliest..=self.version).contains(&version)
    }

    pub fn add(&mut self, row: R) {
        Arc::make_mut(&mut self.rows).insert(self.version, Arc::new(row));
        self.version += 1;
    }

    pub fn remove(&mut self, id: u64) {
        Arc::make_mut(&mut self.rows).remove(&id);
        self.removals.push_back((self.version, id));
        self.version += 1;
        while self.removals.len() > MOST_REMOVALS {
            let forgotten = self.removals.pop_front().map_or(0, |(at, _)| at);
            self.earliest = self.earliest.max(forgotten + 1);
        }
    }

    /// Notes a change to how every row is shown, so that all of them are sent again.
    pub fn invalidate(&mut self) {
        self.version += 1;
        self.earliest = self.version;
    }

    pub fn is_stored(&self) -> bool {
        self.stored > 0
    }

    pub fn mark_stored(&mut self) {
        self.stored = self.version;
    }
}

impl<R: Serialize + DeserializeOwned> StoredRows<R> {
    /// What the store lacks. It is written after each change, so no removal has been forgotten.
    pub fn unstored(&self) -> RowChanges {
        RowChanges {
            added: self.added_since(self.stored).map(|(id, row)| (id as i64, Blob::encode(row))).collect(),
            removed: self.removed_since(self.stored).map(|id| id as i64).collect(),
        }
    }

    /// After deserialising, takes what it can from an `older` copy. Returns the ids to read and [`load`](Self::load).
    pub fn inherit(&mut self, older: Option<&Self>) -> std::ops::Range<i64> {
        self.mark_stored();
        let Some(older) = older.filter(|older| self.can_catch_up(older.version)) else { return 0..self.version as i64 };
        let mut rows = older.rows.clone();
        for id in self.removed_since(older.version) {
            Arc::make_mut(&mut rows).remove(&id);
        }
        self.rows = rows;
        older.version as i64..self.version as i64
    }

    pub fn load(&mut self, rows: Vec<(i64, Blob)>) -> Result<(), DecodeError> {
        for (id, row) in rows {
            Arc::make_mut(&mut self.rows).insert(id as u64, Arc::new(row.decode()?));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_copy_of_any_age_catches_up_from_the_store(steps in prop::collection::vec(0..40_u64, 1..120)) {
            let mut rows = StoredRows::new(3, [(1, 10_u64), (2, 20)]);
            let mut store = BTreeMap::new();
            let mut copies = vec![rows.clone()];
            for step in steps {
                let some_row = rows.added_since(0).nth(step as usize % 3).map(|(id, _)| id);
                match (step, some_row) {
                    (0, _) => rows.invalidate(),
                    (1..20, Some(id)) => rows.remove(id),
                    _ => rows.add(step),
                }
                let RowChanges { added, removed } = rows.unstored();
                prop_assert!(!rows.is_stored() || added.len() + removed.len() <= 1);
                store.extend(added);
                store.retain(|id, _| !removed.contains(id));
                rows.mark_stored();
                copies.push(rows.clone());
            }
            for copy in &copies {
                let mut read: StoredRows<u64> = Blob::encode(&rows).decode().unwrap();
                let wanted = read.inherit(Some(copy));
                read.load(store.range(wanted).map(|(&id, row)| (id, row.clone())).collect()).unwrap();
                prop_assert_eq!(&read.rows, &rows.rows);
            }
        }
    }
}
