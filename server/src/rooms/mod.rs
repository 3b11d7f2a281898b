//! The rooms that run on this node: the registry of loaded rooms, and the task that drives each. The registry's lock is
//! held only for lookups, and never during a room's turn.

mod codec;
mod copies;
mod cpu_share;
mod driver;
mod footage;
mod handle;
mod history;
mod loaded_room;
mod message;
mod overload;
mod pages;
mod replay_time;
mod ticks;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use copies::Copies;
pub use copies::CopyPermit;
use cpu_share::CpuPool;
use driver::Driver;
pub use footage::SECOND;
pub use handle::RoomHandle;
pub use message::RoomMessage;
use parking_lot::Mutex;
use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Refusal, Role};
use springroom_room::{Moment, Observer, StoredRoom};
use tokio::sync::mpsc;
use tokio_util::task::TaskTracker;

use crate::config::Config;
use crate::runtime::metrics::Metrics;
use crate::runtime::workers::WorkerPools;
use crate::runtime::{TaskGroup, off_thread, unix_millis};
use crate::security::secret;
use crate::store::{Addition, Blob, Payer, Quota, RoomRecord, Store};

/// How many messages may queue for a room before their senders wait.
const CHANNEL_CAPACITY: usize = 1024;

/// Makes the observers of the room with this id, each time that it is loaded. Through them a higher layer learns what
/// happens in rooms, without this one depending on it.
pub type MakeObservers = Box<dyn Fn(&str) -> Vec<Box<dyn Observer>> + Send + Sync>;

pub struct Rooms {
    store: Arc<Store>,
    config: Arc<Config>,
    loaded: Mutex<HashMap<String, RoomHandle>>,
    cpu: Arc<CpuPool>,
    copies: Arc<Copies>,
    quota: Arc<Quota>,
    workers: Arc<WorkerPools>,
    make_observers: MakeObservers,
    tasks: TaskGroup,
    drivers: TaskTracker,
    metrics: Arc<Metrics>,
}

pub fn no_such_room() -> Refusal {
    Code::NotFound.because("there is no such room on this server; check the link")
}

/// A new, paused room, as the store takes it.
pub fn new_room(id: String, class: Option<String>, room: StoredRoom) -> (RoomRecord, Blob) {
    (RoomRecord { id, keys: secret::keys(), class, created: unix_millis() }, Blob::encode(&room.checkpoint))
}

impl Rooms {
    pub fn new(
        store: Arc<Store>,
        quota: Arc<Quota>,
        config: Arc<Config>,
        workers: Arc<WorkerPools>,
        make_observers: MakeObservers,
        tasks: TaskGroup,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            loaded: Mutex::default(),
            cpu: Arc::new(CpuPool::new(config.machine.clone())),
            copies: Arc::new(Copies::new(&config)),
            config,
            quota,
            workers,
            make_observers,
            tasks,
            drivers: TaskTracker::new(),
            metrics,
        })
    }

    pub fn quota(&self) -> &Quota {
        &self.quota
    }

    /// Stores a new, paused room. It is not loaded until someone asks for it.
    pub async fn create(&self, moment: Moment, payer: Payer) -> Result<RoomRecord, Refusal> {
        let (room, checkpoint) = off_thread(move || new_room(secret::id(), None, StoredRoom::new(moment))).await;
        let _grant = self.quota.grant(payer, Addition::Rooms, checkpoint.data.len()).await?;
        Ok(self.store.create_room(room, &checkpoint).await?)
    }

    /// While the store cannot be read, a loaded room is still found, so that it can be watched and downloaded.
    pub async fn find(&self, room: &str) -> Result<RoomRecord, Refusal> {
        let found = if secret::is_id(room) { self.store.room(room).await } else { Ok(None) };
        let known = || self.loaded.lock().get(room)?.shared.record.borrow().clone();
        found.or_else(|error| known().map(Some).ok_or(error))?.ok_or_else(no_such_room)
    }

    /// Replaces the keys of `roles`, and disconnects the members who joined with the old ones.
    pub async fn rotate(&self, room: &str, roles: &[Role]) -> Result<Keys, Refusal> {
        let new = secret::keys();
        let keys = new.by_role().map(|(role, key)| roles.contains(&role).then_some(key));
        let record = self.store.set_keys(room, keys).await?;
        self.publish_record(room, record.clone());
        Ok(record.ok_or_else(no_such_room)?.keys)
    }

    /// It must be run to completion, or the room's sessions may not be told.
    pub async fn delete(&self, room: &str) -> Result<(), Refusal> {
        let deleted = self.store.delete_room_untidily(room).await?;
        self.publish_record(room, None);
        deleted.tidy().await;
        Ok(())
    }

    /// Tells a room's sessions its new stored record, or `None` if it has been deleted.
    pub fn publish_record(&self, room: &str, record: Option<RoomRecord>) {
        if let Some(handle) = self.loaded.lock().get(room) {
            handle.shared.record.send_replace(record);
        }
    }

    /// A handle to a room, whose task is started if need be. The caller must have checked a key.
    pub fn handle(self: &Arc<Self>, room: &str) -> RoomHandle {
        let mut loaded = self.loaded.lock();
        let start = || {
            let (messages, receiver) = mpsc::channel(CHANNEL_CAPACITY);
            let handle = RoomHandle::new(messages, self.config.limits.command_rate);
            self.drivers.spawn(Driver::new(self.clone(), room.to_owned(), receiver, handle.shared.clone()).run());
            handle
        };
        loaded.entry(room.to_owned()).or_insert_with(start).clone()
    }

    /// Removes a room from the registry if it has no other handles and no queued messages. Handles are made only under
    /// the lock or by cloning, so none can appear meanwhile.
    fn retire(&self, room: &str, messages: &mpsc::Receiver<RoomMessage>) -> bool {
        let mut loaded = self.loaded.lock();
        messages.sender_strong_count() == 1 && messages.is_empty() && loaded.remove(room).is_some()
    }

    /// Whether a room is loaded here, or about to be.
    pub fn is_registered(&self, room: &str) -> bool {
        self.loaded.lock().contains_key(room)
    }

    /// The rooms that this node has claimed and loaded, with their epochs.
    pub fn epochs(&self) -> HashMap<String, i64> {
        let epoch = |(room, handle): (&String, &RoomHandle)| (room.clone(), handle.shared.epoch.load(Relaxed));
        self.loaded.lock().iter().map(epoch).filter(|&(_, epoch)| epoch != 0).collect()
    }

    /// Disconnects a room's members and unloads it, if it is still in `epoch`.
    pub fn disown(&self, room: &str, epoch: i64) {
        if let Some(handle) = self.loaded.lock().get(room) {
            handle.disown(epoch);
        }
    }

    /// How many rooms need more than a light share of the processor.
    pub fn heavy(&self) -> usize {
        self.cpu.heavy_rooms()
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
