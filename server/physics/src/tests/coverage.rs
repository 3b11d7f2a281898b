//! The pinned cases leave nothing out.

use std::collections::BTreeSet;

use springroom_protocol::{Limits, xsp};

use super::cases::{SOLVERS, cases};
use crate::engine::Engine;
use crate::machine::Machine;
use crate::parts::{Memory, PARTS, Survey};

#[test]
fn every_part_is_in_a_pinned_case() {
    let held = BTreeSet::new();
    for (place, build) in PARTS.iter().enumerate() {
        let is_used = cases(SOLVERS[0].1).any(|(_, text)| {
            let scene = &xsp::parse(&text, &Limits::DEFAULT).unwrap().scene;
            let bodies = &Engine::new(scene, &held, &Machine::default()).bodies;
            build(&Survey { scene, bodies, held: &held, step: 0.025, memory: &Memory::of(scene) }).is_some()
        });
        assert!(is_used, "part {place} is in none of the cases");
    }
}
