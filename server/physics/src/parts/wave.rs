//! The scene's wave, which muscles follow, and its turning round at the side walls.

use std::sync::Arc;

use springroom_protocol::{Settings, Side};

use super::{Built, Happening, Part, Step, Survey};
use crate::bodies::Phase;
use crate::world::WallPair;

#[derive(Debug, Clone, Copy)]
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
}

#[derive(Debug)]
struct Runner {
    speed: f64,
    /// If it turns round: the side walls, and the one that was reached last.
    turns: Option<(WallPair, Side)>,
}

pub fn build(survey: &Survey) -> Built {
    let settings = survey.scene.settings();
    let turns = settings.wave_reverses.then_some((WallPair::of(settings)[0], settings.wave_wall));
    let any_muscle = survey.scene.springs_with_parts().any(|spring| spring.parts.muscle > 0.0);
    any_muscle.then(|| Arc::new(Runner { speed: Wave::of(settings).speed, turns }) as _)
}

impl Part for Runner {
    fn finish(&self, _: &Phase, step: &mut Step) {
        let phase = step.memory.wave_phase + self.speed * step.h;
        step.memory.wave_phase = phase - phase.floor();

        let Some((walls, last)) = self.turns else { return };
        let (x, radius) = (&step.state.position[0], &step.bodies.radius);
        let left = walls.low && step.bodies.free().any(|index| x[index] <= radius[index]);
        let right = walls.high && step.bodies.free().any(|index| x[index] >= walls.size - radius[index]);
        let side = if left { Side::Left } else { Side::Right };
        // A model that touches both walls has no way to prefer.
        if left != right && side != last {
            step.happenings.push(Happening::ReachedWall(side));
        }
    }
}
