//! A real room on a virtual clock, with a store and connections that the test controls. Everything that crosses them goes
//! through JSON, as it would in the server.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::{Value, json};
use springroom_protocol::{ClientMessage, FrameFormat, Id, Limits, Outcome, Refusal, Role, Scene, censor};
use springroom_room::{
    Backlog, Commit, ConnectionId, Environment, Input, JoinRequest, Lane, LoadTest, LoadTestResult, Moment, Operation,
    PageWork, Payload, Request, RequestId, Room, StoredRoom, UndoEntry,
};

use crate::Mirror;

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// One connection.
#[derive(Default)]
pub struct TestClient {
    pub mirror: Mirror,
    /// While set, what is sent to it piles up.
    pub stalled: bool,
    /// Bytes of events that count as waiting for it, on top of those that do.
    pub other_event_bytes: usize,
    /// Every event so far, as JSON.
    pub transcript: String,
    /// The last `seq` that [`Harness::send`] used.
    pub seq: u64,
    /// Each compact event so far.
    pub compact_events: Vec<Arc<Vec<u8>>>,
    queue: VecDeque<(Lane, Payload, usize)>,
}

impl TestClient {
    pub fn backlog(&self) -> Backlog {
        let in_lane = |lane| self.queue.iter().filter(move |(its, ..)| *its == lane);
        let event_bytes = in_lane(Lane::Events).map(|(.., bytes)| bytes).sum::<usize>() + self.other_event_bytes;
        Backlog { event_bytes, frames: in_lane(Lane::Frames).count(), messages: self.queue.len() }
    }

    fn read(&mut self) {
        for (_, payload, _) in std::mem::take(&mut self.queue) {
            match payload {
                Payload::Event(event) => self.hear(&serde_json::to_string(&event).unwrap()),
                Payload::Censored(event) => self.hear(&censor(&event).to_string()),
                Payload::Text(text) => self.hear(&text),
                Payload::Compact(bytes) => {
                    self.transcript += &self.mirror.compact_event(&bytes);
                    self.compact_events.push(bytes);
                }
                Payload::Frame(frame) => self.mirror.frame(&frame),
                Payload::Binary(kind, bytes) => self.mirror.binary(&[&[kind], &bytes[..]].concat()),
                Payload::Close(refusal) => self.mirror.complaints.push(refusal),
            }
        }
    }

    fn hear(&mut self, text: &str) {
        self.transcript.push_str(text);
        self.mirror.text(text);
    }
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

pub struct Harness {
    pub room: Room,
    pub stored: StoredRoom,
    /// The checkpoints before that one, each with its journal.
    past: Vec<StoredRoom>,
    undo_entries: Vec<UndoEntry>,
    /// The work that is stored apart, by the page that brings its scene.
    pub put_aside: BTreeMap<usize, PageWork>,
    pub load_test_results: Vec<LoadTestResult>,
    reported: mpsc::Receiver<LoadTestResult>,
    reply: Option<Result<Outcome, Refusal>>,
    pub clients: BTreeMap<ConnectionId, TestClient>,
    /// While set, a commit waits for [`Self::finish_commit`].
    pub slow_store: bool,
    /// Whether those who join from now on ask for the compact messages.
    pub compact: bool,
    pub steps_per_tick: usize,
    /// Whether the room last asked for ticks.
    pub ticking: bool,
    limits: Limits,
    writing: Option<Commit>,
    now: Duration,
}

struct TestEnvironment<'a> {
    steps_left: usize,
    clients: &'a BTreeMap<ConnectionId, TestClient>,
    now: Duration,
}

impl Environment for TestEnvironment<'_> {
    fn may_step(&mut self) -> bool {
        let may = self.steps_left > 0;
        self.steps_left = self.steps_left.saturating_sub(1);
        may
    }

    fn date(&self) -> i64 {
        self.now.as_millis() as i64
    }

    fn backlog(&self, connection: ConnectionId) -> Backlog {
        self.clients[&connection].backlog()
    }

    fn is_anyone_behind(&self) -> bool {
        self.clients.values().any(|client| !client.queue.is_empty())
    }
}

impl std::ops::Index<ConnectionId> for Harness {
    type Output = Mirror;

    fn index(&self, connection: ConnectionId) -> &Mirror {
        &self.clients[&connection].mirror
    }
}

impl Harness {
    pub fn new(text: &str) -> Self {
        Self::with_limits(text, Limits::DEFAULT)
    }

    pub fn with_limits(text: &str, limits: Limits) -> Self {
        Self::load(StoredRoom::new(crate::scene(text).into()), Vec::new(), limits)
    }

    fn load(stored: StoredRoom, undo_entries: Vec<UndoEntry>, limits: Limits) -> Self {
        let (report, reported) = mpsc::channel();
        let load_test = LoadTest::new(move |result| report.send(result).unwrap());
        let mut harness = Self {
            room: Room::load(stored.clone(), undo_entries.clone(), limits, vec![Box::new(load_test)]).unwrap(),
            stored,
            past: Vec::new(),
            undo_entries,
            put_aside: BTreeMap::new(),
            load_test_results: Vec::new(),
            reported,
            reply: None,
            clients: BTreeMap::new(),
            slow_store: false,
            compact: false,
            steps_per_tick: usize::MAX,
            ticking: false,
            limits,
            writing: None,
            now: Duration::ZERO,
        };
        harness.turn([]);
        harness
    }

    /// The room as a server would find it after this one was killed.
    pub fn after_crash(&self) -> Self {
        self.reload(self.stored.clone())
    }

    /// The room in `stored`, with this one's undo and limits.
    pub fn reload(&self, stored: StoredRoom) -> Self {
        Self { put_aside: self.put_aside.clone(), ..Self::load(stored, self.undo_entries.clone(), self.limits) }
    }

    pub fn scene(&self) -> &Scene {
        self.room.scene()
    }

    /// The room as it was `at` a moment, rebuilt from the store.
    pub fn moment(&self, at: u64) -> Moment {
        let earlier = self.past.iter().chain([&self.stored]).rfind(|stored| stored.checkpoint.at() <= at);
        earlier.unwrap().moment(at).unwrap()
    }

    /// Has `name` restore a moment, as by a request.
    pub fn ask_to_restore(&mut self, name: &str, role: Role, moment: &Moment) {
        self.ask(name, role, Operation::Restore(through_json(moment).into()));
    }

    /// Has `name` ask for something, as by a request.
    pub fn ask(&mut self, name: &str, role: Role, operation: Operation) {
        let request =
            Request { role, token: name.into(), name: name.into(), person: None, idempotency_key: None, operation };
        self.turn([Input::Request(RequestId(0), request)]);
    }

    pub fn restore(&mut self, name: &str, role: Role, moment: Moment) -> Result<Outcome, Refusal> {
        self.ask_to_restore(name, role, &moment);
        self.take_reply()
    }

    /// The answer to the last request.
    pub fn take_reply(&mut self) -> Result<Outcome, Refusal> {
        self.reply.take().expect("no reply yet")
    }

    pub fn client(&mut self, connection: ConnectionId) -> &mut TestClient {
        self.clients.get_mut(&connection).unwrap()
    }

    pub fn turn(&mut self, inputs: impl IntoIterator<Item = Input>) {
        let mut environment =
            TestEnvironment { steps_left: self.steps_per_tick, clients: &self.clients, now: self.now };
        let outputs = self.room.turn(self.now, inputs, &mut environment);
        self.ticking = outputs.ticking;
        self.load_test_results.extend(self.reported.try_iter());
        outputs.replies.into_iter().for_each(|(_, reply)| self.reply = Some(reply));
        for delivery in outputs.deliveries {
            let bytes = match &delivery.payload {
                Payload::Event(event) => json!(event).to_string().len(),
                Payload::Compact(bytes) => bytes.len(),
                _ => 0,
            };
            for &connection in delivery.to.iter() {
                self.client(connection).queue.push_back((delivery.lane, delivery.payload.clone(), bytes));
            }
        }
        self.clients.values_mut().filter(|client| !client.stalled).for_each(TestClient::read);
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
            Some(Commit { position, entries, undo_entries, versions, put_aside, bookmark, checkpoint }) => {
                assert_eq!(position, self.stored.end_position());
                let (entries, checkpoint) = through_json(&(entries, checkpoint));
                if checkpoint.is_some() {
                    self.past.push(StoredRoom {
                        entries: [&self.stored.entries[..], &entries[..]].concat(),
                        ..self.stored.clone()
                    });
                }
                self.undo_entries.extend(through_json(&undo_entries));
                self.put_aside.extend(put_aside.iter().map(|(scene, work)| (*scene, through_json(&**work))));
                self.stored.commit(Commit {
                    position,
                    entries,
                    undo_entries,
                    versions,
                    put_aside,
                    bookmark,
                    checkpoint,
                });
                self.turn([Input::Committed]);
            }
        }
    }

    /// Lets the time of `count` ticks pass. As in the server, the room gets them only while it asks for them.
    pub fn ticks(&mut self, count: usize) {
        for _ in 0..count {
            self.now += TICK;
            self.clients.values_mut().filter(|client| !client.stalled).for_each(TestClient::read);
            if self.ticking {
                self.turn([Input::Tick(self.now)]);
            }
        }
    }

    /// Joins with an edit key. The name is the token too, so that the same name comes back as the same member.
    pub fn join(&mut self, name: &str) -> ConnectionId {
        self.join_in(Role::Edit, name)
    }

    pub fn join_in(&mut self, role: Role, name: &str) -> ConnectionId {
        self.join_as(JoinRequest {
            role,
            name: name.into(),
            token: name.into(),
            tab: None,
            frames: FrameFormat::Binary,
            compact: self.compact,
        })
    }

    pub fn join_as(&mut self, request: JoinRequest) -> ConnectionId {
        let connection = ConnectionId(self.clients.len() as u64);
        self.clients.insert(connection, TestClient::default());
        self.turn([Input::Join(connection, request)]);
        self.client(connection).seq = self[connection].welcome.as_ref().map_or(0, |welcome| welcome.last_seq);
        connection
    }

    pub fn say(&mut self, connection: ConnectionId, message: Value) {
        self.turn([Input::Message(connection, ClientMessage::from_json(&message.to_string()).unwrap())]);
    }

    /// Sends a command, and returns its `seq`.
    pub fn send(&mut self, connection: ConnectionId, command: Value, gesture: Option<u64>) -> u64 {
        self.client(connection).seq += 1;
        let seq = self.client(connection).seq;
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
    pub fn simple_command(&mut self, connection: ConnectionId, kind: &str) -> Outcome {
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
