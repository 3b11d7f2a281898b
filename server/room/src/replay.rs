//! Plays a room's past forwards. [`StoredRoom::moment`] starts again from the checkpoint for each moment; this takes each
//! solver step once.

use springroom_physics::{ENGINE_VERSION, Progress};

use crate::record::Record;
use crate::state::{RebuildError, State};
use crate::stored::{Moment, StoredRoom};

/// The caller is asked whether to go on after so many steps.
const STRIDE: u64 = 16;

pub struct Replay {
    stored: StoredRoom,
    state: State,
    /// How many entries have been applied.
    applied: usize,
    is_exact: bool,
}

impl Replay {
    pub fn new(stored: StoredRoom) -> Result<Self, RebuildError> {
        Ok(Self { state: State::rebuild(&stored.checkpoint, [])?, stored, applied: 0, is_exact: true })
    }

    /// Goes on to `at`, which is no earlier than the last moment asked for. Between two solver steps the masses are part
    /// of the way, as in frames, so the result is for showing and not for running.
    ///
    /// `go_on` is told the cost of each piece of work, as [`Progress::cost`] has it. If it says no, this gives `None`.
    pub fn moment(&mut self, at: u64, mut go_on: impl FnMut(u64) -> bool) -> Result<Option<Moment>, RebuildError> {
        let mut lead = 0.0;
        while let Some(entry) = self.stored.entries.get(self.applied).cloned() {
            self.is_exact &= entry.engine == ENGINE_VERSION;
            if entry.at > at {
                // The steps between two entries are taken to be evenly spread.
                let start = (self.stored.checkpoint.at(), self.stored.checkpoint.steps());
                let (then, step) =
                    self.stored.entries[..self.applied].last().map_or(start, |last| (last.at, last.step));
                let share = at.saturating_sub(then) as f64 / entry.at.saturating_sub(then).max(1) as f64;
                let steps = entry.step.saturating_sub(step) as f64 * share;
                if !self.step_to(step + steps.ceil() as u64, &mut go_on)? {
                    return Ok(None);
                }
                lead = steps.ceil() - steps;
                break;
            }
            let size: usize = entry.records.iter().map(Record::size).sum();
            if !(self.step_to(entry.step, &mut go_on)? && go_on(size as u64)) {
                return Ok(None);
            }
            for record in &entry.records {
                self.state.apply(record)?;
            }
            self.applied += 1;
        }
        let mut moment = self.state.moment();
        if lead > 0.0 {
            moment.scene = self.state.instrumented().scene_before(lead);
        }
        Ok(Some(moment))
    }

    fn step_to(&mut self, step: u64, go_on: &mut impl FnMut(u64) -> bool) -> Result<bool, RebuildError> {
        loop {
            let from = self.state.simulation().steps();
            let to = step.min(from + STRIDE);
            let Progress { work, .. } = self.state.catch_up(to, self.is_exact)?;
            if !go_on(work + (to - from) * Progress::WORK_OF_A_STEP) {
                return Ok(false);
            }
            if to == step {
                return Ok(true);
            }
        }
    }
}
