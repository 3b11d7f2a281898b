//! The pinned cases leave nothing out: every force, part and kind of event shows in one of them, under every solver.

use std::collections::BTreeSet;

use springroom_protocol::Scene;

use super::cases::SOLVERS;
use super::{engine_with, scenes};
use crate::engine::Engine;
use crate::forces::FORCES;
use crate::measure::StepTracker;
use crate::parts::PARTS;
use crate::step::StepEvent;

/// Steps until something happens, or for as long as the first part of a pinned run. The engine does not apply events,
/// so further steps would not be those of the run.
fn run(mut engine: Engine) -> Engine {
    for _ in 0..150 {
        engine.step(f64::INFINITY, None::<&mut StepTracker>);
        if !engine.events.is_empty() {
            break;
        }
    }
    engine
}

/// Where `scene` ends up without the force or part called `omitted`.
fn outcome(scene: &Scene, omitted: Option<&str>) -> String {
    let forces = FORCES.iter().filter(|force| Some((force.name)()) != omitted);
    let parts = PARTS.iter().filter(|part| Some((part.name)()) != omitted);
    let engine = run(engine_with(scene, &BTreeSet::new(), forces, parts));
    // Adding zero hides the sign of a zero, which is no effect.
    let motion = engine.state.arrays().map(|array| array.iter().map(|value| value + 0.0).collect::<Vec<_>>());
    format!("{motion:?} {:?} {:?}", engine.auxiliary, engine.events)
}

#[test]
fn every_force_and_part_changes_the_outcome_of_a_case() {
    let names = FORCES.iter().map(|force| (force.name)()).chain(PARTS.iter().map(|part| (part.name)()));
    for (solver, lines) in SOLVERS {
        let scenes = scenes(lines);
        let outcomes: Vec<_> = scenes.iter().map(|(_, scene)| outcome(scene, None)).collect();
        for name in names.clone() {
            let matters = scenes.iter().zip(&outcomes).any(|((_, scene), whole)| outcome(scene, Some(name)) != *whole);
            assert!(matters, "{name} has no effect under {solver}: add a case to tests/physics/cases.rs");
        }
    }
}

#[test]
fn every_kind_of_event_happens_in_a_case() {
    // The match is exhaustive, so that a new kind has to be listed.
    let kind = |event: StepEvent| match event {
        StepEvent::Snapped(_) => 0,
        StepEvent::ReachedWall(_) => 1,
        StepEvent::Hopped(..) => 2,
        StepEvent::FoodAppeared(_) => 3,
        StepEvent::Ate { .. } => 4,
        StepEvent::Starved { .. } => 5,
        StepEvent::Wound(..) => 6,
        StepEvent::CreatureReachedWall(..) => 7,
        StepEvent::PushesEnded => 8,
        StepEvent::Finished(..) | StepEvent::TimeUp => unreachable!("the simulation times a race, not its engine"),
    };
    for (solver, lines) in SOLVERS {
        let events = |(_, scene): &(_, Scene)| run(engine_with(scene, &BTreeSet::new(), FORCES, PARTS)).events;
        let kinds: BTreeSet<_> = scenes(lines).iter().flat_map(events).map(kind).collect();
        assert_eq!(kinds, (0..=8).collect(), "{solver}");
    }
}

#[test]
fn the_modes_allow_for_every_force() {
    let at_rest = ["Gravity", "Centring", "Attraction", "Repulsion", "SoftWalls", "Hinges", "Gas", "Pushes"];
    let only_in_motion = ["Tethers", "Viscosity", "SpeedLimit", "Drag"];
    let refused = ["Loads"];
    for name in FORCES.iter().filter_map(|force| (force.name)().rsplit("::").next()) {
        let is_known = at_rest.iter().chain(&only_in_motion).chain(&refused).any(|&known| known == name);
        assert!(is_known, "if {name} acts at rest, add it to src/modes/structure.rs; then list it here");
    }
}
