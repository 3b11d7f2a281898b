//! Rods keep their length, carry the true tension, and lose no energy.

use std::f64::consts::{SQRT_2, TAU};

use serde_json::json;
use springroom_protocol::Id;
use springroom_protocol::Quantity::{Force, Length, X};

use crate::support::*;

#[test]
fn a_spinning_dumbbell_keeps_its_energy_and_momentum() {
    let mut scene = Builder::weightless();
    let light = scene.mass(1100.0, 1000.0, json!({"vy": 200}));
    let heavy = scene.mass(1000.0, 1000.0, json!({"mass": 50, "vy": -4}));
    let rod = scene.rod(light, heavy);
    let mut run = scene.after(30.0);
    assert_near(run.mechanical_energy(), 20_400.0, 20.0);
    assert_near(run.momentum()[1], 0.0, 1e-4);
    // The light mass circles the centre of mass, which is 50/51 of the rod away.
    assert_close(run.read(rod, Force), 200.0 * 200.0 / (100.0 * 50.0 / 51.0));
}

#[test]
fn a_wide_pendulum_has_the_elliptic_period() {
    for (length, degrees) in [(60.0_f64, 115.0_f64), (180.0, 35.0)] {
        let (mut scene, angle) = (Builder::on_earth(), degrees.to_radians());
        let nail = scene.nail(1000.0, 1000.0);
        let bob = scene.mass(1000.0 + length * angle.sin(), 1000.0 - length * angle.cos(), json!({}));
        scene.rod(nail, bob);
        let mut run = scene.start();
        let energy = run.mechanical_energy();
        // The period of small swings, over the arithmetic-geometric mean of 1 and cos(angle / 2).
        let (mean, _) = (0..8).fold((1.0_f64, (angle / 2.0).cos()), |(a, b), _| ((a + b) / 2.0, (a * b).sqrt()));
        let expected = TAU * (length / G).sqrt() / mean;
        assert_near(period(&run.trace(bob, X, 60.0), 1000.0), expected, 0.001 * expected);
        assert_near(run.mechanical_energy(), energy, 0.005 * G * length * (1.0 - angle.cos()));
    }
}

#[test]
fn round_a_vertical_circle_the_tension_varies_by_six_weights() {
    let mut scene = Builder::on_earth();
    let (nail, bob) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, 900.0, json!({"vx": 750, "mass": 2})));
    let rod = scene.rod(nail, bob);
    let tensions = scene.after(0.1).trace(rod, Force, 3.0);
    assert_close(highest(&tensions), 2.0 * (G + 750.0 * 750.0 / 100.0));
    assert_close(highest(&tensions) - lowest(&tensions), 6.0 * 2.0 * G);
}

#[test]
fn a_pendulum_under_a_free_trolley_swings_faster() {
    let mut scene = Builder::on_earth();
    let trolley = scene.mass(1000.0, 1000.0, json!({"mass": 3, "rail": "horizontal"}));
    let bob = scene.mass(1002.0, 1000.0 - 9996.0_f64.sqrt(), json!({}));
    scene.rod(trolley, bob);
    let mut run = scene.start();
    let expected = TAU * (100.0 / G * 3.0 / 4.0).sqrt();
    assert_near(period(&run.trace(bob, X, 20.0), 1000.5), expected, 0.001 * expected);
    assert_near(run.momentum()[0], 0.0, 1e-6);
    assert_eq!(run.mass(trolley).y, 1000.0);
}

#[test]
fn an_uneven_balance_starts_like_an_atwood_machine() {
    let mut scene = Builder::on_earth();
    let pivot = scene.nail(1000.0, 1000.0);
    let (heavy, light) = (scene.mass(600.0, 700.0, json!({"mass": 3})), scene.mass(1400.0, 700.0, json!({"mass": 2})));
    scene.link_all(&[pivot, heavy, light], json!({"kind": "rod"}));
    // g (m₁ - m₂) / (m₁ + m₂), times the share of each arm that is level.
    assert_close(scene.after(0.05).speed(heavy), 0.05 * G / 5.0 * 0.8);
}

#[test]
fn a_double_pendulum_keeps_its_energy() {
    let mut scene = Builder::on_earth();
    let nail = scene.nail(1000.0, 1000.0);
    let (elbow, tip) = (scene.mass(1100.0, 1000.0, json!({})), scene.mass(1200.0, 1000.0, json!({"mass": 2})));
    scene.rod(nail, elbow);
    scene.rod(elbow, tip);
    let (mut run, mut fastest) = (scene.start(), 0.0_f64);
    for _ in 0..600 {
        run.go(0.1);
        assert_near(run.mechanical_energy(), 3000.0 * G, 0.005 * 500.0 * G);
        assert_near(run.distance(nail, elbow), 100.0, 0.1);
        fastest = fastest.max(run.speed(tip));
    }
    assert!(fastest > 500.0);
}

#[test]
fn a_chain_does_not_stretch_under_a_hundred_times_its_links() {
    let mut scene = Builder::on_earth();
    let mut chain = vec![scene.nail(1000.0, 1500.0)];
    for n in 1..=20 {
        let (along, mass) = (f64::from(n), if n == 20 { 100 } else { 1 });
        let next = scene.mass(1000.0 + 12.0 * along, 1500.0 - 16.0 * along, json!({"mass": mass}));
        scene.rod(chain[chain.len() - 1], next);
        chain.push(next);
    }
    let (mut run, mut leftmost) = (scene.start(), f64::INFINITY);
    for _ in 0..100 {
        run.go(0.1);
        chain.windows(2).for_each(|ends| assert_near(run.distance(ends[0], ends[1]), 20.0, 0.02));
        leftmost = leftmost.min(run.mass(chain[20]).x);
    }
    assert!(leftmost < 1000.0 - 0.9 * 240.0, "it swings only to {leftmost}");
}

#[test]
fn a_cantilever_carries_what_the_method_of_sections_says() {
    let mut scene = Builder::on_earth();
    let (mut top, mut low) = (scene.nail(500.0, 1100.0), scene.nail(500.0, 1000.0));
    let mut bays: Vec<[Id; 2]> = Vec::new();
    for n in 1..=4 {
        let (x, mass) = (500.0 + 100.0 * f64::from(n), if n == 4 { 60.0 } else { 0.01 });
        let next = [scene.mass(x, 1100.0, json!({"mass": 0.01})), scene.mass(x, 1000.0, json!({"mass": mass}))];
        scene.rod(top, next[0]);
        scene.rod(next[0], next[1]);
        bays.push([scene.rod(low, next[1]), scene.rod(top, next[1])]);
        [top, low] = next;
    }
    let mut run = scene.after(5.0);
    assert_close(run.read(bays[0][0], Force), -G * 240.16);
    assert_close(run.read(bays[0][1], Force), SQRT_2 * G * 60.07);
    assert_near(run.mass(low).y, 1000.0, 0.1);
}

#[test]
fn a_shallow_vee_multiplies_its_load() {
    let mut scene = Builder::on_earth();
    let (left, right) = (scene.nail(900.0, 1000.0), scene.nail(1100.0, 1000.0));
    let load = scene.mass(1000.0, 998.0, json!({}));
    let rod = scene.rod(left, load);
    scene.rod(load, right);
    assert_close(scene.after(2.0).read(rod, Force), G * 100.0_f64.hypot(2.0) / (2.0 * 2.0));
}

/// No finite tension holds a straight chain up, so the equations are singular.
#[test]
fn a_chain_pulled_straight_between_two_nails_stays_calm() {
    let mut scene = Builder::on_earth();
    let chain: Vec<Id> = (0..=10)
        .map(|n| scene.mass(1000.0 + 20.0 * f64::from(n), 1000.0, json!({"fixed": n == 0 || n == 10})))
        .collect();
    for ends in chain.windows(2) {
        scene.rod(ends[0], ends[1]);
    }
    let mut run = scene.start();
    let energy = run.mechanical_energy();
    for _ in 0..100 {
        run.go(0.1);
        chain.windows(2).for_each(|ends| assert_near(run.distance(ends[0], ends[1]), 20.0, 0.02));
        assert!(run.mechanical_energy() <= energy + 0.1 * G, "it gains {}", run.mechanical_energy() - energy);
    }
}

#[test]
fn a_rod_breaks_at_its_rating_in_tension_and_in_compression() {
    for y in [900.0, 1100.0] {
        for (rating, breaks) in [(0.99, true), (1.01, false)] {
            let mut scene = Builder::on_earth();
            let (nail, load) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, y, json!({"mass": 7})));
            let rod = scene.link(nail, load, json!({"kind": "rod", "breaks_at": rating * 7.0 * G}));
            let run = scene.after(0.3);
            assert_eq!((run.is_broken(rod), run.mass(load).y < y - 30.0), (breaks, breaks), "at {y}, rated {rating}");
        }
    }
}

#[test]
fn a_swinging_rod_breaks_where_its_tension_reaches_the_rating() {
    let mut scene = Builder::on_earth();
    let (nail, bob) = (scene.nail(1000.0, 1500.0), scene.mass(1400.0, 1500.0, json!({})));
    let rod = scene.link(nail, bob, json!({"kind": "rod", "breaks_at": 2.4 * G}));
    let run = scene.after(1.5);
    assert!(run.is_broken(rod));
    // The tension is 3 m g cos θ, so it flies off at cos θ = 0.8. It may do so a step late.
    let across = 0.8 * (2.0 * G * 400.0 * 0.8).sqrt();
    assert_near(run.mass(bob).vx, -across, 0.02 * across);
}

#[test]
fn a_rod_muscle_follows_the_wave_and_its_work_is_booked() {
    let mut scene = Builder::new(json!({"wave_amplitude": 0.5, "wave_speed": 0.25}));
    let (nail, load) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, 900.0, json!({"mass": 4})));
    let muscle = scene.link(nail, load, json!({"kind": "rod", "muscle": 0.5}));
    let mut run = scene.start();
    for (time, length) in run.trace(muscle, Length, 1.0) {
        assert_near(length, 100.0 - 25.0 * (TAU * 0.25 * time).sin(), 0.02);
    }
    assert_close(run.accounts().drivers, 4.0 * G * 25.0);
    run.assert_balanced(4.0 * G * 25.0);
}

#[test]
fn a_chain_over_a_smooth_pulley_is_an_atwood_machine() {
    let mut scene = Builder::on_earth();
    scene.mass(1000.0, 1500.0, json!({"fixed": true, "radius": 95}));
    let left = (1..=20).rev().map(|n| [900.0, 1500.0 - 15.0 * f64::from(n)]);
    let over =
        (0..=20).map(|n| TAU * f64::from(n) / 40.0).map(|at| [1000.0 - 100.0 * at.cos(), 1500.0 + 100.0 * at.sin()]);
    let right = (1..=20).map(|n| [1100.0, 1500.0 - 15.0 * f64::from(n)]);
    let mut chain = Vec::new();
    for (n, [x, y]) in left.chain(over).chain(right).enumerate() {
        let mass = match n {
            0 => 3.0,
            60 => 2.0,
            _ => 0.001,
        };
        chain.push(scene.mass(x, y, json!({"mass": mass})));
    }
    for ends in chain.windows(2) {
        scene.rod(ends[0], ends[1]);
    }
    // A chain of straight rods runs a little unevenly round a circle.
    let speed = 0.8 * G / 5.059;
    assert_near(scene.after(0.8).mass(chain[0]).vy, -speed, 0.02 * speed);
}
