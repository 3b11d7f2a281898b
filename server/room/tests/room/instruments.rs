//! Readings: who is sent what, and what they cost a room that is idle or a member who is slow.

use serde_json::{Value, json};
use springroom_protocol::{Code, Event, FrameFormat, Readings, Role, Sample};
use springroom_room::{ConnectionId, Input, JoinRequest};
use springroom_room_testing::Harness;

/// Mass 2 swings by 10 about x = 200 on spring 3, with ω = 2, in real time.
const OSCILLATOR: &str = "step 0.004166666666666667\n+scene speed 1\n\
    mass 1 100 300 0 0 -1 1\nmass 2 210 300 0 0 2 1\nspng 1 1 2 8 0 100\n";

fn join(harness: &mut Harness, name: &str, role: Role) -> ConnectionId {
    harness.join_as(JoinRequest {
        role,
        name: name.into(),
        token: name.into(),
        tab: None,
        compact: false,
        frames: FrameFormat::Binary,
    })
}

/// x, the link's force, the net force and the kinetic energy, and an arrow.
fn everything() -> Value {
    let probes = json!([
        {"quantity": "x", "id": 2}, {"quantity": "force", "id": 3}, {"quantity": "fx", "id": 2}, {"quantity": "kinetic"}
    ]);
    json!({"type": "measure", "probes": probes, "arrows": [2, 99]})
}

/// Those since the last call.
fn readings(harness: &mut Harness, connection: ConnectionId) -> Vec<Readings> {
    let events = std::mem::take(&mut harness.client(connection).mirror.events).into_iter();
    events.filter_map(|event| if let Event::Readings(readings) = event { Some(readings) } else { None }).collect()
}

fn samples(readings: &[Readings]) -> Vec<&Sample> {
    readings.iter().flat_map(|readings| &readings.samples).collect()
}

#[test]
fn a_viewer_gets_every_sample_at_full_precision_whatever_the_others_ask() {
    let mut harness = Harness::new(OSCILLATOR);
    let (host, viewer) = (join(&mut harness, "Ada", Role::Host), join(&mut harness, "Bo", Role::View));
    harness.say(viewer, everything());
    harness.simple_command(host, "play");
    harness.ticks(31);
    harness.say(host, json!({"type": "measure", "probes": [{"quantity": "vx", "id": 2}]}));
    harness.ticks(30);
    harness.simple_command(host, "pause");
    harness.ticks(3);

    let readings = readings(&mut harness, viewer);
    assert!((29..=33).contains(&readings.len()), "{}", readings.len());
    assert_eq!(samples(&readings).len(), 121);
    for (n, Sample { time, values, .. }) in samples(&readings).into_iter().enumerate() {
        let x = 10.0 * (2.0 * time).cos();
        assert!((time - n as f64 / 120.0).abs() < 1e-9 && (values[0].unwrap() - 200.0 - x).abs() < 1e-8, "{n}");
        assert!((values[1].unwrap() - 8.0 * x).abs() < 1e-7, "{n}");
    }
    let (last, mass) = (readings.last().unwrap(), harness[viewer].mass(2));
    assert_eq!((last.now.values[0], last.arrows.len(), last.arrows[0].velocity), (Some(mass.x), 1, [mass.vx, 0.0]));
    assert!(!harness.ticking);
}

#[test]
fn a_paused_room_tells_of_edits_and_of_a_new_run_and_is_otherwise_idle() {
    let mut harness = Harness::new(OSCILLATOR);
    let ada = harness.join("Ada");
    harness.say(ada, everything());
    harness.command(ada, json!({"type": "step", "count": 10}));
    harness.ticks(10);
    assert_eq!(samples(&readings(&mut harness, ada)).len(), 6);

    harness.simple_command(ada, "back_to_start");
    harness.command(ada, json!({"type": "change_springs", "ids": [3], "stiffness": 5}));
    harness.ticks(60);
    let told = readings(&mut harness, ada);
    assert_eq!((told.len(), harness.ticking), (1, false));
    let Sample { run, time, values } = &told[0].now;
    let rounded: Vec<_> = values.iter().map(|value| value.map(|value| (value * 1e9).round() / 1e9)).collect();
    assert_eq!((*run, *time, rounded), (1, 0.0, [210.0, 50.0, -50.0, 0.0].map(Some).to_vec()));

    harness.command(ada, json!({"type": "delete", "ids": [3]}));
    harness.ticks(3);
    assert_eq!(readings(&mut harness, ada)[0].now.values[1], None);
    harness.say(ada, json!({"type": "measure"}));
    harness.simple_command(ada, "play");
    harness.ticks(10);
    assert_eq!(readings(&mut harness, ada), []);
}

#[test]
fn forces_and_energies_stop_for_all_but_the_host_when_a_value_is_hidden() {
    for hiding in [
        json!({"type": "change_springs", "ids": [3], "hide_stiffness": true}),
        json!({"type": "change_masses", "ids": [2], "hide_mass": true}),
        json!({"type": "change_settings", "hide_viscosity": true}),
    ] {
        let mut harness = Harness::new(OSCILLATOR);
        let (host, pupil) = (join(&mut harness, "Ada", Role::Host), harness.join("Bo"));
        harness.say(host, everything());
        harness.say(pupil, everything());
        harness.simple_command(host, "play");
        harness.ticks(10);
        assert!(readings(&mut harness, pupil).iter().all(|told| !told.withheld && !told.now.values.contains(&None)));

        // These samples are taken before the hiding, and sent after it.
        harness.command(host, json!({"type": "step", "count": 20}));
        harness.command(host, hiding);
        harness.simple_command(host, "play");
        harness.ticks(10);
        let told = readings(&mut harness, pupil);
        assert!(samples(&told).len() > 20 && told.iter().all(|told| told.withheld && told.arrows[0].force.is_none()));
        for sample in samples(&told).into_iter().chain(told.iter().map(|told| &told.now)) {
            assert!(sample.values[0].is_some() && sample.values[1..] == [None; 3]);
        }
        assert!(readings(&mut harness, host).iter().all(|told| !told.withheld && !told.now.values.contains(&None)));

        harness.simple_command(host, "pause");
        harness.simple_command(host, "undo");
        harness.ticks(3);
        assert!(!readings(&mut harness, pupil).last().unwrap().withheld);
    }
}

#[test]
fn a_slow_member_catches_up_from_a_short_stall_and_skips_a_long_one() {
    let mut harness = Harness::new(OSCILLATOR);
    let ada = harness.join("Ada");
    harness.say(ada, everything());
    harness.simple_command(ada, "play");
    for (ticks, skips) in [(120, false), (900, true)] {
        harness.client(ada).stalled = true;
        harness.ticks(ticks);
        assert!(harness.client(ada).backlog().frames <= 8);
        harness.client(ada).stalled = false;
        harness.ticks(4);
        let told = readings(&mut harness, ada);
        let gaps = samples(&told).windows(2).filter(|pair| pair[1].time - pair[0].time > 0.01).count();
        assert_eq!((told.iter().any(|told| told.skipped), gaps), (skips, usize::from(skips)));
        assert!((240..630).contains(&samples(&told).len()));
    }
}

#[test]
fn too_much_is_refused_by_name_and_leaving_frees_it() {
    let mut harness = Harness::new(OSCILLATOR);
    let probes = |from: u64, count: u64| {
        let probes: Vec<_> = (from..from + count).map(|id| json!({"quantity": "x", "id": id})).collect();
        json!({"type": "measure", "probes": probes})
    };
    let crowd: Vec<_> = (0..32).map(|n| harness.join(&format!("Pupil {n}"))).collect();
    (0..).zip(&crowd).for_each(|(n, &pupil)| harness.say(pupil, probes(16 * n, 16)));
    let ada = harness.join("Ada");
    for (wish, code, words) in [
        (probes(0, 17), Code::Limit, "16 probes"),
        (probes(1000, 1), Code::Limit, "512 different probes"),
        (json!({"type": "measure", "arrows": vec![2; 201]}), Code::Limit, "200 masses"),
        (json!({"type": "measure", "probes": [{"quantity": "x"}]}), Code::BadRequest, "needs the id"),
        (json!({"type": "measure", "probes": [{"quantity": "kinetic", "id": 2}]}), Code::BadRequest, "takes no id"),
    ] {
        harness.say(ada, wish);
        let complaint = harness.client(ada).mirror.complaints.pop().unwrap();
        assert!(complaint.code == code && complaint.message.contains(words), "{complaint:?}");
    }
    harness.turn([Input::Leave(crowd[0])]);
    harness.say(ada, probes(1000, 1));
    assert_eq!(harness[ada].complaints, []);
}
