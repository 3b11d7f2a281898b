//! What a teacher can lock, hide and ration.

use serde_json::{Value, json};
use springroom_protocol::{Code, Id, Role};
use springroom_room::ConnectionId;
use springroom_room_testing::{Harness, PENDULUM};

/// The pendulum after the teacher's `commands`, with the teacher and a pupil who may build.
pub fn lesson(commands: Value) -> (Harness, ConnectionId, ConnectionId) {
    let mut harness = Harness::new(PENDULUM);
    let (teacher, pupil) = (harness.join_in(Role::Host, "Teacher"), harness.join("Pupil"));
    harness.command(teacher, json!({"type": "batch", "commands": commands}));
    harness.ticks(3);
    (harness, teacher, pupil)
}

#[track_caller]
pub fn refuses(harness: &mut Harness, who: ConnectionId, code: Code, commands: Value) {
    let before = harness.scene().clone();
    for command in commands.as_array().unwrap() {
        assert_eq!(harness.attempt(who, command.clone()).map_err(|refusal| refusal.code), Err(code), "{command}");
    }
    assert_eq!(harness.scene(), &before);
}

#[track_caller]
pub fn allows(harness: &mut Harness, who: ConnectionId, commands: Value) {
    commands.as_array().unwrap().iter().for_each(|command| drop(harness.command(who, command.clone())));
}

#[test]
fn a_locked_object_can_be_built_on_but_not_changed() {
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "change_masses", "ids": [1], "locked": true}, {"type": "change_springs", "ids": [3], "locked": true},
    ]));
    let forbidden = json!([
        {"type": "change_masses", "ids": [1], "locked": false}, {"type": "change_masses", "ids": [2], "locked": true},
        {"type": "move", "ids": [1, 2], "dx": 1, "dy": 1}, {"type": "transform", "ids": [1, 2], "scale": 2},
        {"type": "grab", "ids": [1], "x": 0, "y": 0}, {"type": "tug", "id": 1, "x": 0, "y": 0},
        {"type": "change_springs", "ids": [3], "damping": 9}, {"type": "set_rest_length", "ids": [3]},
        {"type": "delete", "ids": [2]}, {"type": "duplicate", "ids": [3]}, {"type": "reset"},
        {"type": "replace", "xsp": PENDULUM}, {"type": "add_mass", "x": 1, "y": 1, "locked": true},
    ]);
    refuses(&mut harness, pupil, Code::Locked, forbidden);
    let free = json!([
        {"type": "add_spring", "a": 1, "b": 2}, {"type": "change_masses", "ids": [2], "mass": 3},
        {"type": "step", "count": 9}, {"type": "back_to_start"},
    ]);
    allows(&mut harness, pupil, free);
    allows(&mut harness, teacher, json!([{"type": "move", "ids": [1], "dx": 1, "dy": 1}, {"type": "reset"}]));
}

#[test]
fn a_locked_property_holds_for_old_objects_and_new() {
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "change_settings", "locked_properties": "stiffness fixed kind rest_length", "lock_settings": true, "new_stiffness": 7},
    ]));
    let forbidden = json!([
        {"type": "change_springs", "ids": [3], "stiffness": 1}, {"type": "change_springs", "ids": [3], "kind": "stick"},
        {"type": "add_spring", "a": 1, "b": 2, "stiffness": 8}, {"type": "add_spring", "a": 1, "b": 2, "kind": "stick"},
        {"type": "add_spring", "a": 1, "b": 2, "rest_length": 0}, {"type": "add_mass", "x": 1, "y": 1, "fixed": true},
        {"type": "insert", "xsp": PENDULUM}, {"type": "change_settings", "new_stiffness": 8},
        {"type": "change_settings", "gravity": false}, {"type": "change_settings", "locked_properties": ""},
    ]);
    refuses(&mut harness, pupil, Code::Locked, forbidden);
    let free = json!([
        {"type": "add_spring", "a": 1, "b": 2, "stiffness": 7, "damping": 3}, {"type": "add_mass", "x": 1, "y": 1},
        {"type": "change_settings", "speed": 1, "new_mass": 2}, {"type": "undo"}, {"type": "undo"}, {"type": "redo"},
    ]);
    allows(&mut harness, pupil, free);
    refuses(
        &mut harness,
        teacher,
        Code::BadValue,
        json!([{"type": "change_settings", "locked_properties": "stifness"}]),
    );
}

#[test]
fn neither_undo_nor_the_timeline_gets_round_a_lock() {
    let (mut harness, teacher, pupil) = lesson(json!([]));
    let unlocked = harness.room.moment();
    harness.add_mass(pupil, 9.0, 9.0);
    harness.command(pupil, json!({"type": "change_masses", "ids": [2], "mass": 5}));
    harness.command(teacher, json!({"type": "change_masses", "ids": [2], "locked": true}));
    let locked = harness.room.moment();
    assert_eq!(harness.restore("Pupil", Role::Edit, unlocked).unwrap_err().code, Code::Locked);
    refuses(&mut harness, pupil, Code::Locked, json!([{"type": "undo"}]));
    allows(&mut harness, pupil, json!([{"type": "undo"}, {"type": "step", "count": 50}]));
    refuses(&mut harness, pupil, Code::Locked, json!([{"type": "set_start"}]));
    assert_eq!(harness.scene().size(), 3, "the second undo reached the edit before");
    harness.restore("Pupil", Role::Edit, locked.clone()).unwrap();
    assert_eq!(harness.scene(), &locked.scene, "a locked mass goes back with the rest");
}

#[test]
fn a_budget_caps_the_length_of_links_that_are_not_locked() {
    let (mut harness, teacher, pupil) = lesson(
        json!([{"type": "change_springs", "ids": [3], "locked": true}, {"type": "change_settings", "budget": 200}]),
    );
    let link = json!({"type": "add_spring", "a": 1, "b": 2});
    allows(&mut harness, pupil, json!([link, link]));
    let over =
        json!([link, {"type": "duplicate", "ids": [4]}, {"type": "change_springs", "ids": [4], "rest_length": 101}]);
    refuses(&mut harness, pupil, Code::OverBudget, over);
    allows(&mut harness, pupil, json!([{"type": "batch", "commands": [link, {"type": "delete", "ids": [4]}]}]));
    harness.command(teacher, json!({"type": "change_settings", "budget": 10}));
    allows(&mut harness, pupil, json!([{"type": "delete", "ids": [5]}]));
}

#[test]
fn a_player_drags_and_runs_but_builds_nothing() {
    let mut harness = Harness::new(PENDULUM);
    let player = harness.join_in(Role::Play, "Player");
    let building = json!([
        {"type": "add_mass", "x": 1, "y": 1}, {"type": "grab", "ids": [1], "x": 0, "y": 0}, {"type": "set_start"},
        {"type": "batch", "commands": [{"type": "play"}, {"type": "delete", "ids": [2]}]},
    ]);
    refuses(&mut harness, player, Code::Forbidden, building);
    let playing = json!([
        {"type": "play"}, {"type": "grab", "ids": [2], "x": 0, "y": 0}, {"type": "throw", "vx": 1, "vy": 1},
        {"type": "step"}, {"type": "back_to_start"},
    ]);
    allows(&mut harness, player, playing);
}

#[test]
fn a_hidden_value_is_in_no_message_to_a_pupil_until_it_is_revealed() {
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "change_springs", "ids": [3], "stiffness": 777.125},
        {"type": "change_springs", "ids": [3], "hide_stiffness": true},
    ]));
    let teaching = json!([
        {"type": "change_springs", "ids": [3], "stiffness": 777.25, "damping": 0.75}, {"type": "duplicate", "ids": [3]},
        {"type": "delete", "ids": [4]}, {"type": "undo"}, {"type": "save_state"}, {"type": "reset"}, {"type": "restore_state"},
        {"type": "change_settings", "time_step": 0.5},
    ]);
    allows(&mut harness, teacher, teaching);
    harness.ticks(3);
    let blow_up = harness.command(pupil, json!({"type": "step", "count": 500})).blow_up.unwrap();
    assert!(blow_up.stable_step.is_none() && harness[teacher].status.blow_up.as_ref().unwrap().message.contains("777"));
    let prying = json!([
        {"type": "change_springs", "ids": [3], "hide_stiffness": false}, {"type": "duplicate", "ids": [3]},
        {"type": "change_springs", "ids": [3], "stiffness": 777.25}, {"type": "delete", "ids": [2]},
    ]);
    refuses(&mut harness, pupil, Code::Locked, prying);
    let late = harness.join_in(Role::View, "Late");
    harness.ticks(3);
    for who in [pupil, late] {
        assert!(!harness.client(who).transcript.contains("777."));
        assert_eq!(harness[who].scene, harness.scene().masked(&[]), "all the rest is there");
    }
    assert!(!harness.client(late).transcript.contains("\"stiffness\""), "not even as a stand-in");

    harness.command(teacher, json!({"type": "change_springs", "ids": [3, 4], "hide_stiffness": false}));
    harness.ticks(3);
    assert_eq!(harness[pupil].scene.spring(Id(3)).unwrap().stiffness, 777.25);
}

#[test]
fn the_first_link_to_break_under_a_rising_load_is_reported_once_a_run() {
    let mut harness = Harness::new(
        "wall 0 0 0 0\nmass 1 0 100 0 0 -1 1\nmass 2 0 0 0 0 1 1\nspng 1 1 2 500 20 100\nspng 2 1 2 500 20 100",
    );
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "change_masses", "ids": [2], "driver": "load", "load_rate": 2}));
    harness.command(ada, json!({"type": "change_springs", "ids": [3, 4], "breaks_at": 30}));
    for runs in [1, 2] {
        harness.simple_command(ada, "play");
        harness.ticks(60 * 12);
        assert_eq!((harness.load_test_results.len(), harness[ada].status.fair_test), (runs, true));
        harness.simple_command(ada, "back_to_start");
    }
    for meddling in
        [json!({"type": "grab", "ids": [2], "x": 0, "y": 0}), json!({"type": "move", "ids": [2], "dx": 0, "dy": 0.01})]
    {
        harness.simple_command(ada, "play");
        harness.ticks(60);
        harness.command(ada, meddling);
        harness.simple_command(ada, "release");
        assert!(!harness[ada].status.fair_test);
        harness.ticks(60 * 12);
        assert!(
            harness.scene().springs().all(|link| link.parts.broken) && harness.load_test_results.len() == 2,
            "no fair test"
        );
        harness.simple_command(ada, "back_to_start");
    }
    // Nor is a run that starts under load.
    harness.command(ada, json!({"type": "change_masses", "ids": [2], "clock": 1000}));
    harness.command(ada, json!({"type": "step", "count": 100}));
    assert!(harness.scene().springs().all(|link| link.parts.broken) && harness.load_test_results.len() == 2);
    assert!(
        (harness.load_test_results[0].load - 60.0).abs() < 0.6 && harness.load_test_results[0].length == 200.0,
        "{:?}",
        harness.load_test_results
    );
}

#[test]
fn after_a_test_a_pupils_undo_reaches_what_they_built() {
    let (mut harness, _, pupil) = lesson(json!([{"type": "change_masses", "ids": [2], "locked": true}]));
    harness.add_mass(pupil, 9.0, 9.0);
    allows(&mut harness, pupil, json!([{"type": "step", "count": 50}, {"type": "back_to_start"}, {"type": "undo"}]));
    assert!(harness.scene().size() == 3 && harness[pupil].status.at_start);
}

#[test]
fn the_first_snap_tells_everyone_its_exact_load() {
    let (mut harness, _, pupil) = lesson(json!([
        {"type": "change_masses", "ids": [2], "driver": "load", "load_rate": 70},
        {"type": "change_springs", "ids": [3], "breaks_at": 60},
    ]));
    harness.simple_command(pupil, "play");
    harness.ticks(600);
    assert_eq!(harness[pupil].mass(2).parts.clock * 70.0, harness.load_test_results[0].load);
}
