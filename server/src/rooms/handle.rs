//! The way to a loaded room.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use springroom_protocol::{Code, Outcome, Refusal};
use springroom_room::{Request, Room};
use tokio::sync::{Mutex, mpsc, oneshot, watch};

use super::stage::Letter;
use crate::store::RoomRecord;
use crate::throttle::CommandRate;

/// The room stays loaded while anyone has one.
#[derive(Clone)]
pub struct Handle {
    letters: mpsc::Sender<Letter>,
    pub(super) shared: Arc<Shared>,
}

pub(super) struct Shared {
    /// For the requests made in each role.
    rates: [CommandRate; 4],
    /// What the store last said of the room. It changes when keys are replaced, and is `None` for a deleted room.
    pub record: watch::Sender<Option<RoomRecord>>,
    pub replaying: Arc<Mutex<()>>,
    /// The epoch in which this node has the room loaded, or 0.
    pub epoch: AtomicI64,
}

impl Handle {
    pub(super) fn new(letters: mpsc::Sender<Letter>, command_rate: u32) -> Self {
        let rates = std::array::from_fn(|_| CommandRate::new(command_rate));
        Self {
            letters,
            shared: Arc::new(Shared {
                rates,
                record: watch::Sender::new(None),
                replaying: Arc::default(),
                epoch: 0.into(),
            }),
        }
    }

    /// Changes whenever keys that were good may have stopped being so.
    pub fn key_changes(&self) -> watch::Receiver<Option<RoomRecord>> {
        self.shared.record.subscribe()
    }

    /// If the room has gone, so has the letter's way back, and that is how its sender finds out.
    pub async fn send(&self, letter: Letter) {
        _ = self.letters.send(letter).await;
    }

    /// If the room has too many letters waiting, it is told at the next beat.
    pub(super) fn disown(&self, epoch: i64) {
        _ = self.letters.try_send(Letter::Disown(epoch));
    }

    /// Waits until what the request did is stored.
    pub async fn request(&self, request: Request) -> Result<Outcome, Refusal> {
        self.shared.rates[request.role as usize].check()?;
        self.ask(|reply| Letter::Request(request, reply)).await
    }

    /// Has `look` run between two of the room's turns.
    pub async fn inspect<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Room) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.ask(|reply| Letter::Inspect(Box::new(|room| _ = reply.send(room.map(look))))).await
    }

    async fn ask<T>(&self, letter: impl FnOnce(oneshot::Sender<Result<T, Refusal>>) -> Letter) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.send(letter(reply)).await;
        answer.await.unwrap_or_else(|_| Err(Code::Internal.because("the room stopped before it answered")))
    }
}
