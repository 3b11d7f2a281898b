//! A host reverts several people, in any order.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use springroom_protocol::{Code, Id, Outcome, Refusal, Role, xsp};
use springroom_room::ConnectionId;
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM, scene};

const NAMES: [&str; 3] = ["Ada", "Ben", "Cy"];

fn room() -> (Harness, ConnectionId, [ConnectionId; 3]) {
    let mut harness = Harness::new(PENDULUM);
    let (host, members) = (harness.join_in(Role::Host, "Host"), NAMES.map(|name| harness.join(name)));
    (harness, host, members)
}

/// The room after a restart, with everyone on the connection that they had.
fn restarted(harness: &Harness) -> Harness {
    let mut harness = harness.after_crash();
    harness.join_in(Role::Host, "Host");
    NAMES.iter().for_each(|name| _ = harness.join(name));
    harness
}

fn revert(harness: &mut Harness, host: ConnectionId, member: ConnectionId) -> Result<Outcome, Refusal> {
    harness.attempt(host, json!({"type": "revert", "member": harness[member].me().id}))
}

fn stiffen(stiffness: u32) -> Value {
    json!({"type": "change_springs", "ids": [3], "stiffness": stiffness})
}

fn stiffness(harness: &Harness) -> f64 {
    harness.scene().spring(Id(3)).unwrap().stiffness
}

fn marks(harness: &Harness) -> Vec<bool> {
    harness.room.reverted().iter().map(|edit| edit.wholly).collect()
}

#[test]
fn what_one_revert_had_to_leave_goes_with_the_next() {
    let (mut harness, host, [ada, ben, _]) = room();
    let mass = harness.add_mass(ada, 9.0, 9.0);
    harness.command(ada, stiffen(1));
    harness.add_mass(ada, 8.0, 8.0);
    harness.command(ben, json!({"type": "add_spring", "a": 1, "b": mass}));
    harness.command(ben, stiffen(2));
    assert_eq!(revert(&mut harness, host, ada).unwrap().skipped, Some(2));
    harness = restarted(&harness);
    assert_eq!(marks(&harness), [false, false, true]);
    assert_eq!(revert(&mut harness, host, ben).unwrap().skipped, None);
    assert_eq!((harness.scene(), marks(&harness)), (&scene(PENDULUM), vec![true; 5]));
}

#[test]
fn a_revert_can_be_repeated_once_the_way_is_clear_or_after_it_was_undone() {
    let (mut harness, host, [ada, ben, _]) = room();
    harness.command(ada, stiffen(1));
    harness.command(ben, stiffen(2));
    revert(&mut harness, host, ada).unwrap();
    assert_eq!(revert(&mut harness, host, ada).unwrap_err().code, Code::NothingToDo);
    harness.simple_command(ben, "undo");
    assert_eq!((revert(&mut harness, host, ada).unwrap().skipped, stiffness(&harness)), (None, 20.0));

    for (command, expected) in [("undo", vec![false]), ("undo", vec![]), ("redo", vec![false]), ("undo", vec![])] {
        harness.simple_command(host, command);
        harness = restarted(&harness);
        assert_eq!((stiffness(&harness), marks(&harness)), (1.0, expected));
    }
    assert_eq!(harness[ada].undoable.undo.as_deref(), Some("change springs"), "the edit is hers again");
    revert(&mut harness, host, ada).unwrap();
    assert_eq!(stiffness(&harness), 20.0);
}

#[test]
fn what_is_left_of_a_revert_spares_its_authors_later_work() {
    let (mut harness, host, [ada, ben, _]) = room();
    harness.command(ada, stiffen(1));
    harness.command(ben, stiffen(2));
    revert(&mut harness, host, ada).unwrap();
    harness.command(ada, stiffen(3));
    revert(&mut harness, host, ben).unwrap();
    assert_eq!(stiffness(&harness), 3.0);
}

#[test]
fn an_edit_that_its_author_failed_to_undo_is_still_reverted() {
    let (mut harness, host, [ada, ben, _]) = room();
    harness.command(ada, stiffen(1));
    harness.command(ben, stiffen(2));
    assert_eq!(harness.attempt(ada, json!({"type": "undo"})).unwrap_err().code, Code::Conflict);
    [ben, ada].into_iter().for_each(|member| _ = revert(&mut harness, host, member).unwrap());
    assert_eq!(stiffness(&harness), 20.0);
}

#[test]
fn a_wrecked_start_is_mended_in_sight_or_else_counted() {
    let (mut harness, host, [ada, ben, _]) = room();
    harness.command(ada, json!({"type": "step", "count": 50}));
    harness.simple_command(ada, "set_start");
    let mut mended = restarted(&harness);
    assert_eq!(revert(&mut mended, host, ada).unwrap().skipped, None);
    assert_eq!((mended.scene(), mended[host].status.at_start), (&scene(PENDULUM), true));

    harness.command(ben, json!({"type": "move", "ids": [2], "dx": 1}));
    assert_eq!((revert(&mut harness, host, ada).unwrap().skipped, marks(&harness)), (Some(1), vec![false]));
    revert(&mut harness, host, ben).unwrap();
    assert_eq!(harness.scene(), &scene(PENDULUM));
}

#[test]
fn a_saved_state_is_reverted_but_is_no_step_of_undo() {
    let (mut harness, host, [ada, ben, _]) = room();
    harness.simple_command(ben, "save_state");
    for stiffness in [1, 2] {
        harness.command(ada, stiffen(stiffness));
        harness.simple_command(ada, "save_state");
    }
    assert_eq!(harness[ada].undoable.undo.as_deref(), Some("change springs"));
    harness = restarted(&harness);
    revert(&mut harness, host, ada).unwrap();
    harness.simple_command(host, "restore_state");
    assert_eq!(harness.scene(), &scene(PENDULUM));
    revert(&mut harness, host, ben).unwrap();
    assert!(!harness[host].status.has_saved_state);
    harness.simple_command(host, "undo");
    assert!(harness[host].status.has_saved_state);
}

#[test]
fn a_clock_or_a_step_that_is_taken_back_after_a_run_does_not_return_with_the_start() {
    for edit in [json!({"wave_phase": 0.5}), json!({"auto_step": true})] {
        let (mut harness, host, [ada, ben, _]) = room();
        let mut command = edit.clone();
        command["type"] = json!("change_settings");
        harness.command(ada, command);
        harness.command(ben, stiffen(40_000));
        harness.simple_command(host, "step");
        [ada, ben].into_iter().for_each(|member| _ = harness.simple_command(member, "undo"));
        harness.simple_command(host, "back_to_start");
        assert_eq!(harness.scene(), &scene(PENDULUM), "{edit}");
    }
}

/// Whether reverts take all of `command` back in any order. "Reverting" in `docs/api-history.md` says what escapes them.
fn is_revertible(command: &Value) -> bool {
    let text = command.to_string();
    !["undo", "redo", "restore_state", "radius", "food_mode"].iter().any(|word| text.contains(&format!("\"{word}\"")))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(61), failure_persistence: None, ..Config::default() })]

    #[test]
    fn reverting_everyone_in_any_order_brings_the_first_design_back(
        script in prop::collection::vec((0..NAMES.len(), any::<[u8; 32]>()), 1..40),
        order in Just(vec![0, 1, 2]).prop_shuffle(),
        restarts in any::<[bool; 3]>(),
    ) {
        let (mut harness, host, members) = room();
        let mut log = Vec::new();
        for (who, bytes) in script {
            let command = Generator::new(&bytes, Numbers::Ordinary).command(harness.scene());
            if is_revertible(&command) && harness.attempt(members[who], command.clone()).is_ok() {
                log.push(format!("{}: {:.300}", NAMES[who], command.to_string()));
            }
        }
        for (who, restarts) in order.into_iter().zip(restarts) {
            if restarts {
                harness = restarted(&harness);
            }
            let refusal = revert(&mut harness, host, members[who]).err().filter(|refusal| refusal.code != Code::NothingToDo);
            prop_assert_eq!(refusal, None);
        }
        harness.simple_command(host, "back_to_start");
        prop_assert_eq!(xsp::write(harness.scene()), xsp::write(&scene(PENDULUM)), "{:#?}", log);
        prop_assert!(!harness[host].status.has_saved_state, "{:#?}", log);
    }
}
