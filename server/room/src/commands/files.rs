//! Whole scenes: opening, inserting, saving and restoring.

use std::sync::Arc;

use springroom_protocol::{Code, Insert, Mass, Outcome, Patch, Refusal, Scene, SettingsPatch, xsp};

use super::Transaction;
use super::arrange::middle;
use crate::record::{Record, Run, motion_of};
use crate::undo::WHOLE;

impl Transaction<'_> {
    pub(super) fn insert(&mut self, insert: &Insert) -> Result<Outcome, Refusal> {
        let xsp::File { scene, warnings, .. } = xsp::parse(&insert.xsp, self.limits())?;
        let from = middle(scene.masses().map(motion_of));
        let place = |mass: &Mass| match insert.at {
            Some(at) => Mass { x: mass.x - from.x + at.x, y: mass.y - from.y + at.y, ..mass.clone() },
            None => mass.clone(),
        };
        let new_ids = self.add_copies(scene.masses().map(place).collect(), scene.springs().cloned().collect())?;
        Ok(Outcome { ids: Some(new_ids.into_values().collect()), warnings: Some(warnings), ..Outcome::default() })
    }

    pub(super) fn open(&mut self, text: &str) -> Result<Outcome, Refusal> {
        let xsp::File { scene, warnings, .. } = xsp::parse(text, self.limits())?;
        self.start_over(&scene)?;
        Ok(Outcome { warnings: Some(warnings), ..Outcome::default() })
    }

    /// Pauses, and replaces the scene with a copy of `scene` under new ids.
    pub(super) fn start_over(&mut self, scene: &Scene) -> Result<(), Refusal> {
        self.clear()?;
        let new_ids = self.add_copies(scene.masses().cloned().collect(), scene.springs().cloned().collect())?;
        let centre = scene.settings().centre.map(|centre| new_ids[&centre]);
        self.change(SettingsPatch { centre: Some(centre), ..SettingsPatch::of(scene.settings()) }.into())?;
        self.record(Record::Run(Run::Paused))
    }

    pub(super) fn save_state(&mut self) -> Result<(), Refusal> {
        self.record(Record::SavedState(Some(Arc::new(self.state().scene().clone()))))
    }

    /// The objects come back under their own ids: they are the same ones.
    pub(super) fn restore_state(&mut self) -> Result<(), Refusal> {
        let scene = self.state().saved_state().cloned();
        let scene = scene.ok_or_else(|| Code::NothingToDo.because("no state has been saved in this room"))?;
        self.clear()?;
        self.add(scene.masses().cloned().collect(), scene.springs().cloned().collect())?;
        let ids = scene.masses().map(|mass| mass.id).chain(scene.springs().map(|spring| spring.id));
        self.effects.undo.claims.extend(ids.map(|id| ((id, WHOLE), None)));
        self.change(SettingsPatch::of(scene.settings()).into())
    }

    fn clear(&mut self) -> Result<(), Refusal> {
        let masses = self.state().scene().masses().map(|mass| mass.id).collect();
        self.remove(&masses, Default::default())?;
        self.set_start()
    }
}
