//! Who last set each property of each object.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use springroom_protocol::{Change, Id, MassPatch, MemberId, Patch, SettingsPatch, SpringPatch};

use crate::record::Record;

/// Stands for the settings, since no object has this id.
pub const SETTINGS: Id = Id(0);

/// An object, and the index of one of its properties.
pub type Slot = (Id, usize);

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

/// Each property that `records` set, with its label.
pub fn slots(records: &[Record]) -> Vec<(Slot, &'static str)> {
    fn of<P: Patch>(id: Id, patch: &P) -> impl Iterator<Item = (Slot, &'static str)> {
        patch.values().map(move |(index, _)| ((id, index), P::PROPERTIES[index].label))
    }
    let mut slots = Vec::new();
    for record in records {
        match record {
            Record::Change(Change::SetMasses { masses }) => {
                slots.extend(masses.iter().flat_map(|edit| of::<MassPatch>(edit.id, &edit.patch)));
            }
            Record::Change(Change::SetSprings { springs }) => {
                slots.extend(springs.iter().flat_map(|edit| of::<SpringPatch>(edit.id, &edit.patch)));
            }
            Record::Change(Change::SetSettings { settings }) => slots.extend(of::<SettingsPatch>(SETTINGS, settings)),
            _ => {}
        }
    }
    slots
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
        self.0.get(&slot).is_some_and(|stamp| stamp.overrides(own))
    }

    /// Whether someone else has set any property of `object` since the edit `own`.
    pub fn is_worked_on(&self, object: Id, own: &Stamp) -> bool {
        self.0.range((object, 0)..=(object, usize::MAX)).any(|(_, stamp)| stamp.overrides(own))
    }
}
