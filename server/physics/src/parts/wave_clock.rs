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
        })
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
        let left = walls.low && step.bodies.free().any(|index| x[index] <= radius[index]);
        let right = walls.high && step.bodies.free().any(|index| x[index] >= walls.size - radius[index]);
        let side = if left { Side::Left } else { Side::Right };
        // Touching both walls at once gives no direction, so it reverses nothing.
        if left != right && side != self.last_wall {
            step.events.push(StepEvent::ReachedWall(side));
        }
    }
}
