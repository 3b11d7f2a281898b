//! Who last set each property of each object.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use springroom_protocol::{Change, Id, MemberId, Patch};

use crate::record::Record;

/// Stands for the settings, since no object has this id.
pub const SETTINGS: Id = Id(0);

/// An object, and the index of one of its properties.
pub type Slot = (Id, usize);
/// In place of an index: all of the object's properties at once.
pub const WHOLE: usize = usize::MAX - 1;
/// In place of an index: where the object starts from.
pub const START: usize = usize::MAX;

/// One edit.
#[derive(Debug)]
pub struct Stamp {
    pub author: Option<MemberId>,
    /// Rises with each edit in the room.
    pub serial: u64,
    pub at: Duration,
}

impl Stamp {
    /// Whether this is someone else's edit, and came after `own`.
    pub fn overrides(&self, own: &Self) -> bool {
        self.serial > own.serial && self.author != own.author
    }
}

/// A slot, and the stamp that it had before an edit.
pub type Overwritten = (Slot, Option<Arc<Stamp>>);

/// What `record` sets, and the label of each that is a property.
pub fn slots(record: &Record) -> Vec<(Slot, Option<&'static str>)> {
    fn of<P: Patch>(id: Id, patch: &P) -> impl Iterator<Item = (Slot, Option<&'static str>)> {
        patch.values().map(move |(index, _)| ((id, index), Some(P::PROPERTIES[index].label)))
    }
    match record {
        Record::Change(Change::SetMasses { masses }) => {
            masses.iter().flat_map(|edit| of(edit.id, &edit.patch)).collect()
        }
        Record::Change(Change::SetSprings { springs }) => {
            springs.iter().flat_map(|edit| of(edit.id, &edit.patch)).collect()
        }
        Record::Change(Change::SetSettings { settings }) => of(SETTINGS, &**settings).collect(),
        Record::Start(masses) => masses.iter().map(|&(id, _)| ((id, START), None)).collect(),
        Record::Origin(_) => vec![((SETTINGS, START), None)],
        _ => Vec::new(),
    }
}

#[derive(Debug, Default)]
pub struct Authorship(BTreeMap<Slot, Arc<Stamp>>);

impl Authorship {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Gives `slot` a stamp or none, and returns the one that it had.
    pub fn set(&mut self, slot: Slot, stamp: Option<Arc<Stamp>>) -> Option<Arc<Stamp>> {
        match stamp {
            Some(stamp) => self.0.insert(slot, stamp),
            None => self.0.remove(&slot),
        }
    }

    /// Whether someone else has set `slot` since the edit `own`.
    pub fn is_overridden(&self, slot: Slot, own: &Stamp) -> bool {
        [slot, (slot.0, WHOLE)].iter().any(|slot| self.0.get(slot).is_some_and(|stamp| stamp.overrides(own)))
    }

    /// Whether someone else has set any property of `object` since the edit `own`.
    pub fn is_worked_on(&self, object: Id, own: &Stamp) -> bool {
        self.0.range((object, 0)..=(object, WHOLE)).any(|(_, stamp)| stamp.overrides(own))
    }
}
