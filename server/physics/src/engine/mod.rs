//! The dense form of a scene: its masses in arrays, and the forces and parts that act on them.

mod keys;
mod model;
mod observer;
mod solid_stepping;
mod stepping;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use keys::HeldKeys;
pub use model::Model;
pub use observer::StepObserver;
use solid_stepping::SolidStepper;
use springroom_protocol::{Id, Scene};
pub use stepping::StepReport;

use crate::bodies::{Bodies, Phase};
use crate::contacts::collisions::Collisions;
use crate::contacts::walls::Walls;
use crate::forces::{self, FORCES, Forces};
use crate::machine::Executor;
use crate::parts::{self, PARTS, Part};
use crate::solid::Solid;
use crate::solvers::Integrator;
use crate::step::{AuxiliaryState, BuildContext, Lanes, Stage, StepEvent, Tether};

#[derive(Debug, Clone, Default)]
pub struct Engine {
    pub executor: Executor,
    pub bodies: Bodies,
    pub forces: Forces,
    pub parts: Vec<Arc<dyn Part>>,
    pub state: Phase,
    /// The state before the last step.
    pub previous: Phase,
    pub auxiliary: AuxiliaryState,
    pub integrator: Integrator,
    /// What the last step reported.
    pub events: Vec<StepEvent>,
    /// How many objects have been added or removed since the masses were laid out.
    pub disorder: usize,
    /// The links that keys let go at the end of the next step.
    releases: Vec<Id>,
    walls: Walls,
    /// If collisions are on.
    collisions: Option<Collisions>,
    /// Under solid contacts it takes the place of those two.
    solid: Option<Box<SolidStepper>>,
    /// Whether a whole step is known to change nothing.
    is_at_rest: bool,
}

impl Engine {
    /// Works out all that depends on the settings or on the masses as a whole. Classic steps after this allocate nothing.
    pub fn prepare(&mut self, scene: &Scene, held: &BTreeSet<Id>, tethers: &[Tether]) {
        self.prepare_with(FORCES, PARTS, scene, held, tethers);
    }

    /// As [`Self::prepare`], with only these forces and parts. Tests use it to take one by itself.
    pub fn prepare_with<'a>(
        &mut self,
        forces: impl IntoIterator<Item = &'a forces::Registration>,
        parts: impl IntoIterator<Item = &'a parts::Registration>,
        scene: &Scene,
        held: &BTreeSet<Id>,
        tethers: &[Tether],
    ) {
        let (settings, bodies) = (scene.settings(), &self.bodies);
        self.auxiliary = AuxiliaryState::of(scene);
        self.forces.springs.prepare(scene, bodies, &self.auxiliary);
        self.integrator.prepare(settings, bodies.len(), self.forces.springs.len());
        self.walls = Walls::new(scene);
        if settings.collisions && !settings.is_solid() {
            self.collisions.get_or_insert_default().prepare(bodies, Lanes::of(scene, bodies));
        } else {
            self.collisions = None;
        }

        let context = BuildContext {
            scene,
            bodies,
            held,
            tethers,
            auxiliary: &self.auxiliary,
            step: self.integrator.full_step(),
            // The adaptive solver shortens its step until it is stable.
            stability_limit: if self.integrator.is_adaptive() {
                f64::INFINITY
            } else {
                self.integrator.stability_limit()
            },
        };
        self.forces.build(forces, &context);
        self.parts = parts.into_iter().filter_map(|part| (part.build)(&context)).collect();
        self.is_at_rest = false;
        self.solid = settings.is_solid().then(|| SolidStepper::new(Solid::new(&context), &self.state).into());
    }

    pub fn solid(&self) -> Option<&Solid> {
        self.solid.as_ref().map(|stepper| &stepper.solid)
    }

    pub fn model(&self) -> Model<'_> {
        Model { bodies: &self.bodies, forces: &self.forces, parts: &self.parts, executor: &self.executor }
    }

    /// The state between steps.
    pub fn now(&self) -> Stage<'_> {
        self.model().stage(&self.state, &self.auxiliary, 0.0)
    }
}
