//! Pausing, stepping, and going back to the start.

use std::collections::BTreeSet;

use springroom_physics::Progress;
use springroom_protocol::{
    BlowUp, Change, Code, Driver, Id, MassPatch, Outcome, Patch, Refusal, SettingsPatch, SpringPartsPatch, SpringPatch,
};

use super::Transaction;
use super::transaction::next;
use crate::record::{Motion, Record, Run};

/// The solver work that the `step`s in one request may do: about two seconds' worth. The room waits meanwhile.
const MOST_WORK: u64 = 400_000_000;
/// What a step costs however small its scene is, in the same unit.
const WORK_OF_A_STEP: u64 = 50;

impl Transaction<'_> {
    /// Leaves a blow-up on show.
    pub(super) fn pause(&mut self) -> Result<(), Refusal> {
        if self.state().is_running() { self.record(Record::Run(Run::Paused)) } else { Ok(()) }
    }

    /// Brings an automatic time step up to date. It is the room's doing, so nobody undoes it.
    fn correct_step(&mut self) -> Result<(), Refusal> {
        self.room.state.step_correction().map_or(Ok(()), |change| self.record(Record::Change(change)))
    }

    /// Takes solver steps while `go_on` says so, and applies what happens in them. After a blow-up the room is paused.
    pub fn advance(&mut self, mut go_on: impl FnMut(&Progress) -> bool) -> Result<(Progress, Option<BlowUp>), Refusal> {
        self.correct_step()?;
        let mut done = Progress::default();
        loop {
            match self.room.state.advance(|leg| go_on(&done.then(leg))) {
                Ok(leg) => done = done.then(&leg),
                Err(blow_up) => {
                    self.effects.rewound = true;
                    self.record(Record::Run(Run::BlownUp(blow_up.clone())))?;
                    return Ok((done, Some(blow_up)));
                }
            }
            if !self.see_to_happenings() {
                return Ok((done, None));
            }
        }
    }

    /// Returns whether anything had happened. None of it is anyone's to undo.
    fn see_to_happenings(&mut self) -> bool {
        let (undoable, mut eventful) = (std::mem::replace(&mut self.undoable, false), false);
        while let Some(changes) = self.room.state.consequences(|| next(self.room.next_id)) {
            eventful = true;
            // Only a room that is full refuses any, and then the food does not appear or the worm does not grow.
            _ = changes.into_iter().try_for_each(|change| match change {
                Change::Add { masses, springs } => self.add(masses, springs),
                Change::Remove { masses, springs } => {
                    self.remove(&BTreeSet::from_iter(masses), BTreeSet::from_iter(springs))
                }
                other => self.change(other),
            });
        }
        self.undoable = undoable;
        eventful
    }

    pub(super) fn step(&mut self, count: u32) -> Result<Outcome, Refusal> {
        self.back_up();
        let (count, before) = (u64::from(count), self.work);
        let work = |progress: &Progress| before + progress.work + progress.steps * WORK_OF_A_STEP;
        let (progress, blow_up) = self.advance(|progress| progress.steps < count && work(progress) < MOST_WORK)?;
        self.work = work(&progress);
        if blow_up.is_none() {
            if progress.steps < count {
                let (taken, advice) = (progress.steps, "ask for fewer at a time, or use `springroom run`");
                return Err(Code::Limit
                    .because(format!("{count} steps are more than the {taken} that fit in one request; {advice}")));
            }
            // This also stamps the journal with the new step, so that the answer waits for the steps to be stored.
            self.record(Record::Run(Run::Paused))?;
        }
        Ok(Outcome { blow_up, ..Outcome::default() })
    }

    pub(super) fn back_to_start(&mut self) -> Result<(), Refusal> {
        self.let_everyone_go()?;
        let (state, scene) = (self.state(), self.state().scene());
        let rewind = |(&id, &[x, y, vx, vy, clock]): (&Id, &Motion)| {
            let driven = scene.mass(id).is_some_and(|mass| mass.parts.driver != Driver::None);
            (id, MassPatch::motion([x, y, vx, vy], driven.then_some(clock)))
        };
        let masses = state.start().iter().map(rewind).collect();
        let parts = SpringPartsPatch { broken: Some(false), ..SpringPartsPatch::default() }.into();
        let mended = SpringPatch { parts, ..SpringPatch::default() };
        let links =
            scene.springs_with_parts().filter(|link| link.parts.broken).map(|link| (link.id, mended.clone())).collect();
        let (now, mut clocks) =
            (SettingsPatch::clocks_of(scene.settings()), state.start_clocks().cloned().unwrap_or_default());
        clocks.retain(|index, value| now.get(index).as_ref() != Some(value));

        self.set_start()?;
        self.set_masses(masses, |_| true)?;
        self.change(links)?;
        self.change(clocks.into())?;
        self.pause()
    }

    pub(super) fn set_start(&mut self) -> Result<(), Refusal> {
        self.edit(Record::Start(self.state().start().keys().map(|&id| (id, None)).collect()))?;
        self.edit(Record::StartClocks(None))?;
        self.record(Record::Time(0.0))
    }
}
