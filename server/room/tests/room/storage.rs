//! Acknowledged means stored, and stored means applied exactly once.

use serde_json::json;
use springroom_protocol::{Code, Event, Id};
use springroom_room::Input;
use springroom_room_testing::{Harness, PENDULUM, scene};

#[test]
fn others_see_an_edit_at_once_but_its_answer_waits_for_the_store() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.slow_store = true;
    (0..3).for_each(|n| _ = harness.send(ada, json!({"type": "add_mass", "x": n, "y": 0}), None));
    assert_eq!((harness[ben].scene.size(), harness[ada].answers.len()), (6, 0));
    harness.finish_commit(true);
    assert_eq!((harness[ada].answers.len(), harness.after_crash().scene().size()), (1, 4));
    harness.finish_commit(true);
    assert_eq!(
        (harness[ada].answers.len(), harness.after_crash().scene().size()),
        (3, 6),
        "the other two are one batch"
    );
}

#[test]
fn a_failed_commit_takes_everyone_back_and_the_room_recovers_by_itself() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(ben, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    harness.slow_store = true;
    let lost = [0, 1].map(|x| harness.send(ada, json!({"type": "add_mass", "x": x, "y": 0}), None));
    harness.finish_commit(false);
    harness.ticks(2);
    assert!(
        lost.iter()
            .all(|seq| harness[ada].answers[seq].as_ref().is_err_and(|refusal| refusal.code == Code::Unavailable))
    );
    assert_eq!((&harness[ben].scene, harness[ben].holdings.len()), (&scene(PENDULUM), 0));

    harness.ticks(70);
    harness.finish_commit(false);
    assert_eq!(harness.attempt(ada, json!({"type": "play"})).unwrap_err().code, Code::Unavailable);
    assert_eq!(harness[ben].count(|event| matches!(event, Event::Snapshot(_))), 1);

    harness.slow_store = false;
    harness.ticks(70);
    assert_eq!(harness.add_mass(ada, 9.0, 9.0), 6, "the ids that everyone saw are not given again");
    assert_eq!(harness.after_crash().scene(), &harness[ben].scene);
}

#[test]
fn a_command_sent_again_is_answered_again_and_not_applied_again() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    let numbered = |seq, x| json!({"type": "command", "seq": seq, "command": {"type": "add_mass", "x": x, "y": 0}});
    harness.say(ada, numbered(5, 1));
    let first = harness[ada].answers[&5].clone();

    harness = harness.after_crash();
    let ada = harness.join("Ada");
    assert_eq!(harness[ada].welcome.as_ref().unwrap().last_seq, 5);
    harness.say(ada, numbered(5, 1));
    assert_eq!(harness[ada].answers[&5], first);
    for seq in [5, 4] {
        harness.say(ada, numbered(seq, 2));
        assert_eq!(harness[ada].answers[&seq].as_ref().unwrap_err().code, Code::Stale);
    }
    assert_eq!(harness.scene().size(), 4);
}

#[test]
fn a_second_connection_of_one_member_replaces_the_first() {
    let mut harness = Harness::new(PENDULUM);
    let (old, ben) = (harness.join("Ada"), harness.join("Ben"));
    harness.command(old, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    let new = harness.join("Ada");
    assert_eq!((harness[old].complaints[0].code, harness[old].me()), (Code::Replaced, harness[new].me()));
    harness.send(old, json!({"type": "delete", "ids": [1]}), None);
    harness.turn([Input::Leave(old)]);
    assert_eq!((harness[ben].members.len(), harness[ben].holdings.len(), harness.scene().size()), (2, 0, 3));
}

#[test]
fn an_id_that_was_seen_but_never_stored_is_not_given_again_after_a_crash() {
    let mut harness = Harness::new(PENDULUM);
    let ada = harness.join("Ada");
    harness.slow_store = true;
    harness.send(ada, json!({"type": "add_mass", "x": 0, "y": 0}), None);
    assert!(harness[ada].scene.contains(Id(4)));

    let mut crashed = harness.after_crash();
    let ben = crashed.join("Ben");
    assert_eq!(crashed.add_mass(ben, 0.0, 0.0), 1004, "and the next is still short enough to type");

    harness.slow_store = false;
    harness.turn([Input::Close]);
    let mut reopened = harness.after_crash();
    let ben = reopened.join("Ben");
    assert_eq!(reopened.add_mass(ben, 0.0, 0.0), 5, "a room closed in good order wastes none");
}

#[test]
fn a_command_that_needs_more_ids_than_are_set_aside_waits_for_them_and_keeps_its_turn() {
    let masses: String = (1..=1500).map(|n| format!("mass {n} {n} 9 0 0 1 1\n")).collect();
    let one_by_one = json!({"type": "batch", "commands": vec![json!({"type": "add_mass", "x": 1, "y": 1}); 1500]});
    for (large, succeeds) in
        [(json!({"type": "insert", "xsp": masses}), true), (one_by_one.clone(), true), (one_by_one, false)]
    {
        let mut harness = Harness::new(PENDULUM);
        let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
        harness.slow_store = true;
        let seq = harness.send(ada, large, None);
        harness.send(ada, json!({"type": "delete", "ids": [1503]}), None);
        assert_eq!(harness[ben].scene, scene(PENDULUM), "nobody sees an id that a crash could give again");

        harness.finish_commit(succeeds);
        if !succeeds {
            assert_eq!(harness[ada].answers[&seq].as_ref().unwrap_err().code, Code::Unavailable);
            assert_eq!((harness[ada].answers.len(), harness.scene()), (2, &scene(PENDULUM)));
            continue;
        }
        assert_eq!((harness[ben].scene.size(), harness[ben].scene.last_id()), (1502, Id(1502)));
        let mut crashed = harness.after_crash();
        let cy = crashed.join("Cy");
        assert!(crashed.scene().size() == 3 && (1504..5000).contains(&crashed.add_mass(cy, 0.0, 0.0)));
    }
}

#[test]
fn a_running_room_is_never_more_than_a_second_ahead_of_its_store_and_its_journal_stays_short() {
    let mut harness = Harness::new("wall 0 0 0 0\nmass 1 0 0 10 0 1 1");
    let ada = harness.join("Ada");
    harness.simple_command(ada, "play");
    for _ in 0..100 {
        harness.ticks(47);
        let x = |harness: &Harness| harness.scene().mass(Id(1)).unwrap().x;
        assert!((0.0..31.0).contains(&(x(&harness) - x(&harness.after_crash()))));
        assert!(harness.stored.entries.len() < 20);
    }
    let mut resumed = harness.after_crash();
    let ben = resumed.join("Ben");
    assert!(resumed[ben].status.running);
}

#[test]
fn long_answers_do_not_push_short_ones_out() {
    let mut harness = Harness::new("visc 0");
    let ada = harness.join("Ada");
    let (add, long) = (
        json!({"type": "add_mass", "x": 1, "y": 1}),
        json!({"type": "batch", "commands": vec![json!({"type": "pause"}); 60_000]}),
    );
    let first = harness.attempt(ada, add.clone());
    (0..2).for_each(|_| _ = harness.command(ada, long.clone()));
    harness.client(ada).seq = 0;
    assert_eq!((harness.attempt(ada, add), harness.attempt(ada, long).unwrap_err().code), (first, Code::Stale));
}
