//! Watches the moments of a step, and books each change of energy to its cause.

use springroom_protocol::Id;

use super::accounts::{Energy, Flows};
use super::model::{Model, pair};
use crate::array::Array;
use crate::bodies::{Phase, Vectors};
use crate::engine::Engine;
use crate::parts::{Happening, Memory};

/// Accounts that are open.
#[derive(Debug, Clone, Copy)]
struct Books {
    initial: f64,
    flows: Flows,
    /// What was stored after the last step or edit.
    stored: f64,
    /// The part of that in links which the next edit breaks.
    snapping: f64,
    /// Whether the next edit is the last step's own doing, as a hop is.
    driven: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Gauge {
    pub(super) model: Model,
    books: Option<Books>,
    /// The clocks at the start of the step.
    memory: Memory,
    /// The state at the last moment that was seen.
    seen: Phase,
    middle: Phase,
    /// The velocities before drag acts.
    unslowed: Vectors,
    /// The velocity that the last step gave each mass other than by forces: by sticks, drag, kicks and bounces.
    jolts: Vectors,
    /// The length of the last step.
    h: f64,
}

impl Gauge {
    /// Takes the `model` of an edited scene. What the edit did to the energy is somebody's work.
    pub(super) fn survey(&mut self, mut model: Model, engine: &Engine) {
        model.links.keep_pulls(&self.model.links);
        if model.bodies.ids != self.model.bodies.ids {
            self.jolts = [0, 1].map(|_| Array::zeros(model.bodies.len()));
        }
        self.model = model;
        if let Some(mut books) = self.books {
            let stored = self.stores(engine).stored();
            let account = if books.driven { &mut books.flows.drivers } else { &mut books.flows.hands };
            *account += stored - books.stored + books.snapping;
            books.flows.dissipated += books.snapping;
            self.books = Some(Books { stored, snapping: 0.0, driven: false, ..books });
        }
    }

    fn stores(&self, engine: &Engine) -> Energy {
        self.model.stores(&self.model.stage(&engine.state, &engine.memory, 0.0))
    }

    pub(super) fn energy(&self, engine: &Engine) -> Energy {
        let stores = self.stores(engine);
        let (initial, Flows { dissipated, hands, drivers }) =
            self.books.map_or((stores.stored(), Flows::default()), |books| (books.initial, books.flows));
        Energy { dissipated, hands, drivers, initial, ..stores }
    }

    /// What sticks, drag, kicks and bounces added to a mass's acceleration, averaged over the last step.
    pub(super) fn jolt(&self, index: usize) -> [f64; 2] {
        let felt = self.h > 0.0 && self.model.bodies.is_free(index);
        pair(&self.jolts, index).map(|jolt| if felt { jolt / self.h } else { 0.0 })
    }

    pub(super) fn start(&mut self, engine: &Engine, accounting: bool) {
        let open = || {
            let stored = self.stores(engine).stored();
            Books { initial: stored, flows: Flows::default(), stored, snapping: 0.0, driven: false }
        };
        self.books = accounting.then(|| self.books.unwrap_or_else(open));
        self.memory.copy_from(&engine.memory);
        self.seen.copy_from(&engine.state);
        self.jolts.iter_mut().for_each(|axis| axis.fill(0.0));
    }

    /// Moves on to `state`, which no force brought about, `time` into the step. Returns the energy that this added.
    fn jump(&mut self, state: &Phase, time: f64) -> f64 {
        if state.arrays() == self.seen.arrays() {
            return 0.0;
        }
        let stored = |state| self.model.stores(&self.model.stage(state, &self.memory, time)).stored();
        let gain = if self.books.is_some() { stored(state) - stored(&self.seen) } else { 0.0 };
        add_difference(&mut self.jolts, &self.seen.velocity, &state.velocity);
        self.seen.copy_from(state);
        gain
    }

    fn book(&mut self, flows: Flows) {
        self.books.iter_mut().for_each(|books| books.flows.add(flows, 1.0));
    }

    /// The parts have set the velocities with which the solver starts.
    pub fn begun(&mut self, state: &Phase) {
        let drivers = self.jump(state, 0.0);
        self.book(Flows { drivers, ..Flows::default() });
    }

    /// Drag is about to act.
    pub fn slowing(&mut self, velocity: &Vectors) {
        self.unslowed.clone_from(velocity);
    }

    /// Drag has acted.
    pub fn slowed(&mut self, velocity: &Vectors) {
        if *velocity != self.unslowed {
            add_difference(&mut self.jolts, &self.unslowed, velocity);
            let dissipated = self.model.kinetic(&self.unslowed) - self.model.kinetic(velocity);
            self.book(Flows { dissipated, ..Flows::default() });
        }
    }

    /// A stick with this `tension` has added a `velocity` to each of its `ends`.
    pub fn pulled(&mut self, stick: Id, tension: f64, ends: [usize; 2], velocity: [[f64; 2]; 2]) {
        self.model.links.set_pull(stick, tension);
        for (end, velocity) in ends.into_iter().zip(velocity) {
            (0..2).for_each(|axis| self.jolts[axis][end] += velocity[axis]);
        }
    }

    /// The solver has reached `state` in the time `h`. Power is summed by Simpson's rule, with the middle of the step
    /// on the cubic through both ends, which is of the same order as RK4.
    pub fn solved(&mut self, state: &Phase, h: f64) {
        self.h = h;
        if let Some(books) = &mut self.books {
            self.middle.copy_from(state);
            for (axis, index) in (0..2).flat_map(|axis| (0..self.model.bodies.len()).map(move |index| (axis, index))) {
                let [(x0, v0), (x1, v1)] =
                    [&self.seen, state].map(|end| (end.position[axis][index], end.velocity[axis][index]));
                self.middle.position[axis][index] = (x0 + x1) / 2.0 + h * (v0 - v1) / 8.0;
                self.middle.velocity[axis][index] = 1.5 * (x1 - x0) / h - (v0 + v1) / 4.0;
            }
            for (state, time, weight) in [(&self.seen, 0.0, 1.0), (&self.middle, h / 2.0, 4.0), (state, h, 1.0)] {
                books.flows.add(self.model.rates(&self.model.stage(state, &self.memory, time)), weight * h / 6.0);
            }
        }
        self.seen.copy_from(state);
    }

    /// The drivers have put their masses in place.
    pub fn steered(&mut self, state: &Phase) {
        let drivers = self.jump(state, self.h);
        self.book(Flows { drivers, ..Flows::default() });
    }

    /// Walls and collisions have acted. Returns about how much work watching the step was.
    pub(super) fn finish(&mut self, engine: &Engine) -> u64 {
        // A plain bounce gains energy only by being found a part of a step late, which is the solver's error.
        let gain = self.jump(&engine.state, self.h);
        let drivers = if self.model.lively { gain.max(0.0) } else { 0.0 };
        self.book(Flows { dissipated: (-gain).max(0.0), drivers, hands: 0.0 });

        let size = (self.model.bodies.len() + self.model.links.len()) as u64;
        let Some(mut books) = self.books else { return size };
        (books.stored, books.snapping, books.driven) = (self.stores(engine).stored(), 0.0, false);
        for happening in &engine.happenings {
            if let Happening::Snapped(id) = happening {
                let at = self.model.stage(&engine.state, &engine.memory, 0.0);
                books.snapping += self.model.links.strain_of(*id, &at).map_or(0.0, |strain| strain.energy());
            } else {
                books.driven = true;
            }
        }
        self.books = Some(books);
        12 * size
    }
}

fn add_difference(sums: &mut Vectors, before: &Vectors, after: &Vectors) {
    for ((sums, before), after) in sums.iter_mut().zip(before).zip(after) {
        sums.iter_mut().zip(before.iter()).zip(after.iter()).for_each(|((sum, before), after)| *sum += after - before);
    }
}
