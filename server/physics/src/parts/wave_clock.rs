//! Advances the wave that muscles follow, and reverses it when a mass reaches a side wall.

use springroom_protocol::Side;

use super::part::Part;
use crate::bodies::Phase;
use crate::forces::Wave;
use crate::step::{Build, BuildContext, Step, StepEvent};
use crate::world::WallPair;

#[derive(Debug)]
pub struct WaveClock {
    wave: Wave,
    reverses: bool,
    side_walls: WallPair,
    /// The wall that was reached last.
    last_wall: Side,
    is_solid: bool,
}

impl Build for WaveClock {
    fn build(context: &BuildContext) -> Option<Self> {
        let settings = context.settings();
        let has_muscles = context.scene.springs_with_parts().any(|spring| spring.parts.muscle > 0.0);
        has_muscles.then(|| Self {
            wave: Wave::of(settings),
            reverses: settings.wave_reverses,
            side_walls: WallPair::of(settings)[0],
            last_wall: settings.wave_wall,
            is_solid: settings.is_solid(),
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
}

impl Part for WaveClock {
    fn finish(&self, _: &Phase, step: &mut Step) {
        let phase = self.wave.phase(&step.end());
        step.auxiliary.wave_phase = phase - phase.floor();
        if !self.reverses {
            return;
        }
        let (walls, x, radius) = (self.side_walls, &step.state.position[0], &step.bodies.radius);
        let left = walls.low && step.bodies.free().any(|index| x[index] <= radius[index] + self.reach(step, index));
        let right = walls.high
            && step.bodies.free().any(|index| x[index] >= walls.size - radius[index] - self.reach(step, index));
        let side = if left { Side::Left } else { Side::Right };
        // Touching both walls at once gives no direction, so it reverses nothing.
        if left != right && side != self.last_wall {
            step.events.push(StepEvent::ReachedWall(side));
        }
    }
}
