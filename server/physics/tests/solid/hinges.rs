//! Hinges as torsion springs, as dampers and as motors.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};
use springroom_protocol::Quantity::{Angle, Torque};
use springroom_protocol::{DriveKey, Id};

use crate::support::*;

/// The moment of inertia of an [`arm`].
const INERTIA: f64 = 1e4;

/// A mass of 1 on a rod of 100, `turn` radians up from level, where its hinge rests. Returns the hinge and the mass.
fn arm(scene: &mut Builder, turn: f64, of_tip: Value, of_hinge: Value) -> (Id, Id) {
    let (base, pivot) = (scene.nail(950.0, 1000.0), scene.nail(1000.0, 1000.0));
    let tip = scene.mass(1000.0 + 100.0 * turn.cos(), 1000.0 + 100.0 * turn.sin(), of_tip);
    scene.rod(pivot, tip);
    (scene.hinge([base, pivot, tip], merged(json!({"rest_angle": 180}), of_hinge)), tip)
}

#[test]
fn a_torsion_pendulum_has_its_period_at_a_wide_angle() {
    let mut scene = Builder::weightless();
    let (hinge, _) = arm(&mut scene, 0.8, json!({}), json!({"stiffness": 3e5}));
    let mut run = scene.start();
    assert_near(run.read(hinge, Angle), 180.0 + 0.8_f64.to_degrees(), 1e-9);
    assert_close(run.read(hinge, Torque).abs(), 3e5 * 0.8);
    assert_close(run.accounts().elastic, 0.5 * 3e5 * 0.8 * 0.8);
    let expected = TAU * (INERTIA / 3e5).sqrt();
    assert_near(period(&run.trace(hinge, Angle, 20.0), 180.0), expected, 0.001 * expected);
}

#[test]
fn hinge_damping_gives_the_exponential_decay() {
    let mut scene = Builder::weightless();
    let (hinge, _) = arm(&mut scene, 0.5, json!({}), json!({"stiffness": 4e5, "damping": 1e4}));
    let decay = 1e4 / (2.0 * INERTIA);
    let time = 3.0 * TAU / (4e5 / INERTIA - decay * decay).sqrt();
    let (mut run, left) = (scene.after(time), (-decay * time).exp());
    assert_close((run.read(hinge, Angle) - 180.0).to_radians(), 0.5 * left);
    assert_close(run.accounts().dissipated, 0.5 * 4e5 * 0.25 * (1.0 - left * left));
}

#[test]
fn a_hinge_winds_past_a_full_turn_and_back() {
    let mut scene = Builder::weightless();
    // At 1 radian a second of natural frequency, this speed carries it a turn and a half.
    let (hinge, _) = arm(&mut scene, 0.0, json!({"vy": 100.0 * 3.0 * PI}), json!({"stiffness": INERTIA}));
    let angles = scene.start().trace(hinge, Angle, TAU);
    assert_close(highest(&angles) - 180.0, 540.0);
    assert_close(lowest(&angles) - 180.0, -540.0);
}

#[test]
fn a_motor_lifts_a_weight_only_if_it_has_the_torque() {
    for (share, lifts) in [(1.05, true), (0.95, false)] {
        let mut scene = Builder::on_earth();
        let (_, tip) = arm(&mut scene, 0.0, json!({}), json!({"motor_speed": 30, "max_torque": share * G * 100.0}));
        let run = scene.after(2.0);
        assert_eq!(run.mass(tip).y > 1000.0, lifts);
        if lifts {
            assert_close(run.speed(tip), 100.0 * 30.0_f64.to_radians());
        }
    }
}

#[test]
fn a_motors_work_is_the_energy_that_its_load_gains() {
    let mut scene = Builder::on_earth();
    let (hinge, _) = arm(&mut scene, 0.0, json!({}), json!({"motor_speed": 30}));
    let mut run = scene.after(2.0);
    assert_near(run.read(hinge, Angle), 240.0, 0.1);
    assert_close(run.read(hinge, Torque).abs(), 0.5 * G * 100.0);
    let work = G * 100.0 * 60.0_f64.to_radians().sin() + 0.5 * INERTIA * 30.0_f64.to_radians().powi(2);
    assert_close(run.accounts().drivers, work);
    run.assert_balanced(work);
}

#[test]
fn a_motor_with_keys_turns_either_way_and_then_coasts_or_brakes() {
    for (idle, speed_left) in [("coast", 1.0), ("brake", 0.0)] {
        let mut scene = Builder::weightless();
        let keys = json!({"forwards_key": "right", "backwards_key": "left", "idle": idle});
        let (hinge, tip) = arm(&mut scene, 0.0, json!({}), merged(json!({"motor_speed": 30, "max_torque": 2e4}), keys));
        let (mut run, speed) = (scene.after(1.0), 100.0 * 30.0_f64.to_radians());
        assert_eq!(run.speed(tip), 0.0);
        for (key, direction) in [(DriveKey::Right, 1.0), (DriveKey::Left, -1.0)] {
            run.hold(hinge, &[key], 1.0);
            assert_close(run.mass(tip).vy.signum() * run.speed(tip), direction * speed);
        }
        run.hold(hinge, &[], 1.0);
        assert_near(run.speed(tip), speed_left * speed, 0.005 * speed);
        let kinetic = 0.5 * speed * speed;
        assert_near(run.accounts().dissipated, (1.0 - speed_left) * kinetic, 0.01 * kinetic);
        run.assert_balanced(kinetic);
    }
}

#[test]
fn a_motor_that_runs_alone_stops_doing_so_once_it_has_a_driver() {
    let mut scene = Builder::weightless();
    let motor = json!({"motor_speed": 30, "forwards_key": "right", "idle": "brake", "runs_alone": true});
    let (hinge, tip) = arm(&mut scene, 0.0, json!({}), motor);
    let mut run = scene.after(1.0);
    assert_close(run.speed(tip), 100.0 * 30.0_f64.to_radians());
    run.hold(hinge, &[], 1.0);
    assert_near(run.speed(tip), 0.0, 1e-3);
}

#[test]
fn a_motor_at_its_limit_gives_a_steady_torque() {
    let mut scene = Builder::weightless();
    let (hinge, _) = arm(&mut scene, 0.0, json!({}), json!({"motor_speed": -3600, "max_torque": 2e4}));
    let mut run = scene.after(3.0);
    let turned = 0.5 * 2e4 / INERTIA * 9.0;
    assert_close((run.read(hinge, Angle) - 180.0).to_radians(), -turned);
    assert_close(run.accounts().drivers, 2e4 * turned);
}

#[test]
fn a_free_hinge_gives_no_momentum_of_either_kind() {
    for fields in [json!({"stiffness": 1e5, "damping": 1e3, "rest_angle": 150}), json!({"motor_speed": 60})] {
        let mut scene = Builder::weightless();
        let masses = [[1100.0, 1000.0, 1.0], [1000.0, 1000.0, 2.0], [1000.0, 1060.0, 3.0]]
            .map(|[x, y, mass]| scene.mass(x, y, json!({"mass": mass})));
        scene.rod(masses[0], masses[1]);
        scene.rod(masses[1], masses[2]);
        let hinge = scene.hinge(masses, fields);
        let mut run = scene.start();
        assert!(highest(&run.trace(hinge, Angle, 2.0)) > 150.0);
        run.momentum().into_iter().for_each(|momentum| assert_near(momentum, 0.0, 1e-6));
        // Each arm alone has some thousands.
        assert_near(run.angular_momentum([1000.0, 1000.0]), 0.0, 5.0);
    }
}
