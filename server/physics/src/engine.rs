//! The dense form of a scene, and one step of it.

use std::collections::BTreeSet;

use springroom_protocol::{DEFAULT_TIME_STEP, Id, Mass, Scene, Settings, Spring};

use crate::bodies::{Bodies, Phase, Vectors};
use crate::contacts::collisions::Grid;
use crate::contacts::walls;
use crate::forces::{Fields, Forces, Tether};
use crate::solvers::cash_karp::{Accepted, CashKarp};
use crate::solvers::rk4::{Rk4, STABILITY_LIMIT};
use crate::stability::Rates;

/// What one step did.
#[derive(Debug, Clone, Copy)]
pub struct Stepped {
    pub h: f64,
    /// How much the square root of the energy may honestly have grown.
    pub growth: f64,
    /// Whether an error estimate vouches for it.
    pub precise: bool,
    /// Masses and springs, once for each evaluation of the forces, and pairs tried for a collision.
    pub work: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Engine {
    pub bodies: Bodies,
    pub forces: Forces,
    pub state: Phase,
    /// The state before the last step.
    pub previous: Phase,
    /// The step to take next. The adaptive solver changes it.
    pub time_step: f64,
    rk4: Rk4,
    cash_karp: CashKarp,
    grid: Grid,
}

impl Engine {
    pub fn new(scene: &Scene, held: &BTreeSet<Id>) -> Self {
        let mut engine = Self::default();
        engine.append(scene.masses(), scene.springs(), held);
        engine
    }

    /// Whether [`Self::append`] would keep the arrays in the order of their ids.
    pub fn can_append(&self, masses: &[Mass], springs: &[Spring]) -> bool {
        self.bodies.ids.last().into_iter().chain(masses.iter().map(|mass| &mass.id)).is_sorted()
            && self.forces.springs.ids.last().into_iter().chain(springs.iter().map(|spring| &spring.id)).is_sorted()
    }

    pub fn append<'a>(
        &mut self,
        masses: impl ExactSizeIterator<Item = &'a Mass>,
        springs: impl Iterator<Item = &'a Spring>,
        held: &BTreeSet<Id>,
    ) {
        let (first, count) = (self.bodies.len(), self.bodies.len() + masses.len());
        self.bodies.resize(count);
        self.state.resize(count);
        self.previous.resize(count);
        for (index, mass) in (first..).zip(masses) {
            self.set_mass(index, mass, held.contains(&mass.id));
        }
        for spring in springs {
            let ends =
                [spring.a, spring.b].map(|end| self.bodies.index_of(end).expect("a scene's springs end on masses"));
            self.forces.springs.push(spring, ends);
        }
    }

    pub fn set_mass(&mut self, index: usize, mass: &Mass, held: bool) {
        self.bodies.set(index, mass, held);
        let [vx, vy] = if self.bodies.is_free(index) { [mass.vx, mass.vy] } else { [0.0; 2] };
        self.state.set(index, [mass.x, mass.y, vx, vy]);
        self.previous.set(index, [mass.x, mass.y, vx, vy]);
    }

    /// Works out all that depends on the settings or on the masses as a whole. Steps after this allocate nothing.
    pub fn prepare(&mut self, settings: &Settings, tethers: &[Tether]) {
        let count = self.bodies.len();
        self.time_step = settings.time_step;
        self.rk4.resize(count);
        self.cash_karp.resize(if settings.adaptive { count } else { 0 });
        self.grid.resize(if settings.collisions { count } else { 0 });
        self.forces.tethers =
            tethers.iter().filter_map(|&tether| Some((self.bodies.index_of(tether.mass)?, tether))).collect();
        let centring = self.fixed_step(settings) * Rates::of_centring(&self.bodies, settings).fastest();
        let stable = self.is_adaptive(settings) || centring < STABILITY_LIMIT;
        let passive = settings.centring_strength.min(settings.centring_damping) >= 0.0;
        self.forces.fields = Fields::new(settings, &self.bodies, stable && passive);
    }

    fn is_adaptive(&self, settings: &Settings) -> bool {
        settings.adaptive && self.forces.springs.len() > 0
    }

    /// With nothing to adapt to, XSpringies goes back to its default step.
    fn fixed_step(&self, settings: &Settings) -> f64 {
        if settings.adaptive { DEFAULT_TIME_STEP } else { self.time_step }
    }

    /// Takes one step, shortened to `at_most` if need be.
    pub fn step(&mut self, settings: &Settings, at_most: f64) -> Stepped {
        let (adaptive, fixed_step) = (self.is_adaptive(settings), self.fixed_step(settings));
        let (mut drive, mut evaluations) = (0.0_f64, 0);
        let accelerate = |at: &Phase, out: &mut Vectors| {
            drive = drive.max(self.forces.accelerate(&self.bodies, at, out));
            evaluations += 1;
        };
        let (now, next) = (&self.state, &mut self.previous);
        let Accepted { h, next_h, precise } = if adaptive {
            self.cash_karp.step(now, next, self.time_step, at_most, settings.precision, accelerate)
        } else {
            let h = fixed_step.min(at_most);
            self.rk4.step(now, next, h, accelerate);
            Accepted { h, next_h: fixed_step, precise: false }
        };
        std::mem::swap(&mut self.state, &mut self.previous);
        self.time_step = next_h;

        // Stickiness goes by the scene's time step, which the adaptive solver has by now replaced with the next.
        let sticky_step = if adaptive { next_h } else { h };
        walls::apply(settings, &self.bodies, &self.previous, &mut self.state, sticky_step);
        let pairs = if settings.collisions { self.grid.collide(&self.bodies, &mut self.state) } else { 0 };
        let work = evaluations * (1 + self.bodies.len() + self.forces.springs.len()) as u64 + pairs;
        Stepped { h, growth: h * drive, precise, work }
    }

    /// The energy stored in the springs.
    pub fn elastic_energy(&self) -> f64 {
        let ([x, y], springs) = (&self.state.position, &self.forces.springs);
        let stored = (0..springs.len()).map(|index| {
            let [a, b] = springs.ends(index);
            springs.energy(index, [x[a] - x[b], y[a] - y[b]])
        });
        stored.sum()
    }
}
