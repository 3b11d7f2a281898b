//! Bringing back a scene that the room had before. Its objects keep their ids: they are the same ones.

use std::sync::Arc;

use springroom_protocol::{Code, Delta, Driver, Outcome, Patch, Refusal, Scene, SettingsPatch};

use super::Transaction;
use crate::record::Record;
use crate::stored::Moment;

/// The deltas that give the objects in both scenes the motion of `to`, or else its other values. A nail's place is
/// not motion.
fn differences(from: &Scene, to: &Scene, motion: bool) -> Vec<Delta> {
    let mut deltas = from.patches_towards(to);
    for delta in &mut deltas {
        delta.retain_patches(|id, patch| {
            let is_nail = from.mass(id).is_some_and(|mass| mass.fixed && mass.parts.driver == Driver::None);
            patch.retain_values(&mut |property, _| motion == (property.motion && !is_nail))
        });
    }
    let mut settings = SettingsPatch::between(from.settings(), to.settings());
    settings.retain(|index, _| motion == SettingsPatch::PROPERTIES[index].motion);
    // A step that the room picks is picked again.
    settings.time_step.take_if(|_| from.settings().auto_step && to.settings().auto_step);
    deltas.push(settings.into());
    deltas
}

impl Transaction<'_> {
    /// A host's `revert` takes this back, but `undo` does not.
    pub(super) fn save_state(&mut self) -> Result<(), Refusal> {
        self.note_saved_state()?;
        self.edit(Record::SavedState(Some(Arc::new(self.state().scene().clone()))))
    }

    pub(super) fn restore_state(&mut self) -> Result<(), Refusal> {
        let scene = self.state().saved_state().map(|scene| Scene::clone(scene));
        let scene = scene.ok_or_else(|| Code::NothingToDo.because("no state has been saved in this room"))?;
        self.bring_back(&Moment { era: self.state().lesson().secrecy.saved_in, ..scene.into() })
    }

    pub fn restore(&mut self, moment: &Moment) -> Result<Outcome, Refusal> {
        self.bring_back(moment)?;
        self.pause().map(|()| Outcome::default())
    }

    fn bring_back(&mut self, moment: &Moment) -> Result<(), Refusal> {
        self.call_race_off()?;
        self.cancel_drags()?;
        let moment = self.restorable(moment)?;
        self.taking_back(false, |this| {
            if this.is_bound_by_locks() {
                this.match_moment(&moment)
            } else {
                this.unguarded(|this| this.match_moment(&moment))
            }
        })
    }

    /// Changes only what differs, so that a large room is not sent again and others keep what they can undo.
    fn match_moment(&mut self, Moment { scene, time, start, baseline, .. }: &Moment) -> Result<(), Refusal> {
        let present = self.state().scene().objects().map(|object| object.id());
        self.remove(present.filter(|&id| !scene.contains(id)).collect())?;
        let present = self.state().scene();
        self.add(scene.objects().filter(|object| !present.contains(object.id())).collect())?;

        self.pin_starts(start.keys().copied())?;
        let old_start = self.state().start();
        let starts = scene.masses().filter(|mass| start.contains_key(&mass.id) || old_start.contains_key(&mass.id));
        self.edit(Record::Start(starts.map(|mass| (mass.id, start.get(&mass.id).copied())).collect()))?;
        let [design, motion] = [false, true].map(|motion| differences(self.state().scene(), scene, motion));
        design.into_iter().try_for_each(|change| self.change(change))?;
        self.unguarded(|this| motion.into_iter().try_for_each(|change| this.change(change)))?;
        self.edit(Record::Baseline(baseline.clone()))?;
        self.set_warm_starts(scene.warm_starts().to_vec())?;
        self.record(Record::Time(*time))
    }
}
