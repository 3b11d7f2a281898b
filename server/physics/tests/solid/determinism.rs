//! Results hang on the scene alone: not on saves, instruments, ids, the step or bystanders.

use serde_json::{Value, json};
use springroom_physics::Simulation;
use springroom_protocol::{Id, Scene, xsp};

use crate::support::*;

/// A little of everything, all touching within the first hundred steps.
fn busy() -> Scene {
    let mut scene = Builder::new(json!({"width": 600, "height": 600, "time_step": 0.004, "wave_speed": 1}));
    scene.ground(&[[0.0, 120.0], [200.0, 100.0], [400.0, 100.0], [600.0, 130.0]], 0.6);
    let grippy = json!({"friction": 0.6, "elasticity": 0.3});
    for n in 0..12 {
        scene.mass(f64::from(210 + 11 * (n % 4) + n / 4), f64::from(106 + 11 * (n / 4)), grippy.clone());
    }
    let corners = scene.polygon([225.0, 180.0], 30.0, 4, 0.3, grippy.clone());
    scene.link_all(&corners, json!({"kind": "rod", "solid": true}));
    let ring = scene.polygon([330.0, 145.0], 30.0, 8, 0.0, grippy.clone());
    scene.link_ring(&ring, json!({"stiffness": 2000, "damping": 5, "solid": true}));
    scene.skin(&ring, json!({"pressure": 500}));
    let (base, pivot, tip) = (scene.nail(80.0, 300.0), scene.nail(100.0, 300.0), scene.mass(140.0, 300.0, grippy));
    scene.link(pivot, tip, json!({"kind": "rod", "muscle": 0.2}));
    scene.hinge([base, pivot, tip], json!({"stiffness": 1000, "motor_speed": 1200, "max_torque": 1e6}));
    scene.mass(500.0, 126.0, json!({"friction": 0.6}));
    scene.scene()
}

fn stepped(scene: Scene, steps: u64) -> Scene {
    let mut simulation = Simulation::new(scene);
    simulation.run(steps).unwrap();
    simulation.scene().clone()
}

#[test]
fn saving_halfway_changes_no_bit() {
    for steps in [100, 1000] {
        let (half, whole) = (stepped(busy(), steps), stepped(busy(), 2 * steps));
        for file in [xsp::write(&half), serde_json::to_string(&half).unwrap()] {
            assert_eq!(xsp::write(&stepped(parse(&file), steps)), xsp::write(&whole), "after {steps} steps");
        }
    }
}

#[test]
fn neither_measuring_nor_the_length_of_a_call_changes_a_bit() {
    let mut measured = Run::new(busy());
    for _ in 0..300 {
        measured.simulation.run(1).unwrap();
        measured.accounts();
    }
    assert_eq!(xsp::write(measured.simulation.scene()), xsp::write(&stepped(busy(), 300)));
}

/// A ball slides down a ramp of two links, and knocks a dumbbell along the floor. The masses are made in `order`.
/// Returns where the ball and the dumbbell's ends come to rest.
fn knock(settings: Value, order: [usize; 3], bystander: bool) -> [f64; 3] {
    let mut scene = Builder::new(settings);
    if bystander {
        scene.mass(2900.0, 300.0, json!({"vy": 5000, "elasticity": 1}));
    }
    scene.ground(&[[100.0, 330.0], [300.0, 180.0], [500.0, 30.0]], 0.1);
    let (places, mut ids) = ([[143.6, 304.8], [700.0, 5.0], [760.0, 5.0]], [Id(0); 3]);
    for n in order {
        ids[n] = scene.mass(places[n][0], places[n][1], json!({"friction": 0.1}));
    }
    scene.rod(ids[1], ids[2]);
    let run = scene.after(6.0);
    ids.map(|id| run.mass(id).x)
}

#[test]
fn results_do_not_hang_on_ids_on_the_step_or_on_a_bystander() {
    let usual = knock(json!({}), [0, 1, 2], false);
    let pushed = usual[1] - 700.0;
    assert!(pushed > 30.0, "{usual:?}");
    for other in [
        knock(json!({}), [2, 1, 0], false),
        knock(json!({}), [0, 1, 2], true),
        knock(json!({"time_step": 0.001}), [0, 1, 2], false),
    ] {
        other.into_iter().zip(usual).for_each(|(found, expected)| assert_near(found, expected, 0.005 * pushed));
    }
}
