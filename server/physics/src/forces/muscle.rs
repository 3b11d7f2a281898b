//! A muscle's rest length, which follows the scene's wave: `L (1 + A a sin(2π(φ - w)))`.
//!
//! `L` is the link's rest length, `a` its `muscle` and `φ` its `muscle_phase`. `A` is the wave's amplitude, and `w` its
//! phase.

use std::f64::consts::TAU;

use springroom_protocol::{Settings, Spring};

use crate::step::Stage;

#[derive(Debug, Clone, Copy)]
pub struct Wave {
    pub amplitude: f64,
    /// Cycles in a time unit; below zero when it runs backwards.
    pub speed: f64,
}

impl Wave {
    pub fn of(settings: &Settings) -> Self {
        let speed = if settings.wave_backwards { -settings.wave_speed } else { settings.wave_speed };
        Self { amplitude: settings.wave_amplitude, speed }
    }

    /// In cycles.
    pub fn phase(self, at: &Stage) -> f64 {
        at.auxiliary.wave_phase + self.speed * at.time
    }
}

/// The rest length of any link. That of a link which is no muscle is constant.
#[derive(Debug, Clone, Copy)]
pub struct Muscle {
    mean_length: f64,
    /// `A a`.
    amplitude: f64,
    phase: f64,
}

impl Muscle {
    pub fn of(spring: &Spring, wave: Wave) -> Self {
        let amplitude = wave.amplitude * spring.parts.muscle;
        Self { mean_length: spring.rest_length, amplitude, phase: spring.parts.muscle_phase }
    }

    pub fn rest_length(self, wave_phase: f64) -> f64 {
        if self.amplitude == 0.0 {
            return self.mean_length;
        }
        self.mean_length * (1.0 + self.amplitude * libm::sin(TAU * (self.phase - wave_phase)))
    }

    /// How fast the rest length grows.
    pub fn rest_length_rate(self, wave: Wave, at: &Stage) -> f64 {
        self.rate_at(wave, wave.phase(at))
    }

    /// The same, at a phase of the wave.
    pub fn rate_at(self, wave: Wave, wave_phase: f64) -> f64 {
        if self.amplitude == 0.0 {
            return 0.0;
        }
        -self.mean_length * self.amplitude * libm::cos(TAU * (self.phase - wave_phase)) * TAU * wave.speed
    }
}
