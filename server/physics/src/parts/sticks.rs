//! Sticks: links that correct their length directly, in the order of their ids.

use springroom_protocol::{Id, LinkKind};

use super::links::flexed;
use super::wave::Wave;
use super::{Built, Happening, Part, Stage, Step, Survey, gather};

#[derive(Debug)]
struct Stick {
    id: Id,
    ends: [usize; 2],
    /// The share of the length's error by which each end moves.
    shares: [f64; 2],
    rest_length: f64,
    muscle: [f64; 2],
    breaks_at: Option<f64>,
}

#[derive(Debug)]
struct Sticks {
    sticks: Vec<Stick>,
    wave: Wave,
    step: f64,
}

pub fn build(survey: &Survey) -> Built {
    let springs = survey.scene.springs_with_parts();
    let sticks = springs.filter(|spring| spring.parts.kind == LinkKind::Stick && !spring.parts.broken).map(|spring| {
        let (ends, parts) = ([spring.a, spring.b].map(|end| survey.index(end)), &*spring.parts);
        let moves = [survey.bodies.is_free(ends[0]) && !parts.one_way, survey.bodies.is_free(ends[1])];
        let share = if moves == [true; 2] { parts.rigidity / 2.0 } else { parts.rigidity };
        let (shares, muscle) = (moves.map(|moves| if moves { share } else { 0.0 }), [parts.muscle, parts.muscle_phase]);
        Stick { id: spring.id, ends, shares, rest_length: spring.rest_length, muscle, breaks_at: parts.breaks_at }
    });
    gather(sticks, |sticks| Sticks { sticks, wave: Wave::of(survey.scene.settings()), step: survey.step })
}

impl Part for Sticks {
    fn relax(&self, step: &mut Step) {
        for stick in &self.sticks {
            let [a, b] = stick.ends.map(|end| step.state.get(end));
            let offset = [b[0] - a[0], b[1] - a[1]];
            let length = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt();
            if length == 0.0 {
                continue;
            }
            let error = length - flexed(stick.rest_length, stick.muscle, self.wave, step.memory.wave_phase);
            let mut force = 0.0_f64;
            for ((end, share), sign) in stick.ends.into_iter().zip(stick.shares).zip([1.0, -1.0]) {
                for (axis, offset) in offset.into_iter().enumerate() {
                    // The previous position stays where it is, so the velocity takes the correction too.
                    let correction = sign * share * error * offset / length;
                    step.state.position[axis][end] += correction;
                    step.state.velocity[axis][end] += correction / step.h;
                }
                // The force that would have moved this end as far in one step.
                force = force.max(step.bodies.mass[end] * share * error.abs() / (step.h * step.h));
            }
            if let Some(gauge) = &mut step.gauge {
                let shares = [stick.shares[0], -stick.shares[1]];
                let velocity = shares.map(|share| offset.map(|offset| share * error * offset / length / step.h));
                gauge.pulled(stick.id, force.copysign(error), stick.ends, velocity);
            }
            if stick.breaks_at.is_some_and(|limit| force > limit) {
                step.happenings.push(Happening::Snapped(stick.id));
            }
        }
    }

    /// A stick acts as a spring of stiffness `mass · share / h²`, and turns its error into speed as one would.
    fn energy(&self, at: &Stage) -> f64 {
        let stored = |stick: &Stick| {
            let [a, b] = stick.ends.map(|end| at.state.get(end));
            let error = libm::hypot(b[0] - a[0], b[1] - a[1])
                - flexed(stick.rest_length, stick.muscle, self.wave, at.memory.wave_phase);
            let moved: f64 = stick.ends.iter().zip(stick.shares).map(|(&end, share)| at.bodies.mass[end] * share).sum();
            0.5 * moved * (error / self.step) * (error / self.step)
        };
        self.sticks.iter().map(stored).sum()
    }

    fn feeds(&self) -> bool {
        true
    }
}
