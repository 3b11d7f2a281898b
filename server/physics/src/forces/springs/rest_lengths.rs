//! The rest lengths of a kernel that has muscles. They are worked out before the forces, so the kernels need not know
//! what a muscle is.
//!
//! Rows that are alike are worked out once, and a row is kept until its wave or its keys move. The two middle stages
//! of a Runge-Kutta step are at one time, and so are the last stage and the first of the next step.

use std::f64::consts::TAU;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use springroom_protocol::Id;

use super::law::{AHEAD, Row, bitmask};
use super::sine::{reduce, sin};
use crate::array::LANES;
use crate::forces::muscle::Wave;
use crate::machine::vectorised;
use crate::prefetch::Address;
use crate::step::{AuxiliaryState, Stage};

/// The rows whose angles are reduced together.
const BATCH: usize = 8;

/// What one row of rest lengths is worked out from. See [`Muscle`](crate::forces::Muscle).
#[derive(Debug, Clone)]
pub struct Source {
    /// The rows of constants that have the mean lengths, the shares of the wave and the phases.
    pub rows: [u32; 3],
    /// Whether any lane follows a wave.
    pub has_wave: bool,
    /// If any lane has a wave of its own or a key.
    pub drivers: Option<Box<Drivers>>,
}

/// The lanes' own waves and keys.
#[derive(Debug, Clone)]
pub struct Drivers {
    links: [Id; LANES],
    own_waves: Option<Box<OwnWaves>>,
    /// The place of each link's stroke in the [`AuxiliaryState`], or [`NONE`].
    strokes: [u32; LANES],
}

const NONE: u32 = u32::MAX;

#[derive(Debug, Clone)]
struct OwnWaves {
    amplitudes: Row,
    speeds: Row,
    /// The place of each one's phase in the [`AuxiliaryState`], or [`NONE`].
    phases: [u32; LANES],
    /// A bit for each lane that has one.
    lanes: u8,
}

impl Drivers {
    pub fn new(links: [Id; LANES], waves: [Option<Wave>; LANES]) -> Self {
        let own_waves = OwnWaves {
            amplitudes: Row(waves.map(|wave| wave.unwrap_or_default().amplitude)),
            speeds: Row(waves.map(|wave| wave.unwrap_or_default().speed)),
            phases: [NONE; LANES],
            lanes: bitmask(waves.map(|wave| wave.is_some())),
        };
        Self { links, own_waves: (own_waves.lanes != 0).then(|| own_waves.into()), strokes: [NONE; LANES] }
    }

    fn shorten(&self, at: &Stage, lengths: &mut Row) {
        for (length, &place) in lengths.0.iter_mut().zip(&self.strokes).filter(|&(_, &place)| place != NONE) {
            *length = at.auxiliary.strokes.at(place as usize).shorten(*length, at.time);
        }
    }
}

impl OwnWaves {
    /// The amplitude of each lane's wave and how far through its cycle it is, given those of the scene's.
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, at: &Stage, [amplitude, position]: [f64x8<S>; 2]) -> [f64x8<S>; 2] {
        let (mut phases, lanes) = ([0.0; LANES], mask64x8::from_bitmask(simd, self.lanes.into()));
        for (phase, &place) in phases.iter_mut().zip(&self.phases) {
            *phase = at.auxiliary.waves.own.get(place as usize).map_or(0.0, |&(_, phase)| phase);
        }
        let positions = f64x8::load_array(simd, phases) + self.speeds.load(simd) * at.time;
        [lanes.select(self.amplitudes.load(simd), amplitude), lanes.select(positions, position)]
    }
}

#[derive(Debug, Clone)]
pub struct Cache {
    /// One for each source.
    pub rows: Vec<Row>,
    /// The scene's wave, the strokes and the links' own waves, as they were when the rows were worked out.
    wave: Option<[f64; 2]>,
    strokes: Option<(u64, f64)>,
    own_waves: Option<(u64, f64)>,
}

#[derive(Debug)]
pub struct RestLengths {
    sources: Vec<Source>,
    wave: Wave,
    has_waves: bool,
    has_own_waves: bool,
    has_keys: bool,
    /// Only the thread that has the partition takes the lock.
    cache: Mutex<Cache>,
}

impl Clone for RestLengths {
    fn clone(&self) -> Self {
        Self { sources: self.sources.clone(), cache: Mutex::new(self.lock().clone()), ..*self }
    }
}

impl RestLengths {
    /// Call [`Self::follow`] next.
    pub fn new(sources: Vec<Source>, constants: &[Row]) -> Self {
        let rows = sources.iter().map(|source| constants[source.rows[0] as usize].clone()).collect();
        let drivers = || sources.iter().filter_map(|source| source.drivers.as_deref());
        Self {
            wave: Wave::default(),
            has_own_waves: drivers().any(|drivers| drivers.own_waves.is_some()),
            has_waves: sources.iter().any(|source| source.has_wave),
            has_keys: false,
            cache: Mutex::new(Cache { rows, wave: None, strokes: None, own_waves: None }),
            sources,
        }
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes over the scene's wave and a new auxiliary state, after an edit.
    pub fn follow(&mut self, wave: Wave, auxiliary: &AuxiliaryState) {
        self.wave = wave;
        let cache = self.cache.get_mut().unwrap_or_else(PoisonError::into_inner);
        (cache.strokes, cache.own_waves) = (None, None);
        for drivers in self.sources.iter_mut().filter_map(|source| source.drivers.as_deref_mut()) {
            let place = |place: Option<usize>| place.map_or(NONE, |place| place as u32);
            drivers.strokes = drivers.links.map(|link| place(auxiliary.strokes.place_of(link)));
            self.has_keys |= drivers.strokes != [NONE; LANES];
            if let Some(waves) = &mut drivers.own_waves {
                waves.phases = drivers.links.map(|link| place(auxiliary.waves.place_of(link)));
            }
        }
    }

    /// The rest lengths at the time of `at`.
    pub fn at(&self, at: &Stage, constants: &[Row]) -> MutexGuard<'_, Cache> {
        let mut cache = self.lock();
        let wave = [self.wave.amplitude, at.auxiliary.waves.scene + self.wave.speed * at.time];
        let strokes = at.auxiliary.strokes.stamp(at.time);
        let wave_moved = cache.wave.replace(wave) != Some(wave);
        let strokes_moved = self.has_keys && cache.strokes.replace(strokes) != Some(strokes);
        let own_waves = (at.auxiliary.waves.revision, at.time);
        let own_moved = self.has_own_waves && cache.own_waves.replace(own_waves) != Some(own_waves);
        if wave_moved || strokes_moved || own_moved {
            let is_stale = |source: &Source| {
                let is_driven = |drivers: &Drivers| strokes_moved || (own_moved && drivers.own_waves.is_some());
                (wave_moved && source.has_wave) || source.drivers.as_deref().is_some_and(is_driven)
            };
            let rows = &mut cache.rows[..];
            if self.has_waves {
                vectorised!(at.executor.instructions(), simd => self.follow_waves(simd, at, constants, wave, is_stale, rows));
            }
            let keyed = if self.has_keys { &self.sources[..] } else { &[] };
            for (source, row) in keyed.iter().zip(rows) {
                if let Some(drivers) = source.drivers.as_deref().filter(|_| is_stale(source)) {
                    if !source.has_wave {
                        row.clone_from(&constants[source.rows[0] as usize]);
                    }
                    drivers.shorten(at, row);
                }
            }
        }
        cache
    }

    /// Works out the stale rows that follow waves. `wave` is the scene's amplitude, and how far through its cycle it is.
    #[inline(always)]
    fn follow_waves<S: Simd>(
        &self,
        simd: S,
        at: &Stage,
        constants: &[Row],
        wave: [f64; 2],
        is_stale: impl Fn(&Source) -> bool,
        rows: &mut [Row],
    ) {
        let wave = [f64x8::splat(simd, wave[0]), f64x8::splat(simd, wave[1])];
        let mut batch = [(wave[0], reduce(wave[1])); BATCH];
        for (sources, rows) in self.sources.chunks(BATCH).zip(rows.chunks_mut(BATCH)) {
            let mut stale = 0_u32;
            for (index, (source, (amplitude, angle))) in sources.iter().zip(&mut batch).enumerate() {
                if source.has_wave && is_stale(source) {
                    let [of_wave, position] = match source.drivers.as_ref().and_then(|it| it.own_waves.as_ref()) {
                        Some(own) => own.at(simd, at, wave),
                        None => wave,
                    };
                    *amplitude = of_wave * constants[source.rows[1] as usize].load(simd);
                    *angle = reduce((constants[source.rows[2] as usize].load(simd) - position) * TAU);
                    stale |= 1 << index;
                    // Unless phases repeat, their rows follow one another.
                    if let Some(later) = constants.get(source.rows[2] as usize + AHEAD) {
                        Address::of(later).prefetch();
                    }
                }
            }
            for (index, ((source, (amplitude, angle)), row)) in sources.iter().zip(&batch).zip(rows).enumerate() {
                if stale & 1 << index != 0 {
                    let mean = constants[source.rows[0] as usize].load(simd);
                    (mean * (*amplitude * sin(angle) + 1.0)).store_array(&mut row.0);
                }
            }
        }
    }
}
