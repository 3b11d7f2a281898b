//! Bringing back a scene that the room had before. Its objects keep their ids: they are the same ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use springroom_protocol::groups::MOTION;
use springroom_protocol::{
    Change, Code, Driver, MassPatch, Outcome, Patch, Refusal, Scene, SettingsPatch, SpringPatch,
};

use super::Transaction;
use crate::record::Record;
use crate::stored::Moment;

/// The part of the way `from` one object `to` another that is motion, or the part that is not.
fn difference<P: Patch>(from: &P::Target, to: &P::Target, is_wanted: impl Fn(bool) -> bool) -> Option<P> {
    let mut patch = P::between(from, to);
    patch.retain(|index, _| is_wanted(MOTION.contains(&P::PROPERTIES[index].name)));
    (!patch.is_empty()).then_some(patch)
}

/// The changes that give the objects in both scenes the motion of `to`, or its other values.
fn differences(from: &Scene, to: &Scene, motion: bool) -> [Change; 3] {
    let masses = to.masses().filter_map(|new| {
        let old = from.mass(new.id).filter(|&old| old != new)?;
        let is_nail = old.fixed && old.parts.driver == Driver::None;
        Some((new.id, difference::<MassPatch>(old, new, |moves| motion == (moves && !is_nail))?))
    });
    let springs = to.springs().filter_map(|new| {
        let old = from.spring(new.id).filter(|&old| old != new)?;
        Some((new.id, difference::<SpringPatch>(old, new, |moves| motion == moves)?))
    });
    let mut settings: SettingsPatch =
        difference(from.settings(), to.settings(), |moves| motion == moves).unwrap_or_default();
    // A step that the room picks is picked again.
    settings.time_step.take_if(|_| from.settings().auto_step && to.settings().auto_step);
    [masses.collect(), springs.collect(), settings.into()]
}

impl Transaction<'_> {
    pub(super) fn save_state(&mut self) -> Result<(), Refusal> {
        self.record(Record::SavedState(Some(Arc::new(self.state().scene().clone()))))
    }

    pub(super) fn restore_state(&mut self) -> Result<(), Refusal> {
        let scene = self.state().saved_state().map(|scene| Scene::clone(scene));
        let scene = scene.ok_or_else(|| Code::NothingToDo.because("no state has been saved in this room"))?;
        self.bring_back(&scene.into())
    }

    pub fn restore(&mut self, moment: &Moment) -> Result<Outcome, Refusal> {
        self.bring_back(moment)?;
        self.pause().map(|()| Outcome::default())
    }

    fn bring_back(&mut self, moment: &Moment) -> Result<(), Refusal> {
        self.cancel_drags()?;
        if self.is_bound_by_locks() {
            self.become_like(moment)
        } else {
            self.unguarded(|this| this.become_like(moment))
        }
    }

    /// Changes only what differs, so that a large room is not sent again and others keep what they can undo.
    fn become_like(&mut self, Moment { scene, time, start, origin }: &Moment) -> Result<(), Refusal> {
        let present = self.state().scene();
        let masses: BTreeSet<_> = present.masses().map(|mass| mass.id).filter(|&id| !scene.contains(id)).collect();
        let springs = present.springs().map(|link| link.id).filter(|&id| !scene.contains(id)).collect();
        self.remove(&masses, springs)?;

        let present = self.state().scene();
        let masses = scene.masses().filter(|mass| !present.contains(mass.id)).cloned().collect();
        let springs = scene.springs().filter(|link| !present.contains(link.id)).cloned().collect();
        self.add(masses, springs)?;

        let old_start = self.state().start();
        let starts = scene.masses().filter(|mass| start.contains_key(&mass.id) || old_start.contains_key(&mass.id));
        self.edit(Record::Start(starts.map(|mass| (mass.id, start.get(&mass.id).copied())).collect()))?;
        let [design, motion] = [false, true].map(|motion| differences(self.state().scene(), scene, motion));
        design.into_iter().try_for_each(|change| self.change(change))?;
        self.unguarded(|this| motion.into_iter().try_for_each(|change| this.change(change)))?;
        self.edit(Record::Origin(origin.clone()))?;
        self.record(Record::Time(*time))
    }
}
