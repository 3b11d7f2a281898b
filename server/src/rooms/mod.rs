//! The server's rooms, and the register of those that are loaded. Its lock is held only to look one up; a running room never takes it.

mod anywhere;
mod codec;
mod driver;
mod handle;
mod outboxes;
mod outgoing;
mod past;
mod queue;
mod share;
mod stage;
mod ticks;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub use anywhere::glance;
use driver::Driver;
pub use handle::Handle;
pub use outboxes::Outbox;
pub use outgoing::Outgoing;
use parking_lot::Mutex;
pub use queue::Queue;
use share::Processor;
use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Refusal, Role};
use springroom_room::{Failure, Moment, Stored};
pub use stage::Letter;
use tokio::sync::{Semaphore, mpsc};
use tokio_util::task::TaskTracker;

use crate::cluster::Cluster;
use crate::lifetime::Lifetime;
use crate::meters::Meters;
use crate::store::{Blob, RoomRecord, Store};
use crate::{Config, date, off_thread, secret};

/// Letters that may wait for a room. Beyond that, their senders wait.
const MAILBOX: usize = 1024;
/// Moments of the past that are rebuilt at once.
const REPLAYS: usize = 2;

pub struct Rooms {
    store: Arc<Store>,
    cluster: Option<Arc<Cluster>>,
    config: Config,
    loaded: Mutex<HashMap<String, Handle>>,
    processor: Arc<Processor>,
    replays: Arc<Semaphore>,
    /// Takes a room's id, and the load at which its structure failed.
    failures: mpsc::Sender<(String, Failure)>,
    lifetime: Lifetime,
    drivers: TaskTracker,
    meters: Arc<Meters>,
}

pub fn no_such_room() -> Refusal {
    Code::NotFound.because("there is no such room on this server; check the link")
}

/// A new, paused room, as the store takes it.
pub fn new_room(id: String, class: Option<String>, moment: Moment) -> (RoomRecord, Blob) {
    (RoomRecord { id, keys: secret::keys(), class, created: date() }, Blob::encode(&Stored::new(moment).checkpoint))
}

impl Rooms {
    pub fn new(
        store: Arc<Store>,
        cluster: Option<Arc<Cluster>>,
        config: Config,
        failures: mpsc::Sender<(String, Failure)>,
        lifetime: Lifetime,
        meters: Arc<Meters>,
    ) -> Arc<Self> {
        let ((loaded, drivers), replays) = (Default::default(), Arc::new(Semaphore::new(REPLAYS)));
        let processor = Arc::new(Processor::new(config.machine.clone()));
        Arc::new(Self { store, cluster, config, loaded, processor, replays, failures, lifetime, drivers, meters })
    }

    /// Stores a new, paused room. It is not loaded until someone asks for it.
    pub async fn create(&self, moment: Moment, request: Option<String>) -> Result<RoomRecord, Refusal> {
        let (room, checkpoint) = off_thread(move || new_room(secret::id(), None, moment)).await;
        Ok(self.store.create_room(room, request.as_deref(), &checkpoint).await?)
    }

    /// While the store cannot be read, a loaded room is still found, so that it can be watched and downloaded.
    pub async fn find(&self, room: &str) -> Result<RoomRecord, Refusal> {
        let found = if secret::is_id(room) { self.store.room(room).await } else { Ok(None) };
        let known = || self.loaded.lock().get(room)?.shared.record.borrow().clone();
        found.or_else(|error| known().map(Some).ok_or(error))?.ok_or_else(no_such_room)
    }

    /// Replaces the keys of `roles`. Whoever is in the room on one of the old ones is sent away.
    pub async fn rotate(&self, room: &str, roles: &[Role]) -> Result<Keys, Refusal> {
        let new = secret::keys();
        let keys = new.by_role().map(|(role, key)| roles.contains(&role).then_some(key));
        let record = self.store.set_keys(room, keys).await?;
        self.announce(room, record.clone());
        Ok(record.ok_or_else(no_such_room)?.keys)
    }

    pub async fn delete(&self, room: &str) -> Result<(), Refusal> {
        self.store.delete_room(room).await?;
        self.announce(room, None);
        Ok(())
    }

    /// Tells those in a room what the store now says of it.
    pub fn announce(&self, room: &str, record: Option<RoomRecord>) {
        if let Some(handle) = self.loaded.lock().get(room) {
            handle.shared.record.send_replace(record);
        }
    }

    /// The way to a room that someone has been admitted to.
    pub fn handle(self: &Arc<Self>, room: &str) -> Handle {
        let mut loaded = self.loaded.lock();
        let start = || {
            let (letters, receiver) = mpsc::channel(MAILBOX);
            let handle = Handle::new(letters, self.config.limits.command_rate);
            self.drivers.spawn(Driver::new(self.clone(), room.to_owned(), receiver, handle.shared.clone()).run());
            handle
        };
        loaded.entry(room.to_owned()).or_insert_with(start).clone()
    }

    /// Takes a room out of the register if nobody has a way to it and no letter waits. Handles are made only under the
    /// lock or from other handles, so none can appear meanwhile.
    fn retire(&self, room: &str, letters: &mpsc::Receiver<Letter>) -> bool {
        let mut loaded = self.loaded.lock();
        letters.sender_strong_count() == 1 && letters.is_empty() && loaded.remove(room).is_some()
    }

    /// Whether a room is loaded here, or about to be.
    pub fn is_wanted(&self, room: &str) -> bool {
        self.loaded.lock().contains_key(room)
    }

    /// The rooms that this node has claimed and loaded, with their epochs.
    pub fn epochs(&self) -> HashMap<String, i64> {
        let epoch = |(room, handle): (&String, &Handle)| (room.clone(), handle.shared.epoch.load(Relaxed));
        self.loaded.lock().iter().map(epoch).filter(|&(_, epoch)| epoch != 0).collect()
    }

    /// Sends a room's members away and drops it, if it is still in `epoch`.
    pub fn disown(&self, room: &str, epoch: i64) {
        self.loaded.lock().get(room).inspect(|handle| handle.disown(epoch));
    }

    /// How many rooms need more than a light share of the processor.
    pub fn heavy(&self) -> usize {
        self.processor.heavy_rooms()
    }

    pub fn loaded_ids(&self) -> Vec<String> {
        self.loaded.lock().keys().cloned().collect()
    }

    /// Once the server is stopping: waits until every room is saved and closed.
    pub async fn closed(&self) {
        self.drivers.close();
        self.drivers.wait().await;
    }
}
