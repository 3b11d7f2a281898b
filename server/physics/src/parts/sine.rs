//! The sine driver: a mass swings about the place where it was when its clock was zero, whatever pulls on it.
//!
//! The solver is given the exact velocity and acceleration, so that the mass is in its place at every stage. The work
//! that it does is booked by the links that it pulls on.

use std::f64::consts::TAU;

use springroom_protocol::{Driver, Mass};

use super::part::Part;
use crate::bodies::{Phase, Vectors};
use crate::step::{Build, BuildContext, Driven, Stage, Step, non_empty};
use crate::vec2::Vec2;

/// The motion `amplitude sin(ω t)`.
#[derive(Debug)]
struct Sine {
    mass: Driven,
    amplitude: Vec2,
    omega: f64,
}

impl Sine {
    fn displacement(&self, from: f64, to: f64) -> Vec2 {
        self.amplitude * (libm::sin(self.omega * to) - libm::sin(self.omega * from))
    }

    fn velocity(&self, time: f64) -> Vec2 {
        self.amplitude * (self.omega * libm::cos(self.omega * time))
    }

    fn acceleration(&self, time: f64) -> Vec2 {
        self.amplitude * (-self.omega * self.omega * libm::sin(self.omega * time))
    }
}

#[derive(Debug)]
pub struct Sines(Vec<Sine>);

impl Build for Sines {
    fn build(context: &BuildContext) -> Option<Self> {
        let sine = |(mass, Mass { parts, .. }): (Driven, &Mass)| Sine {
            mass,
            amplitude: Vec2::new(parts.sine_x, parts.sine_y),
            omega: TAU * parts.sine_frequency,
        };
        non_empty(context.driven(Driver::Sine).map(sine)).map(Self)
    }
}

impl Part for Sines {
    fn begin(&self, step: &mut Step) {
        for sine in &self.0 {
            sine.velocity(step.auxiliary.clock(sine.mass.clock)).store(&mut step.state.velocity, sine.mass.index);
        }
    }

    fn override_accelerations(&self, at: &Stage, out: &mut Vectors) {
        for sine in &self.0 {
            sine.acceleration(at.clock(sine.mass)).store(out, sine.mass.index);
        }
    }

    fn steer(&self, before: &Phase, step: &mut Step) {
        for sine in &self.0 {
            let time = step.auxiliary.clock(sine.mass.clock);
            let position = before.position_of(sine.mass.index) + sine.displacement(time, time + step.h);
            position.store(&mut step.state.position, sine.mass.index);
        }
    }

    /// Between steps the mass has no velocity, like any other anchored one.
    fn finish(&self, _: &Phase, step: &mut Step) {
        for sine in &self.0 {
            step.auxiliary.advance_clock(sine.mass.clock, step.h);
            Vec2::ZERO.store(&mut step.state.velocity, sine.mass.index);
        }
    }

    fn prescribe_velocities(&self, at: &Stage, out: &mut Vectors) {
        for sine in &self.0 {
            sine.velocity(at.clock(sine.mass)).store(out, sine.mass.index);
        }
    }

    fn is_energy_source(&self) -> bool {
        true
    }
}
