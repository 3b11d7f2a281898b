//! Bounces keep what they should, and nothing passes through anything.

use serde_json::json;
use springroom_protocol::Id;
use springroom_protocol::Quantity::Y;

use crate::support::*;

#[test]
fn an_elastic_ball_keeps_its_height_and_its_rhythm() {
    let mut scene = Builder::on_earth();
    let ball = scene.mass(100.0, 175.0, json!({"elasticity": 1}));
    let mut run = scene.start();
    assert_close(period(&run.trace(ball, Y, 60.0), 130.0), 2.0 * (2.0 * 170.0 / G).sqrt());
    assert_close(highest(&run.trace(ball, Y, 2.0)) - 5.0, 170.0);
}

#[test]
fn an_elasticity_above_one_counts_as_one() {
    let mut scene = Builder::weightless();
    let ball = scene.mass(100.0, 50.0, json!({"elasticity": 3, "vy": -100}));
    assert_close(scene.after(1.0).mass(ball).vy, 100.0);
}

#[test]
fn bounces_shrink_by_the_square_of_the_elasticity_and_then_end() {
    let mut scene = Builder::on_earth();
    let ball = scene.mass(100.0, 205.0, json!({"elasticity": 0.75}));
    let fall = (2.0 * 200.0 / G).sqrt();
    let mut run = scene.after(1.1 * fall);
    // All the bounces together last (1 + e) / (1 - e) falls.
    assert_close(highest(&run.trace(ball, Y, 6.0 * fall + 0.3)) - 5.0, 0.75 * 0.75 * 200.0);
    let late = run.trace(ball, Y, 10.0);
    assert_near(lowest(&late), 5.0, 0.05);
    assert_near(highest(&late), 5.0, 0.05);
    assert_near(run.speed(ball), 0.0, 0.01);
    assert_close(run.accounts().dissipated, 200.0 * G);
}

#[test]
fn two_masses_bounce_with_the_mean_of_their_elasticities() {
    let mut scene = Builder::weightless();
    let light = scene.mass(1000.0, 500.0, json!({"vx": 200, "elasticity": 0.8}));
    let heavy = scene.mass(1077.0, 500.0, json!({"mass": 3, "elasticity": 0.2}));
    let mut run = scene.after(1.0);
    assert_close(run.mass(light).vx, -25.0);
    assert_close(run.mass(heavy).vx, 75.0);
    // Half the reduced mass, times (1 - e²) v².
    assert_close(run.accounts().dissipated, 0.5 * 0.75 * 0.75 * 200.0 * 200.0);
}

#[test]
fn equal_balls_part_at_a_right_angle() {
    let mut scene = Builder::weightless();
    let cue = scene.mass(1000.0, 500.0, json!({"vx": 500, "elasticity": 1}));
    let object = scene.mass(1103.0, 506.0, json!({"elasticity": 1}));
    let run = scene.after(0.5);
    // The line of centres is (0.8, 0.6).
    for (ball, vx, vy) in [(object, 320.0, 240.0), (cue, 180.0, -240.0)] {
        assert_close(run.mass(ball).vx, vx);
        assert_close(run.mass(ball).vy, vy);
    }
}

#[test]
fn an_impact_passes_along_a_cradle() {
    for shots in [1, 2] {
        let mut scene = Builder::weightless();
        let mut balls = Vec::new();
        for place in [3, 0, 4, 2, 1] {
            let (back, vx) = if place < shots { (33.0, 300.0) } else { (0.0, 0.0) };
            let x = 1000.0 + 10.0 * f64::from(place) - back;
            balls.push((place, scene.mass(x, 500.0, json!({"elasticity": 1, "vx": vx}))));
        }
        let run = scene.after(1.0);
        for (place, ball) in balls {
            assert_near(run.mass(ball).vx, if place >= 5 - shots { 300.0 } else { 0.0 }, 1.5);
        }
    }
}

#[test]
fn a_bullet_passes_through_nothing() {
    for speed in [1e4, 1e6] {
        let mut scene = Builder::weightless();
        let bullet = json!({"vx": speed, "elasticity": 1});
        scene.mass(1000.0, 500.0, bullet.clone());
        let target = scene.mass(1317.0, 500.0, json!({"elasticity": 1}));
        let second = scene.mass(1000.0, 800.0, bullet);
        scene.ground(&[[1300.0, 700.0], [1300.0, 900.0]], 0.0);
        let run = scene.after(1000.0 / speed);
        assert_close(run.mass(target).vx, speed);
        assert_close(run.mass(second).vx, -speed);
    }
}

#[test]
fn a_rod_struck_off_its_middle_gives_way_by_the_lever_rule() {
    let mut scene = Builder::weightless();
    let [near, far] = [1100.0, 900.0].map(|y| scene.mass(1000.0, y, json!({"radius": 1, "elasticity": 1})));
    scene.plank(near, far, 0.0);
    let ball = scene.mass(964.0, 1050.0, json!({"vx": 300, "mass": 0.5, "elasticity": 1}));
    let run = scene.after(0.11);
    let impulse = 2.0 * 300.0 / (2.0 + 0.75 * 0.75 + 0.25 * 0.25);
    assert_near(run.mass(ball).vx, 300.0 - impulse / 0.5, 1.5);
    assert_near(run.mass(near).vx, 0.75 * impulse, 1.5);
    assert_near(run.momentum()[0], 150.0, 1e-4);
}

#[test]
fn a_crowded_gas_keeps_its_energy() {
    let mut scene = Builder::new(json!({"width": 400, "height": 400}));
    let balls: Vec<Id> = (0..200)
        .map(|n| {
            let (vx, vy) = (n * 137 % 401 - 200, n * 251 % 397 - 198);
            let (x, y) = (f64::from(12 + 19 * (n % 20)), f64::from(20 + 20 * (n / 20)));
            scene.mass(x, y, json!({"vx": vx, "vy": vy, "elasticity": 1}))
        })
        .collect();
    let (first, last) = (scene.start(), scene.after(5.0));
    assert_close(last.mechanical_energy(), first.mechanical_energy());
    let deflected = balls.iter().filter(|&&ball| (first.mass(ball).vx.abs() - last.mass(ball).vx.abs()).abs() > 1.0);
    assert!(deflected.count() > 150);
    for ball in last.simulation.scene().masses() {
        assert!((4.9..395.1).contains(&ball.x) && (4.9..395.1).contains(&ball.y), "{ball:?}");
    }
}

#[test]
fn the_pieces_of_one_structure_meet_only_with_self_collisions() {
    for (self_collisions, vx) in [(false, 100.0), (true, 0.0)] {
        let mut scene = Builder::new(json!({"gravity": false, "self_collisions": self_collisions}));
        let shot = scene.mass(1000.0, 500.0, json!({"vx": 100, "elasticity": 1}));
        let target = scene.mass(1050.0, 500.0, json!({"elasticity": 1}));
        let between = scene.mass(1025.0, 600.0, json!({}));
        scene.link(shot, between, json!({"stiffness": 0}));
        scene.link(between, target, json!({"stiffness": 0}));
        assert_near(scene.after(1.0).mass(shot).vx, vx, 0.5);
    }
}

#[test]
fn two_pendulums_on_one_nail_are_two_structures() {
    let mut scene = Builder::on_earth();
    let nail = scene.nail(1000.0, 1000.0);
    let [left, right] = [940.0, 1060.0].map(|x| scene.mass(x, 920.0, json!({})));
    scene.rod(nail, left);
    scene.rod(nail, right);
    let run = scene.after(2.0);
    assert_near(run.mass(left).x, 995.0, 0.05);
    assert_near(run.mass(right).x, 1005.0, 0.05);
}

#[test]
fn a_solid_link_stops_a_mass_from_either_side_with_collisions_off() {
    let mut scene = Builder::new(json!({"gravity": false, "collisions": false}));
    scene.ground(&[[900.0, 500.0], [1100.0, 500.0]], 0.0);
    let above = scene.mass(950.0, 600.0, json!({"vy": -400}));
    let below = scene.mass(1050.0, 400.0, json!({"vy": 400}));
    let run = scene.after(1.0);
    assert_near(run.mass(above).y, 506.0, 0.05);
    assert_near(run.mass(below).y, 494.0, 0.05);
}

#[test]
fn a_kick_sets_the_speed_of_leaving_a_wall_and_is_a_driver() {
    let mut scene = Builder::weightless();
    let ball = scene.mass(100.0, 50.0, json!({"vy": -100, "elasticity": 1, "kick_y": 300}));
    let mut run = scene.after(1.0);
    assert_close(run.mass(ball).vy, 300.0);
    assert_close(run.accounts().drivers, 40_000.0);
    run.assert_balanced(40_000.0);
}

#[test]
fn a_mass_on_a_rail_takes_only_the_push_along_it() {
    let mut scene = Builder::weightless();
    let ball = scene.mass(1000.0, 500.0, json!({"vx": 100, "elasticity": 1}));
    let slider = scene.mass(1050.0, 506.0, json!({"rail": "vertical", "elasticity": 1}));
    let run = scene.after(1.0);
    // Along the normal (0.8, 0.6), the slider gives way as a mass of 1 / 0.6² would.
    let impulse = 2.0 * 80.0 / (1.0 + 0.36);
    assert_close(run.mass(slider).vy, 0.6 * impulse);
    assert_near(run.mass(ball).vx, 100.0 - 0.8 * impulse, 0.5);
    assert_eq!(run.mass(slider).x, 1050.0);
}

/// The springs pull hard on each corner as it bounces, so the bounce must allow for more than gravity.
#[test]
fn an_undamped_jelly_bounces_without_heating_up() {
    let mut scene = Builder::on_earth();
    let corners = scene.polygon([1000.0, 200.0], 70.0, 4, 0.4, json!({"elasticity": 1}));
    scene.link_all(&corners, json!({"stiffness": 500}));
    assert_close(scene.after(30.0).accounts().stored(), 4.0 * 200.0 * G);
}
