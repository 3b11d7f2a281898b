//! The timeline, restoring a moment, and reverting one member's edits.

use serde_json::json;
use springroom_protocol::{Code, Event, Id, Role};
use springroom_room::Input;
use springroom_room_testing::{Harness, PENDULUM, scene};

#[test]
fn any_moment_of_six_minutes_comes_back_to_the_bit() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    let mut seen = Vec::new();
    for round in 0..36 {
        harness.command(ada, json!({"type": "tug", "id": 2, "x": 0, "y": 0}));
        harness.say(ada, json!({"type": "drag", "x": round * 10, "y": 300}));
        harness.ticks(17);
        harness.simple_command(ada, "release");
        harness.ticks(583);
        harness.add_mass(ada, 10.0 * f64::from(round), 400.0);
        seen.push((harness.room.past().1.pop().unwrap(), harness.scene().clone()));
    }
    for (edit, scene) in &seen {
        assert_eq!(&harness.moment(edit.at).scene, scene);
        assert_eq!(harness.moment(edit.before).scene.size(), scene.size() - 1);
    }
    let times: Vec<_> = (1..360).map(|second| harness.moment(second * 1_000_000 + 123_456).time).collect();
    assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - 3.0).abs() < 0.11), "motion between entries is even");
}

#[test]
fn a_replay_moves_evenly_through_the_past_and_reaches_what_is_not_yet_stored() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    harness.command(ada, json!({"type": "tug", "id": 2, "x": 0, "y": 0}));
    harness.ticks(20);
    harness.simple_command(ada, "release");
    harness.ticks(100);
    let past = harness.room.recent_past();
    let end = past.end();
    assert!(end > harness.room.past().0);

    let mut replay = springroom_room::Replay::new(past.clone()).unwrap();
    let times = Vec::from_iter((1..=10).map(|tenth| replay.moment(end * tenth / 10, |_| true).unwrap().unwrap().time));
    assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - 0.6).abs() < 0.1), "{times:?}");
    assert_eq!(&replay.moment(end, |_| true).unwrap().unwrap().scene, harness.scene());
    assert_eq!(springroom_room::Replay::new(past).unwrap().moment(end, |work| work == 0).unwrap(), None);
}

#[test]
fn the_timeline_skips_lulls_and_lists_a_gesture_once() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    for stiffness in [1, 2, 3] {
        harness.ticks(60 * 3600);
        harness.send(ada, json!({"type": "change_springs", "ids": [3], "stiffness": stiffness}), Some(1));
    }
    harness.simple_command(ada, "undo");
    harness.turn([Input::Close]);
    let (end, edits) = harness.after_crash().room.past();
    assert!(end < 5_000_000, "{end}");
    assert!(
        edits.iter().map(|it| (&*it.name, &*it.label)).eq([("Ada", "change springs"), ("Ada", "undo change springs")])
    );
    let stiffness = |at| harness.moment(at).scene.spring(Id(3)).unwrap().stiffness;
    assert_eq!([edits[0].before, edits[0].at, edits[1].at].map(stiffness), [20.0, 3.0, 20.0]);
}

#[test]
fn a_restored_moment_keeps_its_ids_and_its_start_and_can_be_undone() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ada, json!({"type": "step", "count": 50}));
    let then = harness.room.moment();
    harness.command(ben, json!({"type": "delete", "ids": [2]}));
    harness.command(ben, json!({"type": "change_masses", "ids": [1], "colour": "ff0000"}));
    harness.add_mass(ben, 5.0, 5.0);
    harness.simple_command(ben, "play");
    harness.ticks(30);
    let later = harness.scene().clone();

    assert_eq!(harness.restore("Cy", Role::View, then.clone()).unwrap_err().code, Code::Forbidden);
    harness.restore("Ada", Role::Edit, then.clone()).unwrap();
    assert_eq!(
        (&harness[ben].scene, harness[ben].status.running, harness.room.time()),
        (&then.scene, false, then.time)
    );
    assert_eq!(harness.after_crash().scene(), &then.scene);
    harness.simple_command(ada, "undo");
    assert_eq!(harness[ben].scene, later);
    harness.simple_command(ada, "redo");
    harness.simple_command(ben, "back_to_start");
    assert_eq!(harness[ben].scene, scene(PENDULUM));
}

#[test]
fn restoring_sends_only_what_differs() {
    let mut harness = Harness::new(&(1..500).map(|n| format!("mass {n} {n} 9 0 0 1 1\n")).collect::<String>());
    let (ada, then) = (harness.join("Ada"), harness.room.moment());
    harness.command(ada, json!({"type": "delete", "ids": [7]}));
    harness.restore("Ada", Role::Edit, then).unwrap();
    let Some(Event::Changed { changes, .. }) =
        harness[ada].events.iter().rfind(|it| matches!(it, Event::Changed { .. }))
    else {
        panic!("nothing changed")
    };
    assert_eq!(changes.iter().map(|change| change.size()).sum::<usize>(), 1);
}

#[test]
fn a_host_reverts_one_members_edits_after_a_restart_and_keeps_the_others() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, vandal) = (harness.join("Ada"), harness.join("Vandal"));
    let set = |stiffness| json!({"type": "change_springs", "ids": [3], "stiffness": stiffness});
    harness.command(vandal, set(1));
    harness.command(ada, set(2));
    harness.command(vandal, set(3));
    let (kept, used) = (harness.add_mass(ada, 1.0, 1.0), harness.add_mass(vandal, 2.0, 2.0));
    harness.command(ada, json!({"type": "add_spring", "a": kept, "b": used}));
    let good = {
        let mut good = harness.after_crash();
        let host = good.join("Host");
        good.command(host, set(2));
        good.scene().clone()
    };
    (0..300).for_each(|n| _ = harness.add_mass(vandal, f64::from(n), 9.0));
    harness.simple_command(vandal, "reset");
    let revert = json!({"type": "revert", "member": harness[vandal].me().id});
    assert_eq!(harness.attempt(ada, revert.clone()).unwrap_err().code, Code::Forbidden);

    let mut harness = harness.after_crash();
    let (host, ada) = (harness.join_in(Role::Host, "Host"), harness.join("Ada"));
    assert_eq!(harness.command(host, revert.clone()).skipped, Some(2), "the mass that Ada built on, and her stiffness");
    assert_eq!(harness[ada].scene, good);
    assert_eq!(harness.attempt(host, revert).unwrap_err().code, Code::NothingToDo);

    let mut harness = harness.after_crash();
    let (host, ada) = (harness.join_in(Role::Host, "Host"), harness.join("Ada"));
    harness.simple_command(host, "undo");
    assert_eq!(harness.scene().size(), 0);
    harness.simple_command(host, "redo");
    harness.simple_command(ada, "undo");
    assert_eq!(harness.scene().size(), good.size() - 1, "Ada can still undo her own work");
}
