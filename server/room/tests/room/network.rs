//! Many members, random commands, stalls, reconnects and a failing store, from a seed. After the faults end, every
//! mirror must equal the room, and so must a room rebuilt from the store. `PROPTEST_CASES` asks for a longer run.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Map, Value, json};
use springroom_protocol::{Code, Outcome, Refusal, Role};
use springroom_room::{ConnectionId, Input};
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM};

const NAMES: [&str; 4] = ["Ada", "Ben", "Cy", "Di"];

#[derive(Debug, Clone)]
enum Step {
    /// The bytes from which a command is made, about the scene as its sender sees it, which may be out of date.
    Command([u8; 32]),
    Drag([f64; 2]),
    /// The bytes from which the held keys are picked.
    Keys([u8; 4]),
    Cursor([f64; 2]),
    Ticks(usize),
    Stall(bool),
    /// The connection drops, and the member comes back and sends again all that is unanswered.
    Reconnect,
    /// The member adds so many masses and undoes once. The connection breaks on the way, and no answer gets through.
    OfflineUndo(usize, Index),
    Commit(bool),
    /// The host reverts all of the member's edits.
    Revert,
    /// The host reverts everyone's, beginning with the member's, and going up or down the list.
    RevertAll(bool),
    /// The member drags a mass as the editor does, and the host pauses before they let go.
    PausedDrag(Index, [f64; 2]),
    Remember,
    Restore(Index),
}

fn steps() -> impl Strategy<Value = (usize, Step)> {
    let place = || [10.0..500.0, 10.0..500.0];
    let step = prop_oneof![
        30 => any::<[u8; 32]>().prop_map(Step::Command),
        6 => place().prop_map(Step::Drag),
        6 => any::<[u8; 4]>().prop_map(Step::Keys),
        6 => place().prop_map(Step::Cursor),
        10 => (1..40_usize).prop_map(Step::Ticks),
        3 => any::<bool>().prop_map(Step::Stall),
        2 => Just(Step::Reconnect),
        1 => (1..5_usize, any::<Index>()).prop_map(|(count, cut)| Step::OfflineUndo(count, cut)),
        1 => Just(Step::Revert),
        1 => any::<bool>().prop_map(Step::RevertAll),
        2 => (any::<Index>(), place()).prop_map(|(mass, to)| Step::PausedDrag(mass, to)),
        1 => Just(Step::Remember),
        1 => any::<Index>().prop_map(Step::Restore),
        12 => prop::bool::weighted(0.95).prop_map(Step::Commit),
    ];
    (0..NAMES.len(), step)
}

struct Member {
    name: &'static str,
    connection: ConnectionId,
    /// Every command that they have sent, and every connection that they have had.
    sent: Vec<Value>,
    earlier: Vec<ConnectionId>,
}

impl Member {
    fn answer<'a>(&self, harness: &'a Harness, seq: u64) -> Option<&'a Result<Outcome, Refusal>> {
        self.earlier.iter().chain([&self.connection]).find_map(|&connection| harness[connection].answers.get(&seq))
    }

    fn post(&self, harness: &mut Harness, seq: u64) {
        harness.say(self.connection, json!({"type": "command", "seq": seq, "command": self.sent[seq as usize - 1]}));
    }

    fn send(&mut self, harness: &mut Harness, command: Value) {
        self.sent.push(command);
        self.post(harness, self.sent.len() as u64);
    }

    fn reconnect(&mut self, harness: &mut Harness) {
        harness.client(self.connection).stalled = true;
        harness.turn([Input::Leave(self.connection)]);
        self.earlier.push(std::mem::replace(&mut self.connection, harness.join(self.name)));
        let unanswered: Vec<_> =
            (1..=self.sent.len() as u64).filter(|&seq| self.answer(harness, seq).is_none()).collect();
        unanswered.into_iter().for_each(|seq| self.post(harness, seq));
    }
}

/// Where each mass that has run starts from, by its id.
fn starts(harness: &Harness) -> Map<String, Value> {
    json!(harness.room.moment())["start"].as_object().unwrap().clone()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(60), failure_persistence: None, ..Config::default() })]

    #[test]
    fn everything_converges(script in prop::collection::vec(steps(), 50..250)) {
        let mut harness = Harness::new(PENDULUM);
        let mut members = NAMES.map(|name| Member { name, connection: harness.join(name), sent: Vec::new(), earlier: Vec::new() });
        let judge = harness.join_in(Role::Host, "Judge");
        let mut moments = Vec::new();
        harness.slow_store = true;
        harness.steps_per_tick = 8;
        for (who, step) in script {
            let member = &mut members[who];
            match step {
                Step::Command(bytes) => {
                    let command = Generator::new(&bytes, Numbers::Ordinary).command(&harness[member.connection].scene);
                    member.send(&mut harness, command);
                }
                Step::Drag([x, y]) => harness.say(member.connection, json!({"type": "drag", "x": x, "y": y})),
                Step::Keys(bytes) => harness.say(member.connection, Generator::new(&bytes, Numbers::Ordinary).keys()),
                Step::Cursor([x, y]) => harness.say(member.connection, json!({"type": "presence", "cursor": {"x": x, "y": y}})),
                Step::Ticks(count) => harness.ticks(count),
                Step::Stall(stalled) => harness.client(member.connection).stalled = stalled,
                Step::Reconnect => member.reconnect(&mut harness),
                Step::OfflineUndo(count, cut) => {
                    if harness.room.race().is_some_and(|race| race.phase.is_on()) {
                        member.send(&mut harness, json!({"type": "stop_race"}));
                    }
                    member.send(&mut harness, json!({"type": "release"}));
                    harness.client(member.connection).stalled = true;
                    let (first, last_id) = (member.sent.len() as u64 + 1, harness.scene().last_id());
                    let mark = 0.123 + first as f64;
                    member.sent.extend((0..count).map(|n| json!({"type": "add_mass", "x": n, "y": mark})));
                    member.sent.push(json!({"type": "undo"}));
                    (first..).take(cut.index(count + 2)).for_each(|seq| member.post(&mut harness, seq));
                    member.reconnect(&mut harness);
                    let is_refused = member.answer(&harness, first).is_some_and(|answer| answer.as_ref().is_err_and(|it| it.code == Code::Unavailable));
                    let added = harness.scene().masses().filter(|mass| mass.id > last_id && mass.y == mark);
                    let added: Vec<_> = added.map(|mass| mass.x as usize).collect();
                    prop_assert_eq!(added, Vec::from_iter(0..if is_refused { 0 } else { count - 1 }), "one undo takes back one edit");
                }
                Step::Commit(succeeds) => harness.finish_commit(succeeds),
                Step::Revert => {
                    let member = harness[member.connection].me().id.clone();
                    harness.send(judge, json!({"type": "revert", "member": member}), None);
                }
                Step::RevertAll(upwards) => {
                    for turn in 0..NAMES.len() {
                        let next = (who + if upwards { turn } else { NAMES.len() - turn }) % NAMES.len();
                        let member = harness[members[next].connection].welcome.as_ref().map(|it| it.you.id.clone());
                        harness.send(judge, json!({"type": "revert", "member": member}), None);
                    }
                }
                Step::PausedDrag(mass, [x, y]) => {
                    member.send(&mut harness, json!({"type": "release"}));
                    harness.send(judge, json!({"type": "play"}), None);
                    harness.ticks(2);
                    let start = starts(&harness);
                    let Some(id) = start.keys().nth(mass.index(start.len().max(1))) else { continue };
                    let grab = json!({"type": "grab", "ids": [id.parse::<u64>().unwrap()], "x": 0, "y": 0});
                    member.send(&mut harness, json!({"type": "keep_design", "command": grab}));
                    harness.say(member.connection, json!({"type": "drag", "x": x, "y": y}));
                    harness.send(judge, json!({"type": "pause"}), None);
                    member.send(&mut harness, json!({"type": "release"}));
                    prop_assert_eq!(starts(&harness), start, "a drag has changed the design");
                }
                Step::Remember => moments.push(harness.room.moment()),
                Step::Restore(_) if moments.is_empty() => {}
                Step::Restore(which) => harness.ask_to_restore(member.name, Role::Edit, which.get(&moments)),
            }
        }

        harness.slow_store = false;
        harness.finish_commit(true);
        members.iter().for_each(|member| harness.client(member.connection).stalled = false);
        harness.ticks(70);
        harness.simple_command(judge, "pause");
        for member in &mut members {
            member.send(&mut harness, json!({"type": "release"}));
        }
        harness.ticks(70);

        prop_assert!(!harness.ticking);
        prop_assert_eq!(format!("{:?}", harness.after_crash().scene()), format!("{:?}", harness.scene()), "the store");
        prop_assert_eq!(&harness.moment(harness.room.past().0).scene, harness.scene(), "the end of the timeline");
        // Every moment on it can be rebuilt.
        harness.room.past().1.iter().step_by(10).for_each(|edit| drop(harness.moment(edit.before)));
        for member in &members {
            let mirror = &harness[member.connection];
            prop_assert_eq!(&mirror.scene, harness.scene(), "{}'s mirror", member.name);
            prop_assert_eq!((&mirror.status, &mirror.members), (&harness[judge].status, &harness[judge].members));
            prop_assert!(mirror.holdings.is_empty() && mirror.decoder.positions().eq(harness[judge].decoder.positions()));
            prop_assert!((1..=member.sent.len() as u64).all(|seq| member.answer(&harness, seq).is_some()), "every command is answered");
        }
        // A frame's coordinates are 32-bit counts of sixteenths, so it shows a mass that is further out at its edge.
        let in_frame = |value: f64| value.clamp(f64::from(i32::MIN) / 16.0, f64::from(i32::MAX) / 16.0);
        for (mass, (_, [x, y])) in harness.scene().masses().zip(harness[judge].decoder.positions()) {
            let error = (in_frame(mass.x) - x).abs().max((in_frame(mass.y) - y).abs());
            prop_assert!(error <= 1.0 / 32.0, "{mass:?} is shown at {x}, {y}");
        }
    }
}
