//! The sine driver: the motion `amplitude sin(ω t)`.

use std::f64::consts::TAU;

use springroom_protocol::Driver;

use super::prescribed::Motion;
use crate::vec2::Vec2;

#[derive(Debug)]
pub struct Sine {
    amplitude: Vec2,
    omega: f64,
}

impl Motion for Sine {
    const DRIVER: Driver = Driver::Sine;

    fn new(amplitude: Vec2, frequency: f64) -> Self {
        Self { amplitude, omega: TAU * frequency }
    }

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
