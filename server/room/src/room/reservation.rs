//! Setting ids aside, and holding back a command that needs more of them than the store has promised.

use springroom_protocol::Id;

use super::Room;
use super::dispatch::{ReplyTo, Submission};
use crate::ids::IdSupply;
use crate::io::Input;
use crate::record::Record;

pub struct Postponed {
    to: ReplyTo,
    submission: Submission,
    /// Where the reserve must end.
    until: Id,
}

impl Room {
    /// Whether a command is waiting for the store, and so may be applied in any turn.
    pub fn has_postponed(&self) -> bool {
        self.postponed.is_some()
    }

    /// Sets more ids aside if half are used, and says whether it did.
    pub(super) fn reserve_ids(&mut self) -> bool {
        self.reserve_until(self.ids.peek())
    }

    fn reserve_until(&mut self, needed: Id) -> bool {
        let end = IdSupply::top_up(self.state.fresh_id(), needed).filter(|_| !self.closed);
        end.inspect(|&end| self.record_internal(Record::FreshId(end))).is_some()
    }

    pub(super) fn postpone(&mut self, to: ReplyTo, submission: Submission, until: Id) {
        self.reserve_until(until);
        self.postponed = Some(Postponed { to, submission, until });
    }

    /// Steps can add objects too. A room whose store has failed runs on, as there is nothing to wait for.
    pub(super) fn steps_wait_for_ids(&self) -> bool {
        self.ids.is_low() && !self.journal.is_failing()
    }

    /// Takes `input` now, unless it must keep its place behind a postponed command.
    pub(super) fn take_in_turn(&mut self, input: Input) {
        if matches!(input, Input::Committed | Input::CommitFailed | Input::UndoEntries(_)) {
            self.take(input);
        } else {
            self.queued.push_back(input);
        }
        let is_due = |postponed: &mut Postponed| self.ids.reaches(postponed.until) || self.journal.is_failing();
        if let Some(Postponed { to, submission, .. }) = self.postponed.take_if(is_due) {
            self.submit(to, submission);
        }
        while let Some(input) = self.queued.pop_front_if(|_| self.postponed.is_none()) {
            self.take(input);
        }
    }
}
