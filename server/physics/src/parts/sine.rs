//! The sine driver: a mass swings about the place where it was when its clock was zero, whatever pulls on it.

use std::f64::consts::TAU;

use springroom_protocol::Driver;

use super::{Built, Driven, Part, Stage, Step, Survey, gather};
use crate::bodies::{Phase, Vectors};

/// Each mass, its amplitudes and its angular frequency.
#[derive(Debug)]
struct Sines(Vec<(Driven, [f64; 2], f64)>);

pub fn build(survey: &Survey) -> Built {
    let swings = survey.driven(Driver::Sine);
    gather(
        swings.map(|(driven, mass)| (driven, [mass.parts.sine_x, mass.parts.sine_y], TAU * mass.parts.sine_frequency)),
        Sines,
    )
}

/// The solver is given the true velocity and acceleration, so that the mass is in its place at every stage.
impl Part for Sines {
    fn begin(&self, step: &mut Step) {
        for &(Driven { index, clock }, amplitudes, omega) in &self.0 {
            let rate = omega * libm::cos(omega * step.memory.clocks[clock].1);
            (0..2).for_each(|axis| step.state.velocity[axis][index] = amplitudes[axis] * rate);
        }
    }

    fn accelerate(&self, at: &Stage, out: &mut Vectors) {
        for &(Driven { index, clock }, amplitudes, omega) in &self.0 {
            let rate = -omega * omega * libm::sin(omega * (at.memory.clocks[clock].1 + at.time));
            (0..2).for_each(|axis| out[axis][index] = amplitudes[axis] * rate);
        }
    }

    fn steer(&self, before: &Phase, step: &mut Step) {
        for &(Driven { index, clock }, amplitudes, omega) in &self.0 {
            let time = step.memory.clocks[clock].1;
            let swing = libm::sin(omega * (time + step.h)) - libm::sin(omega * time);
            (0..2).for_each(|axis| {
                step.state.position[axis][index] = before.position[axis][index] + amplitudes[axis] * swing
            });
        }
    }

    /// Between steps it has no velocity, like any nail.
    fn finish(&self, _: &Phase, step: &mut Step) {
        for &(Driven { index, clock }, ..) in &self.0 {
            step.memory.tick(clock, step.h);
            step.state.velocity.iter_mut().for_each(|axis| axis[index] = 0.0);
        }
    }

    fn feeds(&self) -> bool {
        true
    }
}
