//! Whole scenes: opening and inserting.

use springroom_protocol::{Code, Insert, Objects, Outcome, Patch, Point, Refusal, Scene, SettingsPatch, xsp};

use super::Transaction;
use super::arrange::middle_of;
use crate::gait::fit;
use crate::record::{Record, Run};

impl Transaction<'_> {
    pub(super) fn insert(&mut self, insert: &Insert) -> Result<Outcome, Refusal> {
        let xsp::File { scene, warnings, .. } = xsp::parse(&insert.xsp, self.limits())?;
        self.add_scene(&scene, insert.at, warnings)
    }

    pub(super) fn insert_fitted(&mut self, insert: &Insert) -> Result<Outcome, Refusal> {
        let xsp::File { scene, warnings, .. } = xsp::parse(&insert.xsp, self.limits())?;
        let fitted = fit(&scene, self.state().scene())?;
        self.add_scene(&fitted, insert.at, warnings)
    }

    fn add_scene(&mut self, scene: &Scene, at: Option<Point>, warnings: Vec<xsp::Warning>) -> Result<Outcome, Refusal> {
        let mut objects: Objects = scene.objects().collect();
        if let Some(at) = at {
            let from = middle_of(scene.masses(), scene.notes());
            let masses = objects.masses.iter_mut().map(|mass| (&mut mass.x, &mut mass.y));
            for (x, y) in masses.chain(objects.notes.iter_mut().map(|note| (&mut note.x, &mut note.y))) {
                (*x, *y) = (*x - from.x + at.x, *y - from.y + at.y);
            }
        }
        let new_ids = self.add_copies(objects)?;
        Ok(Outcome { ids: Some(new_ids.into_values().collect()), warnings: Some(warnings), ..Outcome::default() })
    }

    pub(super) fn open(&mut self, text: &str) -> Result<Outcome, Refusal> {
        let xsp::File { scene, warnings, .. } = xsp::parse(text, self.limits())?;
        self.start_over(&scene)?;
        Ok(Outcome { warnings: Some(warnings), ..Outcome::default() })
    }

    /// Pauses, and replaces the scene with a copy of `scene` under new ids.
    pub fn start_over(&mut self, scene: &Scene) -> Result<(), Refusal> {
        if self.is_bound_by_locks() {
            return Err(Code::Locked.because("parts of this scene are locked, so only a host can replace it"));
        }
        self.forget_race()?;
        self.unguarded(|this| {
            this.remove(this.state().scene().objects().map(|object| object.id()).collect())?;
            this.set_start()?;
            let new_ids = this.add_copies(scene.objects().collect())?;
            let centre = scene.settings().centre.map(|centre| new_ids[&centre]);
            this.change(SettingsPatch { centre: Some(centre), ..SettingsPatch::of(scene.settings()) }.into())?;
            this.set_warm_starts(scene.renumbered_warm_starts(|id| new_ids.get(&id).copied()))?;
            this.record(Record::Run(Run::Paused))
        })?;
        // Controls that come with locks of their own are meant to pass them.
        if !self.is_bound_by_locks() {
            self.note_control_authors(self.state().scene().controls().map(|control| control.id).collect())?;
        }
        self.note_own_locks()
    }
}
