//! Trying one gait on a course.
//!
//! A creature that tumbles about goes far now and then by luck, and among a thousand gaits the luckiest would win. So a
//! gait runs several legs from several starts, and counts for the worst of them. Most are given up within their first.

use springroom_protocol::{Spring, SpringPatch};

use super::course::{Course, Halt, Run};
use super::search::{Beat, Gait};

pub struct Muscle {
    /// With a wave of its own, which is a copy of the scene's if it `follows_scene`.
    pub link: Spring,
    pub follows_scene: bool,
}

impl Muscle {
    pub fn speed(&self) -> f64 {
        self.link.parts.own_speed.unwrap_or_default()
    }

    /// What differs from the muscle as it is. Without `with_wave`, its wave is left alone.
    pub fn patch(&self, beat: Beat, tempo: f64, with_wave: bool) -> SpringPatch {
        let (own, mut patch) = (&self.link.parts, SpringPatch::default());
        if with_wave && self.follows_scene {
            patch = SpringPatch::whole_wave_of(&self.link);
        }
        if with_wave {
            // Twelve digits drop the rounding error of the product, as in 0.2 × 1.1 = 0.22000000000000003.
            let speed = format!("{:.11e}", self.speed() * tempo).parse().unwrap_or(self.speed());
            patch.parts.own_speed = Some(Some(f64::clamp(speed, -1e6, 1e6)));
        }
        patch.parts.muscle = Some(beat.strength).filter(|&strength| strength != own.muscle);
        patch.parts.muscle_phase = Some(beat.phase).filter(|&phase| phase != own.muscle_phase);
        patch
    }
}

/// The cycles after a start or a turn that are not measured. They hold a lurch that says little about the gait.
const SETTLING: f64 = 2.0;
/// How much later in the wave each start is than the one before. Chaotic motion soon makes much of it.
const NUDGE: f64 = 0.01;
/// The weight of a slower way back in a gait's distance. The fastest gaits go one way only, and would stay at a wall.
const WAY_BACK: f64 = 0.8;

/// The legs of one start follow on from each other.
#[derive(Clone, Copy)]
pub struct Plan {
    starts: u32,
    legs: u32,
    /// The length of a leg, in cycles of the wave as it was.
    pub cycles: f64,
}

impl Plan {
    /// A floor is the same everywhere, so later legs show whether a gait lasts.
    pub const ON_FLOOR: Self = Self { starts: 3, legs: 4, cycles: 6.0 };
    /// Other ground may stop a creature, and a later leg would then favour one that is too slow to get there.
    pub const ON_GROUND: Self = Self { starts: 5, legs: 1, cycles: 20.0 };
}

pub struct Trial {
    pub course: Course,
    pub muscles: Vec<Muscle>,
    pub plan: Plan,
    /// 1 for the right, and -1 for the left.
    pub direction: f64,
    /// The time of one cycle of the wave as it was.
    pub cycle: f64,
    /// Whether the creature's wave reverses at the wall ahead, so that it must be able to walk back too.
    pub returns: bool,
    pub most_work: u64,
}

impl Trial {
    /// How far `gait` goes in a leg, and the work that it took. It is given up once it cannot beat `bar`, and it gets
    /// more than one start only while it may beat `record`.
    pub fn run(&self, gait: &Gait, bar: f64, record: f64) -> (Result<f64, Halt>, u64) {
        let (mut worst, mut work) = (f64::MAX, 0);
        for start in 0..self.plan.starts {
            let mut run = self.course.start(self.most_work.saturating_sub(work));
            let outcome = self.run_legs(&mut run, gait, f64::from(start) * NUDGE, bar);
            work += run.work;
            let Ok(distance) = outcome else { return (outcome, work) };
            worst = worst.min(distance);
            if worst <= record {
                break;
            }
        }
        (Ok(worst), work)
    }

    fn run_legs(&self, run: &mut Run, gait: &Gait, phase: f64, bar: f64) -> Result<f64, Halt> {
        let patch = |(muscle, &beat): (&Muscle, &Beat)| {
            let mut patch = muscle.patch(beat, gait.tempo, true);
            patch.parts.own_phase = Some((muscle.link.parts.own_phase + phase).fract());
            (muscle.link.id, patch)
        };
        run.edit(&self.muscles.iter().zip(&gait.beats).map(patch).collect())?;
        run.go(SETTLING * self.cycle / gait.tempo)?;
        let mut out = self.leg(run, gait, self.direction, bar)?;
        let bar_back = (bar - (1.0 - WAY_BACK) * out) / WAY_BACK;
        let back = if self.returns && out > bar.max(0.0) { self.way_back(run, gait, bar_back)? } else { f64::MAX };
        // A good way back does not make up for a poor way out.
        let both_ways = |out: f64| out.min((1.0 - WAY_BACK) * out + WAY_BACK * back.max(0.0));
        for _ in 1..self.plan.legs {
            if both_ways(out) > bar {
                out = out.min(self.leg(run, gait, self.direction, bar)?);
            }
        }
        Ok(both_ways(out))
    }

    /// A leg with the wave reversed, on a copy of `run`.
    fn way_back(&self, run: &mut Run, gait: &Gait, bar: f64) -> Result<f64, Halt> {
        let turn = |link: &Spring| {
            let mut patch = SpringPatch::default();
            patch.parts.own_backwards = Some(!link.parts.own_backwards);
            (link.id, patch)
        };
        let mut copy = run.clone();
        copy.edit(&self.muscles.iter().map(|it| &it.link).filter(|it| it.parts.own_reverses).map(turn).collect())?;
        let settled = copy.go(SETTLING * self.cycle / gait.tempo);
        let distance = settled.and_then(|_| self.leg(&mut copy, gait, -self.direction, bar));
        run.work = copy.work;
        distance
    }

    /// It runs whole cycles, so that swaying counts for nothing, and scales the distance to the time of a leg.
    fn leg(&self, run: &mut Run, gait: &Gait, direction: f64, bar: f64) -> Result<f64, Halt> {
        let cycles = (self.plan.cycles * gait.tempo).round();
        let scale = direction * self.plan.cycles * gait.tempo / cycles;
        let mut distance = 0.0;
        for cycle in (1..=cycles as u32).map(f64::from) {
            match run.go(self.cycle / gait.tempo) {
                Ok(gone) => distance += scale * gone,
                Err(Halt::Fell) => break,
                Err(halt) => return Err(halt),
            }
            // Most gaits are poor, and show it early. One cycle is allowed for, since some take two for a stride.
            if cycle > 1.0 && bar > 0.0 && distance < bar * (cycle - 1.0) / cycles {
                break;
            }
        }
        Ok(distance)
    }
}
