//! Training: trying gaits on copies of a creature, and the edit that gives it the best.

use std::collections::BTreeSet;

use springroom_protocol::{
    Batch, ChangeSprings, Code, Command, Delta, Id, NewTraining, Refusal, Role, Scene, Side, Spring, SpringPatch,
    Training, TrainingRecord, TrainingState,
};

use super::course::{Course, Halt};
use super::fit::take_wave;
use super::search::{Beat, Freedom, Gait, Search};
use super::trial::{Muscle, Plan, Trial};
use crate::locks;

pub const DEFAULT_TRIALS: u32 = 1000;
const MOST_TRIALS: u32 = 10_000;
/// One trial may take one in so many of the work of a whole training. This bounds how long it keeps a worker.
const TRIALS_IN_THE_WORK: u64 = 100;
/// The most cycles in a [natural time](Course::natural_time) to which training speeds a wave up. With no limit, each
/// training would double the speed again, and end in a buzz.
const FASTEST: f64 = 1.5;

/// One creature's training. It does as much work at a time as it is told to, and gives the same result however that
/// is divided.
pub struct Trainer {
    trial: Trial,
    search: Search,
    tunes_wave: bool,
    progress: Training,
    work: u64,
    most_work: u64,
}

/// The masses of the creature that `ids` are part of or, with none, of that which has the scene's first muscle.
fn find_creature(scene: &Scene, ids: &[Id]) -> Result<BTreeSet<Id>, Refusal> {
    if let Some(id) = ids.iter().find(|&&id| !scene.contains(id)) {
        return Err(Code::NoSuchObject.because(format!("there is no mass or spring {id}")));
    }
    let first_muscle = scene.springs_with_parts().find(|link| link.parts.muscle > 0.0).filter(|_| ids.is_empty());
    let objects = scene.objects_by_id(ids.iter().copied().chain(first_muscle.map(|link| link.id)));
    let seeds: Vec<_> = objects.flat_map(|object| object.references().chain([object.id()])).collect();
    let is_free = |id: &Id| scene.mass(*id).is_some_and(|mass| !mass.is_anchored());
    let masses = scene.creature_of(seeds.iter().copied().find(is_free));
    if seeds.iter().any(|id| is_free(id) && !masses.contains(id)) {
        return Err(Code::BadValue.because("these are parts of several creatures, and only one can train at a time"));
    }
    Ok(masses)
}

fn muscles_of(scene: &Scene, masses: &BTreeSet<Id>) -> Vec<Muscle> {
    let muscle = |link: &Spring| {
        let mut copy = link.clone();
        take_wave(&mut copy, scene.settings());
        Muscle { link: copy, follows_scene: !link.has_own_wave() }
    };
    scene.springs_of(masses).filter(|link| link.parts.muscle > 0.0 && !link.parts.broken).map(muscle).collect()
}

impl Trainer {
    /// Makes the first trial, which is of the gait that the creature has in `scene`. What `role` may not change stays
    /// as it is.
    pub fn new(scene: &Scene, asked: &NewTraining, role: Role, most_work: u64) -> Result<Self, Refusal> {
        let trials = asked.trials.unwrap_or(DEFAULT_TRIALS);
        if !(1..=MOST_TRIALS).contains(&trials) {
            return Err(Code::BadValue.because(format!("`trials` must be from 1 to {MOST_TRIALS}")));
        }
        let masses = find_creature(scene, &asked.ids)?;
        let mut muscles = muscles_of(scene, &masses);
        if muscles.is_empty() {
            return Err(Code::BadValue.because("there is nothing to train until the creature has a muscle"));
        }
        let beating = muscles.iter().filter(|it| it.link.parts.own_amplitude > 0.0);
        let speed = beating.map(|it| it.speed().abs()).fold(0.0, f64::max);
        if !(100.0 / speed).is_finite() {
            return Err(Code::BadValue.because("the creature's wave stands still; give it a speed and an amplitude"));
        }

        let (settings, course) = (scene.settings(), Course::on_ground(scene, masses));
        let towards = match asked.towards.unwrap_or(Side::None) {
            Side::None if course.centre_in(scene)[0] > settings.width / 2.0 => Side::Left,
            Side::None => Side::Right,
            side => side,
        };
        for muscle in muscles.iter_mut().filter(|it| it.link.parts.own_wall == towards) {
            // It would not turn round at the wall that it reached last.
            muscle.link.parts.own_wall = Side::None;
        }

        let may = |muscle: &Muscle, beat: Beat, with_wave: bool| {
            let delta = Delta::from_iter([(muscle.link.id, muscle.patch(beat, 0.5, with_wave))]);
            role >= Role::Host || locks::check(scene, &delta, None).is_ok()
        };
        let own = |muscle: &Muscle| Beat { strength: muscle.link.parts.muscle, phase: muscle.link.parts.muscle_phase };
        let other = |value: f64| if value == 1.0 { 0.5 } else { 1.0 };
        let size = course.size().max(f64::MIN_POSITIVE);
        let x = |id| scene.mass(id).map_or(0.0, |mass| mass.x);
        let freedom = |it: &Muscle| Freedom {
            strength: may(it, Beat { strength: other(own(it).strength), ..own(it) }, false),
            phase: may(it, Beat { phase: other(own(it).phase), ..own(it) }, false),
            place: (x(it.link.a).midpoint(x(it.link.b)) / size).clamp(-1e9, 1e9),
        };
        let freedoms: Vec<_> = muscles.iter().map(freedom).collect();
        // A slider for the scene's wave would do nothing to a creature that had a wave of its own.
        let is_controlled = scene.controls().any(|control| control.property.starts_with("wave_"));
        let tunes_wave = muscles.iter().all(|it| may(it, own(it), true) && !(it.follows_scene && is_controlled));
        if !tunes_wave && !freedoms.iter().any(|it| it.strength || it.phase) {
            return Err(
                Code::Locked.because("the creature's muscles are locked; only the teacher or the host can train it")
            );
        }
        let fastest = course.natural_time().map_or(2.0, |time| (FASTEST / time / speed).clamp(1.0, 2.0));
        let tempos = if tunes_wave { 0.5..=(fastest * 100.0).floor() / 100.0 } else { 1.0..=1.0 };

        let has_wall_ahead = if towards == Side::Left { settings.wall_left } else { settings.wall_right };
        let gait = Gait { beats: muscles.iter().map(own).collect(), tempo: 1.0 };
        let trial = Trial {
            direction: if towards == Side::Left { -1.0 } else { 1.0 },
            plan: if course.has_ground() { Plan::ON_GROUND } else { Plan::ON_FLOOR },
            cycle: 1.0 / speed,
            returns: has_wall_ahead && muscles.iter().any(|it| it.link.parts.own_reverses),
            most_work: most_work / TRIALS_IN_THE_WORK,
            course,
            muscles,
        };
        let (outcome, work) = trial.run(&gait, f64::MIN, f64::MIN);
        if outcome == Err(Halt::TooMuchWork) {
            return Err(Code::Limit.because(
                "one trial of this creature is too much work; make it smaller or softer, or its wave faster \
                 (--max-training-work)",
            ));
        }
        let first = outcome.unwrap_or(0.0);
        let mut progress = Training::default();
        progress.state = TrainingState::Running;
        progress.muscles = trial.muscles.iter().map(|it| it.link.id).collect();
        (progress.towards, progress.returns) = (Some(towards), trial.returns);
        (progress.trials, progress.trials_done) = (trials, 1);
        (progress.time, progress.first, progress.best) = (trial.plan.cycles * trial.cycle, first, first);
        progress.records.push(TrainingRecord::new(1, first));
        let search = Search::new(gait, first, freedoms, tempos, asked.seed.unwrap_or(1));
        Ok(Self { trial, search, tunes_wave, progress, work, most_work })
    }

    pub fn progress(&self) -> &Training {
        &self.progress
    }

    pub fn is_done(&self) -> bool {
        self.progress.trials_done >= self.progress.trials || self.work >= self.most_work
    }

    /// Makes whole trials until they have taken `work`, as the physics counts it, or it is done.
    pub fn advance(&mut self, work: u64) {
        let until = self.work.saturating_add(work);
        while self.work < until && !self.is_done() {
            let progress = &mut self.progress;
            let (gait, bar) = self.search.propose(f64::from(progress.trials_done) / f64::from(progress.trials));
            let (outcome, work) = self.trial.run(&gait, bar, progress.best);
            self.work = self.work.saturating_add(work);
            progress.trials_done += 1;
            let Some(distance) = outcome.ok().filter(|&distance| distance > bar) else { continue };
            if distance > progress.best {
                progress.best = distance;
                progress.records.push(TrainingRecord::new(progress.trials_done, distance));
            }
            self.search.report(gait, distance);
        }
        if self.is_done() && self.progress.trials_done < self.progress.trials {
            self.progress.message = Some("it ended early, at the limit on its work (--max-training-work)".into());
        }
    }

    /// The one command that gives the creature the best gait so far, if that is clearly better than its own.
    pub fn edit(&self) -> Option<Command> {
        let Training { first, best, .. } = self.progress;
        let gait = self.search.best();
        let patches = self.trial.muscles.iter().zip(&gait.beats).map(|(muscle, &beat)| ChangeSprings {
            ids: vec![muscle.link.id.into()],
            values: muscle.patch(beat, gait.tempo, self.tunes_wave),
        });
        let commands = patches.filter(|it| it.values != SpringPatch::default()).map(Command::ChangeSprings).collect();
        // A creature that is tied down or in mid-air gains only rounding errors.
        (best - first > self.trial.course.size() / 100.0).then_some(Command::Batch(Batch { commands }))
    }
}
