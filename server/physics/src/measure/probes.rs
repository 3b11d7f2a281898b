//! Reads probes at one moment.

use springroom_protocol::{Id, Probe, Quantity, Scene};

use super::tracker::StepTracker;
use crate::bodies::{Phase, Vectors};
use crate::energy::Energy;
use crate::engine::Engine;
use crate::forces::{Link, Strain, Wave};
use crate::parts::is_stick;
use crate::step::Stage;

/// Works out the accelerations and the energy only if a probe wants them, and then once.
pub struct Reader<'a> {
    tracker: &'a StepTracker,
    engine: &'a Engine,
    scene: &'a Scene,
    /// The engine's state, with the velocities that drivers give anchored masses.
    state: Phase,
    accelerations: Option<Vectors>,
    energy: Option<Energy>,
}

impl<'a> Reader<'a> {
    pub fn new(tracker: &'a StepTracker, engine: &'a Engine, scene: &'a Scene) -> Self {
        let mut state = engine.state.clone();
        for part in &engine.parts {
            part.prescribe_velocities(&engine.now(), &mut state.velocity);
        }
        Self { tracker, engine, scene, state, accelerations: None, energy: None }
    }

    /// `None` if the probe's object is not in the scene, or the value has overflowed.
    #[deny(clippy::wildcard_enum_match_arm, reason = "the last arm is only for the compiler")]
    pub fn read(&mut self, probe: &Probe) -> Option<f64> {
        let bodies = &self.engine.bodies;
        let mass = || bodies.index_of(probe.id?);
        let value = match probe.quantity {
            Quantity::X => self.state.position[0][mass()?],
            Quantity::Y => self.state.position[1][mass()?],
            Quantity::Vx => self.state.velocity[0][mass()?],
            Quantity::Vy => self.state.velocity[1][mass()?],
            Quantity::Ax => self.acceleration(mass()?, 0),
            Quantity::Ay => self.acceleration(mass()?, 1),
            Quantity::Fx => bodies.mass[mass()?] * self.acceleration(mass()?, 0),
            Quantity::Fy => bodies.mass[mass()?] * self.acceleration(mass()?, 1),
            Quantity::Length => self.strain(probe.id?)?.length,
            Quantity::Force => self.strain(probe.id?)?.tension,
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

    fn strain(&self, link: Id) -> Option<Strain> {
        let spring = self.scene.spring(link)?;
        let link = Link::new(spring, &self.engine.bodies, Wave::of(self.scene.settings()));
        let strain = link.strain(&Stage { state: &self.state, ..self.engine.now() });
        Some(if is_stick(spring) { Strain { tension: self.tracker.tension(spring.id), ..strain } } else { strain })
    }

    fn energy(&mut self) -> Energy {
        *self.energy.get_or_insert_with(|| self.tracker.energy(self.engine))
    }

    fn acceleration(&mut self, index: usize, axis: usize) -> f64 {
        let by_forces = self.accelerations.get_or_insert_with(|| {
            let mut out = self.state.velocity.clone();
            self.engine.model().accelerate(&Stage { state: &self.state, ..self.engine.now() }, &mut out);
            out
        });
        by_forces[axis][index] + self.tracker.reaction_acceleration(&self.engine.bodies, index)[axis]
    }
}
