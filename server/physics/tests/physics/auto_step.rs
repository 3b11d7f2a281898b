//! When the automatic time step asks for a change, and when it does not.

use springroom_physics::Simulation;
use springroom_protocol::{Id, SettingsPatch, SpringPatch};

use crate::simulate;

/// ω is 100, so the accurate step is an eighth of 0.025. The spring's id is 3.
const STIFF: &str = "mass 1 100 100 0 0 -1 1\nmass 2 200 100 0 0 1 1\nspng 1 1 2 10000 0 99\n";

/// Applies the change that is due, and returns the step that it set.
fn correct(simulation: &mut Simulation) -> Option<f64> {
    let change = simulation.auto_step_change()?;
    simulation.apply_delta(&change).unwrap();
    Some(simulation.scene().settings().time_step)
}

#[test]
fn the_step_follows_edits_in_both_directions() {
    let mut simulation = simulate(STIFF);
    assert_eq!(correct(&mut simulation), Some(0.025 / 8.0));
    assert_eq!(correct(&mut simulation), None);

    let softer = SpringPatch { stiffness: Some(1.0), ..SpringPatch::default() };
    simulation.apply(&[(Id(3), softer)].into_iter().collect()).unwrap();
    assert_eq!(correct(&mut simulation), Some(0.025));
    assert!(simulation.scene().settings().auto_step);
}

#[test]
fn a_stated_or_adaptive_step_is_left_alone() {
    assert_eq!(correct(&mut simulate(&format!("{STIFF}adpt 1"))), None);
    let mut stated = simulate(&format!("{STIFF}step 0.02"));
    assert_eq!(correct(&mut stated), None);
    stated.apply(&SettingsPatch { auto_step: Some(true), ..SettingsPatch::default() }.into()).unwrap();
    assert_eq!(correct(&mut stated), Some(0.025 / 8.0));
}

#[test]
fn running_does_not_change_the_step_by_itself() {
    let mut simulation = simulate(STIFF);
    assert_eq!(simulation.run_for(0.1).unwrap().steps, 4);
    assert_eq!(correct(&mut simulation), Some(0.025 / 8.0));
}
