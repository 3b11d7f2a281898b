//! Checks each force's own statements against each other, by central differences: its force against the gradient of
//! its energy, its power against force times velocity, its stiffness bound against the gradient of its force, and its
//! forcing against the energy that it adds.
//!
//! Each force is taken by itself, in every pinned case, with and without a mass held.

use std::collections::BTreeSet;

use springroom_protocol::{Id, Scene};

use super::cases::SOLVERS;
use super::{engine_with, scenes};
use crate::bodies::{Phase, Vectors};
use crate::engine::Engine;
use crate::forces::{FORCES, Force, Registration, Springs};
use crate::rates::Rates;
use crate::step::Stage;
use crate::vec2::Vec2;

/// The step of the differences.
const DELTA: f64 = 1e-4;
/// How far into a step the forces are evaluated, so that those which go by the time are tested on it.
const TIME: f64 = 0.37;

fn derivative(of: impl Fn(f64) -> f64) -> f64 {
    (of(DELTA) - of(-DELTA)) / (2.0 * DELTA)
}

/// One force, alone in a scene.
struct Trial {
    label: String,
    engine: Engine,
    bound: Rates,
}

impl Trial {
    /// `None` stands for the links.
    fn new(force: Option<&Registration>, scene: &Scene, held: &BTreeSet<Id>, label: String) -> Self {
        let mut engine = engine_with(scene, held, force, []);
        let mut bound = engine.forces.springs.fastest();
        if let Some(force) = force {
            bound = (force.stiffness_bound)(scene, &engine.bodies);
            engine.forces.springs = Springs::new(engine.executor.span);
            engine.forces.springs.resize(engine.bodies.len());
            engine.forces.springs.prepare(scene, &engine.bodies, &engine.auxiliary);
        }
        // Anchored masses move too, as a driver can move them.
        for index in (0..engine.bodies.len()).filter(|&index| engine.bodies.anchored[index]) {
            Vec2::new(4.0, -7.0).store(&mut engine.state.velocity, index);
        }
        Self { label, engine, bound }
    }

    fn total(&self, state: &Phase, time: f64, of: impl Fn(&dyn Force, &Stage) -> f64) -> f64 {
        let at = Stage { state, time, ..self.engine.now() };
        self.engine.forces.iter().map(|force| of(force, &at)).sum()
    }

    fn energy(&self, state: &Phase, time: f64) -> f64 {
        self.total(state, time, |force, at| force.elastic_energy(at) + force.field_energy(at))
    }

    fn supplied(&self, state: &Phase) -> f64 {
        self.total(state, TIME, |force, at| force.power(at).hands + force.power(at).drivers)
    }

    fn accelerations(&self, state: &Phase) -> Vectors {
        let mut out = state.velocity.clone();
        self.engine.forces.accelerate(&Stage { state, time: TIME, ..self.engine.now() }, &mut out);
        out
    }

    /// The index and axis of each coordinate that forces move.
    fn coordinates(&self) -> impl Iterator<Item = (usize, usize)> {
        self.engine.bodies.free().flat_map(|index| [(index, 0), (index, 1)])
    }

    #[track_caller]
    fn assert_equal(&self, what: &str, found: f64, expected: f64) {
        // A difference of two energies loses their rounding error over `DELTA`.
        let rounding = 1e-14 * self.energy(&self.engine.state, TIME).abs() / DELTA;
        let tolerance = 1e-6 * (1.0 + expected.abs()) + rounding;
        assert!((found - expected).abs() <= tolerance, "{}: {what} is {found}, not {expected}", self.label);
    }

    /// At rest, `F = -∂U/∂x`. A force that has no potential, or only part of one, must book the rest as supplied:
    /// `F = -∂U/∂x + ∂(hands + drivers)/∂v`.
    fn check_gradient(&self) {
        let mut rest = self.engine.state.clone();
        rest.velocity.iter_mut().for_each(|axis| axis.fill(0.0));
        let accelerations = self.accelerations(&rest);
        for (index, axis) in self.coordinates() {
            let gradient = derivative(|delta| self.energy(&moved(&rest, index, axis, delta), TIME));
            let supplied = derivative(|delta| self.supplied(&sped_up(&rest, index, axis, delta)));
            let force = self.engine.bodies.mass[index] * accelerations[axis][index];
            self.assert_equal(&format!("the force on mass {index}, axis {axis},"), force, supplied - gradient);
        }
    }

    /// In motion, `dU/dt + Σ F·v = hands + drivers - dissipated`.
    fn check_power(&self) {
        let (state, bodies) = (&self.engine.state, &self.engine.bodies);
        // A tenth of `DELTA` in time is about `DELTA` in distance.
        let energy_rate = 10.0 * derivative(|delta| self.energy(&drifted(state, delta / 10.0), TIME + delta / 10.0));
        let accelerations = self.accelerations(state);
        let work = |index| bodies.mass[index] * Vec2::load(&accelerations, index).dot(state.velocity_of(index));
        let dissipated = self.total(state, TIME, |force, at| force.power(at).dissipated);
        let stated = self.supplied(state) - dissipated - bodies.free().map(work).sum::<f64>();
        self.assert_equal("the rate at which its power says that energy is stored", stated, energy_rate);
        assert!(dissipated >= 0.0, "{}: it dissipates {dissipated}", self.label);
    }

    /// No single coordinate is stiffer or more damped than the bound, if the force states one.
    fn check_bound(&self) {
        if self.bound == Rates::default() {
            return;
        }
        let state = &self.engine.state;
        for (index, axis) in self.coordinates() {
            let stiffness = -derivative(|delta| self.accelerations(&moved(state, index, axis, delta))[axis][index]);
            let decay = -derivative(|delta| self.accelerations(&sped_up(state, index, axis, delta))[axis][index]);
            let is_within = |value: f64, bound: f64| value <= bound * (1.0 + 1e-6) + 1e-6;
            assert!(
                is_within(stiffness, self.bound.frequency.powi(2)) && is_within(decay, self.bound.decay),
                "{}: a stiffness of {stiffness} and a decay of {decay} are past {:?}",
                self.label,
                self.bound
            );
        }
    }

    /// What the blow-up detector relies on: unless the force is an energy source, kinetic plus releasable energy grows
    /// no faster than `2 sqrt(kinetic)` times the forcing that it reports.
    fn check_forcing(&self) {
        if self.engine.forces.iter().any(Force::is_energy_source) {
            return;
        }
        let bodies = &self.engine.bodies;
        for direction in [1.0, -1.0] {
            let mut state = self.engine.state.clone();
            for index in 0..bodies.len() {
                let velocity = if bodies.is_free(index) { state.velocity_of(index) * direction } else { Vec2::ZERO };
                velocity.store(&mut state.velocity, index);
            }
            let mut out = state.velocity.clone();
            let forcing =
                self.engine.forces.accelerate(&Stage { state: &state, time: TIME, ..self.engine.now() }, &mut out);
            let momentum = |index| state.velocity_of(index) * bodies.mass[index];
            let kinetic: f64 = bodies.free().map(|index| 0.5 * momentum(index).dot(state.velocity_of(index))).sum();
            let work: f64 = bodies.free().map(|index| momentum(index).dot(Vec2::load(&out, index))).sum();
            let stored =
                derivative(|time| self.total(&drifted(&state, time), TIME, |force, at| force.releasable_energy(at)));
            let limit = 2.0 * kinetic.sqrt() * forcing + 1e-5 * (1.0 + work.abs());
            assert!(work + stored <= limit, "{}: a forcing of {forcing} is too small", self.label);
        }
    }

    /// Drag only ever slows a mass, and by as much in two steps as in one of twice the length.
    fn check_drag(&self) {
        let (once, twice) = (self.after_drag(&[1.0]), self.after_drag(&[0.5, 0.5]));
        for (index, axis) in self.coordinates() {
            let before = self.engine.state.velocity[axis][index];
            assert!(once[axis][index].abs() <= before.abs(), "{}: drag speeds up mass {index}", self.label);
            self.assert_equal("the velocity after two half steps", twice[axis][index], once[axis][index]);
        }
    }

    fn after_drag(&self, steps: &[f64]) -> Vectors {
        let mut velocity = self.engine.state.velocity.clone();
        for &h in steps {
            self.engine.forces.apply_drag(&mut velocity, h);
        }
        velocity
    }

    fn has_effect(&self) -> bool {
        let state = &self.engine.state;
        let accelerates = self.accelerations(state).iter().any(|axis| axis.iter().any(|&value| value != 0.0));
        accelerates || self.after_drag(&[1.0]) != state.velocity
    }
}

fn moved(state: &Phase, index: usize, axis: usize, delta: f64) -> Phase {
    let mut state = state.clone();
    state.position[axis][index] += delta;
    state
}

fn sped_up(state: &Phase, index: usize, axis: usize, delta: f64) -> Phase {
    let mut state = state.clone();
    state.velocity[axis][index] += delta;
    state
}

/// `state` after every mass has kept its velocity for `time`.
fn drifted(state: &Phase, time: f64) -> Phase {
    let mut later = state.clone();
    for index in 0..state.position[0].len() {
        (state.velocity_of(index) * time).add_to(&mut later.position, index);
    }
    later
}

#[test]
fn every_force_agrees_with_its_energy_its_power_and_its_bound() {
    let scenes = scenes(SOLVERS[0].1);
    for force in FORCES.iter().map(Some).chain([None]) {
        let name = force.map_or("the links", |force| (force.name)());
        let mut is_exercised = false;
        for (case, scene) in &scenes {
            for held in [BTreeSet::new(), BTreeSet::from([Id(3)])] {
                let trial = Trial::new(force, scene, &held, format!("{name} in {case}, holding {held:?}"));
                trial.check_gradient();
                trial.check_power();
                trial.check_bound();
                trial.check_drag();
                // An unstable force withholds its forcing on purpose, so that its blow-up shows.
                if !case.starts_with("unstable") {
                    trial.check_forcing();
                }
                is_exercised |= trial.has_effect();
            }
        }
        assert!(is_exercised, "{name} acts at the start of no case: add one to tests/physics/cases.rs");
    }
}
