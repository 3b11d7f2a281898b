//! Links that a key pulls, or lets go.

use serde_json::json;
use springroom_protocol::DriveKey::{Action, Down, Up};

use crate::support::*;

#[test]
fn a_key_lifts_a_weight_and_the_work_is_a_drivers() {
    for (kind, contacts, sag) in
        [("rod", "solid", 0.0), ("spring", "solid", G / 400.0), ("spring", "classic", G / 400.0)]
    {
        let mut scene = Builder::new(json!({"contacts": contacts}));
        let (nail, weight) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, 900.0 - sag, json!({})));
        let muscle = json!({"kind": kind, "rest_length": 100, "stiffness": 400, "damping": 30, "pull_key": "up"});
        let link = scene.link(nail, weight, muscle);
        let mut run = scene.after(1.0);
        run.hold(link, &[Up], 2.0);
        assert_close(run.distance(nail, weight), 70.0 + sag);
        let accounts = run.accounts();
        assert_near(accounts.drivers - accounts.dissipated, 30.0 * G, 0.01 * 30.0 * G);
        assert_near(accounts.hands, 0.0, 1e-6);
        run.hold(link, &[], 2.0);
        assert_close(run.distance(nail, weight), 100.0 + sag);
        run.assert_balanced(30.0 * G);
    }
}

#[test]
fn a_winch_keeps_its_length_until_its_other_key_lets_it_out() {
    let mut scene = Builder::on_earth();
    let (nail, weight) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, 900.0, json!({})));
    let winch = json!({"kind": "rod", "pull_key": "up", "relax_key": "down", "pull": 0.6, "pull_time": 4});
    let link = scene.link(nail, weight, merged(winch, json!({"rest_length": 100})));
    let mut run = scene.after(0.5);
    run.hold(link, &[Up], 2.0);
    let halfway = run.distance(nail, weight);
    assert_near(halfway, 70.0, 0.5);
    for keys in [&[][..], &[Up, Down]] {
        run.hold(link, keys, 1.0);
        assert_near(run.distance(nail, weight), halfway, 1e-3);
    }
    run.hold(link, &[Down], 3.0);
    assert_close(run.distance(nail, weight), 100.0);
}

#[test]
fn a_link_that_is_let_go_loses_what_it_stored() {
    let mut scene = Builder::on_earth();
    let (nail, weight) = (scene.nail(1000.0, 1000.0), scene.mass(1000.0, 900.0 - G / 100.0, json!({})));
    let link = scene.link(nail, weight, json!({"rest_length": 100, "stiffness": 100, "release_key": "action"}));
    let mut run = scene.after(0.5);
    run.hold(link, &[Up], 0.5);
    assert!(!run.is_broken(link));
    run.hold(link, &[Action], 0.5);
    assert!(run.is_broken(link) && run.mass(weight).y < 800.0);
    assert_close(run.accounts().dissipated, 0.5 * G * G / 100.0);
    assert_near(run.accounts().hands, 0.0, 1e-6);
}
