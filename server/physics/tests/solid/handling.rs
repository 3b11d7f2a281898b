//! What people do to a scene: they leave things overlapping, and drag them into each other.

use serde_json::json;
use springroom_physics::Simulation;
use springroom_protocol::Quantity::Y;
use springroom_protocol::{Change, Id, MassPatch, Point};

use crate::support::*;

#[test]
fn discs_that_start_in_each_other_part_gently() {
    for apart in [0.0, 4.0] {
        let mut scene = Builder::weightless();
        let [a, b] = [1000.0, 1000.0 + apart].map(|x| scene.mass(x, 500.0, json!({"elasticity": 1})));
        let run = scene.after(3.0);
        assert!((9.95..11.0).contains(&run.distance(a, b)), "from {apart} they end {} apart", run.distance(a, b));
        assert_near(run.top_speed(), 0.0, 0.1);
    }
}

#[test]
fn a_ball_that_starts_in_the_ground_rises_without_a_jump() {
    let mut scene = Builder::on_earth();
    scene.ground(&[[900.0, 500.0], [1100.0, 500.0]], 0.5);
    let ball = scene.mass(1000.0, 502.0, json!({"elasticity": 1}));
    let mut run = scene.start();
    assert!(highest(&run.trace(ball, Y, 3.0)) < 506.5);
    assert_near(run.mass(ball).y, 506.0, 0.05);
}

/// Carries a mass to the right as a room does: one move of the pointer, sixty times a second.
fn drag(run: &mut Run, id: Id, stride: f64, moves: usize) {
    run.simulation.hold(id, true);
    for _ in 0..moves {
        let mass = run.mass(id);
        let change: Change = [(id, MassPatch::position(Point { x: mass.x + stride, y: mass.y }))].into_iter().collect();
        let delta = change.to_delta(run.simulation.scene());
        run.simulation.apply_transient(&delta).unwrap();
        run.go(1.0 / 60.0);
    }
}

#[test]
fn a_hand_pushes_one_block_along_with_another() {
    let mut scene = Builder::on_earth();
    let [held, block] = [500.0, 540.0].map(|x| scene.mass(x, 10.0, json!({"radius": 10, "friction": 0.5})));
    let mut run = scene.start();
    drag(&mut run, held, 1.0, 120);
    run.go(2.0);
    assert_eq!(run.mass(held).x, 620.0);
    assert!((639.9..660.0).contains(&run.mass(block).x), "{:?}", run.mass(block));
    assert_near(run.mass(block).y, 10.0, 0.05);
    assert_near(run.speed(block), 0.0, 0.01);
}

#[test]
fn a_quick_hand_does_not_jump_over_a_block() {
    let mut scene = Builder::on_earth();
    let [held, block] = [500.0, 540.0].map(|x| scene.mass(x, 10.0, json!({"radius": 10, "friction": 0.5})));
    let mut run = scene.start();
    drag(&mut run, held, 30.0, 4);
    run.go(1.0);
    assert!(run.mass(block).x > 639.9, "{:?}", run.mass(block));
}

#[test]
fn a_hand_cannot_squeeze_a_ball_through_the_ground() {
    let mut scene = Builder::weightless();
    scene.ground(&[[600.0, 300.0], [600.0, 700.0]], 0.5);
    let [held, ball] = [540.0, 570.0].map(|x| scene.mass(x, 500.0, json!({"radius": 10, "elasticity": 0.5})));
    let mut run = scene.start();
    drag(&mut run, held, 1.0, 42);
    run.go(1.0);
    drag(&mut run, held, -1.0, 42);
    run.go(1.0);
    assert!(run.mass(ball).x < 589.1, "{:?}", run.mass(ball));
    assert!(run.speed(ball) < 120.0, "it leaves at {}, over twice the hand's speed", run.speed(ball));
}

#[test]
fn a_hand_that_pulls_a_rod_too_far_does_not_blow_the_scene_up() {
    let mut scene = Builder::new(json!({"viscosity": 1}));
    let nail = scene.nail(1000.0, 1000.0);
    let (elbow, tip) = (scene.mass(1060.0, 920.0, json!({})), scene.mass(1120.0, 1000.0, json!({})));
    scene.rod(nail, elbow);
    scene.rod(elbow, tip);
    let mut run = scene.start();
    drag(&mut run, tip, 3.0, 60);
    run.simulation.hold(tip, false);
    run.go(20.0);
    assert_near(run.distance(nail, elbow), 100.0, 0.1);
    assert_near(run.distance(elbow, tip), 100.0, 0.1);
    assert!(run.top_speed() < 1.0, "it still moves at {}", run.top_speed());
}

#[test]
fn a_thousand_masses_on_one_point_take_bounded_work() {
    let mut scene = Builder::on_earth();
    for _ in 0..1000 {
        scene.mass(1000.0, 500.0, json!({"elasticity": 0.5, "friction": 0.5}));
    }
    let mut simulation = Simulation::new(scene.scene());
    for _ in 0..5 {
        // Half a million pairs touch, so this is forty looks at each.
        let work = simulation.run(1).unwrap().work;
        assert!((1000..20_000_000).contains(&work), "a step takes {work}");
    }
    assert!(simulation.scene().masses().all(|mass| (mass.x - 1000.0).hypot(mass.y - 500.0) < 300.0));
}
