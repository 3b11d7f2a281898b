//! The register of loaded rooms. Its lock is held only to look one up; a running room never takes it.

mod driver;
mod outbox;
mod share;
mod stage;

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use driver::Driver;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
pub use outbox::{Outgoing, Pickup, outbox};
use share::Processor;
use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Outcome, Refusal, Role, Scene};
use springroom_room::{Checkpoint, Request};
pub use stage::Letter;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::store::{RoomKeys, Store, codec};
use crate::{Config, off_thread, secret};

/// Letters that may wait for a room. Beyond that, their senders wait.
const MAILBOX: usize = 1024;

pub struct Rooms {
    store: Arc<dyn Store>,
    config: Config,
    loaded: Mutex<HashMap<String, Handle>>,
    processor: Arc<Processor>,
    stop: CancellationToken,
    /// The rooms' and the sockets' tasks.
    pub tasks: TaskTracker,
}

/// The way to a room. It stays loaded while anyone has one.
#[derive(Clone)]
pub struct Handle {
    letters: mpsc::Sender<Letter>,
    /// For the requests made with each of its keys.
    rates: Arc<[CommandRate; 3]>,
}

/// Counts one member's or one key's commands.
pub struct CommandRate(DefaultDirectRateLimiter, u32);

impl CommandRate {
    pub fn new(per_second: u32) -> Self {
        Self(
            RateLimiter::direct(Quota::per_second(NonZero::new(per_second).unwrap_or(NonZero::<u32>::MIN))),
            per_second,
        )
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let too_fast =
            |_| Code::TooFast.because(format!("at most {} commands a second are taken (--max-command-rate)", self.1));
        self.0.check().map_err(too_fast)
    }
}

impl Rooms {
    pub fn new(store: Arc<dyn Store>, config: Config) -> Arc<Self> {
        let (loaded, processor, stop, tasks) = Default::default();
        Arc::new(Self { store, config, loaded, processor, stop, tasks })
    }

    /// Stores a new, paused room. It is not loaded until someone asks for it.
    pub async fn create(&self, scene: Scene, request: Option<String>) -> Result<RoomKeys, Refusal> {
        let checkpoint = off_thread(move || codec::encode(0, &Checkpoint::new(scene))).await;
        let room = RoomKeys { id: secret::room_id(), keys: secret::keys() };
        Ok(self.store.create(room, request.as_deref(), checkpoint).await?)
    }

    /// What `key` allows in a room, and the room's keys.
    pub async fn admit(&self, room: &str, key: &str) -> Result<(Role, Keys), Refusal> {
        let unknown = || Code::NotFound.because("there is no such room on this server; check the link");
        let keys = self.store.keys(room).await?.ok_or_else(unknown)?;
        let wrong = || Code::BadKey.because("that is not a key to this room; check that the link is whole");
        Ok((secret::role(&keys, key).ok_or_else(wrong)?, keys))
    }

    /// The way to a room that someone has been admitted to.
    pub fn handle(self: &Arc<Self>, room: &str) -> Handle {
        let mut loaded = self.loaded();
        let start = || {
            let (letters, receiver) = mpsc::channel(MAILBOX);
            self.tasks.spawn(Driver::new(self.clone(), room.to_owned(), receiver).run());
            Handle {
                letters,
                rates: Arc::new(std::array::from_fn(|_| CommandRate::new(self.config.limits.command_rate))),
            }
        };
        loaded.entry(room.to_owned()).or_insert_with(start).clone()
    }

    /// Takes a room out of the register if nobody has a way to it and no letter waits. Handles are made only under the
    /// lock or from other handles, so none can appear meanwhile.
    fn retire(&self, room: &str, letters: &mpsc::Receiver<Letter>) -> bool {
        let mut loaded = self.loaded();
        letters.sender_strong_count() == 1 && letters.is_empty() && loaded.remove(room).is_some()
    }

    fn loaded(&self) -> MutexGuard<'_, HashMap<String, Handle>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Completes when [`Self::stop`] is called.
    pub fn stopping(&self) -> impl Future<Output = ()> + use<> {
        self.stop.clone().cancelled_owned()
    }

    /// Saves and closes every room, and then the store.
    pub async fn stop(&self) {
        self.stop.cancel();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }
}

impl Handle {
    /// If the room has gone, so has the letter's way back, and that is how its sender finds out.
    pub async fn send(&self, letter: Letter) {
        _ = self.letters.send(letter).await;
    }

    pub async fn request(&self, request: Request) -> Result<Outcome, Refusal> {
        self.rates[request.role as usize].check()?;
        self.ask(|reply| Letter::Request(request, reply)).await
    }

    pub async fn scene(&self) -> Result<Scene, Refusal> {
        self.ask(Letter::Download).await
    }

    async fn ask<T>(&self, letter: impl FnOnce(oneshot::Sender<Result<T, Refusal>>) -> Letter) -> Result<T, Refusal> {
        let (reply, answer) = oneshot::channel();
        self.send(letter(reply)).await;
        answer.await.unwrap_or_else(|_| Err(Code::Internal.because("the room stopped before it answered")))
    }
}
