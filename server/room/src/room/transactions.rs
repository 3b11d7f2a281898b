//! Running a transaction, and all that follows from it: events, the journal and undo.

use std::collections::BTreeSet;

use springroom_protocol::{Event, MassPatch, MemberId, PastEdit, Refusal, Role};

use super::Room;
use super::orders::Author;
use crate::commands::{Context, Effects, Transaction};
use crate::failure::is_unloaded;
use crate::record::Record;
use crate::undo::{Deed, DeedKind, History};

impl Room {
    pub(super) fn context<'a>(&'a mut self, author: Option<&'a Author>) -> (Context<'a>, &'a History) {
        let Self { state, next_id, limits, audience, history, step_work, .. } = self;
        let (author, role) = (author.map(|author| &author.id), author.map_or(Role::Host, |author| author.role));
        (Context { state, next_id, limits, audience, author, role, step_work }, history)
    }

    pub(super) fn edit<T>(
        &mut self,
        author: &Author,
        label: &str,
        gesture: Option<u64>,
        work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (result, effects) = Transaction::run(self.context(Some(author)).0, work)?;
        if effects.undo.inverse.is_empty() {
            self.announce(Some(&author.id), effects);
        } else {
            self.conclude(author, label, DeedKind::Edit { gesture }, effects);
        }
        Ok(result)
    }

    /// Announces and journals a finished transaction, and makes it undoable.
    pub(super) fn conclude(&mut self, author: &Author, label: &str, kind: DeedKind, mut effects: Effects) {
        let (undo, entries, earlier) =
            (std::mem::take(&mut effects.undo), effects.entries.len(), self.journal.moment());
        self.announce(Some(&author.id), effects);
        // A transaction's entries are a microsecond apart.
        let at = self.journal.moment();
        let (before, date) = (earlier.max(at.saturating_sub(entries as u64)), self.date);
        let edit =
            PastEdit { before, at, date, author: author.id.clone(), name: author.name.clone(), label: label.into() };
        let deed = Deed { edit, kind, undo };
        self.journal.add_deed(deed.clone());
        self.undoable_changed = true;
        for (loser, label) in self.history.enact(deed) {
            if let Some(connection) = self.audience.connection_of(&loser) {
                self.audience.notify(connection, Event::Overruled { by: Some(author.id.clone()), label: label.into() });
            }
        }
    }

    fn announce(&mut self, author: Option<&MemberId>, effects: Effects) {
        let (mut changes, mut hands) = (Vec::new(), BTreeSet::new());
        for record in effects.entries.iter().flat_map(|entry| &entry.records) {
            match record {
                Record::Change(change) => changes.push(change.clone()),
                Record::Hand(member, _) => _ = hands.insert(member),
                _ => {}
            }
        }
        // In a running room, the exact load goes with the snap.
        for failure in effects.failures.iter().filter(|_| author.is_none()) {
            let clocks = failure.clocks.iter().filter(|&&(id, _)| self.scene().contains(id));
            changes.push(clocks.map(|&(id, clock)| (id, MassPatch::clock(clock))).collect());
        }
        // A structure that was held or mended on the way has not carried the load by itself.
        let meddles = !self.state.hands().is_empty() || effects.edited_objects;
        let is_at_start = self.state.start().is_empty();
        self.is_fair_test = if is_at_start { is_unloaded(&self.state) } else { self.is_fair_test && !meddles };
        if !changes.is_empty() {
            self.tell_changes(author, changes);
        }
        for member in hands {
            self.audience.broadcast(Event::Holding(self.holding(member)));
        }
        if effects.rewound {
            self.journal.want_checkpoint();
        }
        self.failures.extend(effects.failures.into_iter().filter(|_| self.is_fair_test));
        for entry in effects.entries {
            self.journal.append(entry, &self.state, self.now);
            self.frames.disturb();
        }
    }

    /// Runs a transaction of the room's own, which nobody can undo. One that fails leaves things as they were.
    pub(super) fn keep_house<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>) -> Option<T> {
        let (result, effects) = Transaction::run(self.context(None).0, work).ok()?;
        self.announce(None, effects);
        Some(result)
    }

    pub(super) fn note(&mut self, record: Record) {
        self.keep_house(|transaction| transaction.record(record));
    }
}
