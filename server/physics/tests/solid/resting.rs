//! Things come to rest, carry their loads, and stay put.

use serde_json::json;
use springroom_protocol::Quantity::{Force, NormalY};

use crate::support::*;

#[test]
fn a_column_carries_a_heavy_ball() {
    let mut scene = Builder::on_earth();
    for n in 0..9 {
        scene.mass(100.0, 10.0 + 20.0 * f64::from(n), json!({"radius": 10}));
    }
    let top = scene.mass(100.0, 191.0, json!({"radius": 10, "mass": 80}));
    let mut run = scene.after(30.0);
    assert_near(run.mass(top).y, 190.0, 0.5);
    assert_near(run.top_speed(), 0.0, 0.01);
    assert_close(run.read(top, NormalY), 80.0 * G);
}

#[test]
fn a_leaning_stack_stands_within_the_cone_of_friction() {
    for (share, stands) in [(0.95, true), (1.05, false)] {
        let (mut scene, (sin, cos)) = (Builder::on_earth(), (share * 0.5_f64).atan().sin_cos());
        let discs = [0.0, 10.0, 20.0, 30.0, 40.0]
            .map(|along| scene.mass(500.0 + along * sin, 5.0 + along * cos, json!({"friction": 0.5})));
        let moved = scene.after(10.0).mass(discs[4]).distance(&scene.start().mass(discs[4]));
        assert!(if stands { moved < 0.05 } else { moved > 10.0 }, "at {share} of the critical lean it moves {moved}");
    }
}

#[test]
fn a_pyramid_of_three_stands_if_the_floor_grips_enough() {
    // The smooth top disc pushes each of the others out with tan 30° of half its weight.
    let critical = 30.0_f64.to_radians().tan() / 3.0;
    for (share, height) in [(1.05, 5.0 + 75.0_f64.sqrt()), (0.95, 5.0)] {
        let mut scene = Builder::on_earth();
        for x in [495.0, 505.0] {
            scene.mass(x, 5.0, json!({"friction": share * critical}));
        }
        let top = scene.mass(500.0, 5.0 + 75.0_f64.sqrt(), json!({}));
        assert_near(scene.after(10.0).mass(top).y, height, 0.05);
    }
}

#[test]
fn a_box_with_a_rod_too_many_settles_on_a_side() {
    let mut scene = Builder::new(json!({"wall_friction": 0.8}));
    let corners = scene.polygon([1000.0, 150.0], 5000.0_f64.sqrt(), 4, 0.4, json!({"friction": 0.8}));
    scene.link_all(&corners, json!({"kind": "rod"}));
    let mut run = scene.after(10.0);
    assert_near(corners.iter().map(|&corner| run.mass(corner).y).sum::<f64>() / 4.0, 55.0, 0.1);
    assert_near(run.top_speed(), 0.0, 0.01);
    assert_close(run.accounts().dissipated, 4.0 * G * 95.0);
}

#[test]
fn a_hanging_plank_shares_its_load_by_the_lever_rule() {
    let mut scene = Builder::on_earth();
    let ends = [1000.0, 1200.0].map(|x| (scene.nail(x, 1200.0), scene.mass(x, 1000.0, json!({"radius": 1}))));
    scene.plank(ends[0].1, ends[1].1, 0.5);
    let [left, right] = ends.map(|(nail, end)| scene.rod(nail, end));
    scene.mass(1060.0, 1006.0, json!({"mass": 10, "friction": 0.5}));
    let mut run = scene.after(5.0);
    assert_close(run.read(left, Force), 8.0 * G);
    assert_close(run.read(right, Force), 4.0 * G);
}

#[test]
fn a_ball_rests_on_both_sides_of_a_valley() {
    let mut scene = Builder::on_earth();
    scene.ground(&[[700.0, 900.0], [1000.0, 500.0], [1300.0, 900.0]], 0.2);
    let ball = scene.mass(900.0, 800.0, json!({"friction": 0.2, "elasticity": 0.5}));
    let run = scene.after(15.0);
    assert_near(run.mass(ball).x, 1000.0, 0.05);
    assert_near(run.mass(ball).y, 500.0 + 6.0 / 0.6, 0.05);
    assert_near(run.speed(ball), 0.0, 0.01);
}

#[test]
fn what_has_come_to_rest_still_answers_a_blow() {
    let mut scene = Builder::on_earth();
    let target = scene.mass(1100.0, 5.0, json!({"elasticity": 1}));
    scene.mass(90.0, 5.0, json!({"elasticity": 1, "vx": 100}));
    assert_close(scene.after(11.0).mass(target).vx, 100.0);
}

#[test]
fn a_spring_that_touches_nothing_is_as_accurate_as_in_a_classic_scene() {
    let errors = ["classic", "solid"].map(|contacts| {
        let mut scene = Builder::new(json!({"gravity": false, "contacts": contacts, "time_step": 0.01}));
        let (nail, bob) = (scene.nail(1000.0, 1000.0), scene.mass(1120.0, 1000.0, json!({})));
        scene.link(nail, bob, json!({"stiffness": 400, "rest_length": 100}));
        (scene.after(10.0).mass(bob).x - 1100.0 - 20.0 * 200.0_f64.cos()).abs()
    });
    assert!(errors[1] <= 1.01 * errors[0], "{errors:?}");
}

#[test]
fn a_pendulum_that_is_all_but_upright_is_not_at_rest() {
    let mut scene = Builder::on_earth();
    let (nail, bob) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0001, 1100.0, json!({})));
    scene.rod(nail, bob);
    assert_close(scene.after(3.0).mass(bob).x - 1000.0, 0.0001 * (3.0 * (G / 100.0).sqrt()).cosh());
}
