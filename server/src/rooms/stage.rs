//! A loaded room with its sockets' queues and waiting requests: all that one turn needs, on whichever thread.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use springroom_protocol::{ClientMessage, Event, Outcome, Refusal, Scene};
use springroom_room::{
    Arrival, Backlog, Commit, ConnectionId, Delivery, Input, Payload, Request, RequestId, Room, Surroundings,
};
use tokio::sync::oneshot;

use super::outbox::{Outbox, Outgoing};
use super::share::Share;

/// A scene with more objects than this takes its turns off the I/O threads, however light they have been.
const LARGEST_LIGHT_SCENE: usize = 3000;

type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

/// What sockets and requests send to a room.
pub enum Letter {
    Join(ConnectionId, Arrival, Outbox),
    Message(ConnectionId, ClientMessage),
    Leave(ConnectionId),
    Request(Request, Reply<Outcome>),
    Download(Reply<Scene>),
}

impl Letter {
    /// Answers on behalf of a room that is not there.
    pub fn refuse(self, why: &Refusal) {
        match self {
            Self::Join(_, _, outbox) => outbox.push(Event::error(None, why.clone()).into()),
            Self::Request(_, reply) => _ = reply.send(Err(why.clone())),
            Self::Download(reply) => _ = reply.send(Err(why.clone())),
            Self::Message(..) | Self::Leave(_) => {}
        }
    }
}

pub struct Stage {
    room: Room,
    /// When the room's clock was zero.
    pub epoch: Instant,
    share: Share,
    inputs: Vec<Input>,
    outboxes: HashMap<ConnectionId, Outbox>,
    replies: HashMap<RequestId, Reply<Outcome>>,
    downloads: Vec<Reply<Scene>>,
    requests: u64,
}

struct Around<'a> {
    deadline: Instant,
    outboxes: &'a HashMap<ConnectionId, Outbox>,
}

impl Surroundings for Around<'_> {
    fn may_step(&mut self) -> bool {
        Instant::now() < self.deadline
    }

    fn backlog(&self, connection: ConnectionId) -> Backlog {
        self.outboxes.get(&connection).map(Outbox::backlog).unwrap_or_default()
    }
}

impl Stage {
    pub fn new(room: Room, share: Share) -> Self {
        let (inputs, outboxes, replies, downloads) = Default::default();
        Self { room, epoch: Instant::now(), share, inputs, outboxes, replies, downloads, requests: 0 }
    }

    pub fn push(&mut self, input: Input) {
        self.inputs.push(input);
    }

    pub fn open(&mut self, letter: Letter) {
        match letter {
            Letter::Join(connection, arrival, outbox) => {
                self.outboxes.insert(connection, outbox);
                self.push(Input::Join(connection, arrival));
            }
            Letter::Message(connection, message) => self.push(Input::Message(connection, message)),
            Letter::Leave(connection) => {
                self.outboxes.remove(&connection);
                self.push(Input::Leave(connection));
            }
            Letter::Request(request, reply) => {
                self.requests += 1;
                self.replies.insert(RequestId(self.requests), reply);
                self.push(Input::Request(RequestId(self.requests), request));
            }
            Letter::Download(reply) => self.downloads.push(reply),
        }
    }

    /// Whether the next turn is sure to be brief. Any command could be a long one.
    pub fn is_light(&self) -> bool {
        let costly = |input: &Input| {
            matches!(input, Input::Request(..) | Input::Message(_, ClientMessage::Command { .. }) | Input::CommitFailed)
        };
        !self.share.is_heavy() && self.room.scene().size() <= LARGEST_LIGHT_SCENE && !self.inputs.iter().any(costly)
    }

    /// Takes a turn and posts what comes of it. Returns what to store, and whether the room needs ticks.
    pub fn turn(&mut self) -> (Option<Commit>, bool) {
        let began = Instant::now();
        let is_tick = self.inputs.iter().any(|input| matches!(input, Input::Tick(_)));
        let budget = if is_tick { self.share.budget(began) } else { Duration::ZERO };
        let mut around = Around { deadline: began + budget, outboxes: &self.outboxes };
        let outputs = self.room.turn(began - self.epoch, self.inputs.drain(..), &mut around);

        outputs.deliveries.into_iter().for_each(|delivery| self.post(delivery));
        for (id, result) in outputs.replies {
            if let Some(reply) = self.replies.remove(&id) {
                _ = reply.send(result);
            }
        }
        for reply in self.downloads.drain(..) {
            _ = reply.send(Ok(self.room.scene().clone()));
        }
        if !outputs.ticking {
            self.share.rest();
        } else if is_tick {
            self.share.spend(began.elapsed());
        }
        (outputs.commit, outputs.ticking)
    }

    fn post(&mut self, Delivery { to, lane, payload }: Delivery) {
        let closes = matches!(payload, Payload::Close(_));
        let outgoing = Outgoing::new(lane, payload);
        for connection in to.iter() {
            self.outboxes.get(connection).inspect(|outbox| outbox.push(outgoing.clone()));
            if closes {
                self.outboxes.remove(connection);
            }
        }
    }

    /// Sends every socket away, and refuses every request that still waits.
    pub fn dismiss(&mut self, why: &Refusal) {
        let outgoing = Outgoing::from(Event::error(None, why.clone()));
        self.outboxes.drain().for_each(|(_, outbox)| outbox.push(outgoing.clone()));
        self.replies.drain().for_each(|(_, reply)| _ = reply.send(Err(why.clone())));
    }
}
