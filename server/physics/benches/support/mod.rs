//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod plain;
pub mod scenes;
pub mod solid;
pub mod timing;

use springroom_physics::{Machine, Simulation};
use springroom_protocol::Scene;
use timing::Job;

/// Runs `scene` in calls of `steps`. The unit is one step of one spring, or of one mass if there are no springs.
pub fn stepping(scene: &Scene, machine: &Machine, steps: u64) -> Job<'static> {
    let units = if scene.springs().len() > 0 { scene.springs().len() } else { scene.masses().len() } as u64;
    let mut simulation = Simulation::new(scene.clone());
    simulation.set_machine(machine);
    Box::new(move || simulation.run(steps).expect("the scene is stable").steps * units)
}
