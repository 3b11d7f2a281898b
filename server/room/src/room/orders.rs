//! A command's way through the room: checked, applied, and answered once it is stored.

use springroom_protocol::{Code, Command, Member, MemberId, Outcome, Refusal, Role};

use super::undoing::IN_THE_WAY;
use super::{Room, store_failure};
use crate::audience::member_id;
use crate::commands;
use crate::io::{ConnectionId, Request, RequestId, Task};
use crate::ledger::{Receipt, Ticket, digest};
use crate::record::Record;
use crate::undo::Direction;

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
}
