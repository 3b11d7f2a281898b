//! The state beyond positions and velocities: clocks, the wave and the random numbers. All of it is in the scene too,
//! so that a file holds the whole state.

use std::collections::BTreeSet;

use springroom_protocol::{Delta, Driver, Id, MassPatch, SHORTEST_TIME_STEP, Scene, SettingsPatch};

use super::WavePhases;
use super::strokes::Strokes;
use crate::vec2::Vec2;

/// The count of draws starts again here, at the top of its property's range.
const MOST_DRAWS: u64 = 9_000_000_000_000_000;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AuxiliaryState {
    /// For each mass that has a driver.
    pub clocks: Vec<(Id, f64)>,
    /// The time that is left of each push that will end.
    pub push_times: Vec<(Id, f64)>,
    pub waves: WavePhases,
    pub food_clock: f64,
    pub strokes: Strokes,
    seed: u64,
    draws: u64,
}

fn push_time(scene: &Scene, mass: Id) -> Option<f64> {
    scene.mass(mass)?.parts.push_time
}

impl AuxiliaryState {
    pub fn of(scene: &Scene) -> Self {
        let driven = scene.masses_with_parts().filter(|mass| mass.parts.driver != Driver::None);
        let settings = scene.settings();
        Self {
            clocks: driven.map(|mass| (mass.id, mass.parts.clock)).collect(),
            push_times: scene.masses_with_parts().filter_map(|mass| Some((mass.id, mass.parts.push_time?))).collect(),
            waves: WavePhases::of(scene),
            food_clock: settings.food_clock,
            strokes: Strokes::of(scene),
            seed: settings.seed as u64,
            draws: settings.draws as u64,
        }
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.clocks.clone_from(&other.clocks);
        self.push_times.clone_from(&other.push_times);
        self.strokes.copy_from(&other.strokes);
        self.waves.copy_from(&other.waves);
        *self = Self {
            clocks: std::mem::take(&mut self.clocks),
            push_times: std::mem::take(&mut self.push_times),
            strokes: std::mem::take(&mut self.strokes),
            waves: std::mem::take(&mut self.waves),
            ..*other
        };
    }

    /// Takes over the clocks that an edit sets.
    pub fn note_edit(&mut self, delta: &Delta) {
        self.strokes.note_edit(delta);
        if let Delta::SetSettings { settings } = delta {
            self.waves.scene = settings.wave_phase.unwrap_or(self.waves.scene);
            self.food_clock = settings.food_clock.unwrap_or(self.food_clock);
            self.draws = settings.draws.map_or(self.draws, |draws| draws as u64);
        } else if let Delta::SetSprings { springs } = delta {
            for (id, phase) in springs.iter().filter_map(|edit| Some((edit.id, edit.patch.parts.own_phase?))) {
                if let Some(place) = self.waves.place_of(id) {
                    self.waves.own[place].1 = phase;
                }
            }
        } else if let Delta::SetMasses { masses } = delta {
            for (id, clock) in masses.iter().filter_map(|edit| Some((edit.id, edit.patch.parts.clock?))) {
                if let Ok(place) = self.clocks.binary_search_by_key(&id, |&(id, _)| id) {
                    self.clocks[place].1 = clock;
                }
            }
            let retimed = masses.iter().filter(|edit| edit.patch.parts.push_time.is_some());
            let retimed: BTreeSet<_> = retimed.map(|edit| edit.id).collect();
            self.push_times.retain(|(id, _)| !retimed.contains(id));
        }
    }

    /// Puts it back in `scene`, for the masses that are still there.
    pub fn write_to(&self, scene: &mut Scene) {
        let present = self.clocks.iter().filter(|&&(id, _)| scene.contains(id));
        let clocks: Delta = present.map(|&(id, clock)| (id, MassPatch::clock(clock))).collect();
        let settings = SettingsPatch {
            wave_phase: Some(self.waves.scene),
            food_clock: Some(self.food_clock),
            draws: Some(self.draws as f64),
            ..SettingsPatch::default()
        };
        self.strokes.write_to(scene);
        self.waves.own.iter().for_each(|&(link, phase)| scene.set_own_phase(link, phase));
        let timed = self.push_times.iter().filter(|&&(id, _)| push_time(scene, id).is_some());
        let push_times: Delta = timed.map(|&(id, left)| (id, MassPatch::push_time(left))).collect();
        for change in [clocks, push_times, settings.into()] {
            scene.apply_delta(&change).expect("clocks stay in their ranges");
        }
    }

    /// Whether `scene`, which it was made from, has all of this already.
    pub fn is_in(&self, scene: &Scene) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits();
        let settings = scene.settings();
        same(self.waves.scene, settings.wave_phase)
            && self
                .waves
                .own
                .iter()
                .all(|&(id, phase)| scene.spring(id).is_none_or(|it| same(phase, it.parts.own_phase)))
            && same(self.food_clock, settings.food_clock)
            && self.strokes.is_saved
            && self.push_times.iter().all(|&(id, left)| push_time(scene, id).is_none_or(|it| same(left, it)))
            && self.draws == settings.draws as u64
            && self.clocks.iter().all(|&(id, clock)| scene.mass(id).is_none_or(|mass| same(clock, mass.parts.clock)))
    }

    /// The time until the next push ends.
    pub fn next_push_end(&self) -> Option<f64> {
        self.push_times.iter().map(|&(_, left)| left).filter(|&left| left >= SHORTEST_TIME_STEP).reduce(f64::min)
    }

    /// The time on the driver's clock at `place` in [`Self::clocks`].
    pub fn clock(&self, place: usize) -> f64 {
        self.clocks[place].1
    }

    pub fn advance_clock(&mut self, place: usize, h: f64) {
        self.clocks[place].1 += h;
    }

    pub fn reset_clock(&mut self, place: usize) {
        self.clocks[place].1 = 0.0;
    }

    /// The next random number, from -1 up to 1. It is SplitMix64, whose whole state is the seed and a count.
    pub fn random(&mut self) -> f64 {
        self.draws = (self.draws + 1) % MOST_DRAWS;
        let mut bits = self.seed.wrapping_add(self.draws.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }

    /// A random place in a world of `size`, clear of its walls.
    pub fn random_place(&mut self, size: Vec2) -> Vec2 {
        Vec2::from_fn(|axis| size[axis] * (0.5 + 0.42 * self.random()))
    }
}
