//! `keep_design`: working in a scene that has run, without spoiling the design that `back_to_start` returns to.

use std::collections::BTreeMap;

use springroom_protocol::{Code, Command, Id, Mass, Outcome, Refusal, Role};

use super::Transaction;
use crate::record::{Motion, Record};

/// What moving a mass that has run means for its start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// It moves along if the room is paused, or the mass is a nail.
    Unstated,
    /// It stays.
    Play,
    /// It moves along.
    Design,
}

/// Whether `command` changes nothing but where masses are. To scale or mirror them also changes their shape at rest.
fn only_moves(command: &Command) -> bool {
    match command {
        Command::Grab(_) | Command::Carry(_) | Command::Move(_) => true,
        Command::Transform(transform) => transform.mirror.is_none() && transform.scale.is_none_or(|scale| scale == 1.0),
        Command::Batch(batch) => batch.commands.iter().all(only_moves),
        _ => false,
    }
}

impl Transaction<'_> {
    pub(super) fn keep_design(&mut self, command: &Command) -> Result<Outcome, Refusal> {
        if self.intent != Intent::Unstated {
            return Err(Code::BadRequest.because("keep_design cannot be inside another keep_design"));
        }
        if only_moves(command) {
            return self.intending(Intent::Play, |this| this.command(command));
        }
        let (first_new, earlier_records) = (self.room.ids.peek(), self.effects.undo.inverse.len());
        let old_size = self.world_size();
        let outcome = self.intending(Intent::Design, |this| this.command(command))?;
        if !self.state().start().is_empty() {
            self.start_with_what_they_join(first_new)?;
            self.fit_start_between_walls(&self.replaced_starts(earlier_records), old_size)?;
        }
        Ok(outcome)
    }

    pub(super) fn intending<T>(&mut self, intent: Intent, edits: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.intent, intent);
        let result = edits(self);
        self.intent = before;
        result
    }

    /// The starts that have changed since this transaction had so many `records` to undo, as they were then.
    fn replaced_starts(&self, records: usize) -> BTreeMap<Id, Motion> {
        let mut replaced = BTreeMap::new();
        for record in self.effects.undo.inverse[records..].iter().rev() {
            if let Record::Start(starts) = record {
                replaced.extend(starts.iter().filter_map(|&(id, start)| Some((id, start?))));
            }
        }
        replaced.retain(|id, old| self.state().start().get(id).is_some_and(|new| new != old));
        replaced
    }

    /// Whether the author may not change where `mass` starts.
    pub(super) fn is_start_locked(&self, mass: &Mass) -> bool {
        mass.parts.locked && self.room.role < Role::Host
    }
}
