//! Keeps a transaction from giving a hidden value away.

use std::borrow::Cow;

use springroom_protocol::{Code, Delta, Patch, PropertyValues, Refusal};

use super::Transaction;
use crate::lesson::LessonChange;
use crate::secrecy::{Secrecy, hidden_in, hidden_properties, telling_templates, templates_for};
use crate::stored::Moment;

/// What a transaction has done to hidden values so far.
#[derive(Default)]
pub struct SecretsWatch {
    /// Those that have left the scene unrevealed, each with the name of its property.
    buried: Vec<(&'static str, f64)>,
    templates_may_tell: bool,
}

impl SecretsWatch {
    /// Has the transaction end by resetting the templates that hold a hidden value. That must never follow from what
    /// someone sets who is not told the value, or they could try guesses.
    pub fn check_templates(&mut self) {
        self.templates_may_tell = true;
    }
}

impl Transaction<'_> {
    fn secrecy(&self) -> &Secrecy {
        &self.state().lesson().secrecy
    }

    fn change_secrecy(&mut self, change: impl FnOnce(&mut Secrecy)) -> Result<(), Refusal> {
        let mut secrecy = self.secrecy().clone();
        change(&mut secrecy);
        if secrecy == *self.secrecy() { Ok(()) } else { self.note(LessonChange::Secrecy(secrecy.into())) }
    }

    /// Takes note of a change that is about to be made.
    pub(super) fn watch_secrets(&mut self, change: &Delta) {
        if self.room.author.is_some() && self.room.role.sees_hidden() {
            self.secrets.check_templates();
        }
        let scene = self.room.state.scene();
        match change {
            _ if !scene.hides_anything() => {}
            Delta::Remove(ids) => {
                let objects = scene.objects_by_id(ids.iter()).filter(|object| object.has_parts());
                self.secrets.buried.extend(objects.flat_map(|object| hidden_in(object)));
            }
            Delta::SetSettings { settings } if scene.settings().hides_anything() => {
                let (before, mut after) = (scene.settings(), scene.settings().clone());
                settings.apply(&mut after);
                let is_gone = |&(name, _): &(&str, f64)| {
                    after.value_of(name) != before.value_of(name) && hidden_in(&after).all(|(still, _)| still != name)
                };
                self.secrets.buried.extend(hidden_in(before).filter(is_gone));
            }
            _ => {}
        }
    }

    /// For a room that has just been loaded, whose scene no transaction may have seen yet.
    pub fn check_new_templates(&mut self) {
        if !self.secrecy().templates_checked {
            self.secrets.check_templates();
        }
    }

    /// Ends the watch over a transaction.
    pub(super) fn keep_secrets(&mut self) -> Result<(), Refusal> {
        let SecretsWatch { buried, templates_may_tell } = std::mem::take(&mut self.secrets);
        let checks = templates_may_tell && self.state().scene().hides_anything();
        if checks {
            self.unguarded(|this| this.change(telling_templates(this.state().scene()).into()))?;
        } else if buried.is_empty() {
            return Ok(());
        }
        self.change_secrecy(|secrecy| {
            secrecy.templates_checked |= checks;
            secrecy.bury(buried);
        })
    }

    pub(super) fn note_saved_state(&mut self) -> Result<(), Refusal> {
        self.change_secrecy(|secrecy| secrecy.saved_in = secrecy.era)
    }

    /// As much of a past moment as the author may bring back. Someone who is not told hidden values cannot have one
    /// that shows a buried value, and keeps the present templates for what is hidden.
    pub(super) fn restorable<'m>(&self, moment: &'m Moment) -> Result<Cow<'m, Moment>, Refusal> {
        let mut restorable = Cow::Borrowed(moment);
        if self.room.role.sees_hidden() {
            return Ok(restorable);
        }
        if !self.secrecy().exposed_by(moment).is_empty() {
            return Err(
                Code::Locked.because("that moment has a value that was hidden later, so only a host can restore it")
            );
        }
        let present = self.state().scene();
        let hidden = &hidden_properties(present) | &hidden_properties(&moment.scene);
        let templates = templates_for(&hidden, present.settings());
        if templates != templates_for(&hidden, moment.scene.settings()) {
            restorable.to_mut().scene.apply_delta(&templates.into())?;
        }
        Ok(restorable)
    }
}
