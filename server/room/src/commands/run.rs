//! Pausing, stepping, and going back to the start.

use springroom_protocol::{Code, MassPatch, Outcome, Refusal};

use super::Transaction;
use crate::record::{Record, Run};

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
    pub fn correct_step(&mut self) -> Result<(), Refusal> {
        self.room.state.step_correction().map_or(Ok(()), |change| self.record(Record::Change(change)))
    }

    pub(super) fn step(&mut self, count: u32) -> Result<Outcome, Refusal> {
        self.record(Record::Run(Run::Paused))?;
        self.correct_step()?;
        self.back_up();
        let (count, before) = (u64::from(count), self.work);
        let mut taken = 0;
        let ran = self.room.state.advance(|progress| {
            (taken, self.work) = (progress.steps, before + progress.work + progress.steps * WORK_OF_A_STEP);
            taken < count && self.work < MOST_WORK
        });
        let blow_up = ran.err();
        if blow_up.is_none() && taken < count {
            let advice = "ask for fewer at a time, or use `springroom run`";
            return Err(Code::Limit
                .because(format!("{count} steps are more than the {taken} that fit in one request; {advice}")));
        }
        self.effects.rewound |= blow_up.is_some();
        // This also stamps the journal with the new step, so that the answer waits for the steps to be stored.
        self.record(Record::Run(blow_up.clone().map_or(Run::Paused, Run::BlownUp)))?;
        Ok(Outcome { blow_up, ..Outcome::default() })
    }

    pub(super) fn back_to_start(&mut self) -> Result<(), Refusal> {
        self.let_everyone_go()?;
        let motion = |&[x, y, vx, vy]: &[f64; 4]| MassPatch {
            x: Some(x),
            y: Some(y),
            vx: Some(vx),
            vy: Some(vy),
            ..MassPatch::default()
        };
        let edits = self.state().start().iter().map(|(&id, start)| (id, motion(start))).collect();
        self.set_start()?;
        self.set_masses(edits, |_| true)?;
        self.pause()
    }

    pub(super) fn set_start(&mut self) -> Result<(), Refusal> {
        self.edit(Record::Start(self.state().start().keys().map(|&id| (id, None)).collect()))?;
        self.record(Record::Time(0.0))
    }
}
