//! Nobody waits for a slow client, and it catches up.

use serde_json::json;
use springroom_protocol::{Event, FrameFormat, Role};
use springroom_room::JoinRequest;
use springroom_room_testing::{Harness, PENDULUM};

#[test]
fn a_client_that_stalls_skips_frames_and_cursors_but_no_event() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, slow) = (harness.join("Ada"), harness.join("Slow"));
    harness.simple_command(ada, "play");
    harness.ticks(4);
    harness.client(slow).stalled = true;
    for n in 0..300 {
        harness.say(ada, json!({"type": "presence", "cursor": {"x": n, "y": 0}}));
        harness.ticks(2);
    }
    harness.say(ada, json!({"type": "presence", "selection": [2]}));
    let added = harness.add_mass(ada, 10.0, 400.0);
    harness.ticks(4);
    assert!(harness.client(slow).backlog().frames <= 8 && harness[ada].frames > 300);

    harness.client(slow).stalled = false;
    harness.ticks(4);
    assert_eq!([2, added].map(|id| harness[slow].shown(id)), [2, added].map(|id| harness[ada].shown(id)));
    assert_eq!(harness[slow].count(|event| matches!(event, Event::Snapshot(_))), 0);
    let presence = harness[slow].events.iter().rfind(|event| matches!(event, Event::Presence { .. }));
    assert_eq!(
        json!(presence)["members"],
        json!([{"member": harness[ada].me().id, "cursor": {"x": 299.0, "y": 0.0}, "selection": [2]}])
    );
}

#[test]
fn a_client_that_would_miss_events_gets_a_snapshot_and_all_its_answers() {
    let mut harness = Harness::new(PENDULUM);
    let (ada, slow) = (harness.join("Ada"), harness.join("Slow"));
    harness.client(slow).stalled = true;
    let crowd: String = (0..5000).map(|id| format!("mass {id} {id}.123456789 1.123456789 0 0 1 1\n")).collect();
    for _ in 0..12 {
        harness.command(ada, json!({"type": "replace", "xsp": crowd}));
        harness.ticks(2);
    }
    let seq = harness.send(slow, json!({"type": "add_mass", "x": 1, "y": 2}), None);
    assert!((4 << 20..5 << 20).contains(&harness.client(slow).backlog().event_bytes));

    harness.client(slow).stalled = false;
    harness.ticks(4);
    assert_eq!(harness[slow].count(|event| matches!(event, Event::Snapshot(_))), 1);
    assert_eq!(&harness[slow].scene, harness.scene());
    assert_eq!(harness[slow].shown(harness[slow].answers[&seq].as_ref().unwrap().id.unwrap().0), Some([1.0, 2.0]));
}

#[test]
fn a_few_large_turns_are_waited_for_but_not_many() {
    const LARGE: usize = 5 << 20;
    let mut harness = Harness::new(PENDULUM);
    let (ada, ben) = (harness.join("Ada"), harness.join("Ben"));
    // What waits for Ben grows by that much in each turn. Returns how many snapshots he has had once he has read it.
    let mut snapshots_after = |turns| {
        harness.client(ben).stalled = true;
        for _ in 0..turns {
            harness.client(ben).other_event_bytes += LARGE;
            harness.add_mass(ada, 1.0, 2.0);
        }
        (harness.client(ben).stalled, harness.client(ben).other_event_bytes) = (false, 0);
        harness.ticks(4);
        assert_eq!(&harness[ben].scene, harness.scene());
        harness[ben].count(|event| matches!(event, Event::Snapshot(_)))
    };
    assert_eq!([1, 3, 3, 4].map(&mut snapshots_after), [0, 0, 0, 1]);
}

#[test]
fn each_client_gets_the_frames_that_it_asked_for() {
    let mut harness = Harness::new(PENDULUM);
    let [binary, script, deaf] = [FrameFormat::Binary, FrameFormat::Json, FrameFormat::None].map(|frames| {
        harness.join_as(JoinRequest {
            role: Role::Edit,
            name: String::new(),
            token: format!("{frames:?}"),
            tab: None,
            compact: false,
            frames,
        })
    });
    harness.simple_command(deaf, "play");
    harness.ticks(21);
    let counts = |id| (harness[id].frames > 0, harness[id].count(|event| matches!(event, Event::Frame(_))));
    assert_eq!([binary, script, deaf].map(counts), [(true, 0), (false, 11), (false, 0)]);
    let Some(Event::Frame(frame)) = harness[script].events.last() else { panic!("no frame") };
    assert!(
        frame
            .masses
            .iter()
            .map(|mass| (mass.id, mass.y, mass.vy))
            .eq(harness.scene().masses().map(|mass| (mass.id, mass.y, mass.vy)))
    );
}
