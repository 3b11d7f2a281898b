//! Applies as much of an edit's inverse as touches nobody else's later work.

use std::collections::BTreeSet;

use springroom_protocol::{Change, Id, Mass, MassEdit, Patch, Refusal, SettingsPatch, Spring, SpringEdit, Value};

use super::authorship::{Authorship, SETTINGS, Stamp};
use crate::commands::Transaction;
use crate::record::Record;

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
            Record::Start(starts) => {
                let scene = revert.transaction.state().scene();
                let stands = |id| scene.mass(id).is_some() && !revert.skipped.contains(&id);
                let starts = starts.iter().filter(|&&(id, start)| start.is_some() && stands(id));
                revert.transaction.edit(Record::Start(starts.copied().collect()))
            }
            Record::StartClocks(Some(_)) => revert.transaction.edit(record.clone()),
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
        let state = self.transaction.state();
        let scene = state.scene();
        let untouched = |id| scene.contains(id) && !self.authorship.is_worked_on(id, self.own);
        let springs = sift(springs.iter().map(|&id| (id, id)), &mut self.skipped, |id, _| untouched(id));
        let springs = BTreeSet::from_iter(springs);
        let unused = |id| {
            let tied = scene.springs_on(id).any(|spring| !springs.contains(&spring));
            !tied && state.holder(id).is_none() && scene.settings().centre != Some(id)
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
            let keep = fits(self.transaction, value) && !self.authorship.is_overridden((id, index), self.own);
            if !keep {
                self.skipped.insert(id);
            }
            keep
        });
        (!patch.is_empty()).then_some((id, patch))
    }

    fn set_masses(&mut self, edits: &[MassEdit]) -> Result<(), Refusal> {
        let remainder = |MassEdit { id, patch }: &MassEdit| {
            let movable = |transaction: &Transaction| !patch.sets_motion() || transaction.state().holder(*id).is_none();
            self.remainder(*id, patch, |transaction, _| {
                transaction.state().scene().contains(*id) && movable(transaction)
            })
        };
        let edits = edits.iter().filter_map(remainder).collect();
        self.transaction.set_masses(edits, |_| true)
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
