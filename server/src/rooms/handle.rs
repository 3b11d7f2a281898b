//! The way to a loaded room.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use springroom_protocol::{Code, Outcome, Refusal};
use springroom_room::{Request, Room};
use tokio::sync::{Mutex, mpsc, oneshot, watch};

use super::RoomMessage;
use crate::security::rate_limit::CommandRate;
use crate::store::RoomRecord;

/// The room stays loaded while anyone has one.
#[derive(Clone)]
pub struct RoomHandle {
    messages: mpsc::Sender<RoomMessage>,
    pub(super) shared: Arc<RoomShared>,
}

pub(super) struct RoomShared {
    /// For the requests made in each role.
    rates: [CommandRate; 4],
    /// What the store last said of the room. It changes when keys are replaced, and is `None` for a deleted room.
    pub record: watch::Sender<Option<RoomRecord>>,
    pub replay_lock: Arc<Mutex<()>>,
    /// The epoch in which this node has the room loaded, or 0.
    pub epoch: AtomicI64,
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
                epoch: 0.into(),
            }),
        }
    }

    /// Changes whenever keys that were good may have stopped being so.
    pub fn key_changes(&self) -> watch::Receiver<Option<RoomRecord>> {
        self.shared.record.subscribe()
    }

    /// If the room has gone, so has the letter's way back, and that is how its sender finds out.
    pub async fn send(&self, message: RoomMessage) {
        _ = self.messages.send(message).await;
    }

    /// If the room has too many letters waiting, it is told at the next beat.
    pub(super) fn disown(&self, epoch: i64) {
        _ = self.messages.try_send(RoomMessage::Disown(epoch));
    }

    /// Waits until what the request did is stored.
    pub async fn request(&self, request: Request) -> Result<Outcome, Refusal> {
        self.shared.rates[request.role as usize].check()?;
        self.ask(|reply| RoomMessage::Request(request, reply)).await
    }

    /// Has `inspector` run between two of the room's turns.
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
