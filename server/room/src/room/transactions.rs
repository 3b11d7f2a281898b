//! Running a transaction, and all that follows from it: events, the journal and undo.

use std::collections::BTreeSet;

use springroom_protocol::{Event, MemberId, Refusal, Role};

use super::Room;
use super::dispatch::Author;
use super::driving::last_contractions;
use crate::commands::{Context, Effects, Transaction};
use crate::observer::Summary;
use crate::record::Record;
use crate::undo::{Action, EditInfo, History, UndoEntry, UndoEntryKind};

impl Room {
    pub(super) fn context<'a>(&'a mut self, author: Option<&'a Author>) -> (Context<'a>, &'a History) {
        let Self { state, ids, limits, connections, history, observers, step_work, .. } = self;
        let (author, role) = (author.map(|author| &author.id), author.map_or(Role::Host, |author| author.role));
        (Context { state, ids, limits, connections, observers, author, role, step_work }, history)
    }

    pub(super) fn edit<T>(
        &mut self,
        author: &Author,
        action: Action,
        gesture: Option<u64>,
        work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (result, mut effects) = Transaction::run(self.context(Some(author)).0, work)?;
        if effects.kept_start {
            self.connections.notify(&author.id, Event::StartKept);
        }
        if effects.undo.inverse.is_empty() {
            self.announce(Some(&author.id), effects);
        } else if effects.undo.inverse.iter().all(|record| matches!(record, Record::SavedState(_))) {
            // A revert goes back to before the first of one member's saves, so the scenes between need not be kept.
            if self.history.saved_last(&author.id) {
                effects.undo.inverse.clear();
            }
            self.finish_edit(author, Action::SaveState, UndoEntryKind::Aside, effects);
        } else {
            self.finish_edit(author, action, UndoEntryKind::Edit { gesture }, effects);
        }
        Ok(result)
    }

    /// Announces and journals a finished transaction, and makes it undoable.
    pub(super) fn finish_edit(&mut self, author: &Author, action: Action, kind: UndoEntryKind, mut effects: Effects) {
        let undo = std::mem::take(&mut effects.undo);
        let (entries, earlier) = (effects.entries.len(), self.journal.moment());
        self.announce(Some(&author.id), effects);
        // A transaction's entries are a microsecond apart.
        let at = self.journal.moment();
        let (before, date) = (earlier.max(at.saturating_sub(entries as u64)), self.date);
        let edit = EditInfo {
            before,
            at,
            date,
            author: author.id.clone(),
            name: author.name.clone(),
            person: author.person,
            action,
        };
        let undo_entry = UndoEntry { edit, kind, undo };
        self.journal.add_undo_entry(undo_entry.clone());
        self.undoable_changed = true;
        for (loser, label) in self.history.record(undo_entry) {
            self.connections.notify(&loser, Event::Overruled { by: Some(author.id.clone()), label: label.into() });
        }
    }

    fn announce(&mut self, author: Option<&MemberId>, effects: Effects) {
        let (mut changes, mut hands) = (Vec::new(), BTreeSet::new());
        for record in effects.entries.iter().flat_map(|entry| &entry.records) {
            match record {
                Record::Change(change) => changes.push(change.clone()),
                Record::Hand(member, _) => _ = hands.insert(member),
                Record::Drag(..) => self.compact_scenes.note_drag(),
                Record::Driver(..) => self.driving.mark_stale(),
                _ => {}
            }
        }
        let summary = Summary {
            scene: self.state.scene(),
            is_by_member: author.is_some(),
            is_at_start: self.state.start().is_empty(),
            is_interfered_with: effects.edited_objects
                || !self.state.hands().is_empty()
                || self.state.keys().values().any(|held| !held.is_empty()),
        };
        changes.extend(last_contractions(&changes, self.state.scene()));
        changes.extend(self.observers.iter_mut().flat_map(|observer| observer.commit(&summary)));
        if !changes.is_empty() {
            self.driving.mark_stale();
            self.tell_changes(author, changes);
        }
        // A client that is told of an empty hand ends its drag, rather than take it up again once the room is back.
        for member in hands.into_iter().filter(|_| !self.closed) {
            self.connections.broadcast(Event::Holding(self.holding(member)));
        }
        if effects.rewound {
            self.journal.want_checkpoint();
        }
        for entry in effects.entries {
            let phases = self.racing.note(&entry);
            self.journal.append(entry, &self.state, self.now);
            self.racing.date(phases, self.journal.moment());
            self.frames.mark_stale();
        }
    }

    /// Runs a transaction that has no author, and that nobody can undo. One that fails leaves things as they were.
    pub(super) fn run_internal<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>) -> Option<T> {
        let (result, effects) = Transaction::run(self.context(None).0, work).ok()?;
        self.announce(None, effects);
        Some(result)
    }

    pub(super) fn record_internal(&mut self, record: Record) {
        self.run_internal(|transaction| transaction.record(record));
    }
}
