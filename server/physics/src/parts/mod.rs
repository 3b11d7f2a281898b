//! Parts: what goes beyond XSpringies, but for the walls' grip and kicks. Each is a file here, a line in [`PARTS`], and rows in the protocol's
//! property tables. A scene builds only the parts that it uses, and pays for no others.

mod drag;
mod food;
mod forage;
mod happening;
mod hop;
mod links;
mod load;
mod memory;
mod rails;
mod sine;
mod soft_walls;
mod sticks;
mod wander;
mod wave;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Arc;

pub use happening::Happening;
pub use links::is_plain;
pub use memory::Memory;
use springroom_protocol::{Driver, Id, Mass, Scene};
pub use wave::Wave;

use crate::bodies::{Bodies, Phase, Vectors};
use crate::measure::Gauge;

type Built = Option<Arc<dyn Part>>;

/// In the order in which they act. Rails come last, so that nothing takes a mass off its rail.
pub const PARTS: [fn(&Survey) -> Built; 12] = [
    drag::build,
    links::build,
    sticks::build,
    wave::build,
    soft_walls::build,
    sine::build,
    load::build,
    wander::build,
    forage::build,
    food::build,
    hop::build,
    rails::build,
];

/// The moments of a step at which a part can act, in their order. All that a part changes over time is in [`Memory`].
pub trait Part: Debug + Send + Sync {
    /// Changes velocities before the solver starts.
    fn begin(&self, _step: &mut Step) {}

    /// Adds forces, which are then divided by the mass. Returns their drive.
    fn add_forces(&self, _at: &Stage, _out: &mut Vectors) -> f64 {
        0.0
    }

    /// Adds to the accelerations, or overrides them.
    fn accelerate(&self, _at: &Stage, _out: &mut Vectors) {}

    /// Takes away the velocity that is lost in the time `h`. Each solver calls this where its method has it.
    fn slow(&self, _velocity: &mut Vectors, _h: f64) {}

    /// Corrects positions, and velocities with them. Each solver calls this where its method has it.
    fn relax(&self, _step: &mut Step) {}

    /// Moves masses from where they were `before` the step, ahead of the walls and collisions.
    fn steer(&self, _before: &Phase, _step: &mut Step) {}

    /// Has the last word, moves its clocks on, and reports what has happened.
    fn finish(&self, _before: &Phase, _step: &mut Step) {}

    /// The energy that it stores.
    fn energy(&self, _at: &Stage) -> f64 {
        0.0
    }

    /// Whether it can add energy that it does not account for as a drive or as growth.
    fn feeds(&self) -> bool {
        false
    }
}

/// What a part is built from.
pub struct Survey<'a> {
    pub scene: &'a Scene,
    pub bodies: &'a Bodies,
    pub held: &'a BTreeSet<Id>,
    /// The length of the next step.
    pub step: f64,
    pub memory: &'a Memory,
}

/// A mass with a driver.
#[derive(Debug, Clone, Copy)]
struct Driven {
    index: usize,
    /// Its place in [`Memory::clocks`].
    clock: usize,
}

impl Survey<'_> {
    pub fn build(&self) -> Vec<Arc<dyn Part>> {
        PARTS.iter().filter_map(|build| build(self)).collect()
    }

    fn index(&self, mass: Id) -> usize {
        self.bodies.index_of(mass).expect("the bodies are the scene's masses")
    }

    /// The masses with parts that forces can move, each with its index.
    fn free_masses(&self) -> impl Iterator<Item = (usize, &Mass)> {
        let masses = self.scene.masses_with_parts().map(|mass| (self.index(mass.id), mass));
        masses.filter(|&(index, _)| self.bodies.is_free(index))
    }

    /// The masses with `driver`. A hand on one stops its driver.
    fn driven(&self, driver: Driver) -> impl Iterator<Item = (Driven, &Mass)> {
        let masses =
            self.memory.clocks.iter().enumerate().filter_map(|(clock, &(id, _))| Some((clock, self.scene.mass(id)?)));
        let running = masses.filter(move |(_, mass)| mass.parts.driver == driver && !self.held.contains(&mass.id));
        running.map(|(clock, mass)| (Driven { index: self.index(mass.id), clock }, mass))
    }
}

/// Makes a part of `items`, unless there are none.
fn gather<T, P: Part + 'static>(items: impl Iterator<Item = T>, part: impl FnOnce(Vec<T>) -> P) -> Built {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| Arc::new(part(items)) as _)
}

/// A state at which the solver wants the accelerations.
pub struct Stage<'a> {
    pub state: &'a Phase,
    /// How far into the step it is.
    pub time: f64,
    pub bodies: &'a Bodies,
    pub memory: &'a Memory,
}

/// A step in progress.
pub struct Step<'a> {
    pub state: &'a mut Phase,
    pub h: f64,
    pub bodies: &'a Bodies,
    pub memory: &'a mut Memory,
    pub happenings: &'a mut Vec<Happening>,
    /// How much the square root of the energy may honestly have grown.
    pub growth: &'a mut f64,
    /// If the step is being measured.
    pub gauge: Option<&'a mut Gauge>,
}

impl Step<'_> {
    /// Sets a mass's velocity, and accounts for the energy.
    fn launch(&mut self, index: usize, [vx, vy]: [f64; 2]) {
        let [x, y, old_vx, old_vy] = self.state.get(index);
        *self.growth += (0.5 * self.bodies.mass[index]).sqrt() * ((vx - old_vx).abs() + (vy - old_vy).abs());
        self.state.set(index, [x, y, vx, vy]);
    }
}
