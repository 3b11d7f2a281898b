//! Rings filled with gas.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};
use springroom_protocol::Id;
use springroom_protocol::Quantity::{Area, Pressure};

use crate::support::*;

const SIDES: usize = 24;

fn area(radius: f64) -> f64 {
    0.5 * SIDES as f64 * radius * radius * (TAU / SIDES as f64).sin()
}

/// A ring of radius 100 in thick air, with gas for three times its area. Returns the scene, the skin and the links.
fn balloon(clockwise: bool, of_links: Value) -> (Builder, Id, Vec<Id>) {
    let mut scene = Builder::new(json!({"gravity": false, "viscosity": 4}));
    let mut ring = scene.polygon([1000.0, 1000.0], 100.0, SIDES, 0.0, json!({"mass": 0.2}));
    if clockwise {
        ring.reverse();
    }
    let links = scene.link_ring(&ring, of_links);
    let skin = scene.skin(&ring, json!({"pressure": 40, "rest_area": 3.0 * area(100.0)}));
    (scene, skin, links)
}

#[test]
fn a_balloon_of_either_winding_swells_until_its_skin_holds_the_gas() {
    let pressure = |radius: f64| 40.0 * (3.0 * area(100.0) / area(radius) - 1.0);
    // A side's tension is the pressure times the side's distance from the middle.
    let (mut low, mut high) = (100.0, 200.0);
    for _ in 0..60 {
        let radius: f64 = (low + high) / 2.0;
        let swells = 2.0 * 450.0 * (PI / SIDES as f64).tan() * (radius - 100.0) < pressure(radius) * radius;
        (low, high) = if swells { (radius, high) } else { (low, radius) };
    }
    for clockwise in [false, true] {
        let (scene, skin, _) = balloon(clockwise, json!({"stiffness": 450}));
        let mut run = scene.after(10.0);
        assert_close(run.read(skin, Area) - area(100.0), area(low) - area(100.0));
        assert_close(run.read(skin, Pressure), pressure(low));
        let dissipated = run.accounts().dissipated;
        run.assert_balanced(dissipated);
    }
}

#[test]
fn a_skin_bursts_when_a_link_of_its_ring_breaks() {
    let (mut scene, skin, links) = balloon(false, json!({"stiffness": 450}));
    scene.json["springs"][0]["breaks_at"] = json!(2000);
    let mut run = scene.start();
    assert_close(run.read(skin, Pressure), 80.0);
    run.go(10.0);
    assert!(run.is_broken(links[0]));
    assert_eq!(run.read(skin, Pressure), 0.0);
    assert_near(run.top_speed(), 0.0, 0.01);
    let dissipated = run.accounts().dissipated;
    run.assert_balanced(dissipated);
}

#[test]
fn a_balloon_lands_on_the_ground_and_keeps_its_shape() {
    let mut scene = Builder::new(json!({"viscosity": 1}));
    scene.ground(&[[500.0, 500.0], [1000.0, 500.0], [1500.0, 500.0]], 0.5);
    let ring = scene.polygon([1000.0, 700.0], 100.0, SIDES, 0.1, json!({"mass": 0.05, "friction": 0.5}));
    scene.link_ring(&ring, json!({"kind": "rod"}));
    let skin = scene.skin(&ring, json!({"pressure": 50, "rest_area": 2.0 * area(100.0)}));
    let mut run = scene.after(10.0);
    assert_near(ring.iter().map(|&mass| run.mass(mass).y).fold(f64::INFINITY, f64::min), 506.0, 0.05);
    assert!(run.read(skin, Area) > 0.9 * area(100.0));
}
