//! A scene in motion.

use std::collections::{BTreeSet, VecDeque};

use springroom_protocol::{BlowUp, Change, DEFAULT_TIME_STEP, Id, Mass, Scene, SceneError};

use crate::blow_up::{CHECK_EVERY, Watch};
use crate::engine::{Engine, Stepped};
use crate::forces::Tether;
use crate::machine::{Crew, Machine};
use crate::measure::{Meter, Subject};
use crate::parts::Happening;
use crate::stability;

/// How far one call of [`Simulation::advance`] has come.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    pub steps: u64,
    pub time: f64,
    /// A measure of the processor time spent that is the same on every machine: about one for each mass or spring in
    /// each evaluation of the forces.
    pub work: u64,
    /// The length of the last step.
    pub last_step: f64,
}

impl Progress {
    /// What a step costs however small its scene is, in the unit of [`Self::work`].
    pub const WORK_OF_A_STEP: u64 = 50;

    /// [`Self::work`], and what the steps themselves cost.
    pub fn cost(&self) -> u64 {
        self.work + self.steps * Self::WORK_OF_A_STEP
    }

    /// This and then `next`, together.
    pub fn then(&self, next: &Self) -> Self {
        let last_step = if next.steps > 0 { next.last_step } else { self.last_step };
        Self { steps: self.steps + next.steps, time: self.time + next.time, work: self.work + next.work, last_step }
    }
}

/// Who sees to what a step reports, such as a link that snaps.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The simulation edits its own scene, and goes on.
    Alone,
    /// It stops, and leaves that to its caller.
    Reporting,
    /// The edits are in the journal that is being replayed.
    Replaying,
}

/// A scene, and the solver's state for it. Between calls, [`Self::scene`] is always up to date.
#[derive(Debug, Clone)]
pub struct Simulation {
    scene: Scene,
    /// `None` after edits that the arrays had better not follow in place. They are then built when next needed.
    engine: Option<Engine>,
    machine: Machine,
    /// Whether anything has changed since the last step.
    edited: bool,
    /// A count of the edits.
    revision: u64,
    meter: Meter,
    held: BTreeSet<Id>,
    tethers: Vec<Tether>,
    watch: Watch,
    /// What the last step reported, and nobody has seen to yet.
    happenings: VecDeque<Happening>,
    steps: u64,
    time: f64,
}

impl Simulation {
    pub fn new(scene: Scene) -> Self {
        Self::resume(scene, 0, 0.0)
    }

    /// Goes on with a scene that has already run for `steps` and `time`.
    pub fn resume(scene: Scene, steps: u64, time: f64) -> Self {
        let (held, tethers, watch, happenings, revision, meter, machine) = Default::default();
        Self {
            scene,
            engine: None,
            machine,
            edited: true,
            revision,
            meter,
            held,
            tethers,
            watch,
            happenings,
            steps,
            time,
        }
    }

    /// Gives it the instructions and threads to run on. They change its speed, and never a bit of its results.
    pub fn set_machine(&mut self, machine: &Machine) {
        self.machine = machine.clone();
        self.engine.iter_mut().for_each(|engine| engine.forces.crew.machine = machine.clone());
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The solver steps taken. It never goes back, not even after a blow-up.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts the steps up to `step` as taken, without moving anything.
    #[doc(hidden)]
    pub fn skip_to(&mut self, step: u64) {
        self.steps = self.steps.max(step);
    }

    /// Simulated time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the clock, and forgets the motion that led here: no blow-up goes back further.
    pub fn set_time(&mut self, time: f64) {
        (self.time, self.watch) = (time, Watch::default());
        self.touch();
        self.meter.restart();
    }

    /// It rises with every edit, hold and setting of the clock. While it and [`Self::steps`] stand still, so does all
    /// that can be measured.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn touch(&mut self) {
        (self.edited, self.revision) = (true, self.revision + 1);
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.meter
    }

    pub(crate) fn meter_mut(&mut self) -> &mut Meter {
        &mut self.meter
    }

    /// After an edit this prepares the engine as the next step will, which then does so again to the same effect.
    pub(crate) fn under_measurement(&mut self) -> (&mut Meter, Subject<'_>) {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        if self.edited && !self.meter.has_surveyed(self.revision) {
            engine.prepare(&self.scene, &self.held, &self.tethers);
        }
        let (scene, held, revision, time) = (&self.scene, &self.held, self.revision, self.time);
        (&mut self.meter, Subject { engine, scene, held, revision, time })
    }

    /// Edits the scene, whole or not at all, and returns the change that undoes the edit.
    pub fn apply(&mut self, change: &Change) -> Result<Change, SceneError> {
        let inverse = self.carry(change)?;
        self.watch.edited(change, self.steps);
        Ok(inverse)
    }

    /// As [`Self::apply`], for the passing positions of a drag: a blow-up does not keep them as it keeps edits.
    #[doc(hidden)]
    pub fn carry(&mut self, change: &Change) -> Result<Change, SceneError> {
        let inverse = self.scene.apply(change)?;
        self.touch();
        self.engine.take_if(|engine| !engine.follow(change, &inverse, &self.scene, &self.held));
        Ok(inverse)
    }

    /// Holds a mass still, as if it were a nail, or lets it go on with the velocity that it had.
    pub fn hold(&mut self, id: Id, held: bool) {
        let changed = if held { self.held.insert(id) } else { self.held.remove(&id) };
        if changed {
            self.touch();
        }
        self.engine.iter_mut().for_each(|engine| engine.refresh(id, &self.scene, &self.held));
    }

    /// Replaces the springs that tie masses to pointers.
    pub fn set_tethers(&mut self, tethers: Vec<Tether>) {
        if tethers != self.tethers {
            self.touch();
        }
        self.tethers = tethers;
    }

    /// The longest of 0.025 and its halves that is stable and accurate for the scene's stiffness and damping.
    pub fn accurate_step(&mut self) -> f64 {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        let springs = engine.forces.springs.weigh(&engine.bodies);
        stability::accurate_step(&engine.bodies, springs, &self.scene, DEFAULT_TIME_STEP)
    }

    /// The ids of the masses, and their positions a `share` of the last step ago: 0 is now, and 1 is before the step.
    pub fn positions(&mut self, share: f64) -> (&[Id], impl Iterator<Item = [f64; 2]>) {
        let engine = &*self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        let (now, before) = (&engine.state.position, &engine.previous.position);
        let blend =
            move |index: usize| [0, 1].map(|axis| now[axis][index] + share * (before[axis][index] - now[axis][index]));
        (engine.bodies.sorted_ids(), engine.bodies.in_order().map(blend))
    }

    /// Takes `count` steps. On a blow-up, the motion goes back to before it began.
    pub fn run(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.take_all(Mode::Alone, |progress| (progress.steps < count).then_some(f64::INFINITY))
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
        self.take_all(Mode::Alone, |progress| {
            Some(duration - progress.time).filter(|&left| left > slack && go_on(progress)).map(|left| left + slack)
        })
    }

    /// Takes steps for as long as `go_on` says, which is asked before each. It also stops after a step in which
    /// something happens that edits the scene; [`Self::consequences`] then gives those edits.
    pub fn advance(&mut self, mut go_on: impl FnMut(&Progress) -> bool) -> Result<Progress, BlowUp> {
        self.take_steps(Mode::Reporting, |progress| go_on(progress).then_some(f64::INFINITY))
    }

    /// Takes `count` steps that are known to have gone well before. Only an overflow stops it, and their
    /// consequences are left to the caller, who has them on record.
    #[doc(hidden)]
    pub fn replay(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.take_all(Mode::Replaying, |progress| (progress.steps < count).then_some(f64::INFINITY))
    }

    /// The edits that follow from the next thing that happened in the last step, such as a link snapping or a worm
    /// growing. Apply them before asking again. New objects take their ids from `new_id`.
    pub fn consequences(&mut self, new_id: impl FnMut() -> Id) -> Option<Vec<Change>> {
        Some(self.happenings.pop_front()?.changes(&self.scene, new_id))
    }

    fn crew(&mut self) -> Crew {
        self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine)).forces.crew.clone()
    }

    /// As [`Self::take_steps`], but the threads stay awake from one step to the next.
    fn take_all(
        &mut self,
        mode: Mode,
        mut next: impl FnMut(&Progress) -> Option<f64> + Send,
    ) -> Result<Progress, BlowUp> {
        if next(&Progress::default()).is_none() {
            return Ok(Progress::default());
        }
        self.crew().enter(|| self.take_steps(mode, next))
    }

    /// `next` gives the longest that the next step may be, or `None` to stop.
    fn take_steps(&mut self, mode: Mode, mut next: impl FnMut(&Progress) -> Option<f64>) -> Result<Progress, BlowUp> {
        // Kahan's sum, so that a million steps of 0.025 make 25,000.
        let (mut progress, mut lost) = (Progress::default(), 0.0);
        let mut longest = next(&progress);
        while let Some(at_most) = longest {
            let Stepped { h, work, .. } = self.crew().enter(|| self.step(at_most, mode));
            let time = progress.time + (h - lost);
            lost = (time - progress.time) - (h - lost);
            progress = Progress { steps: progress.steps + 1, time, work: progress.work + work, last_step: h };

            let eventful = !self.happenings.is_empty();
            longest = if eventful && mode == Mode::Reporting { None } else { next(&progress) };
            if longest.is_none() || eventful {
                self.check()?;
                self.write_back();
            } else if progress.steps % CHECK_EVERY == 0 {
                self.check()?;
            }
            if mode == Mode::Alone {
                self.see_to_happenings();
            }
        }
        Ok(progress)
    }

    fn step(&mut self, at_most: f64, mode: Mode) -> Stepped {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held, &self.machine));
        if std::mem::take(&mut self.edited) {
            engine.prepare(&self.scene, &self.held, &self.tethers);
            self.watch.resume(engine, self.scene.settings(), self.steps, self.time);
        }
        let (scene, held, revision) = (&self.scene, &self.held, self.revision);
        let gauge = self.meter.before_step(&Subject { engine, scene, held, revision, time: self.time });
        let mut stepped = engine.step(at_most, gauge);
        self.watch.stepped(&stepped, mode != Mode::Replaying);
        (self.steps, self.time) = (self.steps + 1, self.time + stepped.h);
        stepped.work += self.meter.after_step(&Subject { engine, scene, held, revision, time: self.time });
        self.happenings.clear();
        self.happenings.extend(engine.happenings.iter().filter(|_| mode != Mode::Replaying));
        stepped
    }

    fn check(&mut self) -> Result<(), BlowUp> {
        let Some(engine) = self.engine.take_if(|engine| !self.watch.check(engine, self.steps, self.time)) else {
            return Ok(());
        };
        let (blow_up, time) = std::mem::take(&mut self.watch).recover(&engine, &mut self.scene, self.steps);
        self.set_time(time);
        self.happenings.clear();
        Err(blow_up)
    }

    /// Brings the scene up to date with the arrays. A held mass keeps the velocity that it will go on with.
    fn write_back(&mut self) {
        let Some(engine) = &self.engine else { return };
        let motion = |rank, mass: &Mass| {
            let index = engine.bodies.index_at(rank);
            let held = !engine.bodies.is_free(index) && self.held.contains(&mass.id);
            if held { [mass.x, mass.y, mass.vx, mass.vy] } else { engine.state.get(index) }
        };
        self.scene.set_motion(motion, engine.integrator.time_step);
        if !engine.forces.parts.is_empty() {
            engine.memory.write_to(&mut self.scene);
        }
    }

    fn see_to_happenings(&mut self) {
        while !self.happenings.is_empty() {
            let mut ids = (self.scene.last_id().0 + 1..).map(Id);
            for change in self.consequences(|| ids.next().unwrap_or_default()).unwrap_or_default() {
                self.apply(&change).expect("consequences are made to fit the scene");
            }
        }
    }
}
