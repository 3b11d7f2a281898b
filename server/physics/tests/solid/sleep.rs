//! What is at rest is skipped, and nobody can tell but by the work done.

use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::{Delta, Id, Quantity, xsp};

use crate::support::*;

/// A tower of `height` discs, a triangle of rods on a ledge, and a weight on a rod. Returns the tower, from the floor up.
fn still_life(scene: &mut Builder, height: u32) -> Vec<Id> {
    let grippy = json!({"friction": 0.5});
    scene.ground(&[[600.0, 100.0], [800.0, 100.0]], 0.5);
    let corners = scene.polygon([700.0, 122.0], 30.0, 3, 90.0_f64.to_radians(), grippy.clone());
    scene.link_all(&corners, json!({"kind": "rod", "solid": true}));
    let (nail, weight) = (scene.nail(900.0, 80.0), scene.mass(900.0, 6.0, json!({"elasticity": 1})));
    scene.rod(nail, weight);
    (0..height).map(|n| scene.mass(400.0, 5.0 + 10.0 * f64::from(n), grippy.clone())).collect()
}

fn add_pendulum(scene: &mut Builder) {
    let (nail, bob) = (scene.nail(2000.0, 1000.0), scene.mass(2080.0, 940.0, json!({})));
    scene.rod(nail, bob);
}

fn room() -> Builder {
    Builder::new(json!({"time_step": 0.004}))
}

fn edit(simulation: &mut Simulation, id: Id, fields: serde_json::Value) {
    let delta = json!({"type": "set_masses", "masses": [merged(json!({"id": id}), fields)]});
    simulation.apply_delta(&serde_json::from_value::<Delta>(delta).unwrap()).unwrap();
}

/// A simulation that is made anew for each step has nothing asleep, and knows no pairs from earlier steps.
#[test]
fn sleeping_and_waking_change_no_bit() {
    for speed in [150.0, 410.0, 1300.0] {
        let mut scene = room();
        still_life(&mut scene, 6);
        scene.mass(400.0 - speed / 4.0, 5.0, json!({"vx": speed, "elasticity": 0.8}));
        scene.mass(900.0 + speed, 5.0, json!({"vx": -speed, "elasticity": 0.8}));
        scene.mass(695.0, 200.0 + speed, json!({"friction": 0.4}));
        // This one meets the tower only by a bounce, within the step.
        scene.mass(412.0, 400.0, json!({"elasticity": 1}));
        scene.mass(416.0, 45.0, json!({"fixed": true, "elasticity": 1}));
        let (mut kept, mut anew) = (Simulation::new(scene.scene()), scene.scene());
        for step in 0..900 {
            let mut fresh = Simulation::new(anew);
            fresh.run(1).unwrap();
            kept.run(1).unwrap();
            anew = fresh.scene().clone();
            assert_eq!(kept.scene().warm_starts(), anew.warm_starts(), "step {step}");
            assert!(*kept.scene() == anew, "step {step}:\n{}\n{}", xsp::write(kept.scene()), xsp::write(&anew));
        }
    }
}

#[test]
fn a_scene_at_rest_takes_no_work_and_one_beside_a_pendulum_little() {
    let work_of_step = |has_pendulum: bool| {
        let mut scene = room();
        still_life(&mut scene, 100);
        if has_pendulum {
            add_pendulum(&mut scene);
        }
        let mut simulation = Simulation::new(scene.scene());
        simulation.run(300).unwrap();
        let awake = Simulation::new(simulation.scene().clone()).run(1).unwrap().work;
        (simulation.run(100).unwrap().work / 100, awake)
    };
    assert_eq!(work_of_step(false).0, 1);
    let (asleep, awake) = work_of_step(true);
    assert!(5 * asleep < awake, "{asleep} asleep, and {awake} awake");
}

#[test]
fn a_sleeper_still_shows_its_forces() {
    let mut scene = room();
    let (nail, weight) = (scene.nail(500.0, 500.0), scene.mass(500.0, 400.0, json!({"mass": 3})));
    let rod = scene.rod(nail, weight);
    add_pendulum(&mut scene);
    assert_close(scene.after(1.0).read(rod, Quantity::Force), 3.0 * G);
}

#[test]
fn an_edit_wakes_a_scene_at_rest_whose_clock_has_gone_on() {
    let mut scene = room();
    let tower = still_life(&mut scene, 3);
    let mut simulation = Simulation::new(scene.scene());
    simulation.run_for(100.0).unwrap();
    assert_near(simulation.time(), 100.0, 1e-6);
    edit(&mut simulation, tower[0], json!({"x": 100}));
    simulation.run_for(1.0).unwrap();
    assert_near(simulation.scene().mass(tower[1]).unwrap().y, 5.0, 0.01);
}

#[test]
fn a_blow_up_after_a_long_rest_takes_the_clock_back_only_a_little() {
    let mut scene = Builder::new(json!({"time_step": 0.004, "gravity": false}));
    let (nail, weight) = (scene.nail(500.0, 500.0), scene.mass(500.0, 400.0, json!({})));
    let end = scene.mass(500.0, 300.0, json!({}));
    scene.rod(nail, weight);
    scene.link(weight, end, json!({"stiffness": 1000}));
    let mut simulation = Simulation::new(scene.scene());
    simulation.run_for(100.0).unwrap();
    assert_eq!(simulation.run(1).unwrap().work, 1);
    edit(&mut simulation, end, json!({"y": 299, "mass": 0.001}));
    simulation.run_for(1.0).unwrap_err();
    assert!(simulation.time() > 99.0, "{}", simulation.time());
}
