//! A loaded room with its sockets' queues and waiting requests: all that one turn needs, on whichever thread.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use springroom_protocol::{ClientMessage, Event, Outcome, Refusal};
use springroom_room::{Arrival, Backlog, ConnectionId, Input, Outputs, Request, RequestId, Room, Surroundings};
use tokio::sync::oneshot;

use super::Outbox;
use super::outboxes::Outboxes;
use super::share::Share;
use crate::date;
use crate::meters::Tally;

/// A scene with more objects than this takes its turns off the I/O threads, however light they have been.
const LARGEST_LIGHT_SCENE: usize = 3000;
/// So does a room with more members than this.
const LARGEST_LIGHT_AUDIENCE: usize = 100;

type Reply<T> = oneshot::Sender<Result<T, Refusal>>;
type Look = Box<dyn FnOnce(Result<&Room, Refusal>) + Send>;

/// What sockets and requests send to a room.
pub enum Letter {
    Join(ConnectionId, Arrival, Outbox),
    /// What goes to the room as it is.
    Input(Input),
    Leave(ConnectionId),
    Request(Request, Reply<Outcome>),
    Inspect(Look),
    /// The room is no longer this node's, if it is still in this epoch.
    Disown(i64),
}

impl Letter {
    /// Whether it is worth loading the room for.
    pub fn needs_room(&self) -> bool {
        matches!(self, Self::Join(..) | Self::Request(..) | Self::Inspect(_))
    }

    /// Whether it only moves a pointer, which does nothing before the next tick.
    pub fn waits_for_a_tick(&self) -> bool {
        matches!(self, Self::Input(Input::Message(_, ClientMessage::Drag { .. } | ClientMessage::Presence(_))))
    }

    /// Answers on behalf of a room that is not there.
    pub fn refuse(self, why: &Refusal) {
        match self {
            Self::Join(_, _, outbox) => outbox.0.push(&Event::error(None, why.clone()).into()),
            Self::Request(_, reply) => _ = reply.send(Err(why.clone())),
            Self::Inspect(look) => look(Err(why.clone())),
            Self::Input(_) | Self::Leave(_) | Self::Disown(_) => {}
        }
    }
}

pub struct Stage {
    id: String,
    room: Room,
    /// When the room's clock was zero.
    pub started: Instant,
    share: Share,
    tally: Tally,
    inputs: Vec<Input>,
    outboxes: Outboxes,
    replies: HashMap<RequestId, Reply<Outcome>>,
    looks: Vec<Look>,
    requests: u64,
}

struct Around<'a> {
    deadline: Instant,
    outboxes: &'a Outboxes,
}

impl Surroundings for Around<'_> {
    fn may_step(&mut self) -> bool {
        Instant::now() < self.deadline
    }

    fn date(&self) -> i64 {
        date()
    }

    fn backlog(&self, connection: ConnectionId) -> Backlog {
        self.outboxes.backlog(connection)
    }
}

impl Stage {
    pub fn new(id: String, room: Room, share: Share, tally: Tally) -> Self {
        let (inputs, outboxes, replies, looks) = Default::default();
        Self { id, room, started: Instant::now(), share, tally, inputs, outboxes, replies, looks, requests: 0 }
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
            Letter::Input(input) => self.push(input),
            Letter::Leave(connection) => {
                self.outboxes.remove(connection);
                self.push(Input::Leave(connection));
            }
            Letter::Request(request, reply) => {
                self.requests += 1;
                self.replies.insert(RequestId(self.requests), reply);
                self.push(Input::Request(RequestId(self.requests), request));
            }
            Letter::Inspect(look) => self.looks.push(look),
            Letter::Disown(_) => {}
        }
    }

    /// Whether the next turn is sure to be brief. Any command could be a long one, and so could a look.
    pub fn is_light(&self) -> bool {
        let costly = |input: &Input| {
            matches!(input, Input::Request(..) | Input::Message(_, ClientMessage::Command { .. }))
                || matches!(input, Input::CommitFailed | Input::Deeds(_))
        };
        let is_small = self.room.scene().size() <= LARGEST_LIGHT_SCENE && self.outboxes.len() <= LARGEST_LIGHT_AUDIENCE;
        !self.share.is_heavy() && is_small && self.looks.is_empty() && !self.inputs.iter().any(costly)
    }

    pub fn is_heavy(&self) -> bool {
        self.share.is_heavy()
    }

    /// Takes a turn and posts what comes of it. Returns the outputs that are left.
    pub fn turn(&mut self) -> Outputs {
        tracing::trace!(room = self.id, inputs = self.inputs.len(), "turn");
        let began = Instant::now();
        self.tally.inputs(&self.inputs);
        let is_tick = self.inputs.iter().any(|input| matches!(input, Input::Tick(_)));
        if is_tick {
            let masses = self.room.scene().masses().len();
            self.room.set_machine(self.share.machine(began, masses));
        }
        let budget = if is_tick { self.share.budget(began) } else { Duration::ZERO };
        let mut around = Around { deadline: began + budget, outboxes: &self.outboxes };
        let mut outputs = self.room.turn(began - self.started, self.inputs.drain(..), &mut around);

        // Writing to sockets is left out of the room's share, which is for stepping.
        let worked = began.elapsed();
        outputs.deliveries.iter().for_each(|delivery| self.tally.delivery(delivery));
        self.outboxes.post(std::mem::take(&mut outputs.deliveries));
        for (id, result) in outputs.replies.drain(..) {
            if let Some(reply) = self.replies.remove(&id) {
                _ = reply.send(result);
            }
        }
        self.looks.drain(..).for_each(|look| look(Ok(&self.room)));
        self.tally.members(self.outboxes.len());
        if is_tick {
            self.tally.tick(began.elapsed());
        }
        if !outputs.ticking {
            self.share.rest();
        } else if is_tick {
            self.share.spend(worked, began.elapsed());
        }
        outputs
    }

    /// Sends every socket away, and refuses every request that still waits.
    pub fn dismiss(&mut self, why: &Refusal) {
        std::mem::take(&mut self.outboxes).dismiss(why);
        self.replies.drain().for_each(|(_, reply)| _ = reply.send(Err(why.clone())));
        self.looks.drain(..).for_each(|look| look(Err(why.clone())));
    }
}
