//! Nobody waits for a slow client, and it catches up.

use serde_json::json;
use springroom_protocol::{Event, FrameFormat, Role};
use springroom_room::Arrival;
use springroom_tests::{PENDULUM, Table};

#[test]
fn a_client_that_stalls_skips_frames_and_cursors_but_no_event() {
    let mut table = Table::new(PENDULUM);
    let (ada, slow) = (table.join("Ada"), table.join("Slow"));
    table.order(ada, "play");
    table.ticks(4);
    table.guest(slow).stalled = true;
    for n in 0..300 {
        table.say(ada, json!({"type": "presence", "cursor": {"x": n, "y": 0}}));
        table.ticks(2);
    }
    table.say(ada, json!({"type": "presence", "selection": [2]}));
    let added = table.add_mass(ada, 10.0, 400.0);
    table.ticks(4);
    assert!(table.guest(slow).backlog().frames <= 8 && table[ada].frames > 300);

    table.guest(slow).stalled = false;
    table.ticks(4);
    assert_eq!([2, added].map(|id| table[slow].shown(id)), [2, added].map(|id| table[ada].shown(id)));
    assert_eq!(table[slow].count(|event| matches!(event, Event::Snapshot(_))), 0);
    let presence = table[slow].events.iter().rfind(|event| matches!(event, Event::Presence { .. }));
    assert_eq!(
        json!(presence)["members"],
        json!([{"member": table[ada].me().id, "cursor": {"x": 299.0, "y": 0.0}, "selection": [2]}])
    );
}

#[test]
fn a_client_that_would_miss_events_gets_a_snapshot_and_all_its_answers() {
    let mut table = Table::new(PENDULUM);
    let (ada, slow) = (table.join("Ada"), table.join("Slow"));
    table.guest(slow).stalled = true;
    let crowd: String = (0..5000).map(|id| format!("mass {id} {id}.123456789 1.123456789 0 0 1 1\n")).collect();
    for _ in 0..12 {
        table.command(ada, json!({"type": "replace", "xsp": crowd}));
        table.ticks(2);
    }
    let seq = table.send(slow, json!({"type": "add_mass", "x": 1, "y": 2}), None);
    assert!((4 << 20..5 << 20).contains(&table.guest(slow).backlog().event_bytes));

    table.guest(slow).stalled = false;
    table.ticks(4);
    assert_eq!(table[slow].count(|event| matches!(event, Event::Snapshot(_))), 1);
    assert_eq!(&table[slow].scene, table.scene());
    assert_eq!(table[slow].shown(table[slow].answers[&seq].as_ref().unwrap().id.unwrap().0), Some([1.0, 2.0]));
}

#[test]
fn each_client_gets_the_frames_that_it_asked_for() {
    let mut table = Table::new(PENDULUM);
    let [binary, script, deaf] = [FrameFormat::Binary, FrameFormat::Json, FrameFormat::None].map(|frames| {
        table.join_as(Arrival { role: Role::Edit, name: String::new(), token: format!("{frames:?}"), frames })
    });
    table.order(deaf, "play");
    table.ticks(21);
    let counts = |id| (table[id].frames > 0, table[id].count(|event| matches!(event, Event::Frame(_))));
    assert_eq!([binary, script, deaf].map(counts), [(true, 0), (false, 11), (false, 0)]);
    let Some(Event::Frame(frame)) = table[script].events.last() else { panic!("no frame") };
    assert!(
        frame
            .masses
            .iter()
            .map(|mass| (mass.id, mass.y, mass.vy))
            .eq(table.scene().masses().map(|mass| (mass.id, mass.y, mass.vy)))
    );
}
