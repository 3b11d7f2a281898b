//! The tests that need the crate's insides. Those of its public behaviour are in `tests/`.

#[path = "../../tests/physics/cases.rs"]
mod cases;
mod coverage;
mod force_laws;
mod kernels;

use std::collections::BTreeSet;

use springroom_protocol::{Id, Limits, Point, Scene, xsp};

use crate::engine::Engine;
use crate::forces::Registration as ForceRegistration;
use crate::machine::Machine;
use crate::parts::Registration as PartRegistration;
use crate::step::Tether;

/// Each case's name and scene, under the solver that the lines `solver` choose.
fn scenes(solver: &str) -> Vec<(&'static str, Scene)> {
    cases::cases(solver).map(|(name, text)| (name, xsp::parse(&text, &Limits::DEFAULT).unwrap().scene)).collect()
}

/// An engine for `scene` with only these forces and parts, beside its links. A hand tugs at mass 2.
fn engine_with<'a>(
    scene: &Scene,
    held: &BTreeSet<Id>,
    forces: impl IntoIterator<Item = &'a ForceRegistration>,
    parts: impl IntoIterator<Item = &'a PartRegistration>,
) -> Engine {
    let tether = Tether { mass: Id(2), anchor: Point { x: 330.0, y: 420.0 }, stiffness: 0.3, damping: 0.1 };
    let mut engine = Engine::new(scene, held, &Machine::default());
    engine.prepare_with(forces, parts, scene, held, &[tether]);
    engine
}
