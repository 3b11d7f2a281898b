//! The timeline, restoring a moment, and reverting one member's edits.

use serde_json::json;
use springroom_protocol::{Code, Event, Id, Role};
use springroom_room::Input;
use springroom_tests::{PENDULUM, Table, scene};

#[test]
fn any_moment_of_six_minutes_comes_back_to_the_bit() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    table.order(ada, "play");
    let mut seen = Vec::new();
    for round in 0..36 {
        table.command(ada, json!({"type": "tug", "id": 2, "x": 0, "y": 0}));
        table.say(ada, json!({"type": "drag", "x": round * 10, "y": 300}));
        table.ticks(17);
        table.order(ada, "release");
        table.ticks(583);
        table.add_mass(ada, 10.0 * f64::from(round), 400.0);
        seen.push((table.room.past().1.pop().unwrap(), table.scene().clone()));
    }
    for (edit, scene) in &seen {
        assert_eq!(&table.moment(edit.at).scene, scene);
        assert_eq!(table.moment(edit.before).scene.size(), scene.size() - 1);
    }
    let times: Vec<_> = (1..360).map(|second| table.moment(second * 1_000_000 + 123_456).time).collect();
    assert!(times.windows(2).all(|pair| (pair[1] - pair[0] - 3.0).abs() < 0.11), "motion between entries is even");
}

#[test]
fn the_timeline_skips_lulls_and_lists_a_gesture_once() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    for stiffness in [1, 2, 3] {
        table.ticks(60 * 3600);
        table.send(ada, json!({"type": "change_springs", "ids": [3], "stiffness": stiffness}), Some(1));
    }
    table.order(ada, "undo");
    table.turn([Input::Close]);
    let (end, edits) = table.after_crash().room.past();
    assert!(end < 5_000_000, "{end}");
    assert!(
        edits.iter().map(|it| (&*it.name, &*it.label)).eq([("Ada", "change springs"), ("Ada", "undo change springs")])
    );
    let stiffness = |at| table.moment(at).scene.spring(Id(3)).unwrap().stiffness;
    assert_eq!([edits[0].before, edits[0].at, edits[1].at].map(stiffness), [20.0, 3.0, 20.0]);
}

#[test]
fn a_restored_moment_keeps_its_ids_and_its_start_and_can_be_undone() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ada, json!({"type": "step", "count": 50}));
    let then = table.room.moment();
    table.command(ben, json!({"type": "delete", "ids": [2]}));
    table.command(ben, json!({"type": "change_masses", "ids": [1], "colour": "ff0000"}));
    table.add_mass(ben, 5.0, 5.0);
    table.order(ben, "play");
    table.ticks(30);
    let later = table.scene().clone();

    assert_eq!(table.restore("Cy", Role::View, then.clone()).unwrap_err().code, Code::Forbidden);
    table.restore("Ada", Role::Edit, then.clone()).unwrap();
    assert_eq!((&table[ben].scene, table[ben].status.running, table.room.time()), (&then.scene, false, then.time));
    assert_eq!(table.after_crash().scene(), &then.scene);
    table.order(ada, "undo");
    assert_eq!(table[ben].scene, later);
    table.order(ada, "redo");
    table.order(ben, "back_to_start");
    assert_eq!(table[ben].scene, scene(PENDULUM));
}

#[test]
fn restoring_sends_only_what_differs() {
    let mut table = Table::new(&(1..500).map(|n| format!("mass {n} {n} 9 0 0 1 1\n")).collect::<String>());
    let (ada, then) = (table.join("Ada"), table.room.moment());
    table.command(ada, json!({"type": "delete", "ids": [7]}));
    table.restore("Ada", Role::Edit, then).unwrap();
    let Some(Event::Changed { changes, .. }) = table[ada].events.iter().rfind(|it| matches!(it, Event::Changed { .. }))
    else {
        panic!("nothing changed")
    };
    assert_eq!(changes.iter().map(|change| change.size()).sum::<usize>(), 1);
}

#[test]
fn a_host_reverts_one_members_edits_after_a_restart_and_keeps_the_others() {
    let mut table = Table::new(PENDULUM);
    let (ada, vandal) = (table.join("Ada"), table.join("Vandal"));
    let set = |stiffness| json!({"type": "change_springs", "ids": [3], "stiffness": stiffness});
    table.command(vandal, set(1));
    table.command(ada, set(2));
    table.command(vandal, set(3));
    let (kept, used) = (table.add_mass(ada, 1.0, 1.0), table.add_mass(vandal, 2.0, 2.0));
    table.command(ada, json!({"type": "add_spring", "a": kept, "b": used}));
    let good = {
        let mut good = table.after_crash();
        let host = good.join("Host");
        good.command(host, set(2));
        good.scene().clone()
    };
    (0..300).for_each(|n| _ = table.add_mass(vandal, f64::from(n), 9.0));
    table.order(vandal, "reset");
    let revert = json!({"type": "revert", "member": table[vandal].me().id});
    assert_eq!(table.attempt(ada, revert.clone()).unwrap_err().code, Code::Forbidden);

    let mut table = table.after_crash();
    let (host, ada) = (table.join_in(Role::Host, "Host"), table.join("Ada"));
    assert_eq!(table.command(host, revert.clone()).skipped, Some(2), "the mass that Ada built on, and her stiffness");
    assert_eq!(table[ada].scene, good);
    assert_eq!(table.attempt(host, revert).unwrap_err().code, Code::NothingToDo);

    let mut table = table.after_crash();
    let (host, ada) = (table.join_in(Role::Host, "Host"), table.join("Ada"));
    table.order(host, "undo");
    assert_eq!(table.scene().size(), 0);
    table.order(host, "redo");
    table.order(ada, "undo");
    assert_eq!(table.scene().size(), good.size() - 1, "Ada can still undo her own work");
}
