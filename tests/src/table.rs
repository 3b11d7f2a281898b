//! A real room on a virtual clock, with a store and lines that the test controls. Everything that crosses them goes
//! through JSON, as it would in the server.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use springroom_protocol::{FrameFormat, Id, Limits, Outcome, Refusal, Role, Scene};
use springroom_room::{
    Arrival, Backlog, Checkpoint, Commit, ConnectionId, Input, Lane, Payload, Room, Stored, Surroundings,
};

use crate::Mirror;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// One connection.
#[derive(Default)]
pub struct Guest {
    pub mirror: Mirror,
    /// While set, what is sent to it piles up.
    pub stalled: bool,
    /// The last `seq` that [`Table::send`] used.
    pub seq: u64,
    queue: VecDeque<(Lane, Payload, usize)>,
}

impl Guest {
    pub fn backlog(&self) -> Backlog {
        let in_lane = |lane| self.queue.iter().filter(move |(its, ..)| *its == lane);
        let event_bytes = in_lane(Lane::Events).map(|(.., bytes)| bytes).sum();
        Backlog { event_bytes, frames: in_lane(Lane::Frames).count(), messages: self.queue.len() }
    }

    fn read(&mut self) {
        for (_, payload, _) in self.queue.drain(..) {
            match payload {
                Payload::Event(event) => self.mirror.event(through_json(&event)),
                Payload::Frame(frame) => self.mirror.frame(&frame),
                Payload::Close(refusal) => self.mirror.complaints.push(refusal),
            }
        }
    }
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

pub struct Table {
    pub room: Room,
    pub stored: Stored,
    pub guests: BTreeMap<ConnectionId, Guest>,
    /// While set, a commit waits for [`Self::finish_commit`].
    pub slow_store: bool,
    pub steps_per_tick: usize,
    /// Whether the room last asked for ticks.
    pub ticking: bool,
    limits: Limits,
    writing: Option<Commit>,
    now: Duration,
}

struct Around<'a>(usize, &'a BTreeMap<ConnectionId, Guest>);

impl Surroundings for Around<'_> {
    fn may_step(&mut self) -> bool {
        self.0.checked_sub(1).inspect(|&left| self.0 = left).is_some()
    }

    fn backlog(&self, connection: ConnectionId) -> Backlog {
        self.1[&connection].backlog()
    }
}

impl std::ops::Index<ConnectionId> for Table {
    type Output = Mirror;

    fn index(&self, connection: ConnectionId) -> &Mirror {
        &self.guests[&connection].mirror
    }
}

impl Table {
    pub fn new(text: &str) -> Self {
        Self::with_limits(text, Limits::DEFAULT)
    }

    pub fn with_limits(text: &str, limits: Limits) -> Self {
        let stored =
            Stored { position: 0, checkpoint: Arc::new(Checkpoint::new(crate::scene(text))), entries: Vec::new() };
        Self::load(stored, limits)
    }

    fn load(stored: Stored, limits: Limits) -> Self {
        let room = Room::load(stored.clone(), limits).unwrap();
        let (guests, slow_store, ticking, writing, now) = Default::default();
        let mut table =
            Self { room, stored, guests, slow_store, steps_per_tick: usize::MAX, ticking, limits, writing, now };
        table.turn([]);
        table
    }

    /// The room as a server would find it after this one was killed.
    pub fn after_crash(&self) -> Self {
        Self::load(self.stored.clone(), self.limits)
    }

    pub fn scene(&self) -> &Scene {
        self.room.scene()
    }

    pub fn guest(&mut self, connection: ConnectionId) -> &mut Guest {
        self.guests.get_mut(&connection).unwrap()
    }

    pub fn turn(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let outputs = self.room.turn(self.now, inputs, &mut Around(self.steps_per_tick, &self.guests));
        self.ticking = outputs.ticking;
        for delivery in outputs.deliveries {
            let bytes = if let Payload::Event(event) = &delivery.payload { json!(event).to_string().len() } else { 0 };
            for &connection in delivery.to.iter() {
                self.guest(connection).queue.push_back((delivery.lane, delivery.payload.clone(), bytes));
            }
        }
        self.guests.values_mut().filter(|guest| !guest.stalled).for_each(Guest::read);
        if let Some(commit) = outputs.commit {
            assert!(self.writing.replace(commit).is_none(), "two commits at once");
        }
        if !self.slow_store {
            self.finish_commit(true);
        }
    }

    /// Ends the commit in progress, if there is one.
    pub fn finish_commit(&mut self, succeeds: bool) {
        match self.writing.take() {
            None => {}
            Some(_) if !succeeds => self.turn([Input::CommitFailed]),
            Some(commit) => {
                self.stored.commit(match commit {
                    Commit::Append { position, entries } => {
                        assert_eq!(position, self.stored.position + self.stored.entries.len() as u64);
                        Commit::Append { position, entries: through_json(&entries) }
                    }
                    Commit::Checkpoint { position, checkpoint } => {
                        Commit::Checkpoint { position, checkpoint: through_json(&checkpoint) }
                    }
                });
                self.turn([Input::Committed]);
            }
        }
    }

    /// Lets the time of `count` ticks pass. As in the server, the room gets them only while it asks for them.
    pub fn ticks(&mut self, count: usize) {
        for _ in 0..count {
            self.now += TICK;
            self.guests.values_mut().filter(|guest| !guest.stalled).for_each(Guest::read);
            if self.ticking {
                self.turn([Input::Tick(self.now)]);
            }
        }
    }

    /// Joins with an edit key. The name is the token too, so that the same name comes back as the same member.
    pub fn join(&mut self, name: &str) -> ConnectionId {
        self.join_as(Arrival { role: Role::Edit, name: name.into(), token: name.into(), frames: FrameFormat::Binary })
    }

    pub fn join_as(&mut self, arrival: Arrival) -> ConnectionId {
        let connection = ConnectionId(self.guests.len() as u64);
        self.guests.insert(connection, Guest::default());
        self.turn([Input::Join(connection, arrival)]);
        self.guest(connection).seq = self[connection].welcome.as_ref().map_or(0, |welcome| welcome.last_seq);
        connection
    }

    pub fn say(&mut self, connection: ConnectionId, message: Value) {
        self.turn([Input::Message(connection, serde_json::from_value(message).unwrap())]);
    }

    /// Sends a command, and returns its `seq`.
    pub fn send(&mut self, connection: ConnectionId, command: Value, gesture: Option<u64>) -> u64 {
        self.guest(connection).seq += 1;
        let seq = self.guest(connection).seq;
        self.say(connection, json!({"type": "command", "seq": seq, "command": command, "gesture": gesture}));
        seq
    }

    pub fn attempt(&mut self, connection: ConnectionId, command: Value) -> Result<Outcome, Refusal> {
        let seq = self.send(connection, command, None);
        self[connection].answers.get(&seq).expect("no answer yet").clone()
    }

    #[track_caller]
    pub fn command(&mut self, connection: ConnectionId, command: Value) -> Outcome {
        self.attempt(connection, command).unwrap()
    }

    /// Sends a command that has nothing but its type.
    #[track_caller]
    pub fn order(&mut self, connection: ConnectionId, kind: &str) -> Outcome {
        self.command(connection, json!({"type": kind}))
    }

    #[track_caller]
    pub fn add_mass(&mut self, connection: ConnectionId, x: f64, y: f64) -> u64 {
        let Some(Id(id)) = self.command(connection, json!({"type": "add_mass", "x": x, "y": y})).id else {
            panic!("no id")
        };
        id
    }
}
