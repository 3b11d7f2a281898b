//! Undo and redo for each member, and the list of who did what.

mod authorship;
mod deed;
mod revert;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use authorship::{Authorship, Overwritten, Stamp};
pub use authorship::{Slot, slots};
pub use deed::{Deed, DeedKind};
use serde::{Deserialize, Serialize};
use springroom_protocol::{Id, MemberId, PastEdit, Property, Refusal, Undoable};

use crate::commands::{Transaction, Undo};
use crate::record::Record;

/// Objects in all members' edits together. Beyond it, the oldest edit in the room is forgotten.
const MOST_OBJECTS: usize = 2_000_000;
/// What an edit counts for in that, besides its objects.
const OVERHEAD: usize = 100;
/// Edits that the timeline lists.
const MOST_LISTED: usize = 2000;
/// Someone whose value is replaced within so many milliseconds was still working on it, and is told.
const CROSSING: i64 = 3000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> &'static str {
        if self == Self::Undo { "undo" } else { "redo" }
    }
}

/// An edit, as what reverts it.
#[derive(Debug)]
struct Edit {
    label: String,
    gesture: Option<u64>,
    stamp: Arc<Stamp>,
    /// Applied last first.
    inverse: Vec<Record>,
    /// Given back when the edit is reverted, so that whoever's value returns can undo it in turn.
    overwritten: Vec<Overwritten>,
}

impl Edit {
    fn size(&self) -> usize {
        OVERHEAD + self.inverse.iter().map(Record::size).sum::<usize>()
    }

    /// Takes in `next` if it goes on with the same gesture and nobody came between. Otherwise gives it back.
    fn absorb(&mut self, next: Self) -> Option<Self> {
        let interrupted =
            next.overwritten.iter().any(|(_, stamp)| stamp.as_ref().is_some_and(|s| s.overrides(&self.stamp)));
        if self.gesture.is_none() || self.gesture != next.gesture || interrupted {
            return Some(next);
        }
        // A slider sets the same properties again and again, and only their first values matter.
        let builds = |record: &Record| matches!(record, Record::Change(delta) if delta.is_structural());
        let same_slots =
            self.overwritten.iter().map(|(slot, _)| slot).eq(next.overwritten.iter().map(|(slot, _)| slot));
        if !same_slots || next.inverse.iter().any(builds) {
            self.inverse.extend(next.inverse);
            self.overwritten.extend(next.overwritten);
        }
        None
    }
}

#[derive(Debug, Default)]
pub struct History {
    /// For each member, the edits to undo and those to redo, oldest first.
    stacks: BTreeMap<MemberId, [VecDeque<Edit>; 2]>,
    authorship: Authorship,
    listed: VecDeque<PastEdit>,
    serial: u64,
    /// At least the size of all edits. It is counted afresh when it passes the limit.
    size: usize,
}

impl History {
    pub fn of(deeds: Vec<Deed>) -> Self {
        let mut history = Self::default();
        deeds.into_iter().for_each(|deed| drop(history.enact(deed)));
        history
    }

    /// The latest edits, oldest first.
    pub fn edits(&self) -> impl Iterator<Item = &PastEdit> {
        self.listed.iter()
    }

    fn stack(&self, member: &MemberId, direction: Direction) -> impl DoubleEndedIterator<Item = &Edit> + use<'_> {
        self.stacks.get(member).into_iter().flat_map(move |stacks| &stacks[direction as usize])
    }

    /// The label of what `member` would undo or redo next.
    pub fn next(&self, member: &MemberId, direction: Direction) -> Option<String> {
        self.stack(member, direction).next_back().map(|edit| edit.label.clone())
    }

    pub fn undoable(&self, member: &MemberId) -> Undoable {
        Undoable { undo: self.next(member, Direction::Undo), redo: self.next(member, Direction::Redo) }
    }

    /// Undoes or redoes `member`'s last edit, and returns the objects that it had to leave alone.
    pub fn step(
        &self,
        transaction: &mut Transaction,
        member: &MemberId,
        direction: Direction,
    ) -> Result<BTreeSet<Id>, Refusal> {
        let Some(edit) = self.stack(member, direction).next_back() else { return Ok(BTreeSet::new()) };
        transaction.claiming_if(!edit.overwritten.is_empty(), |transaction| {
            revert::revert(transaction, &edit.inverse, &edit.stamp, &self.authorship)
        })
    }

    /// Likewise for all of their edits. What comes back is its own authors' work again, so this claims nothing.
    pub fn revert_all(&self, transaction: &mut Transaction, member: &MemberId) -> Result<BTreeSet<Id>, Refusal> {
        let (mut authorship, mut skipped) = (self.authorship.clone(), BTreeSet::new());
        for edit in self.stack(member, Direction::Undo).rev() {
            let revert =
                |transaction: &mut Transaction| revert::revert(transaction, &edit.inverse, &edit.stamp, &authorship);
            skipped.extend(transaction.claiming_if(false, revert)?);
            authorship.withdraw(&edit.overwritten, &edit.stamp);
        }
        Ok(skipped)
    }

    /// Takes note of `deed`. Returns the members whose fresh values it replaced, each with a property's label.
    pub fn enact(&mut self, Deed { edit: mut listing, kind, undo }: Deed) -> BTreeMap<MemberId, &'static str> {
        let (author, mut overruled) = (listing.author.clone(), BTreeMap::new());
        if let DeedKind::Revert(member) = &kind {
            let [edits, _] = self.stacks.remove(member).unwrap_or_default();
            edits.iter().rev().for_each(|edit| self.authorship.withdraw(&edit.overwritten, &edit.stamp));
        }
        let mut edit = self.stamp(&listing, undo);
        self.size += edit.size();
        let [undos, redos] = self.stacks.entry(author.clone()).or_default();
        match kind {
            DeedKind::Pass(direction) => {
                [undos, redos][direction as usize].pop_back();
                return overruled;
            }
            DeedKind::Step(direction) => {
                let (from, to) = if direction == Direction::Undo { (undos, redos) } else { (redos, undos) };
                if let Some(undone) = from.pop_back().filter(|_| direction == Direction::Undo) {
                    let reverted: BTreeSet<_> = edit.overwritten.iter().map(|&(slot, _)| slot).collect();
                    let returned = undone.overwritten.into_iter().rev().filter(|(slot, _)| reverted.contains(slot));
                    returned.for_each(|(slot, stamp)| _ = self.authorship.set(slot, stamp));
                }
                to.push_back(edit);
                listing.label = format!("{} {}", direction.verb(), listing.label);
            }
            DeedKind::Revert(_) => {
                redos.clear();
                undos.push_back(edit);
            }
            DeedKind::Edit { gesture } => {
                for (Slot(_, name), stamp) in &edit.overwritten {
                    let fresh = stamp.as_ref().filter(|old| old.author != author && listing.date < old.date + CROSSING);
                    if let Some((stamp, property)) = fresh.and_then(|stamp| Some((stamp, Property::named(name)?))) {
                        overruled.entry(stamp.author.clone()).or_insert(property.label);
                    }
                }
                edit.gesture = gesture;
                redos.clear();
                match if let Some(last) = undos.back_mut() { last.absorb(edit) } else { Some(edit) } {
                    Some(edit) => undos.push_back(edit),
                    None => {
                        let earlier = self.listed.iter().rposition(|earlier| earlier.author == author);
                        earlier.and_then(|index| self.listed.remove(index)).inspect(|it| listing.before = it.before);
                    }
                }
            }
        }
        self.listed.push_back(listing);
        self.listed.drain(..self.listed.len().saturating_sub(MOST_LISTED));
        self.trim();
        overruled
    }

    fn stamp(&mut self, PastEdit { author, label, date, .. }: &PastEdit, Undo { inverse, claims }: Undo) -> Edit {
        self.serial += 1;
        let stamp = Arc::new(Stamp { author: author.clone(), serial: self.serial, date: *date });
        let restamp = |slot| (slot, self.authorship.set(slot, Some(stamp.clone())));
        let overwritten = claims.into_iter().map(restamp).collect();
        Edit { label: label.clone(), gesture: None, overwritten, stamp, inverse }
    }

    /// Keeps the memory bounded, but spares the newest edit however large it is.
    fn trim(&mut self) {
        if self.authorship.len() > MOST_OBJECTS {
            // Without its stamps no edit could be reverted safely.
            *self = Self { serial: self.serial, listed: std::mem::take(&mut self.listed), ..Self::default() };
        } else if self.size > MOST_OBJECTS {
            let mut edits: Vec<_> =
                self.stacks.values().flatten().flatten().map(|edit| (edit.stamp.serial, edit.size())).collect();
            edits.sort_unstable();
            self.size = edits.iter().map(|&(_, size)| size).sum();
            let mut forgotten = 0;
            for &(serial, size) in &edits[..edits.len().saturating_sub(1)] {
                if self.size > MOST_OBJECTS * 3 / 4 {
                    (self.size, forgotten) = (self.size - size, serial);
                }
            }
            self.stacks.values_mut().flatten().for_each(|stack| stack.retain(|edit| edit.stamp.serial > forgotten));
            self.stacks.retain(|_, stacks| stacks.iter().any(|stack| !stack.is_empty()));
        }
    }
}
