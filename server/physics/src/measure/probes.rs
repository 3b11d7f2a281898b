//! Reads probes at one moment.

use springroom_protocol::{Probe, Quantity};

use super::{Energy, Gauge};
use crate::bodies::{Phase, Vectors};
use crate::engine::Engine;

/// Works out the accelerations and the energy only if a probe wants them, and then once.
pub struct Reader<'a> {
    gauge: &'a Gauge,
    engine: &'a Engine,
    state: Phase,
    accelerations: Option<Vectors>,
    energy: Option<Energy>,
}

impl<'a> Reader<'a> {
    pub fn new(gauge: &'a Gauge, engine: &'a Engine) -> Self {
        let mut state = engine.state.clone();
        gauge.model.swing(&mut state, &engine.memory);
        Self { gauge, engine, state, accelerations: None, energy: None }
    }

    /// `None` if the probe's object is not in the scene, or the value has overflowed.
    #[deny(clippy::wildcard_enum_match_arm, reason = "the last arm is only for the compiler")]
    pub fn read(&mut self, probe: &Probe) -> Option<f64> {
        let model = &self.gauge.model;
        let mass = || model.bodies.index_of(probe.id?);
        let link = || model.links.strain_of(probe.id?, &model.stage(&self.state, &self.engine.memory, 0.0));
        let value = match probe.quantity {
            Quantity::X => self.state.position[0][mass()?],
            Quantity::Y => self.state.position[1][mass()?],
            Quantity::Vx => self.state.velocity[0][mass()?],
            Quantity::Vy => self.state.velocity[1][mass()?],
            Quantity::Ax => self.acceleration(mass()?, 0),
            Quantity::Ay => self.acceleration(mass()?, 1),
            Quantity::Fx => model.bodies.mass[mass()?] * self.acceleration(mass()?, 0),
            Quantity::Fy => model.bodies.mass[mass()?] * self.acceleration(mass()?, 1),
            Quantity::Length => link()?.length,
            Quantity::Force => link()?.tension,
            Quantity::Kinetic => self.energy().kinetic,
            Quantity::Elastic => self.energy().elastic,
            Quantity::Potential => self.energy().potential,
            Quantity::Dissipated => self.energy().dissipated,
            Quantity::Hands => self.energy().hands,
            Quantity::Drivers => self.energy().drivers,
            Quantity::Initial => self.energy().initial,
            _ => return None,
        };
        value.is_finite().then_some(value)
    }

    fn energy(&mut self) -> Energy {
        *self.energy.get_or_insert_with(|| self.gauge.energy(self.engine))
    }

    fn acceleration(&mut self, index: usize, axis: usize) -> f64 {
        let by_forces = self.accelerations.get_or_insert_with(|| {
            let mut out = self.state.velocity.clone();
            self.engine.forces.accelerate(&self.gauge.model.stage(&self.state, &self.engine.memory, 0.0), &mut out);
            out
        });
        by_forces[axis][index] + self.gauge.jolt(index)[axis]
    }
}
