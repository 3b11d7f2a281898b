//! The dense form of a scene, and one step of it.

use std::collections::BTreeSet;

use springroom_protocol::{Id, Scene};

use crate::bodies::{Bodies, Phase, Vectors};
use crate::contacts::collisions::Collisions;
use crate::contacts::walls::Walls;
use crate::forces::{Fields, Forces, Tether};
use crate::machine::Crew;
use crate::measure::Gauge;
use crate::parts::{Happening, Memory, Part, Stage, Step, Survey};
use crate::solvers::{Accepted, Integrator, System};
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
    pub integrator: Integrator,
    pub memory: Memory,
    /// What the last step reported.
    pub happenings: Vec<Happening>,
    /// The objects that have come and gone since the masses were laid out.
    pub disorder: usize,
    walls: Walls,
    /// If collisions are on.
    collisions: Option<Collisions>,
}

/// The scene as the solver sees it during one step, and a tally of what that asks of it.
struct Stepping<'a> {
    bodies: &'a Bodies,
    forces: &'a Forces,
    memory: &'a mut Memory,
    happenings: &'a mut Vec<Happening>,
    full_step: f64,
    drive: f64,
    growth: f64,
    evaluations: u64,
    gauge: Option<&'a mut Gauge>,
}

impl Stepping<'_> {
    /// Shows a moment of the step to the gauge, if there is one.
    fn show(&mut self, moment: impl FnOnce(&mut Gauge)) {
        if let Some(gauge) = &mut self.gauge {
            moment(gauge);
        }
    }

    fn each_part(&mut self, state: &mut Phase, h: f64, act: impl Fn(&dyn Part, &mut Step)) {
        let Self { bodies, forces, memory, happenings, growth, gauge, .. } = self;
        let mut step = Step { state, h, bodies, memory, happenings, growth, gauge: gauge.as_deref_mut() };
        forces.parts.iter().for_each(|part| act(&**part, &mut step));
    }
}

impl System for Stepping<'_> {
    fn crew(&self) -> &Crew {
        &self.forces.crew
    }

    fn accelerate(&mut self, state: &Phase, time: f64, out: &mut Vectors) {
        let stage = Stage { state, time, bodies: self.bodies, memory: self.memory };
        self.drive = self.drive.max(self.forces.accelerate(&stage, out));
        self.evaluations += 1;
    }

    fn slow(&mut self, velocity: &mut Vectors, h: f64) {
        self.show(|gauge| gauge.slowing(velocity));
        self.forces.parts.iter().for_each(|part| part.slow(velocity, h));
        self.show(|gauge| gauge.slowed(velocity));
    }

    /// A correction turns into velocity over a full step. Over one that was cut short it would be a violent kick.
    fn relax(&mut self, state: &mut Phase) {
        self.each_part(state, self.full_step, |part, step| part.relax(step));
    }
}

impl Engine {
    /// Works out all that depends on the settings or on the masses as a whole. Steps after this allocate nothing.
    pub fn prepare(&mut self, scene: &Scene, held: &BTreeSet<Id>, tethers: &[Tether]) {
        let (settings, bodies) = (scene.settings(), &self.bodies);
        self.forces.springs.prepare(bodies);
        self.integrator.prepare(settings, bodies.len(), self.forces.springs.len());
        self.walls = Walls::new(scene);
        self.collisions = settings.collisions.then(|| self.collisions.take().unwrap_or_default());
        self.collisions.iter_mut().for_each(|collisions| collisions.prepare(bodies));
        self.forces.tethers =
            tethers.iter().filter_map(|&tether| Some((bodies.index_of(tether.mass)?, tether))).collect();

        let centring = Rates::of_centring(bodies, settings).fastest();
        let stable = self.integrator.is_adaptive() || self.integrator.holds(self.integrator.time_step, centring);
        let passive = settings.centring_strength.min(settings.centring_damping) >= 0.0;
        self.forces.fields = Fields::new(settings, bodies, stable && passive);

        self.memory = Memory::of(scene);
        self.forces.parts =
            Survey { scene, bodies, held, step: self.integrator.full_step(), memory: &self.memory }.build();
    }

    /// Takes one step, shortened to `at_most` if need be.
    pub fn step(&mut self, at_most: f64, gauge: Option<&mut Gauge>) -> Stepped {
        let Self { bodies, forces, state, previous, integrator, memory, happenings, walls, collisions, .. } = self;
        happenings.clear();
        let full_step = integrator.full_step();
        let mut stepping =
            Stepping { bodies, forces, memory, happenings, full_step, drive: 0.0, growth: 0.0, evaluations: 0, gauge };
        stepping.each_part(state, full_step.min(at_most), |part, step| part.begin(step));
        stepping.show(|gauge| gauge.begun(state));
        let Accepted { h, next_h, precise } = integrator.step(state, previous, at_most, &mut stepping);
        std::mem::swap(state, previous);
        stepping.show(|gauge| gauge.solved(state, h));
        stepping.each_part(state, h, |part, step| part.steer(previous, step));
        stepping.show(|gauge| gauge.steered(state));

        // Stickiness goes by the scene's time step, which the adaptive solver has by now replaced with the next.
        let kicks =
            walls.apply(&forces.crew, bodies, previous, state, if integrator.is_adaptive() { next_h } else { h });
        let pairs = collisions.as_mut().map_or(0, |collisions| collisions.collide(&forces.crew, bodies, state));
        stepping.each_part(state, h, |part, step| part.finish(previous, step));

        let work = stepping.evaluations * (1 + bodies.len() + forces.springs.len()) as u64 + pairs;
        Stepped { h, growth: h * stepping.drive + stepping.growth + kicks, precise, work }
    }

    /// The energy stored in the links. One with no free end can give it to nothing, and is left out.
    pub fn elastic_energy(&self) -> f64 {
        let plain = self.forces.springs.energy(&self.forces.crew, &self.bodies, &self.state);
        let stage = Stage { state: &self.state, time: 0.0, bodies: &self.bodies, memory: &self.memory };
        plain + self.forces.parts.iter().map(|part| part.energy(&stage)).sum::<f64>()
    }
}
