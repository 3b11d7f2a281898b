//! Taking steps, and dealing with what they report.

use springroom_protocol::{BlowUp, Change, Delta, Id, Mass};

use super::progress::Clock;
use super::{FinishLine, Progress, Simulation};
use crate::blow_up::CHECK_EVERY;
use crate::engine::{Engine, StepReport};
use crate::machine::Executor;
use crate::measure::Subject;
use crate::solid::Solid;

/// What becomes of a step's events, such as a link that snaps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EventPolicy {
    /// The simulation edits its own scene, and goes on.
    Apply,
    /// It stops, and leaves the edits to its caller.
    Report,
    /// The edits are in the journal that is being replayed.
    Discard,
}

impl Simulation {
    /// Takes `count` steps. On a blow-up, the motion goes back to before it began.
    pub fn run(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.take_steps_in_pool(EventPolicy::Apply, |progress| (progress.steps < count).then_some(f64::INFINITY))
    }

    /// Runs for exactly `duration`, shortening the last step if it would go past.
    pub fn run_for(&mut self, duration: f64) -> Result<Progress, BlowUp> {
        self.run_while(duration, |_| true)
    }

    /// As [`Self::run_for`], but stops early if `go_on` says so, which is asked before each step. `duration` may be
    /// infinite.
    pub fn run_while(
        &mut self,
        duration: f64,
        mut go_on: impl FnMut(&Progress) -> bool + Send,
    ) -> Result<Progress, BlowUp> {
        // Rounding must neither shorten the last of a whole number of steps nor add a sliver after it.
        let slack = duration.min(f64::MAX) * 1e-12;
        self.take_steps_in_pool(EventPolicy::Apply, |progress| {
            Some(duration - progress.time).filter(|&left| left > slack && go_on(progress)).map(|left| left + slack)
        })
    }

    /// Takes steps for as long as `go_on` says, which is asked before each. It also stops after a step in which
    /// something happens that edits the scene; [`Self::consequences`] then gives those edits.
    pub fn advance(&mut self, mut go_on: impl FnMut(&Progress) -> bool) -> Result<Progress, BlowUp> {
        self.take_steps(EventPolicy::Report, |progress| go_on(progress).then_some(f64::INFINITY))
    }

    /// Takes `count` steps that are known to have gone well before. Only an overflow stops it, and their
    /// consequences are left to the caller, who has them on record.
    #[doc(hidden)]
    pub fn replay(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.take_steps_in_pool(EventPolicy::Discard, |progress| (progress.steps < count).then_some(f64::INFINITY))
    }

    /// The edits that follow from the next thing that happened in the last step, such as a link snapping or a worm
    /// growing. Apply them before asking again. New objects take their ids from `new_id`.
    pub fn consequences(&mut self, new_id: impl FnMut() -> Id) -> Option<Vec<Change>> {
        Some(self.event_deltas(new_id)?.into_iter().filter_map(|delta| delta.split().0).collect())
    }

    /// As [`Self::consequences`], for objects of any kind.
    pub fn event_deltas(&mut self, new_id: impl FnMut() -> Id) -> Option<Vec<Delta>> {
        Some(self.events.pop_front()?.changes(&self.scene, new_id))
    }

    pub(super) fn executor(&mut self) -> Executor {
        self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine)).executor.clone()
    }

    /// As [`Self::take_steps`], but the threads stay awake from one step to the next.
    fn take_steps_in_pool(
        &mut self,
        policy: EventPolicy,
        mut next: impl FnMut(&Progress) -> Option<f64> + Send,
    ) -> Result<Progress, BlowUp> {
        if next(&Progress::default()).is_none() {
            return Ok(Progress::default());
        }
        if policy == EventPolicy::Apply {
            self.follow_auto_step();
        }
        self.executor().enter(|| self.take_steps(policy, next))
    }

    /// `next` gives the longest that the next step may be, or `None` to stop.
    fn take_steps(
        &mut self,
        policy: EventPolicy,
        mut next: impl FnMut(&Progress) -> Option<f64>,
    ) -> Result<Progress, BlowUp> {
        let (mut progress, mut clock) = (Progress::default(), Clock::default());
        let mut longest = next(&progress);
        while let Some(at_most) = longest {
            let StepReport { h, work, .. } = self.executor().enter(|| self.step(at_most, policy));
            clock.advance(h);
            progress =
                Progress { steps: progress.steps + 1, time: clock.time, work: progress.work + work, last_step: h };

            let eventful = !self.events.is_empty();
            longest = if eventful && policy == EventPolicy::Report { None } else { next(&progress) };
            if longest.is_none() || eventful {
                self.check()?;
                self.write_back();
            } else if progress.steps % CHECK_EVERY == 0 {
                self.check()?;
            }
            if eventful && policy == EventPolicy::Apply {
                self.apply_events();
                self.follow_auto_step();
            }
        }
        Ok(progress)
    }

    /// The engine, brought up to date with the edits since the last step.
    #[inline]
    pub(super) fn prepare_to_step(&mut self) -> &Engine {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        if self.edited {
            self.edited = false;
            engine.prepare(&self.scene, &self.held, &self.tethers);
            engine.press(&self.scene, &self.keys);
            self.finish_line = self.is_timing.then(|| FinishLine::of(&self.scene, &engine.bodies)).flatten();
            self.detector.resume(engine, self.scene.settings(), self.steps, self.time);
        }
        engine
    }

    pub(super) fn step(&mut self, at_most: f64, policy: EventPolicy) -> StepReport {
        self.prepare_to_step();
        let engine = self.engine.as_mut().expect("it has just been prepared");
        let (scene, revision) = (&self.scene, self.revision);
        let observer = self.meter.before_step(&Subject { engine, scene, revision, time: self.time });
        let mut report = engine.step(at_most, observer);
        self.has_moved |= !report.is_skipped;
        self.steps += 1;
        self.time += report.h;
        report.work += self.meter.after_step(&Subject { engine, scene, revision, time: self.time });

        let is_replay = policy == EventPolicy::Discard;
        self.detector.note_step(&report, !is_replay);
        self.events.clear();
        if !is_replay {
            self.events.extend(&engine.events);
            if let Some(line) = &self.finish_line {
                self.events.extend(line.events(engine, self.time, report.h));
            }
        }
        report
    }

    /// After a blow-up, puts the scene back to before it began and drops the engine.
    pub(super) fn check(&mut self) -> Result<(), BlowUp> {
        let Some(engine) = &self.engine else { return Ok(()) };
        if self.detector.check(engine, self.steps, self.time) {
            return Ok(());
        }
        let (blow_up, time) = std::mem::take(&mut self.detector).recover(engine, &mut self.scene, self.steps);
        self.engine = None;
        self.set_time(time);
        self.events.clear();
        Err(blow_up)
    }

    /// Brings the scene up to date with the arrays. A held mass keeps the velocity that it will go on with.
    pub(super) fn write_back(&mut self) {
        let Some(engine) = self.engine.as_mut().filter(|_| std::mem::take(&mut self.has_moved)) else { return };
        let motion = |rank, mass: &Mass| {
            let index = engine.bodies.index_at(rank);
            engine.state.prefetch_after(index);
            let held = !engine.bodies.is_free(index) && self.held.contains(&mass.id);
            if held { [mass.x, mass.y, mass.vx, mass.vy] } else { engine.state.get(index) }
        };
        self.scene.set_motion(motion, engine.integrator.time_step);
        self.scene.set_warm_starts(engine.solid().map(Solid::warm_starts).unwrap_or_default());
        if !engine.auxiliary.is_in(&self.scene) {
            engine.auxiliary.write_to(&mut self.scene);
        }
        engine.auxiliary.strokes.is_saved = true;
    }

    fn apply_events(&mut self) {
        while !self.events.is_empty() {
            let mut ids = (self.scene.last_id().0 + 1..).map(Id);
            for delta in self.event_deltas(|| ids.next().unwrap_or_default()).unwrap_or_default() {
                self.apply_delta(&delta).expect("consequences are made to fit the scene");
            }
        }
    }
}
