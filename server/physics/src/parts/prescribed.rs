//! Drivers that move a mass by a formula of its clock, from where it was when that was zero, whatever pulls on it.
//!
//! The solver is given the exact velocity and acceleration, so that the mass is in its place at every stage. The work
//! that it does is booked by the links that it pulls on.

use std::fmt::Debug;

use springroom_protocol::{Driver, Mass};

use super::part::Part;
use crate::bodies::{Phase, Vectors};
use crate::step::{Build, BuildContext, Driven, Stage, Step, non_empty};
use crate::vec2::Vec2;

/// The formula of one driver.
pub trait Motion: Debug + Send + Sync {
    const DRIVER: Driver;

    fn new(amplitude: Vec2, frequency: f64) -> Self;
    fn displacement(&self, from: f64, to: f64) -> Vec2;
    fn velocity(&self, time: f64) -> Vec2;
    fn acceleration(&self, time: f64) -> Vec2;
}

/// Where `mass` is when the driver `M` does not displace it, if that is its driver.
pub fn rest_position<M: Motion>(mass: &Mass) -> Option<Vec2> {
    let parts = &*mass.parts;
    let motion =
        (parts.driver == M::DRIVER).then(|| M::new(Vec2::new(parts.sine_x, parts.sine_y), parts.sine_frequency))?;
    Some(Vec2::new(mass.x, mass.y) - motion.displacement(0.0, parts.clock))
}

#[derive(Debug)]
pub struct Prescribed<M>(Vec<(Driven, M)>);

impl<M: Motion> Build for Prescribed<M> {
    fn build(context: &BuildContext) -> Option<Self> {
        let with_motion = |(mass, Mass { parts, .. }): (Driven, &Mass)| {
            (mass, M::new(Vec2::new(parts.sine_x, parts.sine_y), parts.sine_frequency))
        };
        non_empty(context.driven(M::DRIVER).map(with_motion)).map(Self)
    }
}

impl<M: Motion> Part for Prescribed<M> {
    fn begin(&self, step: &mut Step) {
        for (mass, motion) in &self.0 {
            motion.velocity(step.auxiliary.clock(mass.clock)).store(&mut step.state.velocity, mass.index);
        }
    }

    fn overrides_accelerations(&self) -> bool {
        true
    }

    fn override_accelerations(&self, at: &Stage, out: &mut Vectors) {
        for (mass, motion) in &self.0 {
            motion.acceleration(at.clock(*mass)).store(out, mass.index);
        }
    }

    fn steer(&self, before: &Phase, step: &mut Step) {
        for (mass, motion) in &self.0 {
            let time = step.auxiliary.clock(mass.clock);
            let position = before.position_of(mass.index) + motion.displacement(time, time + step.h);
            position.store(&mut step.state.position, mass.index);
        }
    }

    /// Between steps the mass has no velocity, like any other anchored one.
    fn finish(&self, _: &Phase, step: &mut Step) {
        for (mass, _) in &self.0 {
            step.auxiliary.advance_clock(mass.clock, step.h);
            Vec2::ZERO.store(&mut step.state.velocity, mass.index);
        }
    }

    fn prescribe_velocities(&self, at: &Stage, out: &mut Vectors) {
        for (mass, motion) in &self.0 {
            motion.velocity(at.clock(*mass)).store(out, mass.index);
        }
    }

    fn is_energy_source(&self) -> bool {
        true
    }
}
