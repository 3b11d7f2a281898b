//! Hinges, skins and solid contacts in a room: commands, undo, locks, mirrors, restarts and hidden values.

use serde_json::json;
use springroom_protocol::{Code, Event, Id, Role, xsp};
use springroom_room_testing::{Harness, scene};

/// A triangle of rods, masses 1 to 3, above the floor, and a ball that will land on it.
const TRIANGLE: &str = "frce 0 1 10 0\nfrce 4 1 0 0\n+scene contacts solid
mass 1 100 20 0 0 1 0.3\nmass 2 160 20 0 0 1 0.3\nmass 3 100 100 0 0 1 0.3\nmass 4 120 120 0 0 3 0.3
spng 1 1 2 1 1 60\nspng 2 2 3 1 1 100\nspng 3 3 1 1 1 80
+spng 1 kind rod\n+spng 2 kind rod solid 1\n+spng 3 kind rod";

#[test]
fn hinges_and_skins_rest_as_they_are_made_and_go_and_come_back_with_their_masses() {
    let mut harness = Harness::new(TRIANGLE);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let hinge =
        harness.command(ada, json!({"type": "add_hinge", "a": 2, "pivot": 1, "b": 3, "stiffness": 50})).id.unwrap();
    let skin = harness.command(ada, json!({"type": "add_skin", "masses": [3, 2, 1], "pressure": 2})).id.unwrap();
    let built = harness.scene().clone();
    assert_eq!((built.hinge(hinge).unwrap().rest_angle, built.skin(skin).unwrap().rest_area), (90.0, 2400.0));
    assert_eq!(scene(&xsp::write(&built)), built);

    harness.command(ben, json!({"type": "transform", "ids": [1, 2, 3], "scale": 2, "mirror": "horizontal"}));
    let changed = harness.scene();
    assert_eq!((changed.hinge(hinge).unwrap().rest_angle, changed.skin(skin).unwrap().rest_area), (270.0, 9600.0));
    harness.simple_command(ben, "undo");

    let copies = harness.command(ben, json!({"type": "duplicate", "ids": [1, 2, 3, hinge, skin]})).ids.unwrap();
    assert_eq!(harness.scene().skins().last().unwrap().masses, [copies[2], copies[1], copies[0]]);
    harness.command(ben, json!({"type": "delete", "ids": [1]}));
    assert!(!harness.scene().contains(hinge) && !harness.scene().contains(skin));
    assert_eq!([&harness[ada].scene, harness.after_crash().scene()], [harness.scene(); 2]);
    harness.simple_command(ben, "undo");
    harness.simple_command(ben, "undo");
    assert_eq!([&harness[ada].scene, harness.scene()], [&built; 2]);
}

#[test]
fn a_malformed_or_locked_one_is_refused_by_name() {
    let mut harness = Harness::new(TRIANGLE);
    let (host, pupil) = (harness.join_in(Role::Host, "Hal"), harness.join("Pia"));
    let hinge =
        harness.command(host, json!({"type": "add_hinge", "a": 2, "pivot": 1, "b": 3, "locked": true})).id.unwrap();
    for (command, code, words) in [
        (json!({"type": "add_hinge", "a": 2, "pivot": 1, "b": 2}), Code::BadValue, "three different masses"),
        (json!({"type": "add_hinge", "a": 2, "pivot": 1, "b": 5}), Code::NoSuchObject, "no mass 5"),
        (json!({"type": "add_skin", "masses": [1, 2]}), Code::BadValue, "3 to 2000 masses"),
        (json!({"type": "add_skin", "masses": [1, 2, 3, 1]}), Code::BadValue, "mass 1 is in the skin twice"),
        (json!({"type": "change_skins", "ids": [hinge], "pressure": 1}), Code::NoSuchObject, "there is no skin"),
        (json!({"type": "change_hinges", "ids": [hinge], "motor_speed": 9}), Code::Locked, "hinge 8 is locked"),
        (json!({"type": "delete", "ids": [3]}), Code::Locked, "hinge 8 is locked"),
    ] {
        let refusal = harness.attempt(pupil, command).unwrap_err();
        assert!(refusal.code == code && refusal.message.contains(words), "{refusal:?}");
    }
}

#[test]
fn a_restart_a_reopened_file_and_a_second_run_all_go_on_with_the_same_bits() {
    let step = json!({"type": "step", "count": 150});
    let motion = |harness: &Harness| harness.scene().masses().map(|it| [it.x, it.y, it.vx, it.vy]).collect::<Vec<_>>();
    let mut harness = Harness::new(TRIANGLE);
    let ada = harness.join("Ada");
    harness.command(ada, step.clone());
    assert!(!harness.scene().warm_starts().is_empty());
    let (file, mut restarted, halfway) = (xsp::write(harness.scene()), harness.after_crash(), motion(&harness));
    harness.command(ada, step.clone());
    let end = motion(&harness);

    let ben = restarted.join("Ben");
    restarted.command(ben, step.clone());
    assert_eq!(motion(&restarted), end);
    harness.simple_command(ada, "back_to_start");
    harness.command(ada, step.clone());
    assert_eq!(motion(&harness), halfway);
    harness.command(ada, json!({"type": "replace", "xsp": file}));
    harness.command(ada, step);
    assert_eq!(motion(&harness), end);
}

#[test]
fn contact_forces_are_told_unless_they_would_give_a_hidden_mass_away() {
    let mut harness = Harness::new("frce 0 1 10 0\n+scene contacts solid\nmass 1 100 10 0 0 7 0\n+mass 1 radius 10");
    let (host, pupil) = (harness.join_in(Role::Host, "Hal"), harness.join("Pia"));
    harness.command(host, json!({"type": "change_masses", "ids": [1], "hide_mass": true}));
    harness.command(host, json!({"type": "step", "count": 5}));
    for member in [host, pupil] {
        harness.say(member, json!({"type": "measure", "arrows": [1]}));
    }
    let late = harness.join("Lee");
    harness.ticks(5);
    let forces = |member| {
        harness[member]
            .events
            .iter()
            .find_map(|event| if let Event::ContactForces { forces } = event { Some(forces[0]) } else { None })
    };
    let weight = forces(host).unwrap();
    assert!(weight.id == Id(1) && (weight.normal[1] - 70.0).abs() < 1e-6 && weight.friction == [0.0; 2], "{weight:?}");
    assert_eq!(forces(pupil), None);
    assert!(harness.scene().masked(&[]).warm_starts().is_empty() && !harness.scene().warm_starts().is_empty());
    assert!(!harness.client(late).transcript.contains("warm_starts"));
}
