//! Changing one of a lesson's scenes for another. Nobody can undo that, and no lock holds it back.

use springroom_protocol::{Refusal, SettingsPatch};

use super::Transaction;
use super::secrets::SecretsWatch;
use crate::lesson::LessonChange;
use crate::pages::{PageWork, PutAside};
use crate::record::{Record, Run};
use crate::secrecy::{Secrecy, hidden_properties};

impl Transaction<'_> {
    /// Returns the room's work, if its scene is one of the lesson's. The caller must store that.
    pub fn put_work_aside(&mut self, stamp: u64) -> Result<Option<(usize, PageWork)>, Refusal> {
        self.undoable = false;
        self.cancel_drags()?;
        let Some(scene) = self.state().lesson().scene() else { return Ok(None) };
        let hidden = hidden_properties(self.state().scene()).into_iter().map(String::from).collect();
        self.note(LessonChange::PutAside(scene, Some(PutAside { stamp, hidden })))?;
        Ok(Some((scene, PageWork { stamp: Some(stamp), ..self.state().work() })))
    }

    /// Pauses, and replaces the room's scene with `work`, which is that of the page `scene`.
    pub fn take_up_work(&mut self, scene: usize, work: &PageWork) -> Result<(), Refusal> {
        self.undoable = false;
        self.forget_race()?;
        if work.stamp.is_some() {
            self.restore(&work.moment)?;
            let time_step = Some(work.scene().settings().time_step);
            self.change(SettingsPatch { time_step, ..SettingsPatch::default() }.into())?;
        } else {
            self.start_over(work.scene())?;
        }
        self.record(Record::Run(Run::Paused))?;
        self.record(Record::SavedState(work.saved_state.clone()))?;

        let lesson = self.state().lesson();
        let forgotten = lesson.deleted.keys().map(|&id| (id, None)).collect();
        let remembered = work.deleted.iter().map(|(&id, fingerprint)| (id, Some(fingerprint.clone()))).collect();
        let ungranted = (&lesson.ungranted ^ &work.ungranted).into_iter().map(|id| (id, work.ungranted.contains(&id)));
        let mut secrecy: Secrecy = lesson.secrecy.clone();
        // A lesson's scenes have their templates checked before any room gets them.
        (secrecy.saved_in, secrecy.templates_checked) = (work.saved_in, true);
        if lesson.scene().is_some() {
            // Any pupil can turn a page. If that buried values or checked templates, they could use it to test guesses.
            self.secrets = SecretsWatch::default();
        }
        // A load test that was left half-way is not known to have been fair.
        self.effects.edited_objects = true;
        let changes = [
            LessonChange::Deleted(forgotten),
            LessonChange::Deleted(remembered),
            LessonChange::Ungranted(ungranted.collect()),
            LessonChange::Overspent(work.overspent),
            LessonChange::LocksAreOwn(work.locks_are_own),
            LessonChange::Secrecy(secrecy.into()),
            LessonChange::PutAside(scene, None),
        ];
        changes.into_iter().try_for_each(|change| self.note(change))
    }
}
