//! Small scenes that go wrong in other simulators, or under classic contacts. Their files are in `reports/`.

use serde_json::{Value, json};
use springroom_protocol::Id;
use springroom_protocol::Quantity::{X, Y};

use crate::support::*;

fn as_it_is(name: &str) -> Value {
    let path = format!("{}/tests/solid/reports/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The scene with solid contacts, and with rods for its sticks.
fn solid(name: &str) -> Value {
    let mut scene: Value = serde_json::from_str(&as_it_is(name).to_string().replace("\"stick\"", "\"rod\"")).unwrap();
    scene["settings"]["contacts"] = json!("solid");
    scene
}

fn after(scene: &Value, duration: f64) -> Run {
    let mut run = Run::new(parse(&scene.to_string()));
    run.go(duration);
    run
}

#[test]
fn a_stick_and_a_rod_both_keep_momentum() {
    for scene in [as_it_is("stick-momentum"), solid("stick-momentum")] {
        let run = after(&scene, 1.0);
        assert_near(run.mass(Id(1)).vx, 10.0 / 101.0, 1e-6);
        assert_near(run.mass(Id(2)).vx, 10.0 / 101.0, 1e-6);
    }
}

#[test]
fn an_overloaded_link_snaps_at_once() {
    assert!(after(&solid("stick-heavy-load"), 0.1).is_broken(Id(4)));
}

#[test]
fn a_top_chord_snaps_at_the_same_load_whatever_the_masses() {
    for mass in [0.1, 10.0, 1000.0] {
        let mut scene = solid("stick-truss");
        scene["masses"][2]["mass"] = json!(mass);
        // The load grows by 20 in a time unit, and the chord carries 0.75 of it.
        let mut run = after(&scene, 19.9);
        assert!(!run.is_broken(Id(16)));
        run.go(0.2);
        assert!(run.is_broken(Id(16)));
    }
}

#[test]
fn a_pendulum_keeps_its_swing() {
    assert_close(highest(&after(&solid("stick-pendulum"), 20.0).trace(Id(2), X, 2.5)) - 300.0, 50.0);
}

#[test]
fn a_hanging_chain_keeps_its_length() {
    assert_near(after(&solid("stick-chain-stretch"), 40.0).mass(Id(21)).y, 140.0, 0.01);
}

#[test]
fn a_bounce_gains_no_height() {
    assert_close(after(&solid("bounce-gains-height"), 60.0).mechanical_energy(), 101_043.0);
}

#[test]
fn a_lively_ball_comes_to_rest() {
    let heights = after(&solid("never-rests"), 8.6).trace(Id(1), Y, 51.4);
    assert_near(lowest(&heights), 3.0, 0.03);
    assert_near(highest(&heights), 3.0, 0.03);
}

#[test]
fn a_stack_does_not_sink() {
    let run = after(&solid("stack-sinks"), 180.0);
    for (id, y) in (1..).zip([10.0, 30.0, 50.0, 70.0, 90.0]) {
        assert_near(run.mass(Id(id)).y, y, 0.1);
    }
}

#[test]
fn a_ball_stays_on_a_nail() {
    assert_near(after(&solid("sinks-through-nail"), 180.0).mass(Id(2)).y, 220.0, 0.1);
}

#[test]
fn a_fast_ball_does_not_tunnel() {
    let run = after(&solid("tunnel"), 0.75);
    assert_near(run.mass(Id(1)).vx, 0.0, 1e-3);
    assert_near(run.mass(Id(2)).vx, 400.0, 1e-3);
}

#[test]
fn a_slide_is_as_long_at_any_step() {
    for step in [0.1, 0.025, 0.0025] {
        let mut scene = solid("friction-step");
        scene["settings"]["time_step"] = json!(step);
        assert_close(after(&scene, 50.0).mass(Id(1)).x - 100.0, 250.0);
    }
}

#[test]
fn a_timed_run_honours_the_automatic_step() {
    assert_near(after(&as_it_is("run-ignores-auto-step"), 100.0).mass(Id(2)).x, 221.73, 0.01);
}
