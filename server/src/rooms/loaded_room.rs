//! A loaded room with its clients' send queues and pending requests: all that a turn needs, so that it can move between
//! threads as one value.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use springroom_protocol::{ClientMessage, Outcome, Refusal};
use springroom_room::{Backlog, ConnectionId, Environment, Input, Outputs, RequestId, Room};
use tokio::sync::OwnedSemaphorePermit;

use super::cpu_share::CpuShare;
use super::message::{Inspector, Reply, RoomMessage};
use super::replay_time::ReplayTime;
use crate::connections::Outboxes;
use crate::runtime::metrics::RoomMetrics;
use crate::runtime::spool::Spool;
use crate::runtime::unix_millis;

/// A scene with more objects than this takes its turns off the I/O threads, however light they have been.
const LARGEST_LIGHT_SCENE: usize = 3000;
/// So does a room with more members than this.
const LARGEST_LIGHT_AUDIENCE: usize = 100;

pub struct LoadedRoom {
    id: String,
    room: Room,
    /// When the room's clock was zero.
    pub started: Instant,
    share: CpuShare,
    metrics: RoomMetrics,
    inputs: Vec<Input>,
    outboxes: Outboxes,
    replies: HashMap<RequestId, Reply<Outcome>>,
    inspectors: Vec<Inspector>,
    requests: u64,
    spool: Arc<Spool>,
    /// Keeps further joiners of a large room waiting until this turn's welcomes are sent.
    joining: Vec<OwnedSemaphorePermit>,
    replay_time: ReplayTime,
}

struct TurnContext<'a> {
    deadline: Instant,
    outboxes: &'a Outboxes,
}

impl Environment for TurnContext<'_> {
    fn may_step(&mut self) -> bool {
        Instant::now() < self.deadline
    }

    fn date(&self) -> i64 {
        unix_millis()
    }

    fn backlog(&self, connection: ConnectionId) -> Backlog {
        self.outboxes.backlog(connection)
    }

    fn is_anyone_behind(&self) -> bool {
        self.outboxes.is_anyone_behind()
    }
}

impl LoadedRoom {
    pub fn new(id: String, room: Room, share: CpuShare, metrics: RoomMetrics, spool: Arc<Spool>) -> Self {
        Self {
            id,
            room,
            started: Instant::now(),
            share,
            metrics,
            inputs: Vec::new(),
            outboxes: Outboxes::default(),
            replies: HashMap::new(),
            inspectors: Vec::new(),
            requests: 0,
            spool,
            joining: Vec::new(),
            replay_time: ReplayTime::default(),
        }
    }

    pub fn push(&mut self, input: Input) {
        self.inputs.push(input);
    }

    pub fn refuse_edits(&mut self, why: Option<Refusal>) {
        self.room.refuse_edits(why);
    }

    pub fn receive(&mut self, message: RoomMessage) {
        match message {
            RoomMessage::Join(connection, join, outbox, permit) => {
                self.joining.extend((self.room.scene().size() > LARGEST_LIGHT_SCENE).then_some(permit));
                self.outboxes.insert(connection, outbox);
                self.push(Input::Join(connection, join));
            }
            RoomMessage::Input(input) => self.push(input),
            RoomMessage::Leave(connection) => {
                self.outboxes.remove(connection);
                self.push(Input::Leave(connection));
            }
            RoomMessage::Request(request, reply) => {
                self.requests += 1;
                self.replies.insert(RequestId(self.requests), reply);
                self.push(Input::Request(RequestId(self.requests), request));
            }
            RoomMessage::Inspect(inspector) => self.inspectors.push(inspector),
            RoomMessage::Disown(_) => {}
        }
    }

    /// Whether the next turn is sure to be brief. Any command or inspection could take long.
    pub fn is_light(&self) -> bool {
        let costly = |input: &Input| {
            matches!(input, Input::Request(..) | Input::Message(_, ClientMessage::Command { .. }))
                || matches!(input, Input::CommitFailed | Input::UndoEntries(_))
        };
        let is_small = self.room.scene().size() <= LARGEST_LIGHT_SCENE && self.outboxes.len() <= LARGEST_LIGHT_AUDIENCE;
        let has_work = !self.inspectors.is_empty() || self.room.has_postponed() || self.inputs.iter().any(costly);
        !self.share.is_heavy() && is_small && !has_work
    }

    /// How many objects its scene has.
    pub fn size(&self) -> usize {
        self.room.scene().size()
    }

    pub fn is_heavy(&self) -> bool {
        self.share.is_heavy()
    }

    /// Runs one turn, and sends its messages and replies. Returns the remaining outputs.
    pub fn turn(&mut self) -> Outputs {
        tracing::trace!(room = self.id, inputs = self.inputs.len(), "turn");
        let began = Instant::now();
        self.metrics.inputs(&self.inputs);
        let is_tick = self.inputs.iter().any(|input| matches!(input, Input::Tick(_)));
        if is_tick {
            let masses = self.room.scene().masses().len();
            self.room.set_machine(self.share.machine(began, masses));
        }
        if self.replay_time.needs_checkpoint(self.room.scene().size()) {
            self.room.want_checkpoint();
        }
        let budget = if is_tick { self.share.budget(began) } else { Duration::ZERO };
        let mut context = TurnContext { deadline: began + budget, outboxes: &self.outboxes };
        let mut outputs = self.room.turn(began - self.started, self.inputs.drain(..), &mut context);

        // Writing to sockets is left out of the room's share, which is for stepping.
        let worked = began.elapsed();
        self.replay_time.add(worked, self.share.threads());
        if outputs.commit.as_ref().is_some_and(|commit| commit.checkpoint.is_some()) {
            self.replay_time = ReplayTime::default();
        }
        outputs.deliveries.iter().for_each(|delivery| self.metrics.delivery(delivery));
        self.outboxes.post(std::mem::take(&mut outputs.deliveries), &self.spool);
        self.joining.clear();
        for (id, result) in outputs.replies.drain(..) {
            if let Some(reply) = self.replies.remove(&id) {
                _ = reply.send(result);
            }
        }
        self.inspectors.drain(..).for_each(|inspector| inspector(Ok(&self.room)));
        self.metrics.members(self.outboxes.len());
        let whole = began.elapsed();
        if is_tick {
            self.metrics.tick(whole);
        }
        if !outputs.ticking {
            self.share.release();
        } else if is_tick {
            self.share.spend(worked, whole);
        }
        outputs
    }

    /// Disconnects every client, and refuses every pending request.
    pub fn disconnect_all(&mut self, why: &Refusal) {
        std::mem::take(&mut self.outboxes).disconnect_all(why);
        for (_, reply) in self.replies.drain() {
            _ = reply.send(Err(why.clone()));
        }
        self.inspectors.drain(..).for_each(|inspector| inspector(Err(why.clone())));
    }
}
