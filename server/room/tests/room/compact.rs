//! Compact clients know all that the others do, from far fewer bytes.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use springroom_protocol::{Event, Id, Role};
use springroom_room::ConnectionId;
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM, net};

const SIDE: usize = 12;
const MASSES: usize = SIDE * SIDE;

fn join_compact(harness: &mut Harness, role: Role, name: &str) -> ConnectionId {
    harness.compact = true;
    let connection = harness.join_in(role, name);
    harness.compact = false;
    connection
}

/// Unlike `==`, this tells 0 from -0.
fn bits(harness: &Harness, connection: ConnectionId) -> String {
    format!("{:?}", harness[connection].scene)
}

/// The first compact event that a connection got.
fn encoded_scene(harness: &mut Harness, connection: ConnectionId) -> Arc<Vec<u8>> {
    harness.client(connection).compact_events[0].clone()
}

#[test]
fn every_large_change_is_compact_and_a_small_one_is_json() {
    let mut harness = Harness::new(&net(SIDE));
    let (ada, ben) = (harness.join("Ada"), join_compact(&mut harness, Role::Edit, "Ben"));
    let all = Vec::from_iter(1..=MASSES);
    let hinge = |a| json!({"type": "add_hinge", "a": a, "pivot": a + 1, "b": a + 2});
    for (command, compact_events) in [
        (json!({"type": "add_mass", "x": -0.0, "y": 5}), 0),
        (json!({"type": "step"}), 1),
        (json!({"type": "back_to_start"}), 1),
        (json!({"type": "save_state"}), 0),
        (json!({"type": "move", "ids": all, "dx": 0.1, "dy": 3}), 1),
        (json!({"type": "change_masses", "ids": all, "colour": "ff8800", "vx": -0.0}), 1),
        (json!({"type": "restore_state"}), 1),
        (json!({"type": "batch", "commands": Vec::from_iter((1..100).map(hinge))}), 0),
        (json!({"type": "duplicate", "ids": all}), 1),
        // The hinges go, and come back, in an event of their own.
        (json!({"type": "delete", "ids": all}), 2),
        (json!({"type": "undo"}), 2),
        (json!({"type": "grab", "ids": all, "x": 0, "y": 0}), 1),
    ] {
        let before = harness.client(ben).compact_events.len();
        harness.command(ada, command.clone());
        harness.ticks(2);
        assert_eq!(harness.client(ben).compact_events.len() - before, compact_events, "{}", command["type"]);
        assert!(bits(&harness, ben) == bits(&harness, ada), "{}", command["type"]);
        assert!(harness[ben].decoder.positions().eq(harness[ada].decoder.positions()));
        assert_eq!(harness[ben].holdings, harness[ada].holdings);

        let joiner = join_compact(&mut harness, Role::View, "Joiner");
        assert!(bits(&harness, joiner) == format!("{:?}", harness.scene()), "a joiner after {}", command["type"]);
    }
    assert!(harness.client(ada).compact_events.is_empty());
}

#[test]
fn a_small_scene_stays_in_the_welcome() {
    let mut harness = Harness::new(PENDULUM);
    let ada = join_compact(&mut harness, Role::Edit, "Ada");
    harness.ticks(2);
    assert!(harness[ada].compact && harness.client(ada).compact_events.is_empty());
    assert!(&harness[ada].scene == harness.scene() && harness[ada].frames == 1);
}

#[test]
fn those_who_join_a_running_room_together_share_one_encoding() {
    let mut harness = Harness::new(&format!("{}+format 3\n+spng 1 muscle 0.5 own_speed 0.1\n", net(SIDE)));
    let (ada, muscle) = (harness.join("Ada"), Id(MASSES as u64 + 1));
    harness.simple_command(ada, "play");
    let mut joiners = Vec::new();
    for n in 0..30 {
        harness.ticks(2);
        let joiner = join_compact(&mut harness, Role::View, &format!("Pupil {n}"));
        let phases = [&harness[joiner].scene, harness.scene()]
            .map(|scene| (scene.settings().wave_phase, scene.spring(muscle).unwrap().parts.own_phase));
        assert!(phases[0] == phases[1] && phases[0].1 > 0.0, "{phases:?}");
        joiners.push(joiner);
    }
    let first = encoded_scene(&mut harness, joiners[0]);
    assert!(joiners.iter().all(|&joiner| Arc::ptr_eq(&encoded_scene(&mut harness, joiner), &first)));

    harness.ticks(70);
    let late = join_compact(&mut harness, Role::View, "Late");
    assert_eq!(&harness[late].scene, harness.scene());

    harness.simple_command(ada, "pause");
    harness.ticks(2);
    for joiner in joiners {
        assert!(bits(&harness, joiner) == bits(&harness, ada));
        assert!(harness[joiner].decoder.positions().eq(harness[ada].decoder.positions()));
    }
}

#[test]
fn one_who_joins_a_paused_room_during_a_drag_gets_the_masses_where_they_are() {
    let mut harness = Harness::new(&net(SIDE));
    let ada = harness.join("Ada");
    harness.command(ada, json!({"type": "carry", "ids": [1, 2]}));
    for (x, name) in [(300.0, "Ben"), (400.0, "Cleo")] {
        harness.say(ada, json!({"type": "drag", "x": x, "y": 200}));
        harness.ticks(2);
        let joiner = join_compact(&mut harness, Role::View, name);
        assert_eq!(harness[joiner].scene.mass(Id(1)).unwrap().x.round(), x);
        assert!(&harness[joiner].scene == harness.scene());
    }
}

#[test]
fn what_a_pupil_is_sent_does_not_depend_on_hidden_values() {
    let lesson = |stiffness: fn(usize) -> f64| {
        let mut harness = Harness::new(&net(SIDE));
        let (teacher, links) = (join_compact(&mut harness, Role::Host, "Teacher"), MASSES + 1..MASSES + 100);
        let (released, pupil) = (harness.join("Released"), join_compact(&mut harness, Role::Edit, "Pupil"));
        let hide = json!({"type": "change_springs", "ids": Vec::from_iter(links.clone()), "hide_stiffness": true});
        let set = |id| json!({"type": "change_springs", "ids": [id], "stiffness": stiffness(id)});
        for command in [
            hide,
            json!({"type": "batch", "commands": Vec::from_iter(links.map(set))}),
            json!({"type": "duplicate", "ids": Vec::from_iter(1..=harness.scene().size())}),
        ] {
            harness.command(teacher, command);
            harness.ticks(2);
        }
        let late = [(); 2].map(|()| join_compact(&mut harness, Role::Edit, "Late"));
        assert!(Arc::ptr_eq(&encoded_scene(&mut harness, late[0]), &encoded_scene(&mut harness, late[1])));
        let host = join_compact(&mut harness, Role::Host, "Host");
        assert!([teacher, host].iter().all(|&host| &harness[host].scene == harness.scene()));
        assert!([pupil, late[1]].iter().all(|&pupil| bits(&harness, pupil) == bits(&harness, released)));
        assert_eq!(harness[pupil].count(|event| matches!(event, Event::Snapshot(_))), 1);
        assert!(!harness.client(pupil).transcript.contains("777."));
        [pupil, late[1]].map(|pupil| harness.client(pupil).compact_events.clone())
    };
    assert!(lesson(|_| 777.25) == lesson(|id| 777.0 + 1.0 / id as f64));
}

proptest! {
    #![proptest_config(Config { cases: Config::default().cases / 32, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_joiner_gets_a_scene_that_is_out_of_date(script in prop::collection::vec(any::<[u8; 32]>(), 25)) {
        let mut harness = Harness::new(&net(6));
        let host = join_compact(&mut harness, Role::Host, "Host");
        harness.steps_per_tick = 2;
        for bytes in script {
            let mut random = Generator::new(&bytes, Numbers::Ordinary);
            let (does_commit, ticks, role) = (random.roll(8) > 0, random.roll(3), [Role::Host, Role::View][random.roll(2)]);
            harness.slow_store = !does_commit;
            let command = random.command(harness.scene());
            harness.send(host, command, None);
            harness.finish_commit(does_commit);
            harness.say(host, json!({"type": "drag", "x": bytes[30], "y": bytes[31]}));
            harness.ticks(ticks);
            let joiner = join_compact(&mut harness, role, "Joiner");
            if !harness.room.status(role).running {
                let mut expected = if role == Role::Host { harness.scene().clone() } else { harness.scene().masked(&[]) };
                expected.set_warm_starts(Vec::new());
                prop_assert!(harness[joiner].scene == expected);
            }
            // A room whose store has failed refuses edits for a second.
            harness.slow_store = false;
            harness.ticks(if does_commit { 0 } else { 70 });
        }
    }
}
