//! A command's way through the room: checked, applied, and answered once it is stored.

use springroom_protocol::{Code, Command, MemberId, Outcome, Refusal, Role};

use super::undo::PERMANENT_REFUSALS;
use super::{Room, store_failure};
use crate::connections::{Client, member_id};
use crate::directive::Directive;
use crate::io::{ConnectionId, Operation, Person, Request, RequestId};
use crate::receipts::{CommandKey, Receipt, digest};
use crate::record::Record;
use crate::undo::{Action, Direction};

/// Who waits for an answer.
pub enum ReplyTo {
    /// With the command's `seq`.
    Socket(ConnectionId, u64),
    Request(RequestId),
}

pub struct PendingReply {
    /// It is sent once this much of the journal is stored.
    pub position: u64,
    pub to: ReplyTo,
    pub result: Result<Outcome, Refusal>,
}

pub struct Author {
    pub id: MemberId,
    pub name: String,
    pub role: Role,
    pub person: Option<Person>,
}

impl From<&Client> for Author {
    fn from(Client { member, person, .. }: &Client) -> Self {
        Self { id: member.id.clone(), name: member.name.clone(), role: member.role, person: *person }
    }
}

/// An operation, and what is known of its sender.
pub struct Submission {
    pub author: Author,
    pub command_key: Option<CommandKey>,
    pub gesture: Option<u64>,
    pub operation: Operation,
}

fn only_stops(command: &Command) -> bool {
    match command {
        Command::Batch(batch) => batch.commands.iter().all(only_stops),
        command => matches!(command, Command::Pause | Command::Release),
    }
}

impl Room {
    pub(super) fn request(
        &mut self,
        id: RequestId,
        Request { role, token, name, person, idempotency_key, operation }: Request,
    ) {
        let member = member_id(&token);
        let name = self.connections.member(&member).map_or(name, |member| member.name.clone());
        let command_key = idempotency_key.map(|key| CommandKey::Key(digest(format!("{} {key}", member.0))));
        let author = Author { id: member, name, role, person };
        self.submit(ReplyTo::Request(id), Submission { author, command_key, gesture: None, operation });
    }

    pub(super) fn submit(&mut self, to: ReplyTo, submission: Submission) {
        let role = submission.author.role;
        let result = self.execute(&submission).map(|outcome| self.outcome_for(role, outcome));
        if let Some(until) = self.ids.take_shortfall() {
            return self.postpone(to, submission, until);
        }
        // While the store is failing nothing new is applied, so no answer depends on what is unstored.
        let position = if self.journal.is_failing() { 0 } else { self.journal.position() };
        self.answers.push_back(PendingReply { position, to, result });
    }

    fn is_open_feeding(&self, command: &Command) -> bool {
        let Command::AddMass(add) = command else { return false };
        let is_food = add.values.fixed == Some(true) && add.values.parts.food == Some(true);
        self.players_may_feed && self.scene().settings().food_mode && is_food
    }

    fn execute(
        &mut self,
        Submission { author, command_key, gesture, operation }: &Submission,
    ) -> Result<Outcome, Refusal> {
        let (needs, is_turn) = match operation {
            Operation::Command(command) if self.is_open_feeding(command) => (Role::Play, false),
            Operation::Command(command) => (command.needs(), false),
            Operation::Restore(_) | Operation::Direct(_) => (Role::Edit, false),
            Operation::Turn(..) => (Role::View, true),
        };
        let digest = || match operation {
            // The rest depends on where the room is, which the first attempt has changed.
            Operation::Turn(turn, _) => Receipt::digest_of(&turn.page),
            _ => Receipt::digest_of(operation),
        };
        let command_key = command_key.clone().map(|command_key| (command_key, digest()));
        // A pupil whose class froze while they were disconnected is still told that their last edit was made.
        let recalled = command_key.as_ref().filter(|(command_key, _)| {
            author.role >= Role::Play || is_turn || matches!(command_key, CommandKey::Seq(..))
        });
        if let Some(answer) =
            recalled.and_then(|(command_key, digest)| self.state.receipts().earlier_answer(command_key, digest))
        {
            return answer;
        }
        author.role.require(needs)?;
        if self.closed {
            return Err(Code::Unavailable.because("the room is closing, so the edit was not made; try again"));
        }
        if self.journal.is_failing() || self.journal.is_overloaded() {
            return Err(store_failure());
        }
        let only_stops = match operation {
            Operation::Command(command) => only_stops(command),
            Operation::Direct(directives) => directives.iter().all(|(_, it)| matches!(it, Directive::Pause)),
            Operation::Restore(_) | Operation::Turn(..) => false,
        };
        if let Some(why) = self.refusal_of_edits.as_ref().filter(|_| !only_stops) {
            return Err(why.clone());
        }

        self.finish_drag(&author.id);
        let answer = match operation {
            Operation::Command(command) => self.apply(author, *gesture, command),
            Operation::Restore(moment) => {
                self.check_same_page(author.role, moment)?;
                self.edit(author, Action::Restore, None, |transaction| transaction.restore(moment))
            }
            Operation::Direct(directives) => self.direct(author, directives),
            Operation::Turn(turn, as_of) => self.turn_page(author, turn, *as_of),
        };
        // An undo that cannot be done moves on to the edit before, so it too must not be tried twice.
        let counts = answer.as_ref().err().is_none_or(|refusal| PERMANENT_REFUSALS.contains(&refusal.code));
        if let Some((command_key, command)) = command_key.filter(|_| counts) {
            self.record_internal(Record::Receipt(Receipt { command_key, command, answer: Some(answer.clone()) }));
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
            _ => return self.edit(author, Action::of(command), gesture, |this| this.command(command)),
        }?;
        Ok(if wrapped { Outcome { results: Some(vec![outcome]), ..Outcome::default() } } else { outcome })
    }
}
