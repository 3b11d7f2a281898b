//! Undo and redo for each member. They last as long as the room stays loaded.

mod authorship;
mod revert;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use authorship::{Authorship, Overwritten, Stamp};
pub use authorship::{Slot, WHOLE, slots};
use springroom_protocol::{Change, Code, MemberId, Outcome, Refusal, Undoable};

use crate::commands::{Context, Effects, Transaction, Undo};
use crate::record::Record;

/// Edits that one member can undo.
const DEPTH: usize = 200;
/// Objects in all members' edits together. Beyond it, the oldest edit in the room is forgotten.
const MOST_OBJECTS: usize = 2_000_000;
/// What an edit counts for in that, besides its objects.
const OVERHEAD: usize = 100;
/// Someone whose value is replaced within this time was still working on it, and is told.
const CROSSING: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// An edit, as what reverts it.
#[derive(Debug)]
struct Edit {
    label: &'static str,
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
        let builds = |record: &Record| matches!(record, Record::Change(Change::Add { .. } | Change::Remove { .. }));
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
    serial: u64,
    /// At least the size of all edits. It is counted afresh when it passes the limit.
    size: usize,
}

impl History {
    pub fn undoable(&self, member: &MemberId) -> Undoable {
        let next = |direction: Direction| Some(self.stacks.get(member)?[direction as usize].back()?.label.to_owned());
        Undoable { undo: next(Direction::Undo), redo: next(Direction::Redo) }
    }

    /// Takes note of a new edit. Returns the members whose fresh values it replaced, each with a property's label.
    pub fn record(
        &mut self,
        author: Option<&MemberId>,
        (label, gesture): (&'static str, Option<u64>),
        undo: Undo,
        now: Duration,
    ) -> BTreeMap<MemberId, &'static str> {
        let mut overruled = BTreeMap::new();
        if undo.inverse.is_empty() {
            return overruled;
        }
        let properties: Vec<_> = undo.claims.iter().map(|&(_, property)| property).collect();
        let edit = self.stamp(author, label, gesture, undo, now);
        for ((_, stamp), property) in edit.overwritten.iter().zip(properties) {
            let Some(property) = property else { continue };
            let fresh = stamp.as_ref().filter(|stamp| now < stamp.at + CROSSING);
            if let Some(loser) = fresh.and_then(|stamp| stamp.author.as_ref()).filter(|&loser| Some(loser) != author) {
                overruled.entry(loser.clone()).or_insert(property);
            }
        }
        if let Some(author) = author {
            self.size += edit.size();
            let [undo, redo] = self.stacks.entry(author.clone()).or_default();
            redo.clear();
            let new = match undo.back_mut() {
                Some(last) => last.absorb(edit),
                None => Some(edit),
            };
            undo.extend(new);
            undo.drain(..undo.len().saturating_sub(DEPTH));
        }
        self.trim();
        overruled
    }

    /// Undoes or redoes the last edit of the author in `room`. One that cannot be reverted at all is dropped, so that
    /// the next try reaches the edit before it.
    pub fn revert(
        &mut self,
        room: Context,
        direction: Direction,
        now: Duration,
    ) -> Result<(Outcome, Effects), Refusal> {
        let (verb, opposite) =
            if direction == Direction::Undo { ("undo", Direction::Redo) } else { ("redo", Direction::Undo) };
        let nameless = || Code::BadRequest.because(format!("{verb} needs a socket, or a Springroom-Member header"));
        let author = room.author.ok_or_else(nameless)?;
        let stacks = self.stacks.get_mut(author).filter(|stacks| !stacks[direction as usize].is_empty());
        let stack = &mut stacks.ok_or_else(|| Code::NothingToDo.because(format!("there is nothing to {verb}")))?
            [direction as usize];
        let edit = stack.back().expect("the stack is not empty");
        let (skipped, mut effects) = Transaction::run(room, |transaction| {
            let was_work = !edit.overwritten.is_empty();
            transaction.claiming_if(was_work, |transaction| {
                revert::revert(transaction, &edit.inverse, &edit.stamp, &self.authorship)
            })
        })?;
        let edit = stack.pop_back().expect("the stack is not empty");
        if effects.entries.is_empty() && !skipped.is_empty() {
            let label = edit.label;
            return Err(
                Code::Conflict.because(format!("cannot {verb} \"{label}\": someone else has worked on it since"))
            );
        }

        let reverse = self.stamp(Some(author), edit.label, None, std::mem::take(&mut effects.undo), now);
        if direction == Direction::Undo {
            let reverted: BTreeSet<_> = reverse.overwritten.iter().map(|&(slot, _)| slot).collect();
            let returned =
                |slot @ &(id, index): &Slot| reverted.contains(slot) || (index == WHOLE && !skipped.contains(&id));
            for (slot, stamp) in edit.overwritten.into_iter().rev().filter(|(slot, _)| returned(slot)) {
                self.authorship.set(slot, stamp);
            }
        }
        self.size += reverse.size();
        self.stacks.entry(author.clone()).or_default()[opposite as usize].push_back(reverse);
        self.trim();
        Ok((Outcome { skipped: (!skipped.is_empty()).then_some(skipped.len()), ..Outcome::default() }, effects))
    }

    fn stamp(
        &mut self,
        author: Option<&MemberId>,
        label: &'static str,
        gesture: Option<u64>,
        Undo { inverse, claims }: Undo,
        at: Duration,
    ) -> Edit {
        self.serial += 1;
        let stamp = Arc::new(Stamp { author: author.cloned(), serial: self.serial, at });
        let restamp = |(slot, _)| (slot, self.authorship.set(slot, Some(stamp.clone())));
        Edit { label, gesture, overwritten: claims.into_iter().map(restamp).collect(), stamp, inverse }
    }

    /// Keeps the memory bounded, but spares the newest edit however large it is.
    fn trim(&mut self) {
        if self.authorship.len() > MOST_OBJECTS {
            // Without its stamps no edit could be reverted safely.
            *self = Self { serial: self.serial, ..Self::default() };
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
