//! Applies as much of an edit's inverse as touches nobody else's later work.

use std::collections::BTreeSet;

use springroom_protocol::{Change, Id, Mass, MassEdit, Patch, Refusal, SettingsPatch, Spring, SpringEdit, Value};

use super::authorship::{Authorship, SETTINGS, START, Slot, Stamp};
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
            Record::Change(Change::Add { masses, springs }) => revert.add(masses, springs),
            Record::Change(Change::Remove { masses, springs }) => revert.remove(masses, springs),
            Record::Change(Change::SetMasses { masses }) => revert.set_masses(masses),
            Record::Change(Change::SetSprings { springs }) => revert.set_springs(springs),
            Record::Change(Change::SetSettings { settings }) => revert.set_settings(settings),
            Record::Start(starts) => revert.starts(starts),
            Record::Origin(Some(_)) if !authorship.is_overridden(Slot(SETTINGS, START), own) => {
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

/// The `objects` that pass `test`. The others are noted in `skipped`.
fn sift<T>(
    objects: impl Iterator<Item = (Id, T)>,
    skipped: &mut BTreeSet<Id>,
    test: impl Fn(Id, &T) -> bool,
) -> Vec<T> {
    let (passed, failed): (Vec<_>, Vec<_>) = objects.partition(|(id, object)| test(*id, object));
    skipped.extend(failed.into_iter().map(|(id, _)| id));
    passed.into_iter().map(|(_, object)| object).collect()
}

impl Revert<'_, '_> {
    fn add(&mut self, masses: &[Mass], springs: &[Spring]) -> Result<(), Refusal> {
        let scene = self.transaction.state().scene();
        let masses =
            sift(masses.iter().map(|mass| (mass.id, mass.clone())), &mut self.skipped, |id, _| !scene.contains(id));
        let coming: BTreeSet<_> = masses.iter().map(|mass| mass.id).collect();
        let there = |end| coming.contains(&end) || scene.contains(end);
        let fits = |id, spring: &Spring| !scene.contains(id) && there(spring.a) && there(spring.b);
        let springs = sift(springs.iter().map(|spring| (spring.id, spring.clone())), &mut self.skipped, fits);
        self.transaction.add(masses, springs)
    }

    fn remove(&mut self, masses: &[Id], springs: &[Id]) -> Result<(), Refusal> {
        self.wait_for_hands(masses.iter().copied())?;
        let scene = self.transaction.state().scene();
        let untouched = |id| scene.contains(id) && !self.authorship.is_worked_on(id, self.own);
        let springs = sift(springs.iter().map(|&id| (id, id)), &mut self.skipped, |id, _| untouched(id));
        let springs = BTreeSet::from_iter(springs);
        let unused = |id| {
            let tied = scene.springs_on(id).any(|spring| !springs.contains(&spring));
            !tied && scene.settings().centre != Some(id)
        };
        let masses = sift(masses.iter().map(|&id| (id, id)), &mut self.skipped, |id, _| untouched(id) && unused(id));
        self.transaction.remove(&BTreeSet::from_iter(masses), springs)
    }

    /// The part of `patch` that nobody has overridden and that `fits`, if any.
    fn remainder<P: Patch>(
        &mut self,
        id: Id,
        patch: &P,
        fits: impl Fn(&Transaction, &Value) -> bool,
    ) -> Option<(Id, P)> {
        let mut patch = patch.clone();
        patch.retain(|index, value| {
            let slot = Slot(id, P::PROPERTIES[index].name);
            let keep = fits(self.transaction, value) && !self.authorship.is_overridden(slot, self.own);
            if !keep {
                self.skipped.insert(id);
            }
            keep
        });
        (!patch.is_empty()).then_some((id, patch))
    }

    fn set_masses(&mut self, edits: &[MassEdit]) -> Result<(), Refusal> {
        self.wait_for_hands(edits.iter().filter(|edit| edit.patch.sets_motion()).map(|edit| edit.id))?;
        let remainder = |MassEdit { id, patch }: &MassEdit| {
            self.remainder(*id, patch, |transaction, _| transaction.state().scene().contains(*id))
        };
        let edits = edits.iter().filter_map(remainder).collect();
        // Once someone else has set the start anew, the old values are no part of it.
        let (authorship, own) = (self.authorship, self.own);
        self.transaction.set_masses(edits, |mass, patch, start| {
            if authorship.is_overridden(Slot(mass.id, START), own) { Some(start) } else { as_set(mass, patch, start) }
        })
    }

    fn starts(&mut self, starts: &[(Id, Option<Motion>)]) -> Result<(), Refusal> {
        let scene = self.transaction.state().scene();
        let untouched =
            |id| !["x", "y", START].iter().any(|name| self.authorship.is_overridden(Slot(id, name), self.own));
        let starts = starts.iter().filter(|&&(id, start)| start.is_some() && scene.mass(id).is_some() && untouched(id));
        self.transaction.edit(Record::Start(starts.copied().collect()))
    }

    /// A hand on a mass will soon be gone, so it refuses the undo for now rather than cut it short for good.
    fn wait_for_hands(&self, masses: impl Iterator<Item = Id>) -> Result<(), Refusal> {
        let mut held = masses.filter(|&id| self.transaction.state().holder(id).is_some());
        held.try_for_each(|id| self.transaction.loose_mass(id).map(drop))
    }

    fn set_springs(&mut self, edits: &[SpringEdit]) -> Result<(), Refusal> {
        let remainder = |SpringEdit { id, patch }: &SpringEdit| {
            self.remainder(*id, patch, |transaction, _| transaction.state().scene().contains(*id))
        };
        let change = edits.iter().filter_map(remainder).collect();
        self.transaction.change(change)
    }

    fn set_settings(&mut self, patch: &SettingsPatch) -> Result<(), Refusal> {
        let fits = |transaction: &Transaction, value: &Value| match *value {
            Value::Mass(Some(id)) => transaction.state().scene().contains(id),
            _ => true,
        };
        self.remainder(SETTINGS, patch, fits).map_or(Ok(()), |(_, patch)| self.transaction.change(patch.into()))
    }
}
