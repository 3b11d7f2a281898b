//! Acknowledged means stored, and stored means applied exactly once.

use serde_json::json;
use springroom_protocol::{Code, Event, Id};
use springroom_room::Input;
use springroom_tests::{PENDULUM, Table, scene};

#[test]
fn others_see_an_edit_at_once_but_its_answer_waits_for_the_store() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.slow_store = true;
    (0..3).for_each(|n| _ = table.send(ada, json!({"type": "add_mass", "x": n, "y": 0}), None));
    assert_eq!((table[ben].scene.size(), table[ada].answers.len()), (6, 0));
    table.finish_commit(true);
    assert_eq!((table[ada].answers.len(), table.after_crash().scene().size()), (1, 4));
    table.finish_commit(true);
    assert_eq!((table[ada].answers.len(), table.after_crash().scene().size()), (3, 6), "the other two are one batch");
}

#[test]
fn a_failed_commit_takes_everyone_back_and_the_room_recovers_by_itself() {
    let mut table = Table::new(PENDULUM);
    let (ada, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(ben, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    table.slow_store = true;
    let lost = [0, 1].map(|x| table.send(ada, json!({"type": "add_mass", "x": x, "y": 0}), None));
    table.finish_commit(false);
    table.ticks(2);
    assert!(
        lost.iter().all(|seq| table[ada].answers[seq].as_ref().is_err_and(|refusal| refusal.code == Code::Unavailable))
    );
    assert_eq!((&table[ben].scene, table[ben].holdings.len()), (&scene(PENDULUM), 0));

    table.ticks(70);
    table.finish_commit(false);
    assert_eq!(table.attempt(ada, json!({"type": "play"})).unwrap_err().code, Code::Unavailable);
    assert_eq!(table[ben].count(|event| matches!(event, Event::Snapshot(_))), 1);

    table.slow_store = false;
    table.ticks(70);
    assert_eq!(table.add_mass(ada, 9.0, 9.0), 6, "the ids that everyone saw are not given again");
    assert_eq!(table.after_crash().scene(), &table[ben].scene);
}

#[test]
fn a_command_sent_again_is_answered_again_and_not_applied_again() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    let numbered = |seq, x| json!({"type": "command", "seq": seq, "command": {"type": "add_mass", "x": x, "y": 0}});
    table.say(ada, numbered(5, 1));
    let first = table[ada].answers[&5].clone();

    table = table.after_crash();
    let ada = table.join("Ada");
    assert_eq!(table[ada].welcome.as_ref().unwrap().last_seq, 5);
    table.say(ada, numbered(5, 1));
    assert_eq!(table[ada].answers[&5], first);
    for seq in [5, 4] {
        table.say(ada, numbered(seq, 2));
        assert_eq!(table[ada].answers[&seq].as_ref().unwrap_err().code, Code::Stale);
    }
    assert_eq!(table.scene().size(), 4);
}

#[test]
fn a_second_connection_of_one_member_replaces_the_first() {
    let mut table = Table::new(PENDULUM);
    let (old, ben) = (table.join("Ada"), table.join("Ben"));
    table.command(old, json!({"type": "grab", "ids": [2], "x": 0, "y": 0}));
    let new = table.join("Ada");
    assert_eq!((table[old].complaints[0].code, table[old].me()), (Code::Replaced, table[new].me()));
    table.send(old, json!({"type": "delete", "ids": [1]}), None);
    table.turn([Input::Leave(old)]);
    assert_eq!((table[ben].members.len(), table[ben].holdings.len(), table.scene().size()), (2, 0, 3));
}

#[test]
fn an_id_that_was_seen_but_never_stored_is_not_given_again_after_a_crash() {
    let mut table = Table::new(PENDULUM);
    let ada = table.join("Ada");
    table.slow_store = true;
    table.send(ada, json!({"type": "add_mass", "x": 0, "y": 0}), None);
    assert!(table[ada].scene.contains(Id(4)));

    let mut crashed = table.after_crash();
    let ben = crashed.join("Ben");
    assert!(crashed.add_mass(ben, 0.0, 0.0) > 4);

    table.slow_store = false;
    table.turn([Input::Close]);
    let mut reopened = table.after_crash();
    let ben = reopened.join("Ben");
    assert_eq!(reopened.add_mass(ben, 0.0, 0.0), 5, "a room closed in good order wastes none");
}

#[test]
fn a_running_room_is_never_more_than_a_second_ahead_of_its_store_and_its_journal_stays_short() {
    let mut table = Table::new("wall 0 0 0 0\nmass 1 0 0 10 0 1 1");
    let ada = table.join("Ada");
    table.order(ada, "play");
    for _ in 0..100 {
        table.ticks(47);
        let x = |table: &Table| table.scene().mass(Id(1)).unwrap().x;
        assert!((0.0..31.0).contains(&(x(&table) - x(&table.after_crash()))));
        assert!(table.stored.entries.len() < 20);
    }
    let mut resumed = table.after_crash();
    let ben = resumed.join("Ben");
    assert!(resumed[ben].status.running);
}

#[test]
fn long_answers_do_not_push_short_ones_out() {
    let mut table = Table::new("visc 0");
    let ada = table.join("Ada");
    let (add, long) = (
        json!({"type": "add_mass", "x": 1, "y": 1}),
        json!({"type": "batch", "commands": vec![json!({"type": "pause"}); 60_000]}),
    );
    let first = table.attempt(ada, add.clone());
    (0..2).for_each(|_| _ = table.command(ada, long.clone()));
    table.guest(ada).seq = 0;
    assert_eq!((table.attempt(ada, add), table.attempt(ada, long).unwrap_err().code), (first, Code::Stale));
}
