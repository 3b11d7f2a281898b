//! A command's way through the room: checked, applied, announced, journalled, and answered once it is stored.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Command, Event, Member, MemberId, Outcome, PastEdit, Point, Refusal, Role};

use super::undoing::IN_THE_WAY;
use super::{Room, store_failure};
use crate::audience::member_id;
use crate::commands::{self, Context, Effects, Transaction};
use crate::failure::is_unloaded;
use crate::io::{ConnectionId, Request, RequestId, Task};
use crate::ledger::{Receipt, Ticket, digest};
use crate::record::Record;
use crate::undo::{Deed, DeedKind, Direction, History};

/// Who waits for an answer.
pub enum Caller {
    /// With the command's `seq`.
    Socket(ConnectionId, u64),
    Request(RequestId),
}

pub struct Answer {
    /// It is sent once this much of the journal is stored.
    pub position: u64,
    pub to: Caller,
    pub result: Result<Outcome, Refusal>,
}

pub struct Author {
    pub id: MemberId,
    pub name: String,
    pub role: Role,
}

impl From<&Member> for Author {
    fn from(member: &Member) -> Self {
        Self { id: member.id.clone(), name: member.name.clone(), role: member.role }
    }
}

/// A task, and what is known of its sender.
pub struct Order {
    pub author: Author,
    pub ticket: Option<Ticket>,
    pub gesture: Option<u64>,
    pub task: Task,
}

impl Room {
    pub(super) fn request(&mut self, id: RequestId, Request { role, token, name, idempotency_key, task }: Request) {
        let member = member_id(&token);
        let name = self.audience.member(&member).map_or(name, |member| member.name.clone());
        let ticket = idempotency_key.map(|key| Ticket::Key(digest(format!("{} {key}", member.0))));
        let author = Author { id: member, name, role };
        self.order(Caller::Request(id), Order { author, ticket, gesture: None, task });
    }

    pub(super) fn order(&mut self, to: Caller, order: Order) {
        let role = order.author.role;
        let result = self.carry_out(order).map(|outcome| self.outcome_for(role, outcome));
        // While the store is failing nothing new is applied, so no answer depends on what is unstored.
        let position = if self.journal.is_failing() { 0 } else { self.journal.position() };
        self.answers.push_back(Answer { position, to, result });
    }

    fn carry_out(&mut self, Order { author, ticket, gesture, task }: Order) -> Result<Outcome, Refusal> {
        let ticket = ticket.map(|ticket| (ticket, Receipt::digest_of(&task)));
        // A pupil whose class froze while their line was down is still told that their last edit was made.
        let recalled =
            ticket.as_ref().filter(|(ticket, _)| author.role >= Role::Edit || matches!(ticket, Ticket::Seq(..)));
        if let Some(answer) = recalled.and_then(|(ticket, digest)| self.state.ledger().recall(ticket, digest)) {
            return answer;
        }
        author.role.require(if let Task::Command(command) = &task { command.needs() } else { Role::Edit })?;
        if self.closed {
            return Err(Code::Unavailable.because("the room is closing, so the edit was not made; try again"));
        }
        if self.journal.is_failing() || self.journal.is_swamped() {
            return Err(store_failure());
        }

        self.finish_drag(&author.id);
        let answer = match &task {
            Task::Command(command) => self.apply(&author, gesture, command),
            Task::Restore(moment) => self.edit(&author, "restore", None, |transaction| transaction.restore(moment)),
        };
        // An undo that cannot be done moves on to the edit before, so it too must not be tried twice.
        let counts = answer.as_ref().err().is_none_or(|refusal| IN_THE_WAY.contains(&refusal.code));
        if let Some((ticket, command)) = ticket.filter(|_| counts) {
            self.note(Record::Receipt(Receipt { ticket, command, answer: Some(answer.clone()) }));
        }
        answer
    }

    fn apply(&mut self, author: &Author, gesture: Option<u64>, command: &Command) -> Result<Outcome, Refusal> {
        // A request is always an array, so there a lone undo comes as a batch of one.
        let (lone, wrapped) = match command {
            Command::Batch(batch) if batch.commands.len() == 1 => (&batch.commands[0], true),
            command => (command, false),
        };
        let outcome = match lone {
            Command::Undo => self.undo(author, Direction::Undo),
            Command::Redo => self.undo(author, Direction::Redo),
            Command::Revert(revert) => self.revert(author, &revert.member),
            _ => return self.edit(author, commands::label(command), gesture, |this| this.command(command)),
        }?;
        Ok(if wrapped { Outcome { results: Some(vec![outcome]), ..Outcome::default() } } else { outcome })
    }

    pub(super) fn context<'a>(&'a mut self, author: Option<&'a Author>) -> (Context<'a>, &'a History) {
        let Self { state, next_id, limits, audience, history, step_work, .. } = self;
        let (author, role) = (author.map(|author| &author.id), author.map_or(Role::Host, |author| author.role));
        (Context { state, next_id, limits, audience, author, role, step_work }, history)
    }

    fn edit<T>(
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

    /// A drag that would carry a mass beyond the finite numbers is passed over.
    pub(super) fn drag(&mut self, member: MemberId, to: Point) {
        if self.state.hands().get(&member).is_some_and(|hand| hand.to != to) {
            self.note(Record::Drag(member, to));
        }
    }

    fn finish_drag(&mut self, member: &MemberId) {
        if let Some((member, to)) = self.drags.remove_entry(member) {
            self.drag(member, to);
        }
    }

    /// Lets go for a member who is leaving. It is still their edit, to undo when they come back.
    pub(super) fn drop_everything(&mut self, member: &Author) {
        self.finish_drag(&member.id);
        _ = self.edit(member, commands::label(&Command::Release), None, |this| this.let_go(&member.id, None));
    }
}
