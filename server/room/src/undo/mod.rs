//! Undo and redo for each member, and the list of who did what.

mod action;
mod authorship;
mod entry;
mod revert;
mod shelf;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

pub use action::Action;
use authorship::{Authorship, Overwritten, SAVED_STATE, SETTINGS, START, Stamp};
pub use authorship::{PropertyKey, keys_set_by};
pub use entry::{EditInfo, UndoEntry, UndoEntryKind};
use revert::Mode;
use serde::{Deserialize, Serialize};
use shelf::{Fates, Left};
use springroom_protocol::{Id, MemberId, PastEdit, Property, Refusal, Undoable};

use crate::commands::{Transaction, Undo};
use crate::io::Person;
use crate::record::Record;

/// Objects in all members' edits together. Beyond it, the oldest edit in the room is forgotten.
const MOST_OBJECTS: usize = 2_000_000;
/// What an edit counts for in that, besides its objects.
const OVERHEAD: usize = 100;
/// Edits that the timeline lists.
const MOST_LISTED: usize = 2000;
/// Someone whose value is replaced within so many milliseconds was still working on it, and is told.
const RECENT_MILLISECONDS: i64 = 3000;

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
    /// The last moment without it. That names it in the undo log, since no two edits that changed anything share one.
    before: u64,
    action: Action,
    gesture: Option<u64>,
    stamp: Arc<Stamp>,
    /// Applied last first.
    inverse: Vec<Record>,
    /// Given back when the edit is reverted, so that whoever's value returns can undo it in turn.
    overwritten: Vec<Overwritten>,
    was_at_start: bool,
    /// Whether it is out of reach of its author's undo for good.
    is_aside: bool,
    /// What is left of it, once a host has reverted it.
    left: Option<Left>,
    /// If it is a revert, what becomes of the edits that it dealt with when it is taken back.
    reversal: Fates,
}

impl Edit {
    fn size(&self) -> usize {
        let left = self.left.iter().flat_map(|left| &left.records);
        let reversal = self.reversal.iter().flat_map(|(_, left)| left.iter().flatten());
        OVERHEAD
            + self.reversal.len()
            + self.inverse.iter().chain(left).chain(reversal).map(Record::size).sum::<usize>()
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
        let same_keys = self.overwritten.iter().map(|(key, _)| key).eq(next.overwritten.iter().map(|(key, _)| key));
        if !same_keys || next.inverse.iter().any(builds) {
            self.inverse.extend(next.inverse);
            self.overwritten.extend(next.overwritten);
        }
        None
    }
}

#[derive(Debug, Default)]
struct SceneEdits {
    stacks: BTreeMap<MemberId, [VecDeque<Edit>; 2]>,
    shelf: BTreeMap<u64, Edit>,
    authorship: Authorship,
}

#[derive(Debug, Default)]
pub struct History {
    /// For each member, the edits to undo and those to redo, oldest first.
    stacks: BTreeMap<MemberId, [VecDeque<Edit>; 2]>,
    /// The edits that are on no stack but still matter to `revert`, by the moment before each.
    shelf: BTreeMap<u64, Edit>,
    authorship: Authorship,
    /// The same three for each of a lesson's scenes that the room has put aside.
    put_aside: BTreeMap<usize, SceneEdits>,
    listed: VecDeque<(PastEdit, Option<Person>)>,
    serial: u64,
    /// At least the size of all edits. It is counted afresh when it passes the limit.
    size: usize,
}

impl History {
    pub fn of(undo_entries: Vec<UndoEntry>) -> Self {
        let mut history = Self::default();
        undo_entries.into_iter().for_each(|undo_entry| drop(history.record(undo_entry)));
        history
    }

    /// The latest edits, oldest first, each with who made it if they are in a class.
    pub fn edits(&self) -> impl Iterator<Item = &(PastEdit, Option<Person>)> {
        self.listed.iter()
    }

    fn stack(&self, member: &MemberId, direction: Direction) -> impl DoubleEndedIterator<Item = &Edit> + use<'_> {
        self.stacks.get(member).into_iter().flat_map(move |stacks| &stacks[direction as usize])
    }

    /// What `member` would undo or redo next.
    pub fn next(&self, member: &MemberId, direction: Direction) -> Option<Action> {
        self.stack(member, direction).next_back().map(|edit| edit.action)
    }

    pub fn undoable(&self, member: &MemberId) -> Undoable {
        let label = |direction| self.next(member, direction).map(|action| action.label().to_owned());
        Undoable { undo: label(Direction::Undo), redo: label(Direction::Redo) }
    }

    /// Undoes or redoes `member`'s last edit, and returns the objects that it had to leave alone.
    pub fn step(
        &self,
        transaction: &mut Transaction,
        member: &MemberId,
        direction: Direction,
    ) -> Result<BTreeSet<Id>, Refusal> {
        let Some(edit) = self.stack(member, direction).next_back() else { return Ok(BTreeSet::new()) };
        transaction.taking_back(!self.is_locked_since(edit), |transaction| {
            transaction.claiming_if(!edit.overwritten.is_empty(), |transaction| {
                Ok(revert::revert(transaction, edit, Mode::Undo, &self.authorship)?.skipped)
            })
        })
    }

    /// Whether someone else has since set a lock that bears on `edit`. If not, what it moved may be moved back.
    fn is_locked_since(&self, edit: &Edit) -> bool {
        let is_new = |id, name| self.authorship.is_overridden(PropertyKey(id, name), &edit.stamp);
        let locks_object = |record: &Record| matches!(record, Record::Change(change) if change.patches().any(|(id, _)| is_new(id, "locked")));
        is_new(SETTINGS, "locked_properties")
            || is_new(SETTINGS, "lock_settings")
            || edit.inverse.iter().any(locks_object)
    }

    /// Whether the room's saved state is `member`'s.
    pub fn saved_last(&self, member: &MemberId) -> bool {
        self.authorship.get(SAVED_STATE).is_some_and(|stamp| stamp.author == *member)
    }

    /// Takes note of `undo_entry`. Returns the members whose fresh values it replaced, each with a property's label.
    pub fn record(&mut self, UndoEntry { edit: info, mut kind, undo }: UndoEntry) -> BTreeMap<MemberId, &'static str> {
        let (author, mut overruled) = (info.author.clone(), BTreeMap::new());
        let reversal = self.settle(&author, &mut kind);
        let mut edit = Edit { reversal, ..self.stamp(&info, undo) };
        let person = info.person;
        let mut listing = PastEdit::from(info);
        self.size += edit.size();
        let [undos, redos] = self.stacks.entry(author.clone()).or_default();
        match kind {
            UndoEntryKind::Pass(direction) => {
                let passed = [undos, redos][direction as usize].pop_back();
                passed.into_iter().filter(|_| direction == Direction::Undo).for_each(|edit| self.set_aside(edit));
                return overruled;
            }
            UndoEntryKind::Aside => self.set_aside(edit),
            UndoEntryKind::Turn { from, to } => self.change_scene(from, to),
            UndoEntryKind::Step(direction) => {
                let (from, to) = if direction == Direction::Undo { (undos, redos) } else { (redos, undos) };
                if let Some(undone) = from.pop_back().filter(|_| direction == Direction::Undo) {
                    // A mass that has run since the edit has a start to take back as well. That is no new work.
                    let starts = edit.overwritten.iter().filter(|(key, _)| key.1 == START);
                    self.authorship.withdraw(starts, &edit.stamp);
                    let reverted: BTreeSet<_> = edit.overwritten.iter().map(|&(key, _)| key).collect();
                    let returned = undone.overwritten.into_iter().rev().filter(|(key, _)| reverted.contains(key));
                    returned.for_each(|(key, stamp)| _ = self.authorship.set(key, stamp));
                }
                to.push_back(edit);
                listing.label = format!("{} {}", direction.verb(), listing.label);
            }
            UndoEntryKind::Revert(_) | UndoEntryKind::RevertEdits(..) => {
                redos.clear();
                undos.push_back(edit);
            }
            UndoEntryKind::Edit { gesture } => {
                for (PropertyKey(_, name), stamp) in &edit.overwritten {
                    let fresh = stamp
                        .as_ref()
                        .filter(|old| old.author != author && listing.date < old.date + RECENT_MILLISECONDS);
                    if let Some((stamp, property)) = fresh.and_then(|stamp| Some((stamp, Property::named(name)?))) {
                        overruled.entry(stamp.author.clone()).or_insert(property.label);
                    }
                }
                edit.gesture = gesture;
                redos.clear();
                match if let Some(last) = undos.back_mut() { last.absorb(edit) } else { Some(edit) } {
                    Some(edit) => undos.push_back(edit),
                    None => {
                        let earlier = self.listed.iter().rposition(|(earlier, _)| earlier.author == author);
                        if let Some((earlier, _)) = earlier.and_then(|index| self.listed.remove(index)) {
                            listing.before = earlier.before;
                        }
                    }
                }
            }
        }
        self.listed.push_back((listing, person));
        self.listed.drain(..self.listed.len().saturating_sub(MOST_LISTED));
        self.trim();
        overruled
    }

    fn change_scene(&mut self, from: Option<usize>, to: Option<usize>) {
        let mut edits = to.and_then(|to| self.put_aside.remove(&to)).unwrap_or_default();
        std::mem::swap(&mut edits.stacks, &mut self.stacks);
        std::mem::swap(&mut edits.shelf, &mut self.shelf);
        std::mem::swap(&mut edits.authorship, &mut self.authorship);
        self.put_aside.extend(from.map(|from| (from, edits)));
    }

    fn stamp(
        &mut self,
        EditInfo { before, author, action, date, .. }: &EditInfo,
        Undo { inverse, claims, was_at_start }: Undo,
    ) -> Edit {
        self.serial += 1;
        let stamp = Arc::new(Stamp { author: author.clone(), serial: self.serial, date: *date, reverted_at: None });
        let restamp = |key| (key, self.authorship.set(key, Some(stamp.clone())));
        let overwritten = claims.into_iter().map(restamp).collect();
        Edit {
            before: *before,
            action: *action,
            gesture: None,
            overwritten,
            stamp,
            inverse,
            was_at_start,
            is_aside: false,
            left: None,
            reversal: Fates::new(),
        }
    }

    /// Keeps the memory bounded, but spares the newest edit however large it is.
    fn trim(&mut self) {
        if self.authorship.len() > MOST_OBJECTS {
            // Without its stamps no edit could be reverted safely.
            *self = Self { serial: self.serial, listed: std::mem::take(&mut self.listed), ..Self::default() };
        } else if self.size > MOST_OBJECTS {
            self.put_aside.clear();
            let edits = self.stacks.values().flatten().flatten().chain(self.shelf.values());
            let mut edits: Vec<_> = edits.map(|edit| (edit.stamp.serial, edit.size())).collect();
            edits.sort_unstable();
            self.size = edits.iter().map(|&(_, size)| size).sum();
            let mut forgotten = 0;
            for &(serial, size) in &edits[..edits.len().saturating_sub(1)] {
                if self.size > MOST_OBJECTS * 3 / 4 {
                    (self.size, forgotten) = (self.size - size, serial);
                }
            }
            self.stacks.values_mut().flatten().for_each(|stack| stack.retain(|edit| edit.stamp.serial > forgotten));
            self.shelf.retain(|_, edit| edit.stamp.serial > forgotten);
            self.stacks.retain(|_, stacks| stacks.iter().any(|stack| !stack.is_empty()));
        }
    }
}
