//! Classes that are only for trying a lesson out, and that the server deletes by itself.

use std::sync::Arc;
use std::time::Duration;

use springroom_protocol::{Code, Refusal};
use tokio::time::sleep;

use super::Classes;
use crate::runtime::unix_millis;

/// How long a trial class lasts, in milliseconds.
pub const TRIAL_LENGTH: i64 = 6 * 60 * 60 * 1000;
const SWEEP_INTERVAL: Duration = Duration::from_secs(600);

impl Classes {
    /// Deletes the trial classes whose time is up, and never returns.
    pub async fn keep_ending_trials(self: Arc<Self>) {
        loop {
            if let Err(error) = self.end_trials().await {
                tracing::debug!(%error, "cannot delete the trial classes that have ended; it will be tried again");
            }
            sleep(SWEEP_INTERVAL).await;
        }
    }

    async fn end_trials(&self) -> Result<(), Refusal> {
        let mut result = Ok(());
        for id in self.store.expired_trials(unix_millis()).await? {
            let deleted = async { self.delete_cached(&*self.find(&id).await?).await }.await;
            // One that cannot be deleted does not keep the others.
            if deleted.as_ref().is_err_and(|refusal| refusal.code != Code::NotFound) {
                result = deleted;
            }
        }
        result
    }
}
