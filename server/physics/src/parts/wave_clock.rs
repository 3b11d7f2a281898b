//! Advances the waves that muscles follow, and reverses one when a mass reaches a side wall: any mass for the scene's
//! wave, and one of the creature's for a wave of its own.

use std::collections::BTreeSet;

use springroom_protocol::{Id, Side};

use super::part::Part;
use crate::bodies::Phase;
use crate::forces::Wave;
use crate::step::{Build, BuildContext, Step, StepEvent};
use crate::world::WallPair;

#[derive(Debug)]
pub struct WaveClock {
    /// The scene's wave, if any muscle follows it.
    wave: Option<Wave>,
    reverses: bool,
    side_walls: WallPair,
    /// The wall that was reached last.
    last_wall: Side,
    is_solid: bool,
    /// The speed of each link's own wave, in the order of their phases.
    own_speeds: Vec<f64>,
    turning: Vec<TurningCreature>,
}

/// A creature whose own wave reverses at walls.
#[derive(Debug)]
struct TurningCreature {
    first_mass: Id,
    /// The indices of its free masses.
    masses: Vec<usize>,
    last_wall: Side,
}

fn turning_creatures(context: &BuildContext) -> Vec<TurningCreature> {
    let (mut creatures, mut seen) = (Vec::new(), BTreeSet::new());
    for link in context.scene.special_links().filter(|link| link.has_own_wave() && link.parts.own_reverses) {
        if seen.contains(&link.a) || seen.contains(&link.b) {
            continue;
        }
        let ids = context.scene.creature_of([link.a, link.b]);
        let masses = ids.iter().map(|&id| context.index(id)).filter(|&index| context.bodies.is_free(index)).collect();
        let last_wall = link.parts.own_wall;
        creatures.extend(ids.first().map(|&first_mass| TurningCreature { first_mass, masses, last_wall }));
        seen.extend(ids);
    }
    creatures
}

impl Build for WaveClock {
    fn build(context: &BuildContext) -> Option<Self> {
        let (settings, links) = (context.settings(), context.scene.special_links());
        let is_followed = context.scene.is_wave_followed();
        let own_speeds: Vec<_> = links.filter_map(Wave::own).map(|wave| wave.speed).collect();
        (is_followed || !own_speeds.is_empty()).then(|| Self {
            wave: is_followed.then(|| Wave::of(settings)),
            reverses: is_followed && settings.wave_reverses,
            side_walls: WallPair::of(settings)[0],
            last_wall: settings.wave_wall,
            is_solid: settings.is_solid(),
            own_speeds,
            turning: turning_creatures(context),
        })
    }
}

impl WaveClock {
    /// How far from a wall a mass may be that has touched it in this step. A classic bounce ends the step on the wall.
    fn reach(&self, step: &Step, index: usize) -> f64 {
        if self.is_solid {
            step.state.velocity[0][index].abs() * step.h + 1e-3 * step.bodies.radius[index]
        } else {
            0.0
        }
    }

    /// The side wall that one of `masses` touches, unless it is the `last` that was reached.
    fn new_wall(&self, step: &Step, masses: impl Iterator<Item = usize>, last: Side) -> Option<Side> {
        let (walls, x, radius) = (self.side_walls, &step.state.position[0], &step.bodies.radius);
        let (mut left, mut right) = (false, false);
        for index in masses {
            left |= walls.low && x[index] <= radius[index] + self.reach(step, index);
            right |= walls.high && x[index] >= walls.size - radius[index] - self.reach(step, index);
        }
        let side = if left { Side::Left } else { Side::Right };
        // Touching both walls at once gives no direction, so it reverses nothing.
        (left != right && side != last).then_some(side)
    }
}

impl Part for WaveClock {
    fn finish(&self, _: &Phase, step: &mut Step) {
        let (h, phases) = (step.h, &mut step.auxiliary.waves);
        let advance = |phase: &mut f64, speed: f64| {
            let (last, next) = (*phase, *phase + speed * h);
            // Without SSE4, `floor` is a call.
            *phase = if next > 0.0 && next < 1.0 { next } else { next - next.floor() };
            *phase != last
        };
        if let Some(wave) = self.wave {
            advance(&mut phases.scene, wave.speed);
        }
        let own = phases.own.iter_mut().zip(&self.own_speeds);
        phases.revision += u64::from(own.fold(false, |any, ((_, phase), &speed)| any | advance(phase, speed)));

        if self.reverses
            && let Some(side) = self.new_wall(step, step.bodies.free(), self.last_wall)
        {
            step.events.push(StepEvent::ReachedWall(side));
        }
        for creature in &self.turning {
            if let Some(side) = self.new_wall(step, creature.masses.iter().copied(), creature.last_wall) {
                step.events.push(StepEvent::CreatureReachedWall(creature.first_mass, side));
            }
        }
    }
}
