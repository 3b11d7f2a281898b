//! Sliding and sticking, by Coulomb's law.

use std::f64::consts::TAU;

use serde_json::json;
use springroom_protocol::Id;
use springroom_protocol::Quantity::{FrictionX, FrictionY, NormalX, NormalY, Vx, X, Y};

use crate::support::*;

#[test]
fn a_block_slides_to_rest_on_the_smaller_coefficient() {
    for (of_wall, of_block) in [(0.25, 0.9), (0.9, 0.25)] {
        let mut scene = Builder::new(json!({"wall_friction": of_wall}));
        let block = scene.mass(100.0, 5.0, json!({"vx": 400, "mass": 2, "friction": of_block}));
        let mut run = scene.after(0.5);
        assert_close(run.read(block, NormalY), 2.0 * G);
        assert_close(run.read(block, FrictionX), -0.25 * 2.0 * G);
        run.go(5.0);
        assert_close(run.mass(block).x - 100.0, 400.0 * 400.0 / (2.0 * 0.25 * G));
        assert_close(run.accounts().dissipated, 400.0 * 400.0);
    }
}

/// A block near the top of a ramp of 40 links in a line.
fn ramp(angle: f64, friction: f64) -> (Run, Id) {
    let (mut scene, (sin, cos)) = (Builder::on_earth(), angle.sin_cos());
    let along = |distance: f64| [100.0 + distance * cos, 1900.0 - distance * sin];
    let points: Vec<[f64; 2]> = (0..=40).map(|n| along(40.0 * f64::from(n))).collect();
    scene.ground(&points, friction);
    let [x, y] = along(50.0);
    let block = scene.mass(x + 6.0 * sin, y + 6.0 * cos, json!({"friction": friction}));
    (scene.start(), block)
}

#[test]
fn a_block_just_under_the_critical_angle_does_not_creep() {
    let angle = 0.98 * 0.4_f64.atan();
    let ((mut run, block), (sin, cos)) = (ramp(angle, 0.4), angle.sin_cos());
    let start = run.mass(block);
    run.go(60.0);
    assert_near(run.mass(block).distance(&start), 0.0, 0.05);
    assert_close(run.read(block, NormalX), G * cos * sin);
    assert_close(run.read(block, NormalY), G * cos * cos);
    assert_close(run.read(block, FrictionX), -G * sin * cos);
    assert_close(run.read(block, FrictionY), G * sin * sin);
}

#[test]
fn a_block_slides_down_a_steeper_ramp_without_a_bump_at_the_joints() {
    let (mut run, block) = ramp(0.6, 0.3);
    let start = run.mass(block);
    run.go(2.0);
    assert_close(run.mass(block).distance(&start), 2.0 * G * (0.6_f64.sin() - 0.3 * 0.6_f64.cos()));
}

#[test]
fn a_bead_leaves_a_smooth_sphere_where_the_normal_force_ends() {
    let mut scene = Builder::on_earth();
    scene.mass(1000.0, 1500.0, json!({"fixed": true, "radius": 195}));
    let bead = scene.mass(1000.0, 1700.0, json!({"vx": 50}));
    // It leaves at v² = g R cos θ, and keeps the level part of that velocity.
    let cos = (2.0 + 50.0 * 50.0 / (G * 200.0)) / 3.0;
    assert_close(scene.after(1.7).mass(bead).vx, (G * 200.0 * cos).sqrt() * cos);
}

#[test]
fn a_block_pushes_a_smooth_wedge_back() {
    let mut scene = Builder::on_earth();
    let [heel, toe, top] =
        [[1000.0, 5.0], [1400.0, 5.0], [1000.0, 305.0]].map(|[x, y]| scene.mass(x, y, json!({"mass": 2})));
    scene.rod(heel, toe);
    scene.rod(heel, top);
    scene.plank(top, toe, 0.0);
    scene.mass(1100.0 + 6.0 * 0.6, 230.0 + 6.0 * 0.8, json!({}));
    // m g sin θ cos θ / (M + m sin² θ)
    assert_close(scene.after(0.5).mass(heel).vx, -0.5 * G * 0.6 * 0.8 / (6.0 + 0.36));
}

#[test]
fn a_ladder_on_a_smooth_wall_slips_below_the_critical_angle() {
    for (share, slips) in [(1.03_f64, false), (0.97, true)] {
        let (mut scene, angle) = (Builder::on_earth(), (share / (2.0 * 0.4)).atan());
        let foot = scene.mass(5.0 + 300.0 * angle.cos(), 5.0, json!({"friction": 0.4}));
        let top = scene.mass(5.0, 5.0 + 300.0 * angle.sin(), json!({}));
        scene.rod(foot, top);
        let moved = scene.after(5.0).mass(foot).distance(&scene.start().mass(foot));
        assert!(if slips { moved > 20.0 } else { moved < 0.05 }, "at {share} of the critical slope it moves {moved}");
    }
}

#[test]
fn friction_in_a_bounce_is_bounded_by_the_whole_normal_impulse() {
    // It can take μ (1 + e) 200 = 90 from the speed along the floor, and never turns that speed round.
    for (before, after) in [(300.0, 210.0), (60.0, 0.0)] {
        let mut scene = Builder::weightless();
        let ball = scene.mass(100.0, 52.0, json!({"vx": before, "vy": -200, "elasticity": 0.5, "friction": 0.3}));
        let mut run = scene.after(0.5);
        assert_near(run.mass(ball).vx, after, 0.5);
        assert_close(run.mass(ball).vy, 100.0);
        run.assert_balanced(20_000.0);
    }
}

/// A block on a plate that swings once a second, and starts with the plate's velocity.
fn shaken([x, y]: [f64; 2]) -> (Run, Id) {
    let mut scene = Builder::on_earth();
    let end = json!({"fixed": true, "radius": 1, "driver": "sine", "sine_x": x, "sine_y": y, "sine_frequency": 1});
    let [left, right] = [500.0, 1500.0].map(|at| scene.mass(at, 500.0, end.clone()));
    scene.plank(left, right, 0.5);
    let block = scene.mass(1000.0, 506.0, json!({"vx": TAU * x, "vy": TAU * y, "friction": 0.5}));
    (scene.start(), block)
}

#[test]
fn a_block_rides_a_shaken_plate_while_friction_can_carry_it() {
    let amplitude = 0.9 * 0.5 * G / (TAU * TAU);
    let (mut run, block) = shaken([amplitude, 0.0]);
    for (time, x) in run.trace(block, X, 5.25) {
        assert_near(x, 1000.0 + amplitude * (TAU * time).sin(), 0.05);
    }
    run.assert_balanced(0.5 * (TAU * amplitude).powi(2));
}

#[test]
fn a_block_on_a_plate_shaken_harder_accelerates_at_the_limit() {
    let (mut run, block) = shaken([3.0 * 0.5 * G / (TAU * TAU), 0.0]);
    let speeds = run.trace(block, Vx, 3.0);
    let rates = speeds.windows(2).map(|pair| ((pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0)).abs());
    assert_close(rates.fold(0.0, f64::max), 0.5 * G);
}

#[test]
fn a_plate_throws_a_block_once_it_falls_faster_than_gravity() {
    let critical = G / (TAU * TAU);
    // With twice that amplitude, the block leaves at sin ωt = 1/2, and rises a further 3/4 of the amplitude.
    for (amplitude, height) in [(0.9 * critical, 0.9 * critical), (2.0 * critical, 2.5 * critical)] {
        let (mut run, block) = shaken([0.0, amplitude]);
        assert_close(highest(&run.trace(block, Y, 0.6)) - 506.0, height);
    }
}
