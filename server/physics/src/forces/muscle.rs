//! A muscle's rest length, which follows the scene's wave or one of its own: `L (1 + A a sin(2π(φ - w)))`.
//!
//! `L` is the link's rest length, `a` its `muscle` and `φ` its `muscle_phase`. `A` is the wave's amplitude, and `w` its
//! phase.

use std::f64::consts::TAU;

use springroom_protocol::{Id, Settings, Spring};

use crate::step::WavePhases;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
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

    /// The link's own wave, if it has one.
    pub fn own(link: &Spring) -> Option<Self> {
        let (speed, amplitude) = (link.parts.own_speed?, link.parts.own_amplitude);
        Some(Self { amplitude, speed: if link.parts.own_backwards { -speed } else { speed } })
    }
}

/// The rest length of any link. That of a link which is no muscle is constant.
#[derive(Debug, Clone, Copy)]
pub struct Muscle {
    mean_length: f64,
    /// `a`.
    pub share: f64,
    pub phase: f64,
    wave: Wave,
    /// The link, if it has a wave of its own.
    wave_owner: Option<Id>,
}

impl Muscle {
    pub fn of(spring: &Spring, scene_wave: Wave) -> Self {
        Self {
            mean_length: spring.rest_length,
            share: spring.parts.muscle,
            phase: spring.parts.muscle_phase,
            wave: Wave::own(spring).unwrap_or(scene_wave),
            wave_owner: spring.has_own_wave().then_some(spring.id),
        }
    }

    pub fn own_wave(self) -> Option<Wave> {
        self.wave_owner.map(|_| self.wave)
    }

    /// Takes over a change to the scene's wave.
    pub fn follow(&mut self, scene_wave: Wave) {
        self.wave = self.own_wave().unwrap_or(scene_wave);
    }

    /// `A a`.
    fn amplitude(self) -> f64 {
        self.wave.amplitude * self.share
    }

    /// `2π(φ - w)`, a `time` after the waves stood at `phases`.
    fn angle(self, phases: &WavePhases, time: f64) -> f64 {
        TAU * (self.phase - (phases.get(self.wave_owner) + self.wave.speed * time))
    }

    pub fn rest_length(self, phases: &WavePhases, time: f64) -> f64 {
        if self.amplitude() == 0.0 {
            return self.mean_length;
        }
        self.mean_length * (1.0 + self.amplitude() * libm::sin(self.angle(phases, time)))
    }

    /// How fast the rest length grows.
    pub fn rest_length_rate(self, phases: &WavePhases, time: f64) -> f64 {
        if self.amplitude() == 0.0 {
            return 0.0;
        }
        -self.mean_length * self.amplitude() * libm::cos(self.angle(phases, time)) * TAU * self.wave.speed
    }
}
