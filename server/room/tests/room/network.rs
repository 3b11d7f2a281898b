//! Many members, random commands, stalls, reconnects and a failing store, from a seed. After the faults end, every
//! mirror must equal the room, and so must a room rebuilt from the store. `PROPTEST_CASES` asks for a longer run.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use springroom_protocol::{Outcome, Refusal, Role};
use springroom_room::{ConnectionId, Input};
use springroom_room_testing::{Generator, Harness, Numbers, PENDULUM};

const NAMES: [&str; 4] = ["Ada", "Ben", "Cy", "Di"];

#[derive(Debug, Clone)]
enum Step {
    /// The bytes from which a command is made, about the scene as its sender sees it, which may be out of date.
    Command([u8; 32]),
    Drag([f64; 2]),
    Cursor([f64; 2]),
    Ticks(usize),
    Stall(bool),
    /// The connection drops, and the member comes back and sends again all that is unanswered.
    Reconnect,
    Commit(bool),
    /// The host reverts all of the member's edits.
    Revert,
    Remember,
    Restore(Index),
}

fn steps() -> impl Strategy<Value = (usize, Step)> {
    let place = || [10.0..500.0, 10.0..500.0];
    let step = prop_oneof![
        30 => any::<[u8; 32]>().prop_map(Step::Command),
        6 => place().prop_map(Step::Drag),
        6 => place().prop_map(Step::Cursor),
        10 => (1..40_usize).prop_map(Step::Ticks),
        3 => any::<bool>().prop_map(Step::Stall),
        2 => Just(Step::Reconnect),
        1 => Just(Step::Revert),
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

    fn reconnect(&mut self, harness: &mut Harness) {
        harness.client(self.connection).stalled = true;
        harness.turn([Input::Leave(self.connection)]);
        self.earlier.push(std::mem::replace(&mut self.connection, harness.join(self.name)));
        let unanswered: Vec<_> =
            (1..=self.sent.len() as u64).filter(|&seq| self.answer(harness, seq).is_none()).collect();
        unanswered.into_iter().for_each(|seq| self.post(harness, seq));
    }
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
                    member.sent.push(Generator::new(&bytes, Numbers::Ordinary).command(&harness[member.connection].scene));
                    member.post(&mut harness, member.sent.len() as u64);
                }
                Step::Drag([x, y]) => harness.say(member.connection, json!({"type": "drag", "x": x, "y": y})),
                Step::Cursor([x, y]) => harness.say(member.connection, json!({"type": "presence", "cursor": {"x": x, "y": y}})),
                Step::Ticks(count) => harness.ticks(count),
                Step::Stall(stalled) => harness.client(member.connection).stalled = stalled,
                Step::Reconnect => member.reconnect(&mut harness),
                Step::Commit(succeeds) => harness.finish_commit(succeeds),
                Step::Revert => {
                    let member = harness[member.connection].me().id.clone();
                    harness.send(judge, json!({"type": "revert", "member": member}), None);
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
            member.sent.push(json!({"type": "release"}));
            member.post(&mut harness, member.sent.len() as u64);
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
