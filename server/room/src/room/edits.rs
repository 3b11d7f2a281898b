//! A command's way through the room: checked, applied, announced, journalled, and answered once it is stored.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Command, Event, MemberId, Outcome, Point, Refusal, Role};

use super::{Room, store_failure};
use crate::audience::member_id;
use crate::commands::{self, Context, Effects, Transaction};
use crate::io::{ConnectionId, Request, RequestId};
use crate::ledger::{Receipt, Ticket, digest};
use crate::record::Record;
use crate::undo::{Direction, History};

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

/// A command, and what is known of its sender.
pub struct Order {
    pub role: Role,
    pub author: Option<MemberId>,
    pub ticket: Option<Ticket>,
    pub gesture: Option<u64>,
    pub command: Command,
}

impl Room {
    pub(super) fn request(&mut self, id: RequestId, Request { role, token, idempotency_key, command }: Request) {
        let (author, ticket) = (token.as_deref().map(member_id), idempotency_key.map(|key| Ticket::Key(digest(key))));
        self.order(Caller::Request(id), Order { role, author, ticket, gesture: None, command });
    }

    pub(super) fn order(&mut self, to: Caller, order: Order) {
        let result = self.carry_out(order);
        // While the store is failing nothing new is applied, so no answer depends on what is unstored.
        let position = if self.journal.is_failing() { 0 } else { self.journal.position() };
        self.answers.push_back(Answer { position, to, result });
    }

    fn carry_out(&mut self, Order { role, author, ticket, gesture, command }: Order) -> Result<Outcome, Refusal> {
        role.may_edit()?;
        let ticket = ticket.map(|ticket| (ticket, Receipt::digest_of(&command)));
        if let Some(answer) = ticket.as_ref().and_then(|(ticket, digest)| self.state.ledger().recall(ticket, digest)) {
            return answer;
        }
        if self.closed {
            return Err(Code::Unavailable.because("the room is closing, so the edit was not made; try again"));
        }
        if self.journal.is_failing() {
            return Err(store_failure());
        }

        let answer = self.apply(author.as_ref(), gesture, &command);
        // An undo that meets a conflict moves on to the edit before, so it too must not be tried twice.
        let counts = answer.as_ref().err().is_none_or(|refusal| refusal.code == Code::Conflict);
        if let Some((ticket, command)) = ticket.filter(|_| counts) {
            self.note(Record::Receipt(Receipt { ticket, command, answer: Some(answer.clone()) }));
        }
        answer
    }

    fn apply(
        &mut self,
        author: Option<&MemberId>,
        gesture: Option<u64>,
        command: &Command,
    ) -> Result<Outcome, Refusal> {
        author.into_iter().for_each(|author| self.finish_drag(author));
        // A request is always an array, so there a lone undo comes as a batch of one.
        let (lone, wrapped) = match command {
            Command::Batch(batch) if batch.commands.len() == 1 => (&batch.commands[0], true),
            command => (command, false),
        };
        let now = self.now;
        let (context, history) = self.context(author);
        let (outcome, effects) = match lone {
            Command::Undo | Command::Redo => {
                let direction = if *lone == Command::Undo { Direction::Undo } else { Direction::Redo };
                let (outcome, effects) = history.revert(context, direction, now)?;
                (
                    if wrapped { Outcome { results: Some(vec![outcome]), ..Outcome::default() } } else { outcome },
                    effects,
                )
            }
            _ => Transaction::run(context, |transaction| transaction.command(command))?,
        };
        self.conclude(author, (commands::label(command), gesture), effects);
        Ok(outcome)
    }

    fn context<'a>(&'a mut self, author: Option<&'a MemberId>) -> (Context<'a>, &'a mut History) {
        let Self { state, next_id, limits, audience, history, .. } = self;
        (Context { state, next_id, limits, audience, author }, history)
    }

    /// Makes a finished transaction undoable, announces it and journals it.
    fn conclude(&mut self, author: Option<&MemberId>, name: (&'static str, Option<u64>), mut effects: Effects) {
        let overruled = self.history.record(author, name, std::mem::take(&mut effects.undo), self.now);
        self.announce(author, effects);
        for (loser, label) in overruled {
            if let Some(connection) = self.audience.connection_of(&loser) {
                self.audience.notify(connection, Event::Overruled { by: author.cloned(), label: label.into() });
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
        if !changes.is_empty() {
            self.audience.broadcast(Event::Changed { by: author.cloned(), changes });
        }
        for member in hands {
            self.audience.broadcast(Event::Holding(self.holding(member)));
        }
        if effects.rewound {
            self.journal.want_checkpoint();
        }
        for entry in effects.entries {
            self.journal.append(entry, &self.state);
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

    /// Lets go for a member who has left. It is still their edit, to undo when they come back.
    pub(super) fn drop_everything(&mut self, member: &MemberId) {
        self.finish_drag(member);
        let (context, _) = self.context(Some(member));
        if let Ok(((), effects)) = Transaction::run(context, |transaction| transaction.let_go(member, None)) {
            self.conclude(Some(member), (commands::label(&Command::Release), None), effects);
        }
    }
}
