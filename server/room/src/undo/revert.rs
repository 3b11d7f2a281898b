//! Applies as much of an edit's inverse as touches nobody else's later work.

use std::collections::BTreeSet;

use springroom_protocol::{Delta, Id, ObjectIds, Objects, PropertyValues, Refusal, SettingsPatch, Value};

use super::authorship::{Authorship, PropertyKey, SETTINGS, START, Stamp};
use crate::commands::{Transaction, as_set};
use crate::record::{Motion, Record};

/// Reverts the edit `own`, whose inverse is `records`, last first. Returns the objects that it had to leave alone.
pub fn revert(
    transaction: &mut Transaction,
    records: &[Record],
    own: &Stamp,
    authorship: &Authorship,
) -> Result<BTreeSet<Id>, Refusal> {
    let mut revert = Revert { transaction, own, authorship, skipped: BTreeSet::new() };
    for record in records.iter().rev() {
        match record {
            Record::Change(Delta::Add(objects)) => revert.add(objects),
            Record::Change(Delta::Remove(ids)) => revert.remove(ids),
            Record::Change(Delta::SetSettings { settings }) => revert.set_settings(settings),
            Record::Change(patches) => revert.set_objects(patches),
            Record::Start(starts) => revert.starts(starts),
            Record::Baseline(Some(_)) if !authorship.is_overridden(PropertyKey(SETTINGS, START), own) => {
                revert.transaction.edit(record.clone())
            }
            _ => Ok(()),
        }?;
    }
    Ok(revert.skipped)
}

struct Revert<'t, 'a> {
    transaction: &'t mut Transaction<'a>,
    own: &'t Stamp,
    authorship: &'t Authorship,
    skipped: BTreeSet<Id>,
}

impl Revert<'_, '_> {
    fn add(&mut self, objects: &Objects) -> Result<(), Refusal> {
        self.skipped.extend(self.transaction.add_where_possible(objects)?);
        Ok(())
    }

    /// An object stays if someone else has worked on it, or if something that stays refers to it.
    fn remove(&mut self, ids: &ObjectIds) -> Result<(), Refusal> {
        self.wait_for_hands(ids.masses.iter().copied())?;
        let scene = self.transaction.state().scene();
        let untouched: BTreeSet<_> =
            ids.iter().filter(|&id| scene.contains(id) && !self.authorship.is_worked_on(id, self.own)).collect();
        let is_unused = |&id: &Id| {
            scene.settings().centre != Some(id) && scene.dependents(id).all(|dependent| untouched.contains(&dependent))
        };
        let going: BTreeSet<_> = untouched.iter().copied().filter(is_unused).collect();
        self.skipped.extend(ids.iter().filter(|id| !going.contains(id)));
        self.transaction.remove(going)
    }

    /// Leaves in `patch` what nobody has overridden and what still fits the scene. Returns whether that is anything.
    fn trim(&mut self, id: Id, patch: &mut dyn PropertyValues) -> bool {
        let scene = self.transaction.state().scene();
        patch.retain_values(&mut |property, value| {
            let fits = match *value {
                Value::Mass(Some(mass)) => scene.contains(mass),
                _ => id == SETTINGS || scene.contains(id),
            };
            let keep = fits && !self.authorship.is_overridden(PropertyKey(id, property.name), self.own);
            if !keep {
                self.skipped.insert(id);
            }
            keep
        })
    }

    fn set_objects(&mut self, patches: &Delta) -> Result<(), Refusal> {
        if let Delta::SetMasses { masses } = patches {
            self.wait_for_hands(masses.iter().filter(|edit| edit.patch.sets_motion()).map(|edit| edit.id))?;
        }
        let mut patches = patches.clone();
        patches.retain_patches(|id, patch| self.trim(id, patch));
        let Delta::SetMasses { masses } = patches else { return self.transaction.change(patches) };
        let edits = masses.into_iter().map(|edit| (edit.id, edit.patch)).collect();
        // Once someone else has set the start anew, the old values are no part of it.
        let (authorship, own) = (self.authorship, self.own);
        self.transaction.set_masses(edits, |mass, patch, start| {
            if authorship.is_overridden(PropertyKey(mass.id, START), own) {
                Some(start)
            } else {
                as_set(mass, patch, start)
            }
        })
    }

    fn starts(&mut self, starts: &[(Id, Option<Motion>)]) -> Result<(), Refusal> {
        let scene = self.transaction.state().scene();
        let untouched =
            |id| !["x", "y", START].iter().any(|name| self.authorship.is_overridden(PropertyKey(id, name), self.own));
        let starts = starts.iter().filter(|&&(id, start)| start.is_some() && scene.mass(id).is_some() && untouched(id));
        self.transaction.edit(Record::Start(starts.copied().collect()))
    }

    /// A hand on a mass will soon be gone, so it refuses the undo for now rather than cut it short for good.
    fn wait_for_hands(&self, masses: impl Iterator<Item = Id>) -> Result<(), Refusal> {
        let mut held = masses.filter(|&id| self.transaction.state().holder(id).is_some());
        held.try_for_each(|id| self.transaction.unheld_mass(id).map(drop))
    }

    fn set_settings(&mut self, patch: &SettingsPatch) -> Result<(), Refusal> {
        let mut patch = patch.clone();
        self.trim(SETTINGS, &mut patch);
        self.transaction.change(patch.into())
    }
}
