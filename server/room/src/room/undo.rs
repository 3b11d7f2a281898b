//! The commands that take edits back: `undo`, `redo` and `revert`.

use std::collections::BTreeSet;

use springroom_protocol::{Code, Id, MemberId, Outcome, Refusal};

use super::Room;
use super::dispatch::Author;
use crate::commands::{Effects, Transaction};
use crate::state::State;
use crate::undo::{Action, Direction, UndoEntryKind};

/// The refusals of an undo that trying again would not mend. The edit is then dropped, so that the next try reaches
/// the one before it.
pub const PERMANENT_REFUSALS: [Code; 2] = [Code::Conflict, Code::Locked];

fn outcome(skipped: &BTreeSet<Id>) -> Outcome {
    Outcome { skipped: (!skipped.is_empty()).then_some(skipped.len()), ..Outcome::default() }
}

impl Room {
    pub(super) fn undo(&mut self, author: &Author, direction: Direction) -> Result<Outcome, Refusal> {
        let verb = direction.verb();
        let action = self.history.next(&author.id, direction);
        let action = action.ok_or_else(|| Code::NothingToDo.because(format!("there is nothing to {verb}")))?;
        let (context, history) = self.context(Some(author));
        let refusal = match Transaction::run(context, |transaction| history.step(transaction, &author.id, direction)) {
            Ok((skipped, effects)) if effects.entries.is_empty() && !skipped.is_empty() => {
                Code::Conflict.because("someone else has worked on it since")
            }
            Ok((skipped, effects)) => {
                self.finish_edit(author, action, UndoEntryKind::Step(direction), effects);
                return Ok(outcome(&skipped));
            }
            Err(refusal) if PERMANENT_REFUSALS.contains(&refusal.code) => refusal,
            Err(refusal) => return Err(refusal),
        };
        self.finish_edit(author, action, UndoEntryKind::Pass(direction), Effects::default());
        Err(refusal.code.because(format!("cannot {verb} \"{}\": {refusal}", action.label())))
    }

    pub(super) fn revert(&mut self, author: &Author, member: &MemberId) -> Result<Outcome, Refusal> {
        let (context, history) = self.context(Some(author));
        let ((skipped, fates), effects) = Transaction::run(context, |transaction| {
            let is_at_start = |state: &State| state.start().is_empty() && state.baseline().is_none();
            let was_at_start = is_at_start(transaction.state()) && !transaction.state().is_running();
            let reverted = transaction.unguarded(|transaction| {
                // Otherwise keeping hold of a mass, or starting a race, would be enough to stop a host.
                transaction.call_race_off()?;
                transaction.cancel_drags()?;
                history.revert_all(transaction, member)
            })?;
            // Edits made during a run bring bits of that run back with them, and a replaced start brings all of it.
            if was_at_start && !is_at_start(transaction.state()) {
                transaction.back_to_start()?;
            }
            Ok(reverted)
        })?;
        self.finish_edit(author, Action::Revert, UndoEntryKind::RevertEdits(member.clone(), fates), effects);
        Ok(outcome(&skipped))
    }
}
