//! Whatever locks let a pupil do, they can take back, and that is no way round the locks.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};
use springroom_protocol::{Code, Id, Role};
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM};

use crate::locks::{allows, lesson, refuses};

/// Mass 2 is on a rail, which no pupil can give a mass.
fn on_a_rail() -> Value {
    json!([
        {"type": "change_masses", "ids": [2], "rail": "horizontal"},
        {"type": "change_settings", "locked_properties": "fixed rail rest_length", "lock_settings": true},
    ])
}

fn delete_block() -> Value {
    json!({"type": "delete", "ids": [2]})
}

fn undo() -> Value {
    json!({"type": "undo"})
}

#[test]
fn a_deleted_block_comes_back_by_undo_by_the_saved_state_and_by_the_timeline() {
    let (mut harness, _, pupil) = lesson(on_a_rail());
    allows(&mut harness, pupil, json!([{"type": "step", "count": 20}, {"type": "save_state"}]));
    let whole = harness.room.moment();
    for way_back in [undo(), json!({"type": "restore_state"})] {
        allows(&mut harness, pupil, json!([delete_block(), way_back]));
        assert_eq!(harness.scene(), &whole.scene);
    }
    harness.command(pupil, delete_block());
    let mut harness = harness.after_crash();
    harness.restore("A classmate", Role::Edit, whole.clone()).unwrap();
    assert_eq!(harness.scene(), &whole.scene);
    let pupil = harness.join("Pupil");
    let copies = json!([{"type": "duplicate", "ids": [2]}, {"type": "add_mass", "x": 1, "y": 1, "rail": "horizontal"}]);
    refuses(&mut harness, pupil, Code::Locked, copies);
}

#[test]
fn only_what_a_pupil_deleted_under_these_locks_comes_back_and_only_as_it_was() {
    let (mut harness, teacher, pupil) = lesson(on_a_rail());
    let before = harness.room.moment();
    allows(&mut harness, pupil, json!([delete_block(), undo()]));
    harness.command(teacher, delete_block());
    assert_eq!(harness.restore("Pupil", Role::Edit, before.clone()).unwrap_err().code, Code::Locked);

    allows(&mut harness, teacher, json!([undo(), {"type": "change_masses", "ids": [2], "rail": "vertical"}]));
    harness.command(pupil, delete_block());
    assert_eq!(harness.restore("Pupil", Role::Edit, before).unwrap_err().code, Code::Locked);

    let next_lesson = springroom_protocol::xsp::write(harness.scene());
    harness.command(teacher, json!({"type": "replace", "xsp": next_lesson}));
    refuses(&mut harness, pupil, Code::Locked, json!([undo()]));

    // Nor can a nail be put by before nails are forbidden.
    let (mut harness, teacher, pupil) = lesson(json!([]));
    harness.command(pupil, json!({"type": "delete", "ids": [1]}));
    allows(&mut harness, teacher, on_a_rail());
    refuses(&mut harness, pupil, Code::Locked, json!([undo()]));
}

#[test]
fn a_pupil_who_restores_an_earlier_lesson_can_leave_it_until_the_teacher_takes_it_up() {
    let (mut harness, teacher, pupil) = lesson(json!([
        {"type": "change_springs", "ids": [3], "stiffness": 777.25, "hide_stiffness": true, "locked": true},
        {"type": "change_settings", "lock_settings": true, "budget": 0, "gravity_strength": 777.5, "hide_gravity": true},
    ]));
    let earlier = harness.room.moment();
    harness.command(teacher, json!({"type": "replace", "xsp": PENDULUM}));
    let free = harness.room.moment();

    harness.restore("Pupil", Role::Edit, earlier.clone()).unwrap();
    let forbidden = json!([{"type": "change_springs", "ids": [3], "hide_stiffness": false}, {"type": "reset"}]);
    refuses(&mut harness, pupil, Code::Locked, forbidden);
    for (command, moment) in [("undo", &free), ("redo", &earlier)] {
        harness.simple_command(pupil, command);
        harness.ticks(3);
        assert_eq!(harness.scene(), &moment.scene);
    }
    harness.restore("Pupil", Role::Edit, free.clone()).unwrap();
    harness.simple_command(pupil, "undo");
    harness.ticks(3);
    assert!(harness.scene() == &earlier.scene && !harness.client(pupil).transcript.contains("777."));

    harness.command(teacher, json!({"type": "change_springs", "ids": [3], "stiffness": 9}));
    assert_eq!(harness.restore("Pupil", Role::Edit, free).unwrap_err().code, Code::Locked);
}

#[test]
fn links_come_back_over_the_budget_but_no_new_ones_do() {
    let (mut harness, teacher, pupil) = lesson(json!([{"type": "change_settings", "budget": 10}]));
    let (cut, link) = (json!({"type": "delete", "ids": [3]}), json!({"type": "add_spring", "a": 1, "b": 2}));
    allows(&mut harness, pupil, json!([{"type": "save_state"}, cut]));
    let greedy = json!([link, {"type": "batch", "commands": [{"type": "restore_state"}, link]}]);
    refuses(&mut harness, pupil, Code::OverBudget, greedy);
    allows(&mut harness, pupil, json!([undo(), cut]));
    harness.command(teacher, json!({"type": "change_settings", "budget": 20}));
    refuses(&mut harness, pupil, Code::OverBudget, json!([undo()]));
}

#[test]
fn undo_moves_a_mass_back_unless_it_has_been_locked_since() {
    let (mut harness, _, pupil) = lesson(json!([{"type": "change_masses", "ids": [2], "locked": true}]));
    allows(&mut harness, pupil, json!([{"type": "save_state"}, {"type": "step", "count": 50}]));
    let swung = harness.scene().mass(Id(2)).cloned();
    allows(&mut harness, pupil, json!([{"type": "restore_state"}, undo()]));
    assert_eq!(harness.scene().mass(Id(2)).cloned(), swung);

    let (mut harness, teacher, pupil) = lesson(json!([]));
    harness.command(pupil, json!({"type": "move", "ids": [2], "dx": 5}));
    harness.command(teacher, json!({"type": "change_masses", "ids": [2], "locked": true}));
    refuses(&mut harness, pupil, Code::Locked, json!([undo()]));
}

#[test]
fn no_lock_refuses_the_undo_or_the_redo_of_a_random_edit_that_it_allowed() {
    let lessons = [
        on_a_rail(),
        json!([{"type": "change_settings", "locked_properties": "x y stiffness damping mass", "budget": 50}]),
        json!([{"type": "change_masses", "ids": [2], "locked": true}, {"type": "change_settings", "lock_settings": true}]),
        json!([{"type": "change_springs", "ids": [3], "hide_stiffness": true}, {"type": "change_settings", "budget": 300}]),
    ];
    let (mut rng, mut taken_back) = (TestRng::from_seed(RngAlgorithm::ChaCha, &[15; 32]), 0);
    let last_edit = |harness: &Harness| harness.room.past().1.last().map(|edit| edit.at);
    for rules in lessons.iter().cycle().take(24) {
        let (mut harness, _, pupil) = lesson(rules.clone());
        let mut bytes = [0; 400];
        rng.fill_bytes(&mut bytes);
        let mut random = Generator::new(&bytes, Numbers::Ordinary);
        while !random.is_exhausted() {
            let (command, before) = (random.command(harness.scene()), last_edit(&harness));
            if command.to_string().contains("do\"") || harness.attempt(pupil, command.clone()).is_err() {
                continue;
            }
            if last_edit(&harness) == before {
                continue;
            }
            for verb in ["undo", "redo"] {
                let code = harness.attempt(pupil, json!({"type": verb})).err().map(|refusal| refusal.code);
                assert!(!matches!(code, Some(Code::Locked | Code::OverBudget)), "{verb} of {command} under {rules}");
                taken_back += usize::from(code.is_none());
            }
        }
    }
    assert!(taken_back > 150, "{taken_back}");
}
