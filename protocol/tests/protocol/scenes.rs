//! A change applies whole or not at all, and its inverse takes it back.

use serde_json::{Value, json};
use springroom_protocol::{Change, Id, Limits, Mass, Scene, xsp};

/// Masses 1, 2 and 3, of which 3 is the centre, and spring 4 between 1 and 2.
fn scene() -> Scene {
    let text = "cent 3\nmass 1 0 0 0 0 1 1\nmass 2 5 0 0 0 1 1\nmass 3 9 9 0 0 1 1\nspng 1 1 2 1 1 5";
    xsp::parse(text, &Limits::DEFAULT).unwrap().scene
}

fn change(json: Value) -> Change {
    serde_json::from_value(json).unwrap()
}

#[test]
fn every_inverse_restores_the_scene() {
    for json in [
        json!({"type": "add", "masses": [{"id": 9}], "springs": [{"id": 7, "a": 9, "b": 1}]}),
        json!({"type": "remove", "masses": [1], "springs": [4]}),
        json!({"type": "set_masses", "masses": [{"id": 2, "x": 8, "fixed": true}, {"id": 1, "mass": 3}]}),
        json!({"type": "set_springs", "springs": [{"id": 4, "stiffness": 30}]}),
        json!({"type": "set_settings", "settings": {"centre": null, "title": "Hello"}}),
    ] {
        let mut edited = scene();
        let inverse = edited.apply(&change(json.clone())).unwrap();
        assert_ne!(edited, scene(), "{json}");
        edited.apply(&inverse).unwrap();
        assert_eq!(edited, scene(), "{json}");
    }
}

#[test]
fn a_change_that_does_not_fit_changes_nothing() {
    for (json, message) in [
        (json!({"type": "add", "masses": [{"id": 9}, {"id": 4}], "springs": []}), "id 4 is used twice"),
        (json!({"type": "add", "masses": [{"id": 9}], "springs": [{"id": 8, "a": 9, "b": 4}]}), "there is no mass 4"),
        (json!({"type": "remove", "masses": [1], "springs": []}), "mass 1 cannot go"),
        (json!({"type": "remove", "masses": [3], "springs": []}), "mass 3 cannot go"),
        (
            json!({"type": "set_masses", "masses": [{"id": 1, "x": 1}, {"id": 2, "mass": 0}]}),
            "mass must be a number above 0, not 0",
        ),
        (json!({"type": "set_springs", "springs": [{"id": 4, "damping": 2}, {"id": 1}]}), "there is no spring 1"),
        (json!({"type": "set_settings", "settings": {"gravity": true, "centre": 4}}), "there is no mass 4"),
        (json!({"type": "set_settings", "settings": {"title": "two\nlines"}}), "title must be one line of text"),
    ] {
        let mut edited = scene();
        let error = edited.apply(&change(json)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
        assert_eq!(edited, scene());
    }
}

#[test]
fn a_radius_follows_the_mass() {
    let radius = |mass, fixed| Mass { id: Id(1), mass, fixed, ..Mass::default() }.radius();
    assert_eq!([0.01, 1.0, 10.0, 100.0, 1e300].map(|mass| radius(mass, false)), [1.0, 3.0, 7.0, 11.0, 64.0]);
    assert_eq!(radius(100.0, true), 4.0);
}
