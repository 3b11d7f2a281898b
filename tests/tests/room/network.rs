//! Many members, random commands, stalls, reconnects and a failing store, from a seed. After the faults end, every
//! mirror must equal the room, and so must a room rebuilt from the store. `PROPTEST_CASES` asks for a longer run.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use springroom_protocol::{Id, Mass, Outcome, Refusal, Role, Scene};
use springroom_room::{ConnectionId, Input};
use springroom_tests::{PENDULUM, Table};

const NAMES: [&str; 4] = ["Ada", "Ben", "Cy", "Di"];
const COMMANDS: usize = 36;

#[derive(Debug, Clone)]
enum Happening {
    Command(usize, [Index; 2], [f64; 2]),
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

fn happenings() -> impl Strategy<Value = (usize, Happening)> {
    let place = || [10.0..500.0, 10.0..500.0];
    let happening = prop_oneof![
        30 => (0..COMMANDS, any::<[Index; 2]>(), place()).prop_map(|(kind, picks, at)| Happening::Command(kind, picks, at)),
        6 => place().prop_map(Happening::Drag),
        6 => place().prop_map(Happening::Cursor),
        10 => (1..40_usize).prop_map(Happening::Ticks),
        3 => any::<bool>().prop_map(Happening::Stall),
        2 => Just(Happening::Reconnect),
        1 => Just(Happening::Revert),
        1 => Just(Happening::Remember),
        1 => any::<Index>().prop_map(Happening::Restore),
        12 => prop::bool::weighted(0.95).prop_map(Happening::Commit),
    ];
    (0..NAMES.len(), happening)
}

/// A command about the scene as its sender sees it, which may be out of date.
fn command(scene: &Scene, kind: usize, picks: [Index; 2], [x, y]: [f64; 2]) -> Value {
    let pick = |ids: Vec<Id>| picks.map(|pick| if ids.is_empty() { Id(1) } else { *pick.get(&ids) });
    let (masses, springs) =
        (pick(scene.masses().map(|m| m.id).collect()), pick(scene.springs().map(|s| s.id).collect()));
    match kind {
        0..3 => json!({"type": "add_mass", "x": x, "y": y}),
        3..6 => json!({"type": "add_spring", "a": masses[0], "b": masses[1], "stiffness": x}),
        6 => json!({"type": "change_masses", "ids": masses, "mass": x / 100.0, "fixed": y > 400.0}),
        7 => json!({"type": "change_springs", "ids": springs, "stiffness": x * y}),
        8 => {
            json!({"type": "change_settings", "collisions": x > 250.0, "adaptive": y > 400.0, "centre": masses[0], "attraction": true})
        }
        9 => json!({"type": "change_settings", "auto_step": x > 250.0}),
        10 => json!({"type": "delete", "ids": [masses[0], springs[1]]}),
        11 => json!({"type": "transform", "ids": masses, "rotate": x, "scale": 0.9}),
        12 => json!({"type": "duplicate", "ids": [masses[0], springs[0]]}),
        13 | 14 => json!({"type": "grab", "ids": masses, "x": x, "y": y}),
        15 => json!({"type": "tug", "id": masses[0], "x": x, "y": y}),
        16 => json!({"type": "throw", "vx": x, "vy": -y}),
        17 => json!({"type": "insert", "xsp": PENDULUM}),
        18 => json!({"type": "batch", "commands": [
            {"type": "move", "ids": [masses[0]], "dx": 1, "dy": 1}, {"type": "step", "count": 20}, {"type": "delete", "ids": [springs[0]]},
        ]}),
        19 | 20 => {
            let driver = ["none", "pointer", "sine", "load", "wander", "forage", "hop"][x as usize % 7];
            json!({"type": "change_masses", "ids": [masses[0]], "driver": driver, "patience": 2, "wander_speed": 50, "shortest": 1})
        }
        21 => {
            json!({"type": "change_masses", "ids": masses, "hover_kick": true, "radius": x / 5.0, "velocity_kept": 0.9})
        }
        22 => {
            let kind = ["spring", "rope", "strut", "stick", "seek"][x as usize % 5];
            json!({"type": "change_springs", "ids": springs, "kind": kind, "one_way": y > 250.0, "muscle": 0.5, "breaks_at": x * 9.0})
        }
        23 => json!({"type": "change_settings", "food_mode": true, "food_every": 1, "wave_reverses": true}),
        24 => {
            json!({"type": "change_settings", "solver": (["rk4", "euler", "verlet"][x as usize % 3]), "solid_walls": y > 250.0})
        }
        _ => {
            let plain = [
                "play",
                "play",
                "pause",
                "undo",
                "undo",
                "undo",
                "redo",
                "release",
                "back_to_start",
                "save_state",
                "restore_state",
            ];
            json!({"type": plain[kind - 25]})
        }
    }
}

struct Member {
    name: &'static str,
    connection: ConnectionId,
    /// Every command that they have sent, and every connection that they have had.
    sent: Vec<Value>,
    earlier: Vec<ConnectionId>,
}

impl Member {
    fn answer<'a>(&self, table: &'a Table, seq: u64) -> Option<&'a Result<Outcome, Refusal>> {
        self.earlier.iter().chain([&self.connection]).find_map(|&connection| table[connection].answers.get(&seq))
    }

    fn post(&self, table: &mut Table, seq: u64) {
        table.say(self.connection, json!({"type": "command", "seq": seq, "command": self.sent[seq as usize - 1]}));
    }

    fn reconnect(&mut self, table: &mut Table) {
        table.guest(self.connection).stalled = true;
        table.turn([Input::Leave(self.connection)]);
        self.earlier.push(std::mem::replace(&mut self.connection, table.join(self.name)));
        let unanswered: Vec<_> =
            (1..=self.sent.len() as u64).filter(|&seq| self.answer(table, seq).is_none()).collect();
        unanswered.into_iter().for_each(|seq| self.post(table, seq));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(60), failure_persistence: None, ..Config::default() })]

    #[test]
    fn everything_converges(script in prop::collection::vec(happenings(), 50..250)) {
        let mut table = Table::new(PENDULUM);
        let mut members = NAMES.map(|name| Member { name, connection: table.join(name), sent: Vec::new(), earlier: Vec::new() });
        let judge = table.join_in(Role::Host, "Judge");
        let mut moments = Vec::new();
        table.slow_store = true;
        for (who, happening) in script {
            let member = &mut members[who];
            match happening {
                Happening::Command(kind, picks, at) => {
                    member.sent.push(command(&table[member.connection].scene, kind, picks, at));
                    member.post(&mut table, member.sent.len() as u64);
                }
                Happening::Drag([x, y]) => table.say(member.connection, json!({"type": "drag", "x": x, "y": y})),
                Happening::Cursor([x, y]) => table.say(member.connection, json!({"type": "presence", "cursor": {"x": x, "y": y}})),
                Happening::Ticks(count) => table.ticks(count),
                Happening::Stall(stalled) => table.guest(member.connection).stalled = stalled,
                Happening::Reconnect => member.reconnect(&mut table),
                Happening::Commit(succeeds) => table.finish_commit(succeeds),
                Happening::Revert => {
                    let member = table[member.connection].me().id.clone();
                    table.send(judge, json!({"type": "revert", "member": member}), None);
                }
                Happening::Remember => moments.push(table.room.moment()),
                Happening::Restore(_) if moments.is_empty() => {}
                Happening::Restore(which) => table.ask_to_restore(member.name, Role::Edit, which.get(&moments)),
            }
        }

        table.slow_store = false;
        table.finish_commit(true);
        members.iter().for_each(|member| table.guest(member.connection).stalled = false);
        table.ticks(70);
        table.order(judge, "pause");
        for member in &mut members {
            member.sent.push(json!({"type": "release"}));
            member.post(&mut table, member.sent.len() as u64);
        }
        table.ticks(70);

        prop_assert!(!table.ticking);
        prop_assert_eq!(format!("{:?}", table.after_crash().scene()), format!("{:?}", table.scene()), "the store");
        prop_assert_eq!(&table.moment(table.room.past().0).scene, table.scene(), "the end of the timeline");
        // Every moment on it can be rebuilt.
        table.room.past().1.iter().step_by(10).for_each(|edit| drop(table.moment(edit.before)));
        for member in &members {
            let mirror = &table[member.connection];
            prop_assert_eq!(&mirror.scene, table.scene(), "{}'s mirror", member.name);
            prop_assert_eq!((&mirror.status, &mirror.members), (&table[judge].status, &table[judge].members));
            prop_assert!(mirror.holdings.is_empty() && mirror.decoder.positions().eq(table[judge].decoder.positions()));
            prop_assert!((1..=member.sent.len() as u64).all(|seq| member.answer(&table, seq).is_some()), "every command is answered");
        }
        let near = |(mass, (_, [x, y])): (&Mass, (Id, [f64; 2]))| (mass.x - x).abs().max((mass.y - y).abs()) <= 1.0 / 32.0;
        prop_assert!(table.scene().masses().zip(table[judge].decoder.positions()).all(near));
    }
}
