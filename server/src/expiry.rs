//! Deleting rooms and classes that nobody has used for a long time, if the operator asks for that.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::RwLock;

use crate::app::App;
use crate::date;
use crate::store::StoreError;

pub struct Expiry {
    after: Option<Duration>,
    /// Shared while keys are checked, and held alone by a sweep. So whoever is let in is seen by the next sweep.
    door: RwLock<()>,
    /// The rooms and classes that a key has opened since the last sweep. Only looking at one stores nothing.
    opened: Mutex<HashSet<String>>,
}

impl Expiry {
    pub fn new(after: Option<Duration>) -> Self {
        Self { after, door: RwLock::default(), opened: Mutex::default() }
    }

    /// Awaits the check of a key to the room or class `id`. If the key is good, that counts as use.
    pub async fn entering<T, E>(&self, id: &str, check: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        if self.after.is_none() {
            return check.await;
        }
        let _door = self.door.read().await;
        check.await.inspect(|_| _ = self.opened.lock().insert(id.into()))
    }
}

/// Returns at once if nothing expires, and otherwise never.
pub async fn keep_sweeping(app: Arc<App>) {
    let Some(after) = app.expiry.after else { return };
    loop {
        match sweep(&app, after).await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => tracing::warn!(%error, "cannot delete what has expired; it will be tried again"),
        }
        tokio::time::sleep((after / 100).min(Duration::from_secs(600))).await;
    }
}

/// Deletes a few, so that nobody waits long. Returns whether there were any.
async fn sweep(app: &App, after: Duration) -> Result<bool, StoreError> {
    let _door = app.expiry.door.write().await;
    let in_use: Vec<_> = app.expiry.opened.lock().iter().cloned().chain(app.rooms.loaded_ids()).collect();
    let before = date().saturating_sub(after.as_millis().try_into().unwrap_or(i64::MAX));
    let [rooms, classes] = app.store.expire(&in_use, before).await?;
    app.expiry.opened.lock().clear();
    if rooms + classes > 0 {
        tracing::info!(rooms, classes, "deleted what had expired");
    }
    Ok(rooms + classes > 0)
}
