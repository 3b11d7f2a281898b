use serde_json::{Value, json};
use springroom_protocol::{Code, Event, Id};
use springroom_room_testing::{Harness, PENDULUM, scene};

fn stiffen(stiffness: f64) -> Value {
    json!({"type": "change_springs", "ids": [3], "stiffness": stiffness})
}

fn stiffness(harness: &Harness) -> f64 {
    harness.scene().spring(Id(3)).unwrap().stiffness
}

#[test]
fn every_kind_of_edit_is_undone_and_redone_to_the_bit() {
    let start = format!("cent 2\n{PENDULUM}");
    let mut harness = Harness::new(&start);
    let ada = harness.join("Ada");
    harness.simple_command(ada, "save_state");
    let edits = [
        (json!({"type": "add_mass", "x": 5, "y": 6, "vx": 2}), "add mass"),
        (json!({"type": "add_spring", "a": 4, "b": 2}), "add spring"),
        (json!({"type": "change_masses", "ids": [2, 4], "fixed": true}), "change masses"),
        (json!({"type": "transform", "ids": [1, 2, 4], "rotate": 33, "scale": 1.1}), "transform"),
        (json!({"type": "duplicate", "ids": [2, 3]}), "duplicate"),
        (json!({"type": "delete", "ids": [2]}), "delete"),
        (json!({"type": "change_settings", "title": "Mine", "width": 900}), "change settings"),
        (json!({"type": "restore_state"}), "restore state"),
        (json!({"type": "replace", "xsp": "visc 3\ncent 1\nmass 1 1 1 0 0 1 1"}), "open file"),
        (json!({"type": "reset"}), "reset"),
    ];
    let mut scenes = vec![scene(&start)];
    for (command, label) in edits {
        harness.command(ada, command);
        assert_eq!(harness[ada].undoable.undo.as_deref(), Some(label));
        scenes.push(harness.scene().clone());
    }
    for _ in 0..2 {
        for (verb, order) in [("undo", scenes.iter().rev().collect::<Vec<_>>()), ("redo", scenes.iter().collect())] {
            for expected in &order[1..] {
                assert_eq!(harness.simple_command(ada, verb).skipped, None);
                assert_eq!(&harness[ada].scene, *expected);
            }
            assert_eq!(harness.attempt(ada, json!({"type": verb})).unwrap_err().code, Code::NothingToDo);
        }
    }
}

#[test]
fn undo_reverts_ones_own_edit_and_leaves_a_colleagues() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, stiffen(50.0));
    harness.command(ben, json!({"type": "change_springs", "ids": [3], "damping": 7}));
    let bens = harness.add_mass(ben, 1.0, 1.0);
    harness.simple_command(ada, "undo");
    assert_eq!((stiffness(&harness), harness.scene().spring(Id(3)).unwrap().damping), (20.0, 7.0));
    assert!(harness.scene().contains(Id(bens)));
}

#[test]
fn an_edit_that_was_built_on_is_refused_once_and_then_passed() {
    for built_on in [
        json!({"type": "add_spring", "a": 1, "b": 4}),
        json!({"type": "change_masses", "ids": [4], "mass": 3}),
        json!({"type": "change_settings", "centre": 4}),
    ] {
        let mut harness = Harness::new(PENDULUM);
        let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
        harness.command(ada, stiffen(50.0));
        harness.add_mass(ada, 1.0, 1.0);
        harness.command(ben, built_on);
        let before = harness.scene().clone();
        let refusal = harness.attempt(ada, json!({"type": "undo"})).unwrap_err();
        assert!(refusal.code == Code::Conflict && refusal.message.contains("add mass"), "{refusal:?}");
        assert_eq!(harness.scene(), &before);
        harness.simple_command(ada, "undo");
        assert_eq!(stiffness(&harness), 20.0);
    }
}

#[test]
fn what_can_be_reverted_is_and_the_rest_is_counted() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, json!({"type": "move", "ids": [1, 2], "dx": 10, "dy": 0}));
    harness.command(ben, json!({"type": "move", "ids": [2], "dx": 5, "dy": 0}));
    assert_eq!(harness.simple_command(ada, "undo").skipped, Some(1));
    assert_eq!([1, 2].map(|id| harness[ben].mass(id).x), [300.0, 415.0]);

    harness.command(ada, json!({"type": "delete", "ids": [1]}));
    harness.command(ben, json!({"type": "delete", "ids": [2]}));
    assert_eq!(harness.simple_command(ada, "undo").skipped, Some(1), "the spring has lost its other end");
    assert_eq!(harness.scene().size(), 1);
}

#[test]
fn when_a_colleague_undoes_their_work_the_way_is_clear_again() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, stiffen(50.0));
    harness.command(ben, stiffen(60.0));
    harness.simple_command(ben, "undo");
    harness.simple_command(ada, "undo");
    assert_eq!(stiffness(&harness), 20.0);
}

#[test]
fn redo_does_not_overwrite_later_work_either() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, stiffen(50.0));
    harness.simple_command(ada, "undo");
    harness.command(ben, stiffen(60.0));
    assert_eq!(harness.attempt(ada, json!({"type": "redo"})).unwrap_err().code, Code::Conflict);
    assert_eq!(stiffness(&harness), 60.0);
}

#[test]
fn a_whole_drag_or_slider_movement_is_one_edit_and_a_click_is_none() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    (1..20).for_each(|n| _ = harness.send(ada, stiffen(f64::from(n)), Some(1)));
    (1..20).for_each(|n| _ = harness.send(ada, stiffen(f64::from(100 + n)), Some(2)));
    for drags in [20, 0] {
        harness.command(ada, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
        for n in 1..=drags {
            harness.say(ada, json!({"type": "drag", "x": n, "y": 0}));
            harness.ticks(1);
        }
        harness.simple_command(ada, "release");
    }
    for expected in [119.0, 19.0, 20.0] {
        harness.simple_command(ada, "undo");
        assert_eq!((harness[ada].mass(2).x, stiffness(&harness)), (400.0, expected));
    }
    assert_eq!(harness[ada].undoable.undo, None);
}

#[test]
fn of_two_people_on_one_slider_the_later_wins_and_the_other_is_told() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let notices =
        |harness: &Harness| [ada, ben].map(|id| harness[id].count(|event| matches!(event, Event::Overruled { .. })));
    harness.send(ada, stiffen(30.0), Some(1));
    harness.send(ben, stiffen(40.0), Some(1));
    assert!(
        harness[ada]
            .events
            .contains(&Event::Overruled { by: Some(harness[ben].me().id.clone()), label: "Stiffness".into() })
    );
    harness.send(ada, stiffen(31.0), Some(1));
    assert_eq!(notices(&harness), [1, 1]);

    harness.simple_command(ada, "undo");
    assert_eq!(stiffness(&harness), 40.0, "Ben's value came in the middle of Ada's movement");
    harness.ticks(200);
    harness.command(ada, stiffen(5.0));
    assert_eq!(notices(&harness), [1, 1], "a value that has stood a while is not news");
}

#[test]
fn undo_follows_the_member_to_a_new_connection() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.command(ada, stiffen(50.0));
    let again = harness.join("Ada");
    assert_eq!(harness[again].undoable.undo.as_deref(), Some("change springs"));
    harness.simple_command(again, "undo");
    assert_eq!(stiffness(&harness), 20.0);
}

#[test]
fn a_colleagues_play_is_not_work_and_a_hand_only_delays_an_undo() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let added = harness.add_mass(ada, 100.0, 400.0);
    harness.simple_command(ben, "play");
    harness.ticks(20);
    harness.command(ben, json!({"type": "grab", "ids": [added], "x": 0, "y": 0}));
    assert_eq!(harness.attempt(ada, json!({"type": "undo"})).unwrap_err().code, Code::Held);
    harness.command(ben, json!({"type": "throw", "vx": 9, "vy": 9}));
    harness.simple_command(ben, "back_to_start");
    assert_eq!((harness.simple_command(ada, "undo").skipped, harness.scene()), (None, &scene(PENDULUM)));
}

#[test]
fn undo_leaves_a_colleagues_start_and_restored_state_alone() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let step = json!({"type": "step", "count": 50});
    harness.command(ada, step.clone());
    harness.simple_command(ada, "set_start");
    harness.command(ben, json!({"type": "change_masses", "ids": [2], "x": 50, "y": 60}));
    harness.simple_command(ada, "undo");
    harness.simple_command(ada, "back_to_start");
    assert_eq!((harness[ada].mass(2).x, harness[ada].mass(2).y), (50.0, 60.0));

    harness.command(ada, step.clone());
    harness.command(ada, json!({"type": "change_masses", "ids": [2], "vx": 1}));
    harness.command(ben, step.clone());
    harness.simple_command(ben, "set_start");
    let bens = harness.scene().clone();
    harness.command(ben, step);
    harness.simple_command(ada, "undo");
    harness.simple_command(ben, "back_to_start");
    assert_eq!(harness.scene(), &bens);

    harness.simple_command(ben, "save_state");
    harness.command(ben, stiffen(7.0));
    harness.command(ada, stiffen(9.0));
    harness.simple_command(ben, "restore_state");
    assert_eq!(
        (harness.attempt(ada, json!({"type": "undo"})).unwrap_err().code, stiffness(&harness)),
        (Code::Conflict, 20.0)
    );
}

#[test]
fn an_undo_that_met_a_conflict_is_not_tried_again_when_it_is_sent_again() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    let added = harness.add_mass(ada, 1.0, 1.0);
    harness.command(ada, stiffen(9.0));
    harness.command(ben, stiffen(5.0));
    let refusal = harness.attempt(ada, json!({"type": "undo"}));
    harness.client(ada).seq -= 1;
    assert_eq!(harness.attempt(ada, json!({"type": "undo"})), refusal);
    assert!(harness.scene().contains(Id(added)));
}

#[test]
fn a_mass_that_grows_back_by_undo_stays_on_the_floor() {
    let mut harness = Harness::new("frce 0 1 10 0\nmass 1 100 30 0 0 100 0");
    let ada = harness.join("Ada");
    for command in [json!({"type": "change_masses", "ids": [1], "mass": 1}), json!({"type": "undo"})] {
        harness.command(ada, command);
        harness.command(ada, json!({"type": "step", "count": 300}));
    }
    assert_eq!(harness[ada].mass(1).y, 11.0);
}
