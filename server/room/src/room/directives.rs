//! Carrying out what the room's class has recorded.

use springroom_protocol::{Outcome, Refusal};

use super::Room;
use super::dispatch::Author;
use crate::commands::Transaction;
use crate::directive::Directive;
use crate::lesson::LessonChange;
use crate::record::Record;
use crate::undo::Action;

fn carry_out(transaction: &mut Transaction, directive: &Directive) -> Result<(), Refusal> {
    match directive {
        Directive::HandOut { scene, .. } => transaction.start_over(scene),
        Directive::Pause => transaction.pause(),
        Directive::Pace { .. } => Ok(()),
        Directive::InScene(scene, _) if transaction.state().lesson().scene() != Some(*scene) => Ok(()),
        Directive::SetHidden { .. } | Directive::Reveal | Directive::InScene(..) => {
            let changes = directive.changes_to_secrets(transaction.state().scene());
            // A directive must not be refused, and a race cannot go on under another value.
            if !changes.is_empty() && !directive.only_reveals() {
                transaction.call_race_off()?;
            }
            changes.into_iter().try_for_each(|change| transaction.change(change))
        }
    }
}

impl Room {
    /// Carries out those of the numbered `directives` that are new, as one edit. The version that a hand-out keeps is
    /// taken in the same turn and stored in the same commit, so no edit can fall between the two.
    pub(super) fn direct(&mut self, teacher: &Author, directives: &[(u64, Directive)]) -> Result<Outcome, Refusal> {
        let done = self.state.lesson().directed;
        let due = || directives.iter().filter(|&&(number, _)| number > done);
        let Some(latest) = due().map(|&(number, _)| number).max() else { return Ok(Outcome::default()) };
        // Nobody can undo a change of page, so it is a step of its own. It does nothing if it is tried again.
        for (_, directive) in due() {
            match directive {
                Directive::HandOut { .. } => self.set_lesson_aside(teacher)?,
                Directive::Pace { open, turn, version_name } => self.keep_pace(teacher, *open, turn, version_name)?,
                _ => {}
            }
        }
        let version = due().find_map(|(_, directive)| match directive {
            Directive::HandOut { version_name, .. } => Some((version_name.clone(), self.moment())),
            _ => None,
        });
        self.edit(teacher, if version.is_some() { Action::OpenFile } else { Action::Edit }, None, |transaction| {
            due().try_for_each(|(_, directive)| carry_out(transaction, directive))?;
            transaction.record(Record::Lesson(LessonChange::Directed(latest)))
        })?;
        if let Some((name, moment)) = version {
            self.journal.add_version(name, moment);
        }
        Ok(Outcome::default())
    }
}
