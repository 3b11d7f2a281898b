//! Sticks: links that correct their length directly, one after another in the order of their ids.

use springroom_protocol::{Id, LinkKind, Settings, Spring};

use super::part::Part;
use crate::energy::Flows;
use crate::forces::{Muscle, SpringLaw, Strain, Wave};
use crate::step::{AuxiliaryState, Build, BuildContext, Reactions, Stage, Step, StepEvent, non_empty};

fn is_constraint(spring: &Spring) -> bool {
    matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Rod) && !spring.parts.broken
}

/// Whether a link acts as a rod. Under solid contacts every rod and stick does, unless it is one-way.
pub fn is_rod(spring: &Spring, settings: &Settings) -> bool {
    is_constraint(spring) && settings.is_solid() && !spring.parts.one_way
}

/// Whether a link acts as a stick. Under classic contacts a rod does.
pub fn is_stick(spring: &Spring, settings: &Settings) -> bool {
    is_constraint(spring) && !is_rod(spring, settings)
}

#[derive(Debug)]
struct Stick {
    id: Id,
    ends: [usize; 2],
    /// Whether it moves each end.
    moves: [bool; 2],
    /// The share of the length's error by which each end moves.
    shares: [f64; 2],
    muscle: Muscle,
    breaks_at: Option<f64>,
}

impl Stick {
    /// At the start of the step.
    fn rest_length(&self, auxiliary: &AuxiliaryState) -> f64 {
        auxiliary.strokes.shorten(self.id, self.muscle.rest_length(&auxiliary.waves, 0.0), 0.0)
    }
}

#[derive(Debug)]
pub struct Sticks {
    sticks: Vec<Stick>,
    step: f64,
}

impl Build for Sticks {
    fn build(context: &BuildContext) -> Option<Self> {
        let (bodies, wave) = (context.bodies, Wave::of(context.settings()));
        let stick = |spring: &Spring| {
            let (ends, parts) = (bodies.ends_of(spring), &*spring.parts);
            let moves = [bodies.is_free(ends[0]) && !parts.one_way, bodies.is_free(ends[1])];
            // The ends move by their inverse masses, which leaves their momentum as it is.
            let mobility = [0, 1].map(|end| if moves[end] { bodies.inverse_mass[ends[end]] } else { 0.0 });
            let rigidity = if parts.kind == LinkKind::Rod { 1.0 } else { parts.rigidity };
            let shares =
                mobility.map(|own| if own > 0.0 { rigidity * (own / (mobility[0] + mobility[1])) } else { 0.0 });
            Stick { id: spring.id, ends, moves, shares, muscle: Muscle::of(spring, wave), breaks_at: parts.breaks_at }
        };
        let sticks =
            non_empty(context.scene.special_links().filter(|spring| is_stick(spring, context.settings())).map(stick))?;
        Some(Self { sticks, step: context.step })
    }
}

impl Part for Sticks {
    fn project(&self, step: &mut Step) {
        for stick in &self.sticks {
            let offset = step.state.position_of(stick.ends[1]) - step.state.position_of(stick.ends[0]);
            let length = offset.length();
            if length == 0.0 {
                continue;
            }
            let error = length - stick.rest_length(step.auxiliary);
            let mut force = 0.0_f64;
            for ((end, share), sign) in stick.ends.into_iter().zip(stick.shares).zip([1.0, -1.0]) {
                // The previous position stays where it is, so the velocity takes the correction too.
                let correction = offset * (sign * share * error) / length;
                let velocity_change = correction / step.h;
                correction.add_to(&mut step.state.position, end);
                velocity_change.add_to(&mut step.state.velocity, end);
                if let Some(reactions) = &mut step.reactions {
                    velocity_change.add_to(&mut reactions.velocity_changes, end);
                }
                // The force that would have moved this end as far in one step.
                force = force.max(step.bodies.mass[end] * share * error.abs() / (step.h * step.h));
            }
            if let Some(reactions) = &mut step.reactions {
                reactions.tensions.insert(stick.id, force.copysign(error));
            }
            if stick.breaks_at.is_some_and(|limit| force > limit) {
                step.events.push(StepEvent::Snapped(stick.id));
            }
        }
    }

    /// A stick has no damping, so all of its tension counts as elastic.
    fn power(&self, at: &Stage, reactions: &Reactions) -> Flows {
        let power = |stick: &Stick| {
            let geometry = SpringLaw { stiffness: 0.0, damping: 0.0, rest_length: 0.0 }.strain(at.state, stick.ends);
            let tension = reactions.tension(stick.id);
            let strain = Strain { tension, elastic_tension: tension, ..geometry };
            let (length, rate) = (
                || stick.muscle.rest_length(&at.auxiliary.waves, at.time),
                stick.muscle.rest_length_rate(&at.auxiliary.waves, at.time),
            );
            strain.power(stick.moves, at.auxiliary.strokes.rate(stick.id, length, rate, at.time))
        };
        self.sticks.iter().map(power).sum()
    }

    /// A stick acts as a spring of stiffness `mass · share / h²`, and turns its error into speed as one would.
    fn releasable_energy(&self, at: &Stage) -> f64 {
        let stored = |stick: &Stick| {
            let offset = at.state.position_of(stick.ends[1]) - at.state.position_of(stick.ends[0]);
            let error = libm::hypot(offset.x, offset.y) - stick.rest_length(at.auxiliary);
            let moved: f64 = stick.ends.iter().zip(stick.shares).map(|(&end, share)| at.bodies.mass[end] * share).sum();
            0.5 * moved * (error / self.step) * (error / self.step)
        };
        self.sticks.iter().map(stored).sum()
    }

    fn is_energy_source(&self) -> bool {
        true
    }
}
