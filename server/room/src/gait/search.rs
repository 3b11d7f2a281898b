//! The search for a gait: a seeded evolution strategy. It proposes gaits, and is told how far each went.
//!
//! Distance is a rugged function of the muscles' phases, with many peaks. So the search begins with random gaits, then
//! varies the best few, and narrows to the single best as its trials run out.

use std::ops::RangeInclusive;

/// The share of the trials that go to random gaits.
const EXPLORING: f64 = 0.2;
/// How many gaits are kept as parents at first.
const PARENTS: f64 = 10.0;
/// A muscle of no strength would stop being one.
const WEAKEST: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Beat {
    pub strength: f64,
    pub phase: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Gait {
    /// One for each muscle.
    pub beats: Vec<Beat>,
    /// The speed of its wave, as a multiple of what that was.
    pub tempo: f64,
}

/// What the search may change in one muscle.
pub struct Freedom {
    pub strength: bool,
    pub phase: bool,
    /// Where the muscle is along the body, in sizes of the creature.
    pub place: f64,
}

/// SplitMix64.
struct Random(u64);

impl Random {
    /// From 0 up to 1.
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ (z >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// Close to normal, with a standard deviation of 1.
    fn bell(&mut self) -> f64 {
        2.0 * (self.uniform() + self.uniform() + self.uniform() - 1.5)
    }
}

/// Gaits are rounded before they are tried, so the inspector shows short numbers that are exactly what won.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

pub struct Search {
    first: Gait,
    freedoms: Vec<Freedom>,
    tempos: RangeInclusive<f64>,
    random: Random,
    /// The best gaits and their distances, best first. It is never empty.
    parents: Vec<(Gait, f64)>,
}

impl Search {
    /// Starts from a gait that went `distance`.
    pub fn new(first: Gait, distance: f64, freedoms: Vec<Freedom>, tempos: RangeInclusive<f64>, seed: u32) -> Self {
        Self { parents: vec![(first.clone(), distance)], first, freedoms, tempos, random: Random(seed.into()) }
    }

    pub fn best(&self) -> &Gait {
        &self.parents[0].0
    }

    /// The next gait to try, when the share `done` of the trials has been made, and the distance that it must beat.
    pub fn propose(&mut self, done: f64) -> (Gait, f64) {
        let kept = (PARENTS * (1.0 - done) * (1.0 - done)).ceil().max(1.0) as usize;
        self.parents.truncate(kept);
        let bar = self.parents.get(kept - 1).map_or(f64::MIN, |&(_, distance)| distance);
        // Every fourth early trial improves on the best, so that stopping early still gains something.
        let is_random = self.random.uniform() < if done < EXPLORING { 0.75 } else { 0.05 };
        let gait = if is_random { self.random_gait() } else { self.varied_parent() };
        (self.allowed(gait), bar)
    }

    pub fn report(&mut self, gait: Gait, distance: f64) {
        let rank = self.parents.partition_point(|&(_, other)| other >= distance);
        self.parents.insert(rank, (gait, distance));
    }

    /// Chance would hardly ever put many muscles in order, so half of these keep an order: that of the creature's own
    /// gait, run either way, or that of a wave along the body.
    fn random_gait(&mut self) -> Gait {
        let Self { random, first, freedoms, tempos, .. } = self;
        let (pattern, offset, waves) = (random.uniform(), random.uniform(), random.between(-2.0, 2.0));
        let strength = random.between(0.2, 1.0);
        let beat = |(own, freedom): (&Beat, &Freedom)| match pattern {
            ..0.25 => Beat { strength, phase: offset + own.phase * waves.signum() },
            ..0.5 => Beat { strength, phase: offset + freedom.place * waves },
            _ => Beat { strength: random.between(0.2, 1.0), phase: random.uniform() },
        };
        let beats = first.beats.iter().zip(&*freedoms).map(beat).collect();
        Gait { beats, tempo: libm::exp(random.between(libm::log(*tempos.start()), libm::log(*tempos.end()))) }
    }

    fn varied_parent(&mut self) -> Gait {
        let random = &mut self.random;
        let rank = random.uniform() * random.uniform() * self.parents.len() as f64;
        let mut gait = self.parents[rank as usize].0.clone();
        // Steps of every size from 0.01 to 0.25, since no one size suits every creature and every stage.
        let step = 0.01 * libm::pow(25.0, random.uniform());
        let share = random.between(2.0 / gait.beats.len() as f64, 1.0);
        for beat in &mut gait.beats {
            if random.uniform() < share {
                beat.strength += 1.5 * step * random.bell();
                beat.phase += step * random.bell();
            }
        }
        gait.tempo *= libm::exp(step * random.bell());
        gait
    }

    /// Brings each value into its range, and puts back those that may not change.
    fn allowed(&self, gait: Gait) -> Gait {
        let beat = |((beat, own), freedom): ((&Beat, &Beat), &Freedom)| Beat {
            strength: if freedom.strength { rounded(beat.strength.clamp(WEAKEST, 1.0)) } else { own.strength },
            phase: if freedom.phase { rounded(beat.phase - beat.phase.floor()) } else { own.phase },
        };
        Gait {
            beats: gait.beats.iter().zip(&self.first.beats).zip(&self.freedoms).map(beat).collect(),
            tempo: (rounded(gait.tempo / 10.0) * 10.0).clamp(*self.tempos.start(), *self.tempos.end()),
        }
    }
}
