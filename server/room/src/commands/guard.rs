//! Holds a transaction to the scene's locks and budget, while letting people take back whatever they were allowed to do.

use std::mem::replace;

use springroom_protocol::{Delta, Id, Refusal, Role};

use super::Transaction;
use crate::lesson::{Lesson, LessonChange};
use crate::locks::{self, Bystanders, Leeway, Spending};
use crate::record::Record;

/// Deleted controls stay on the list of the ungranted ones, since undo may bring them back, until it is this long.
const MOST_UNGRANTED: usize = 1000;

fn leeway(lesson: &Lesson, moves_freely: bool) -> Leeway<'_> {
    Leeway { deleted: &lesson.deleted, ungranted: &lesson.ungranted, moves_freely }
}

#[derive(Default)]
pub struct Guard {
    spending: Spending,
    bystanders: Bystanders,
    take_back: Option<TakeBack>,
    /// Whether the edits are those of a control that a host has granted.
    is_granted: bool,
}

/// An undo, a redo or a restore that is under way.
struct TakeBack {
    moves_freely: bool,
    /// Whether it may end by being let off what locks forbid.
    may_be_excused: bool,
    /// The first thing that they forbade.
    objection: Option<Refusal>,
}

impl Transaction<'_> {
    pub(super) fn is_bound_by_locks(&self) -> bool {
        self.room.role < Role::Host && locks::has_any(self.state().scene())
    }

    pub(super) fn note(&mut self, change: LessonChange) -> Result<(), Refusal> {
        self.record(Record::Lesson(change))
    }

    /// Checks a change that is about to be made, if it is `guarded`.
    pub(super) fn guard(&mut self, change: &Delta, guarded: bool) -> Result<(), Refusal> {
        let (scene, lesson) = (self.room.state.scene(), self.room.state.lesson());
        if guarded && self.room.role < Role::Host && !self.guard.is_granted {
            let take_back = self.guard.take_back.as_mut();
            let leeway = take_back.as_ref().map(|it| leeway(lesson, it.moves_freely));
            match (locks::check(scene, change, leeway), take_back) {
                (Err(refusal), Some(it)) if it.may_be_excused => _ = it.objection.get_or_insert(refusal),
                (checked, _) => checked?,
            }
            self.guard.bystanders.note(scene, change);
        }
        if guarded {
            self.guard.spending.note(scene, change);
        }
        if guarded && self.guard.take_back.is_none() {
            self.note_control_authors(match change {
                Delta::Add(objects) => objects.controls.iter().map(|control| control.id).collect(),
                Delta::SetControls { controls } => controls.iter().map(|edit| edit.id).collect(),
                _ => Vec::new(),
            })?;
        }
        self.follow_locks(change, guarded)
    }

    /// Remembers whether it is a host who makes or changes `controls`. Otherwise a pupil's control would pass the locks
    /// that are set after it.
    pub(super) fn note_control_authors(&mut self, controls: Vec<Id>) -> Result<(), Refusal> {
        let (scene, listed) = (self.state().scene(), &self.state().lesson().ungranted);
        let is_ungranted = self.room.role < Role::Host;
        let news = controls.into_iter().filter(|id| listed.contains(id) != is_ungranted);
        let mut changes: Vec<_> = news.map(|id| (id, is_ungranted)).collect();
        if changes.is_empty() {
            return Ok(());
        }
        let gone = listed.iter().filter(|&&id| !scene.contains(id));
        changes.extend(gone.take(listed.len().saturating_sub(MOST_UNGRANTED)).map(|&id| (id, false)));
        self.note(LessonChange::Ungranted(changes))
    }

    /// Runs the `edits` that come of using `control`. They pass locks if a host has granted it, but never the budget.
    pub(super) fn through_control<T>(&mut self, control: Id, edits: impl FnOnce(&mut Self) -> T) -> T {
        self.guard.is_granted = !self.state().lesson().ungranted.contains(&control);
        let result = edits(self);
        self.guard.is_granted = false;
        result
    }

    /// Keeps what the room remembers of its locks in step with a change that is about to be made.
    fn follow_locks(&mut self, change: &Delta, guarded: bool) -> Result<(), Refusal> {
        let (scene, lesson) = (self.state().scene(), self.state().lesson());
        let is_host = self.room.role >= Role::Host;
        let deleted: Vec<_> = match change {
            Delta::Remove(ids) if guarded && !is_host => {
                locks::irreplaceable(scene, ids).into_iter().map(|(id, fingerprint)| (id, Some(fingerprint))).collect()
            }
            Delta::Add(objects) if !lesson.deleted.is_empty() => {
                let returning = objects.iter().map(|object| object.id()).filter(|id| lesson.deleted.contains_key(id));
                returning.map(|id| (id, None)).collect()
            }
            Delta::SetSettings { settings } if settings.locked_properties.is_some() => {
                lesson.deleted.keys().map(|&id| (id, None)).collect()
            }
            _ => Vec::new(),
        };
        let sets_budget = matches!(change, Delta::SetSettings { settings } if settings.budget.is_some());
        let is_beyond_others = || locks::check(scene, change, Some(leeway(lesson, true))).is_err();
        let adopts_locks = lesson.locks_are_own && is_host && self.room.author.is_some() && is_beyond_others();
        let changes = [
            (!deleted.is_empty()).then_some(LessonChange::Deleted(deleted)),
            (sets_budget && lesson.overspent.is_some()).then_some(LessonChange::Overspent(None)),
            adopts_locks.then_some(LessonChange::LocksAreOwn(false)),
        ];
        changes.into_iter().flatten().try_for_each(|change| self.note(change))
    }

    /// Runs `edits`, which bring back what the room had before. They may return what was deleted under the present
    /// locks, and leave locks that no host has set for a scene with none. With `moves_freely`, they may also set motion.
    pub fn taking_back<T>(
        &mut self,
        moves_freely: bool,
        edits: impl FnOnce(&mut Self) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let was_bound = self.is_bound_by_locks();
        let may_be_excused = !was_bound || self.state().lesson().locks_are_own;
        let outer = self.guard.take_back.replace(TakeBack { moves_freely, may_be_excused, objection: None });
        let result = edits(self);
        let objection = replace(&mut self.guard.take_back, outer).and_then(|take_back| take_back.objection);
        if let Some(refusal) = objection.filter(|_| was_bound && self.is_bound_by_locks()) {
            return Err(refusal);
        }
        let result = result?;
        if let Some(length) = self.state().lesson().overspent {
            self.guard.spending.excuse(self.room.state.scene(), length);
        }
        if !was_bound {
            self.note_own_locks()?;
        }
        Ok(result)
    }

    /// For after an edit by someone whom no lock held back before it.
    pub(super) fn note_own_locks(&mut self) -> Result<(), Refusal> {
        if !self.is_bound_by_locks() {
            return Ok(());
        }
        self.secrets.check_templates();
        self.note(LessonChange::LocksAreOwn(true))
    }

    /// The last part of the guard's work in a transaction.
    pub(super) fn finish_guarding(&mut self) -> Result<(), Refusal> {
        self.guard.bystanders.check(self.state().scene())?;
        self.check_budget()
    }

    fn check_budget(&mut self) -> Result<(), Refusal> {
        let Some(trimmed_from) = self.guard.spending.check(self.state().scene())? else { return Ok(()) };
        let known = self.state().lesson().overspent;
        let most = (self.room.role < Role::Host).then(|| trimmed_from.max(known.unwrap_or(0.0)));
        // JSON has no infinity.
        let most = most.map(|length| length.min(f64::MAX));
        if most == known { Ok(()) } else { self.note(LessonChange::Overspent(most)) }
    }
}
