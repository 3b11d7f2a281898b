//! The scene as the instruments see it: what stores energy, and what moves it in and out.

use std::f64::consts::TAU;

use springroom_protocol::{Driver, Mass};

use super::Subject;
use super::accounts::{Energy, Flows};
use super::fields::Fields;
use super::links::Links;
use crate::bodies::{Bodies, Phase, Vectors};
use crate::forces::{Tether, spring_force};
use crate::parts::{Memory, Stage};

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub bodies: Bodies,
    pub links: Links,
    fields: Fields,
    tethers: Vec<(usize, Tether)>,
    /// Each loaded mass's index, its place among the clocks, and its load's rate.
    loads: Vec<(usize, usize, f64)>,
    /// Each swinging mass's index, its place among the clocks, its amplitudes and its angular frequency.
    sines: Vec<(usize, usize, [f64; 2], f64)>,
    /// Whether a bounce can add energy on purpose.
    pub lively: bool,
}

pub fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// The x and y at `index`.
pub fn pair(vectors: &Vectors, index: usize) -> [f64; 2] {
    [vectors[0][index], vectors[1][index]]
}

impl Model {
    pub fn new(&Subject { scene, engine, held, .. }: &Subject) -> Self {
        let bodies = engine.bodies.clone();
        let driven = |driver| {
            let clocks = engine.memory.clocks.iter().enumerate().filter(|(_, (id, _))| !held.contains(id));
            let masses = clocks.filter_map(|(clock, &(id, _))| Some((bodies.index_of(id)?, clock, scene.mass(id)?)));
            masses.filter(move |(.., mass)| mass.parts.driver == driver)
        };
        let swing = |(index, clock, Mass { parts, .. }): (usize, usize, &Mass)| {
            (index, clock, [parts.sine_x, parts.sine_y], TAU * parts.sine_frequency)
        };
        let kicked = |mass: &Mass| mass.parts.kick_x.or(mass.parts.kick_y).is_some();
        Self {
            links: Links::new(scene, &bodies),
            fields: Fields::new(scene, &bodies),
            tethers: engine.forces.tethers.clone(),
            loads: driven(Driver::Load).map(|(index, clock, mass)| (index, clock, mass.parts.load_rate)).collect(),
            sines: driven(Driver::Sine).map(swing).collect(),
            lively: scene.masses().any(|mass| mass.elasticity > 1.0 || kicked(mass)),
            bodies,
        }
    }

    pub fn stage<'a>(&'a self, state: &'a Phase, memory: &'a Memory, time: f64) -> Stage<'a> {
        Stage { state, time, bodies: &self.bodies, memory }
    }

    /// Gives sine-driven masses the velocity that they have within steps, and lack between them.
    pub fn swing(&self, state: &mut Phase, memory: &Memory) {
        for &(index, clock, amplitudes, omega) in &self.sines {
            let rate = omega * libm::cos(omega * memory.clocks[clock].1);
            (0..2).for_each(|axis| state.velocity[axis][index] = amplitudes[axis] * rate);
        }
    }

    pub fn kinetic(&self, velocity: &Vectors) -> f64 {
        let each = |index| 0.5 * self.bodies.mass[index] * dot(pair(velocity, index), pair(velocity, index));
        self.bodies.free().map(each).fold(0.0, |sum, each| sum + each)
    }

    /// The kinetic, elastic and potential energy. The other accounts are zero.
    pub fn stores(&self, at: &Stage) -> Energy {
        Energy {
            kinetic: self.kinetic(&at.state.velocity),
            elastic: self.links.elastic(at) + self.fields.in_soft_walls(at),
            potential: self.fields.potential(at),
            ..Energy::default()
        }
    }

    /// The power of the forces that store nothing.
    pub fn rates(&self, at: &Stage) -> Flows {
        let mut rates = self.links.rates(at);
        rates.add(self.fields.rates(at), 1.0);
        for (index, tether) in self.tethers.iter().filter(|(index, _)| self.bodies.is_free(*index)) {
            let [x, y, vx, vy] = at.state.get(*index);
            let relative = [x - tether.anchor.x, y - tether.anchor.y, vx, vy];
            rates.hands += dot(spring_force(relative, tether.stiffness, tether.damping, 0.0), [vx, vy]);
        }
        for &(index, clock, rate) in &self.loads {
            rates.drivers -= rate * (at.memory.clocks[clock].1 + at.time) * at.state.velocity[1][index];
        }
        rates
    }
}
