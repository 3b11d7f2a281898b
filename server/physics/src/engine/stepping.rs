//! One step. By XSpringies' rules it integrates the forces, and then corrects for walls and collisions.

use super::Engine;
use super::model::Model;
use super::observer::StepObserver;
use crate::bodies::{Phase, Vectors};
use crate::machine::Executor;
use crate::solid::Solid;
use crate::solvers::{Accepted, System};
use crate::step::{AuxiliaryState, Fused, Step, StepEvent, stops};

/// What one step did.
#[derive(Debug, Clone, Copy)]
pub struct StepReport {
    pub h: f64,
    /// The most that forces, drivers and kicks can have added to the energy norm.
    pub growth: f64,
    /// Whether its estimated error was within the scene's precision.
    pub precise: bool,
    /// Masses and springs, once for each evaluation of the forces, and the work on contacts.
    pub work: u64,
    /// Whether it was skipped, because it would have changed nothing.
    pub is_skipped: bool,
}

/// The model as the solver sees it during one step, and the totals for the step's report.
pub(super) struct Stepping<'a, O> {
    pub model: Model<'a>,
    pub auxiliary: &'a mut AuxiliaryState,
    pub events: &'a mut Vec<StepEvent>,
    observer: Option<&'a mut O>,
    full_step: f64,
    /// The largest at any stage.
    forcing: f64,
    pub growth: f64,
    evaluations: u64,
}

impl<O: StepObserver> Stepping<'_, O> {
    pub fn notify(&mut self, moment: impl FnOnce(&mut O, &Model)) {
        if let Some(observer) = &mut self.observer {
            moment(observer, &self.model);
        }
    }

    fn step<'a>(&'a mut self, state: &'a mut Phase, h: f64) -> Step<'a> {
        Step {
            state,
            h,
            bodies: self.model.bodies,
            auxiliary: self.auxiliary,
            executor: self.model.executor,
            events: self.events,
            growth: &mut self.growth,
            reactions: self.observer.as_mut().map(|observer| observer.reactions()),
        }
    }
}

impl<O: StepObserver> System for Stepping<'_, O> {
    fn executor(&self) -> &Executor {
        self.model.executor
    }

    fn accelerate(&mut self, state: &Phase, time: f64, out: &mut Vectors) {
        let forcing = self.model.accelerate(&self.model.stage(state, self.auxiliary, time), out);
        self.forcing = self.forcing.max(forcing);
        self.evaluations += 1;
    }

    fn accelerate_fused(&mut self, state: &Phase, time: f64, out: &mut Vectors, fused: Fused) {
        let forcing = self.model.accelerate_fused(&self.model.stage(state, self.auxiliary, time), out, fused);
        self.forcing = self.forcing.max(forcing);
        self.evaluations += 1;
    }

    fn apply_drag(&mut self, velocity: &mut Vectors, h: f64) {
        self.notify(|observer, _| observer.before_drag(velocity));
        self.model.forces.apply_drag(velocity, h);
        self.notify(|observer, model| observer.after_drag(model, velocity));
    }

    /// A correction is divided by the step to give a velocity. That is the full step even if this one was cut short,
    /// or a very short step would give a violent kick.
    fn project(&mut self, state: &mut Phase) {
        for part in self.model.parts {
            part.project(&mut self.step(state, self.full_step));
        }
    }
}

impl Engine {
    /// Takes one step, shortened to `at_most` if need be.
    pub fn step(&mut self, at_most: f64, observer: Option<&mut impl StepObserver>) -> StepReport {
        let full_step = self.integrator.full_step();
        let is_plain = at_most >= full_step && observer.is_none();
        if self.is_at_rest && is_plain {
            return StepReport { h: full_step, growth: 0.0, precise: false, work: 1, is_skipped: true };
        }
        // A step depends on nothing but these. So if it leaves them as they were, every later one will too.
        let before = (is_plain && self.solid().is_some_and(Solid::is_repeat))
            .then(|| (self.state.clone(), self.auxiliary.clone()));
        let report = self.take_step(at_most, observer);
        self.is_at_rest = self.events.is_empty()
            && self.solid().is_some_and(Solid::is_repeat)
            && before.is_some_and(|(state, auxiliary)| state == self.state && auxiliary == self.auxiliary);
        report
    }

    /// The length of the next step, unless it is cut short. The adaptive solver may find that it must be shorter.
    pub fn next_step(&self) -> f64 {
        let full_step = self.integrator.full_step();
        let h = self.solid().map_or(full_step, |solid| solid.accurate_step(&self.state, full_step));
        self.auxiliary.next_push_end().map_or(h, |left| stops::approach(left, h).min(h))
    }

    fn take_step(&mut self, at_most: f64, observer: Option<&mut impl StepObserver>) -> StepReport {
        let at_most = self.next_step().min(at_most);
        let Self { executor, bodies, forces, parts, state, previous, integrator, solid, .. } = self;
        self.events.clear();
        let full_step = integrator.full_step();
        let mut stepping = Stepping {
            model: Model { bodies, forces, parts, executor },
            auxiliary: &mut self.auxiliary,
            events: &mut self.events,
            observer,
            full_step,
            forcing: 0.0,
            growth: 0.0,
            evaluations: 0,
        };

        for part in parts.iter() {
            part.begin(&mut stepping.step(state, full_step.min(at_most)));
        }
        stepping.notify(|observer, model| observer.after_begin(model, state));

        let Accepted { h, next_h, precise } = match solid {
            Some(stepper) => {
                stepper.step(state, previous, at_most, integrator, &mut stepping);
                Accepted { h: at_most, next_h: full_step, precise: false }
            }
            None => integrator.step(state, previous, at_most, &mut stepping),
        };
        std::mem::swap(state, previous);
        stepping.notify(|observer, model| observer.after_solve(model, state, h));

        for part in parts.iter() {
            part.steer(previous, &mut stepping.step(state, h));
        }
        stepping.notify(|observer, model| observer.after_steer(model, state));

        // Stickiness goes by the scene's time step, which the adaptive solver has by now replaced with the next.
        let sticking_step = if integrator.is_adaptive() { next_h } else { h };
        let (kicks, contact_work) = match solid {
            Some(stepper) => (0.0, stepper.solid.take_work()),
            None => (
                self.walls.apply(executor, bodies, previous, state, sticking_step),
                self.collisions.as_mut().map_or(0, |collisions| collisions.collide(executor, bodies, state)),
            ),
        };

        // Forces finish first: links test for breaks against the wave's phase before a part advances it.
        forces.finish(&mut stepping.step(state, h));
        for part in parts.iter() {
            part.finish(previous, &mut stepping.step(state, h));
        }

        stepping.auxiliary.strokes.advance(h);
        for &link in &self.releases {
            if !stepping.events.contains(&StepEvent::Snapped(link)) {
                stepping.events.push(StepEvent::Snapped(link));
            }
        }

        let work = stepping.evaluations * (1 + bodies.len() + forces.springs.len()) as u64 + contact_work;
        StepReport { h, growth: h * stepping.forcing + stepping.growth + kicks, precise, work, is_skipped: false }
    }
}
