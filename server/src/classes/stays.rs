//! Who was in which room when, so that work keeps its makers' names after they have been moved or removed.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, Refusal};

use super::class::Pupil;
use super::{Class, Person, alias};
use crate::runtime::unix_millis;

/// How many moves and removals a class remembers.
const MOST_STAYS: usize = 2000;
/// A larger group goes by its room's number.
const MOST_NAMED: usize = 5;

/// A pupil's time in a room that they have left. Dates are milliseconds since 1970.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stay {
    pupil: u32,
    /// Their name when they left.
    name: String,
    room: String,
    arrived: i64,
    left: i64,
}

fn no_such_pupil(id: u32) -> Refusal {
    Code::NotFound.because(format!("this class has no pupil {id}"))
}

impl Class {
    /// Takes a pupil out of the class. Their room stays, and so does their name on their work.
    pub fn remove_pupil(&mut self, id: u32) -> Result<Pupil, Refusal> {
        let pupil = self.pupils.remove(&id).ok_or_else(|| no_such_pupil(id))?;
        let Pupil { name, room, arrived, .. } = pupil.clone();
        self.stays.push_back(Stay { pupil: id, name, room, arrived, left: unix_millis() });
        if self.stays.len() > MOST_STAYS {
            self.stays.pop_front();
        }
        Ok(pupil)
    }

    pub fn move_pupil(&mut self, id: u32, room: String) -> Result<(), Refusal> {
        if self.pupils.get(&id).is_none_or(|pupil| pupil.room != room) {
            let pupil = self.remove_pupil(id)?;
            self.pupils.insert(id, Pupil { room, arrived: unix_millis(), ..pupil });
        }
        Ok(())
    }

    /// The new name goes on the pupil's past work too.
    pub fn rename_pupil(&mut self, id: u32, name: String) -> Result<(), Refusal> {
        let pupil = self.pupils.get_mut(&id).ok_or_else(|| no_such_pupil(id))?;
        if pupil.name != name {
            pupil.name = name;
            self.relabel_rows();
        }
        Ok(())
    }

    pub fn check_pupil(&self, id: u32) -> Result<(), Refusal> {
        self.pupils.get(&id).map(drop).ok_or_else(|| no_such_pupil(id))
    }

    pub(super) fn check_past_or_present(&self, id: u32) -> Result<(), Refusal> {
        (1..=self.last_pupil).contains(&id).then_some(()).ok_or_else(|| no_such_pupil(id))
    }

    /// Who is in a room now, or nobody if they are too many to name.
    pub(super) fn group_in(&self, room: &str) -> Vec<u32> {
        nameable(self.occupants(room).map(|(id, _)| id))
    }

    /// Who was in a room at any time between two dates, or nobody if they are too many to name.
    pub(super) fn group_during(&self, room: &str, dates: RangeInclusive<i64>) -> Vec<u32> {
        let present = self.occupants(room).map(|(id, pupil)| (id, pupil.arrived, i64::MAX));
        let past = self.stays.iter().filter(|stay| stay.room == room).map(|stay| (stay.pupil, stay.arrived, stay.left));
        let overlapping =
            present.chain(past).filter(|(_, arrived, left)| arrived <= dates.end() && left >= dates.start());
        nameable(overlapping.map(|(id, ..)| id).collect::<BTreeSet<_>>().into_iter())
    }

    /// The names of a room's `pupils`, past or present, or the room's number if there are none.
    pub(super) fn group_label(&self, room: &str, pupils: &[u32], hide_names: bool) -> String {
        if pupils.is_empty() {
            let number = self.rooms.iter().position(|known| known == room).map_or(0, |index| index + 1);
            return format!("Room {number}");
        }
        pupils.iter().map(|&id| self.name_of(id, hide_names)).collect::<Vec<_>>().join(", ")
    }

    /// The name of a pupil, past or present.
    pub(super) fn name_of(&self, id: u32, hide_names: bool) -> String {
        let former = || self.stays.iter().rfind(|stay| stay.pupil == id).map(|stay| &stay.name);
        let name = self.pupils.get(&id).map(|pupil| &pupil.name).or_else(former);
        name.filter(|_| !hide_names).cloned().unwrap_or_else(|| alias(Person::Pupil(id)))
    }
}

fn nameable(pupils: impl Iterator<Item = u32>) -> Vec<u32> {
    let pupils: Vec<_> = pupils.take(MOST_NAMED + 1).collect();
    if pupils.len() > MOST_NAMED { Vec::new() } else { pupils }
}
