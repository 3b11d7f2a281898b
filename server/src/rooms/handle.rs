//! The handle through which other tasks reach a room's task.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use springroom_protocol::{Code, Outcome, Refusal};
use springroom_room::{ConnectionId, JoinRequest, Request, Room};
use tokio::sync::{Mutex, Semaphore, mpsc, oneshot, watch};

use super::RoomMessage;
use super::overload::Activity;
use crate::connections::Outbox;
use crate::security::rate_limit::CommandRate;
use crate::store::RoomRecord;

/// The most compact joiners that a large room takes in one turn.
const JOIN_PLACES: u32 = 32;

/// The room stays loaded while any handle to it exists.
#[derive(Clone)]
pub struct RoomHandle {
    messages: mpsc::Sender<RoomMessage>,
    pub(super) shared: Arc<RoomShared>,
}

pub(super) struct RoomShared {
    /// One rate limit for each role's HTTP requests.
    rates: [CommandRate; 4],
    /// The room's stored record. It changes when keys are replaced, and is `None` for a deleted room.
    pub record: watch::Sender<Option<RoomRecord>>,
    pub replay_lock: Arc<Mutex<()>>,
    join_places: Arc<Semaphore>,
    /// The epoch in which this node has the room loaded, or 0.
    pub epoch: AtomicI64,
    pub activity: Activity,
}

impl RoomHandle {
    pub(super) fn new(messages: mpsc::Sender<RoomMessage>, command_rate: u32) -> Self {
        let rates = std::array::from_fn(|_| CommandRate::new(command_rate));
        Self {
            messages,
            shared: Arc::new(RoomShared {
                rates,
                record: watch::Sender::new(None),
                replay_lock: Arc::default(),
                join_places: Semaphore::new(JOIN_PLACES as usize).into(),
                epoch: 0.into(),
                activity: Activity::default(),
            }),
        }
    }

    /// Signals whenever a key may have stopped being valid.
    pub fn key_changes(&self) -> watch::Receiver<Option<RoomRecord>> {
        self.shared.record.subscribe()
    }

    /// If the room's task has ended, the message is dropped. That closes its reply channel or its outbox, which tells
    /// the sender.
    pub async fn send(&self, message: RoomMessage) {
        _ = self.messages.send(message).await;
    }

    /// A welcome in JSON is a copy of the scene, so a large room takes one such joiner in each turn, and the others wait
    /// here. Compact joiners share a scene, unless edits come between them.
    pub async fn join(&self, connection: ConnectionId, request: JoinRequest, outbox: Outbox) {
        let places = self.shared.join_places.clone().acquire_many_owned(if request.compact { 1 } else { JOIN_PLACES });
        let places = places.await.expect("nothing closes the semaphore");
        self.send(RoomMessage::Join(connection, request, outbox, places)).await;
    }

    /// If the room's channel is full, the next heartbeat tries again.
    pub(super) fn disown(&self, epoch: i64) {
        _ = self.messages.try_send(RoomMessage::Disown(epoch));
    }

    /// Waits until what the request did is stored.
    pub async fn request(&self, request: Request) -> Result<Outcome, Refusal> {
        self.shared.rates[request.role as usize].check()?;
        self.ask(|reply| RoomMessage::Request(request, reply)).await
    }

    /// Runs `inspector` on the room between two of its turns.
    pub async fn inspect<T: Send + 'static>(
        &self,
        inspector: impl FnOnce(&Room) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.ask(|reply| RoomMessage::Inspect(Box::new(|room| _ = reply.send(room.map(inspector))))).await
    }

    async fn ask<T>(
        &self,
        message: impl FnOnce(oneshot::Sender<Result<T, Refusal>>) -> RoomMessage,
    ) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.send(message(reply)).await;
        answer.await.unwrap_or_else(|_| Err(Code::Internal.because("the room stopped before it answered")))
    }
}
