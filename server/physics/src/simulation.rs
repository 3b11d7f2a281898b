//! A scene in motion.

use std::collections::BTreeSet;

use springroom_protocol::{BlowUp, Change, Id, Mass, Scene, SceneError};

use crate::blow_up::{CHECK_EVERY, Watch};
use crate::engine::Engine;
use crate::forces::Tether;
use crate::stability;

/// How far one call of [`Simulation::advance`] has come.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Progress {
    pub steps: u64,
    pub time: f64,
    /// A measure of the processor time spent that is the same on every machine: about one for each mass or spring in
    /// each evaluation of the forces.
    pub work: u64,
    /// The length of the last step.
    pub last_step: f64,
}

/// A scene, and the solver's state for it. Between calls, [`Self::scene`] is always up to date.
#[derive(Debug, Clone)]
pub struct Simulation {
    scene: Scene,
    /// `None` after an edit that the arrays cannot follow in place. They are then built when next needed.
    engine: Option<Engine>,
    /// Whether anything has changed since the last step.
    edited: bool,
    held: BTreeSet<Id>,
    tethers: Vec<Tether>,
    watch: Watch,
    steps: u64,
    time: f64,
}

impl Simulation {
    pub fn new(scene: Scene) -> Self {
        Self::resume(scene, 0, 0.0)
    }

    /// Goes on with a scene that has already run for `steps` and `time`.
    pub fn resume(scene: Scene, steps: u64, time: f64) -> Self {
        let (held, tethers, watch) = Default::default();
        Self { scene, engine: None, edited: true, held, tethers, watch, steps, time }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The solver steps taken. It never goes back, not even after a blow-up.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Counts the steps up to `step` as taken, without moving anything.
    pub fn skip_to(&mut self, step: u64) {
        self.steps = self.steps.max(step);
    }

    /// Simulated time.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Sets the clock, and forgets the motion that led here: no blow-up goes back further.
    pub fn set_time(&mut self, time: f64) {
        (self.time, self.watch, self.edited) = (time, Watch::default(), true);
    }

    /// Edits the scene, whole or not at all, and returns the change that undoes the edit.
    pub fn apply(&mut self, change: &Change) -> Result<Change, SceneError> {
        let inverse = self.carry(change)?;
        self.watch.edited(change, self.steps);
        Ok(inverse)
    }

    /// As [`Self::apply`], for the passing positions of a drag: a blow-up does not keep them as it keeps edits.
    pub fn carry(&mut self, change: &Change) -> Result<Change, SceneError> {
        let inverse = self.scene.apply(change)?;
        self.edited = true;
        match (change, &mut self.engine) {
            (Change::SetMasses { masses }, _) => masses.iter().for_each(|edit| self.refresh_mass(edit.id)),
            (Change::SetSprings { springs }, Some(engine)) => {
                let changed = springs.iter().filter_map(|edit| self.scene.spring(edit.id));
                changed.for_each(|spring| engine.forces.springs.update(spring));
            }
            (Change::Add { masses, springs }, Some(engine)) if engine.can_append(masses, springs) => {
                engine.append(masses.iter(), springs.iter(), &self.held);
            }
            (Change::SetSettings { .. }, _) => {}
            _ => self.engine = None,
        }
        Ok(inverse)
    }

    fn refresh_mass(&mut self, id: Id) {
        if let (Some(engine), Some(mass)) = (&mut self.engine, self.scene.mass(id))
            && let Some(index) = engine.bodies.index_of(id)
        {
            engine.set_mass(index, mass, self.held.contains(&id));
        }
    }

    /// Holds a mass still, as if it were a nail, or lets it go on with the velocity that it had.
    pub fn hold(&mut self, id: Id, held: bool) {
        let changed = if held { self.held.insert(id) } else { self.held.remove(&id) };
        self.edited |= changed;
        self.refresh_mass(id);
    }

    /// Replaces the springs that tie masses to pointers.
    pub fn set_tethers(&mut self, tethers: Vec<Tether>) {
        self.edited |= tethers != self.tethers;
        self.tethers = tethers;
    }

    /// The longest of 0.025 and its halves that is stable and accurate for the scene's stiffness and damping.
    pub fn accurate_step(&mut self) -> f64 {
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held));
        stability::accurate_step(&engine.bodies, &engine.forces.springs, self.scene.settings())
    }

    /// The ids of the masses, and their positions a `share` of the last step ago: 0 is now, and 1 is before the step.
    pub fn positions(&mut self, share: f64) -> (&[Id], impl Iterator<Item = [f64; 2]>) {
        let engine = &*self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held));
        let (now, before) = (&engine.state.position, &engine.previous.position);
        let blend =
            move |index: usize| [0, 1].map(|axis| now[axis][index] + share * (before[axis][index] - now[axis][index]));
        (&engine.bodies.ids, (0..engine.bodies.len()).map(blend))
    }

    /// Takes `count` steps. On a blow-up, the motion goes back to before it began.
    pub fn run(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.advance(|progress| progress.steps < count)
    }

    /// Runs for exactly `duration`, shortening the last step if it would go past.
    pub fn run_for(&mut self, duration: f64) -> Result<Progress, BlowUp> {
        // Rounding must neither shorten the last of a whole number of steps nor add a sliver after it.
        let slack = duration * 1e-12;
        self.take_steps(true, |progress| {
            Some(duration - progress.time).filter(|&left| left > slack).map(|left| left + slack)
        })
    }

    /// Takes steps for as long as `go_on` says, which is asked before each.
    pub fn advance(&mut self, mut go_on: impl FnMut(&Progress) -> bool) -> Result<Progress, BlowUp> {
        self.take_steps(true, |progress| go_on(progress).then_some(f64::INFINITY))
    }

    /// Takes `count` steps that are known to have gone well before. Only an overflow stops it.
    pub fn replay(&mut self, count: u64) -> Result<Progress, BlowUp> {
        self.take_steps(false, |progress| (progress.steps < count).then_some(f64::INFINITY))
    }

    /// `next` gives the longest that the next step may be, or `None` to stop.
    fn take_steps(
        &mut self,
        watched: bool,
        mut next: impl FnMut(&Progress) -> Option<f64>,
    ) -> Result<Progress, BlowUp> {
        let mut progress = Progress::default();
        let Some(mut at_most) = next(&progress) else { return Ok(progress) };
        let engine = self.engine.get_or_insert_with(|| Engine::new(&self.scene, &self.held));
        if std::mem::take(&mut self.edited) {
            engine.prepare(self.scene.settings(), &self.tethers);
            self.watch.resume(engine, self.scene.settings(), self.steps, self.time);
        }
        // Kahan's sum, so that a million steps of 0.025 make 25,000.
        let mut lost = 0.0;
        loop {
            let stepped = engine.step(self.scene.settings(), at_most);
            self.watch.stepped(&stepped, watched);
            (self.steps, self.time) = (self.steps + 1, self.time + stepped.h);
            let time = progress.time + (stepped.h - lost);
            lost = (time - progress.time) - (stepped.h - lost);
            progress =
                Progress { steps: progress.steps + 1, time, work: progress.work + stepped.work, last_step: stepped.h };

            let more = next(&progress);
            let due = more.is_none() || progress.steps % CHECK_EVERY == 0;
            if due && !self.watch.check(engine, self.steps, self.time) {
                let (blow_up, time) = std::mem::take(&mut self.watch).recover(engine, &mut self.scene, self.steps);
                (self.time, self.engine, self.edited) = (time, None, true);
                return Err(blow_up);
            }
            let Some(longest) = more else { break };
            at_most = longest;
        }
        let motion = |index, mass: &Mass| {
            let waiting = !engine.bodies.is_free(index) && !mass.fixed;
            if waiting { [mass.x, mass.y, mass.vx, mass.vy] } else { engine.state.get(index) }
        };
        self.scene.set_motion(motion, engine.time_step);
        Ok(progress)
    }
}
