//! Deleting rooms and classes that nobody has used for a long time, if the operator asks for that.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::RwLock;

use crate::rooms::Rooms;
use crate::runtime::unix_millis;
use crate::store::{Store, StoreError};

pub struct Expiry {
    after: Option<Duration>,
    /// Read-locked while a key is checked and write-locked by a sweep, so that no sweep deletes a room between the
    /// check of its key and the record of that use.
    sweep_lock: RwLock<()>,
    /// The rooms and classes opened since the last sweep. Viewing one writes nothing to the store, so it is noted here.
    used: Mutex<HashSet<String>>,
}

impl Expiry {
    pub fn new(after: Option<Duration>) -> Self {
        Self { after, sweep_lock: RwLock::default(), used: Mutex::default() }
    }

    /// Awaits the check of a key to the room or class `id`, and counts it as a use if the key is valid.
    pub async fn record_use<T, E>(&self, id: &str, check: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        if self.after.is_none() {
            return check.await;
        }
        let _guard = self.sweep_lock.read().await;
        let admitted = check.await?;
        self.used.lock().insert(id.into());
        Ok(admitted)
    }

    /// Sweeps periodically. Returns only if expiry is off.
    pub async fn keep_sweeping(self: Arc<Self>, store: Arc<Store>, rooms: Arc<Rooms>) {
        let Some(after) = self.after else { return };
        loop {
            match self.sweep(&store, &rooms, after).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::warn!(%error, "cannot delete what has expired; it will be tried again"),
            }
            tokio::time::sleep((after / 100).min(Duration::from_secs(600))).await;
        }
    }

    /// Deletes one small batch, since key checks wait for it. Returns whether it deleted anything.
    async fn sweep(&self, store: &Store, rooms: &Rooms, after: Duration) -> Result<bool, StoreError> {
        let _guard = self.sweep_lock.write().await;
        let in_use: Vec<_> = self.used.lock().iter().cloned().chain(rooms.loaded_ids()).collect();
        let before = unix_millis().saturating_sub(after.as_millis().try_into().unwrap_or(i64::MAX));
        let [rooms, classes] = store.expire(&in_use, before).await?;
        self.used.lock().clear();
        if rooms + classes > 0 {
            tracing::info!(rooms, classes, "deleted what had expired");
        }
        Ok(rooms + classes > 0)
    }
}
