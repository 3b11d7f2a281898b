//! Who last set each property of each object.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use springroom_protocol::{Delta, Id, MemberId, Property, PropertyValues};

use crate::record::Record;

/// Stands for the settings, since no object has this id.
pub const SETTINGS: Id = Id(0);

/// Stands for the room's saved state, likewise.
pub const SAVED_STATE: PropertyKey = PropertyKey(Id(u64::MAX), START);

/// An object, and the name of one of its properties.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PropertyKey(pub Id, pub &'static str);

/// In place of a name: where the object starts from. It sorts before every name.
pub const START: &str = "";

impl<'de> Deserialize<'de> for PropertyKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (id, name) = <(Id, String)>::deserialize(deserializer)?;
        Ok(Self(id, Property::named(&name).map_or(START, |property| property.name)))
    }
}

/// One edit.
#[derive(Debug, Clone)]
pub struct Stamp {
    pub author: MemberId,
    /// Rises with each edit in the room.
    pub serial: u64,
    /// Milliseconds since 1970.
    pub date: i64,
    /// The serial at which a host reverted it. What its author has done since then stands, as if it were someone else's.
    pub reverted_at: Option<u64>,
}

impl Stamp {
    /// Whether this is someone else's edit, and came after `own`.
    pub fn overrides(&self, own: &Self) -> bool {
        self.serial > own.serial && (self.author != own.author || own.reverted_at.is_some_and(|at| self.serial > at))
    }
}

/// A key, and the stamp that it had before an edit.
pub type Overwritten = (PropertyKey, Option<Arc<Stamp>>);

/// What `record` sets.
pub fn keys_set_by(record: &Record) -> Vec<PropertyKey> {
    fn of(id: Id, patch: &dyn PropertyValues) -> impl Iterator<Item = PropertyKey> {
        patch.entries().into_iter().map(move |(_, property, _)| PropertyKey(id, property.name))
    }
    match record {
        Record::Change(Delta::SetSettings { settings }) => of(SETTINGS, &**settings).collect(),
        Record::Change(delta) => delta.patches().flat_map(|(id, patch)| of(id, patch)).collect(),
        Record::Start(masses) => masses.iter().map(|&(id, _)| PropertyKey(id, START)).collect(),
        Record::Baseline(_) => vec![PropertyKey(SETTINGS, START)],
        Record::SavedState(_) => vec![SAVED_STATE],
        _ => Vec::new(),
    }
}

#[derive(Debug, Clone, Default)]
pub struct Authorship(BTreeMap<PropertyKey, Arc<Stamp>>);

impl Authorship {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, key: PropertyKey) -> Option<&Stamp> {
        self.0.get(&key).map(Arc::as_ref)
    }

    /// Gives `key` a stamp or none, and returns the one that it had.
    pub fn set(&mut self, key: PropertyKey, stamp: Option<Arc<Stamp>>) -> Option<Arc<Stamp>> {
        match stamp {
            Some(stamp) => self.0.insert(key, stamp),
            None => self.0.remove(&key),
        }
    }

    /// Whether someone else has set `key` since the edit `own`.
    pub fn is_overridden(&self, key: PropertyKey, own: &Stamp) -> bool {
        self.0.get(&key).is_some_and(|stamp| stamp.overrides(own))
    }

    /// Whether someone else has set any property of `object` since the edit `own`.
    pub fn is_worked_on(&self, object: Id, own: &Stamp) -> bool {
        let properties = self.0.range((Excluded(PropertyKey(object, START)), Unbounded));
        properties.take_while(|(key, _)| key.0 == object).any(|(_, stamp)| stamp.overrides(own))
    }

    /// Forgets the edit `own`, wherever nobody else has come after it.
    pub fn withdraw<'a>(&mut self, overwritten: impl DoubleEndedIterator<Item = &'a Overwritten>, own: &Stamp) {
        for (key, stamp) in overwritten.rev() {
            if !self.is_overridden(*key, own) {
                self.set(*key, stamp.clone());
            }
        }
    }
}
