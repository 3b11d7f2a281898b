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
        for id in self.store.expired_trials(unix_millis()).await? {
            match self.find(&id).await {
                Ok(cached) => self.delete_cached(&cached).await?,
                Err(refusal) if refusal.code == Code::NotFound => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(())
    }
}
