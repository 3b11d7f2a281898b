//! The pulse driver: the motion `amplitude (1 - cos(ω t)) / 2` for one cycle, and then rest.
//!
//! It starts and ends with no velocity, so it sends a smooth bump down a string, with no corners to ring.

use std::f64::consts::TAU;

use springroom_protocol::Driver;

use super::prescribed::Motion;
use crate::vec2::Vec2;

#[derive(Debug)]
pub struct Pulse {
    half_amplitude: Vec2,
    omega: f64,
}

impl Pulse {
    /// `ω t`, while the pulse lasts.
    fn phase(&self, time: f64) -> Option<f64> {
        Some(self.omega * time).filter(|&phase| phase < TAU)
    }
}

impl Motion for Pulse {
    const DRIVER: Driver = Driver::Pulse;

    fn new(amplitude: Vec2, frequency: f64) -> Self {
        Self { half_amplitude: amplitude * 0.5, omega: TAU * frequency }
    }

    fn displacement(&self, from: f64, to: f64) -> Vec2 {
        let cos = |time| self.phase(time).map_or(1.0, libm::cos);
        self.half_amplitude * (cos(from) - cos(to))
    }

    fn velocity(&self, time: f64) -> Vec2 {
        self.half_amplitude * (self.omega * self.phase(time).map_or(0.0, libm::sin))
    }

    fn acceleration(&self, time: f64) -> Vec2 {
        self.half_amplitude * (self.omega * self.omega * self.phase(time).map_or(0.0, libm::cos))
    }
}
