//! A host's reverts. An edit that someone else has built on cannot be reverted yet, so what is left of it is kept, and
//! each later revert tries it again. That is why it does not matter in which order people are reverted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use springroom_protocol::{Code, Id, MemberId, Refusal, RevertedEdit};

use super::authorship::{Overwritten, Stamp};
use super::revert::{Mode, revert};
use super::{Direction, Edit, History, UndoEntryKind, keys_set_by};
use crate::commands::Transaction;
use crate::record::Record;

/// For each of some edits, by the moment before it: the part of its inverse that is still to be applied, or `None` if it
/// is not reverted at all.
pub type Fates = Vec<(u64, Option<Vec<Record>>)>;

/// What is left of an edit that a host has reverted.
#[derive(Debug)]
pub struct Left {
    /// The part of its inverse that could not be applied yet.
    pub records: Vec<Record>,
    /// The edit's stamp, with the time of the revert.
    pub stamp: Stamp,
}

impl Edit {
    fn fate(&self) -> Option<&[Record]> {
        self.left.as_ref().map(|left| &left.records[..])
    }

    /// Its claims that hold under the fate `one`, and not under `other`.
    fn claims_only_under(&self, one: Option<&[Record]>, other: Option<&[Record]>) -> Vec<&Overwritten> {
        let [one, other] = [one, other].map(|fate| Some(fate?.iter().flat_map(keys_set_by).collect::<BTreeSet<_>>()));
        let holds = |keys: &Option<BTreeSet<_>>, key| keys.as_ref().is_none_or(|keys| keys.contains(&key));
        self.overwritten.iter().filter(|&&(key, _)| holds(&one, key) && !holds(&other, key)).collect()
    }
}

impl History {
    /// Reverts all of `member`'s edits, and what that sets free of edits that were reverted before. Returns the objects
    /// of `member`'s that it had to leave alone. What comes back is its own authors' work again, so this claims nothing.
    pub fn revert_all(
        &self,
        transaction: &mut Transaction,
        member: &MemberId,
    ) -> Result<(BTreeSet<Id>, Fates), Refusal> {
        let is_due = |edit: &&Edit| edit.fate().map_or(edit.stamp.author == *member, |left| !left.is_empty());
        let edits = self.stack(member, Direction::Undo).chain(self.shelf.values().filter(is_due));
        let mut edits: Vec<_> = edits.filter(|edit| !edit.inverse.is_empty()).collect();
        edits.sort_unstable_by_key(|edit| Reverse(edit.stamp.serial));
        if edits.iter().all(|edit| edit.stamp.author != *member) {
            return Err(Code::NothingToDo.because("that member has no edits that can be reverted"));
        }

        let (mut authorship, mut skipped, mut fates) = (self.authorship.clone(), BTreeSet::new(), BTreeMap::new());
        for edit in edits {
            if fates.contains_key(&edit.before) {
                continue;
            }
            let reverted = transaction.claiming_if(false, |it| revert(it, edit, Mode::Revert, &authorship))?;
            let fate = Some(&reverted.left[..]);
            authorship.withdraw(edit.claims_only_under(edit.fate(), fate).into_iter(), &edit.stamp);
            if edit.stamp.author == *member {
                skipped.extend(&reverted.skipped);
            }
            if edit.left.is_none() {
                fates.extend(edit.reversal.iter().cloned());
            }
            if fate != edit.fate() {
                fates.insert(edit.before, Some(reverted.left));
            }
        }
        if fates.is_empty() {
            return Err(Code::NothingToDo.because("someone else has worked on all that is left of that member's edits"));
        }
        Ok((skipped, fates.into_iter().collect()))
    }

    /// Those of [`Self::edits`] that are reverted.
    pub fn reverted(&self) -> impl Iterator<Item = RevertedEdit> {
        self.listed.iter().filter_map(|(listing, _)| {
            let edit = self.shelf.get(&listing.before).filter(|edit| edit.stamp.author == listing.author)?;
            Some(RevertedEdit { at: listing.at, wholly: edit.fate()?.is_empty() })
        })
    }

    /// Keeps an edit that its author cannot undo, for a host to revert.
    pub(super) fn set_aside(&mut self, edit: Edit) {
        if !edit.inverse.is_empty() {
            self.shelf.insert(edit.before, Edit { is_aside: true, ..edit });
        }
    }

    /// Carries out what an entry of `author`'s means for other edits, if it makes a revert or takes one back. Returns
    /// what takes that back in turn.
    pub(super) fn settle(&mut self, author: &MemberId, kind: &mut UndoEntryKind) -> Fates {
        let (member, fates) = match kind {
            UndoEntryKind::RevertEdits(member, fates) => (Some(&*member), std::mem::take(fates)),
            UndoEntryKind::Revert(member) => {
                let edits = self.stack(member, Direction::Undo).filter(|edit| !edit.inverse.is_empty());
                (Some(&*member), edits.map(|edit| (edit.before, Some(Vec::new()))).collect())
            }
            UndoEntryKind::Step(direction) => {
                (None, self.stack(author, *direction).next_back().map(|edit| edit.reversal.clone()).unwrap_or_default())
            }
            _ => return Fates::new(),
        };
        if let Some([undos, redos]) = member.and_then(|member| self.stacks.get_mut(member)) {
            undos.retain(|edit| !edit.inverse.is_empty());
            redos.clear();
        }
        if fates.is_empty() { fates } else { self.assign(fates.into_iter().collect()) }
    }

    /// Gives edits their `fates`, and returns those that they had.
    fn assign(&mut self, mut fates: BTreeMap<u64, Option<Vec<Record>>>) -> Fates {
        let mut edits: Vec<_> = fates.keys().filter_map(|before| self.shelf.remove(before)).collect();
        for [undos, _] in self.stacks.values_mut() {
            let is_meant = |edit: &Edit| !edit.inverse.is_empty() && fates.contains_key(&edit.before);
            let (meant, rest): (VecDeque<_>, _) = std::mem::take(undos).into_iter().partition(is_meant);
            *undos = rest;
            edits.extend(meant);
        }
        edits.sort_unstable_by_key(|edit| Reverse(edit.stamp.serial));

        let mut reversal = Fates::new();
        for mut edit in edits {
            let fate = fates.remove(&edit.before).flatten();
            self.authorship.withdraw(edit.claims_only_under(edit.fate(), fate.as_deref()).into_iter(), &edit.stamp);
            for &(key, _) in edit.claims_only_under(fate.as_deref(), edit.fate()) {
                if self.authorship.get(key).is_none_or(|stamp| stamp.serial < edit.stamp.serial) {
                    self.authorship.set(key, Some(edit.stamp.clone()));
                }
            }
            let (records, stamp) = edit.left.take().map(|Left { records, stamp }| (records, stamp)).unzip();
            reversal.push((edit.before, records));
            let stamp = stamp.unwrap_or_else(|| Stamp { reverted_at: Some(self.serial), ..Stamp::clone(&edit.stamp) });
            self.size += fate.iter().flatten().map(Record::size).sum::<usize>();
            edit.left = fate.map(|records| Left { records, stamp });
            if edit.left.is_some() || edit.is_aside {
                self.shelf.insert(edit.before, edit);
            } else {
                let [undos, _] = self.stacks.entry(edit.stamp.author.clone()).or_default();
                undos.insert(undos.partition_point(|earlier| earlier.stamp.serial < edit.stamp.serial), edit);
            }
        }
        reversal
    }
}
