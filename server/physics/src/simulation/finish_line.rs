//! Times a race's entrants as they cross the finish.

use springroom_protocol::{Course, Id, Scene};

use super::Simulation;
use crate::bodies::{Bodies, Phase};
use crate::engine::Engine;
use crate::step::StepEvent;

/// It is built again after each edit, as forces are.
#[derive(Debug, Clone)]
pub struct FinishLine {
    course: Course,
    /// The entrants that have no time yet, each with the indices of the masses of its body.
    entrants: Vec<(Id, Vec<usize>)>,
}

impl FinishLine {
    pub fn of(scene: &Scene, bodies: &Bodies) -> Option<Self> {
        let course = scene.courses().next()?.clone();
        let body = |machine: &[Id]| scene.body_of(machine).filter_map(|mass| bodies.index_of(mass.id)).collect();
        let unfinished = scene.entrant_machines().into_iter().filter(|(entrant, _)| entrant.time.is_none());
        Some(Self { course, entrants: unfinished.map(|(entrant, machine)| (entrant.id, body(&machine))).collect() })
    }

    /// What happened in the step of `h` that has just ended at `time`.
    pub fn events(&self, engine: &Engine, time: f64, h: f64) -> impl Iterator<Item = StepEvent> {
        let (course, length) = (&self.course, self.course.length());
        let progress =
            move |state: &Phase, index: usize| course.progress(state.position[0][index], engine.bodies.radius[index]);
        // Within one step a mass is taken to move evenly. One that has fallen out of the world does not finish.
        let crossing = move |&index: &usize| {
            let (before, now) = (progress(&engine.previous, index), progress(&engine.state, index));
            let share_left = || if now > before { ((now - length) / (now - before)).min(1.0) } else { 1.0 };
            (now >= length && engine.state.position[1][index] >= 0.0).then(|| (time - h * share_left()).max(0.0))
        };
        let finishes = self.entrants.iter().filter_map(move |(entrant, body)| {
            let at = body.iter().filter_map(crossing).reduce(f64::min)?;
            (at <= course.time_limit).then_some(StepEvent::Finished(*entrant, at))
        });
        finishes.chain((time >= course.time_limit).then_some(StepEvent::TimeUp))
    }
}

impl Simulation {
    /// While it is on, an entrant that crosses the finish gets its `time`, and [`Self::advance`] stops there and at the
    /// course's time limit.
    #[doc(hidden)]
    pub fn set_timing(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.is_timing, is_on) != is_on {
            self.mark_edited();
        }
    }
}
