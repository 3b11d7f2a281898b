//! The copies of a hidden value: in templates, and in the past.

use serde_json::json;
use springroom_protocol::{Code, Id, Role};
use springroom_room_testing::{Harness, PENDULUM};

use crate::locks::{allows, lesson, refuses};

const MADE_WITH_THE_TOOL: &str = "kspr 777.25\ncmas 777.5\n+format 1\nmass 1 300 500 0 0 -1 1\nmass 2 400 500 0 0 777.5 1\n\
                                  +mass 2 hide_mass 1\nspng 1 1 2 777.25 0.5 100\n+spng 1 hide_stiffness 1\n";

#[test]
fn no_template_holds_a_hidden_value_however_the_two_came_to_be_equal() {
    let mut harness = Harness::new(MADE_WITH_THE_TOOL);
    let (teacher, pupil) = (harness.join_in(Role::Host, "Teacher"), harness.join("Pupil"));
    let build = json!([{"type": "add_spring", "a": 1, "b": 2}, {"type": "add_mass", "x": 1, "y": 1}]);
    allows(&mut harness, pupil, build.clone());
    harness.restore("Pupil", Role::Edit, harness.moment(0)).unwrap();
    allows(&mut harness, pupil, build);
    allows(&mut harness, teacher, json!([{"type": "change_settings", "new_stiffness": 777.25}]));
    harness.command(teacher, json!({"type": "replace", "xsp": MADE_WITH_THE_TOOL}));
    harness.ticks(3);
    let past = harness.room.past_redaction().mask(&harness.moment(0)).unwrap();
    assert!(!harness.client(pupil).transcript.contains("777.") && !json!(past).to_string().contains("777."));

    let (harness, _, pupil) = lesson(json!([
        {"type": "change_settings", "new_stiffness": 20, "new_damping": 0.5},
        {"type": "change_springs", "ids": [3], "hide_stiffness": true},
    ]));
    let settings = harness[pupil].scene.settings();
    assert_eq!((settings.new_stiffness, settings.new_damping), (1.0, 0.5), "only the hidden one goes");
}

#[test]
fn a_right_guess_in_a_template_is_treated_like_a_wrong_one() {
    let (mut harness, _, pupil) = lesson(json!([{"type": "change_springs", "ids": [3], "hide_stiffness": true}]));
    let guess = json!({"type": "change_settings", "new_stiffness": 20});
    allows(&mut harness, pupil, json!([guess, {"type": "save_state"}, {"type": "step"}, {"type": "restore_state"}]));
    assert_eq!(harness.after_crash().scene().settings().new_stiffness, 20.0);
}

#[test]
fn a_value_that_leaves_the_scene_unrevealed_stays_out_of_the_past() {
    let hide_stiffness = json!({"type": "change_springs", "ids": [3], "hide_stiffness": true});
    for (hide, get_rid) in [
        (&hide_stiffness, json!({"type": "delete", "ids": [2]})),
        (&hide_stiffness, json!({"type": "reset"})),
        (&json!({"type": "change_settings", "hide_gravity": true}), json!({"type": "replace", "xsp": "frce 0 1 3 0"})),
    ] {
        let (harness, ..) = lesson(json!([{"type": "save_state"}, hide, get_rid]));
        let (open, mut harness) = (harness.moment(0), harness.after_crash());
        let (teacher, pupil) = (harness.join_in(Role::Host, "Teacher"), harness.join("Late"));
        assert!(harness.room.past_redaction().mask(&open).is_some_and(|scene| scene.hides_anything()));
        assert_eq!(harness.restore("Late", Role::Edit, open).unwrap_err().code, Code::Locked);
        refuses(&mut harness, pupil, Code::Locked, json!([{"type": "restore_state"}]));

        // What comes afterwards is nobody's secret, even if it has the same values.
        harness.command(teacher, json!({"type": "replace", "xsp": PENDULUM}));
        let later = harness.room.moment();
        assert!(harness.room.past_redaction().mask(&later).is_none());
        allows(&mut harness, pupil, json!([{"type": "save_state"}, {"type": "reset"}, {"type": "restore_state"}]));
    }
}

#[test]
fn the_past_is_open_where_it_shows_nothing_that_is_still_a_secret() {
    let (mut harness, teacher, _) = lesson(json!([{"type": "change_springs", "ids": [3], "hide_stiffness": true}]));
    harness.command(teacher, json!({"type": "change_springs", "ids": [3], "hide_stiffness": false}));
    allows(&mut harness, teacher, json!([{"type": "replace", "xsp": MADE_WITH_THE_TOOL}, {"type": "reset"}]));
    assert!(harness.room.past_redaction().mask(&harness.moment(0)).is_none());
}

#[test]
fn a_value_never_comes_back_without_the_flag_that_hid_it() {
    let (mut harness, teacher, pupil) =
        lesson(json!([{"type": "change_settings", "gravity_strength": 777.5, "hide_gravity": true}]));
    let hidden = harness.room.moment();
    harness.command(teacher, json!({"type": "change_settings", "gravity_strength": 3, "hide_gravity": false}));
    harness.restore("Pupil", Role::Edit, hidden).unwrap();
    harness.simple_command(pupil, "undo");
    for is_on in [true, false] {
        harness.command(teacher, json!({"type": "change_settings", "hide_gravity": is_on}));
    }
    _ = harness.attempt(pupil, json!({"type": "redo"}));
    assert_eq!(harness.scene().settings().gravity_strength, 3.0);

    let add_and_delete = json!([{"type": "insert", "xsp": MADE_WITH_THE_TOOL}, {"type": "delete", "ids": [4, 5]}]);
    harness.ticks(3);
    harness.command(teacher, json!({"type": "batch", "commands": add_and_delete}));
    assert!(!harness.client(pupil).transcript.contains("777.") && !harness.scene().contains(Id(6)));
}
