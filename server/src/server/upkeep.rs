//! Looking after the store in the background.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::rooms::Rooms;
use crate::runtime::metrics::Metrics;
use crate::store::{Quota, Store};

const INTERVAL: Duration = Duration::from_secs(1);
/// A measurement that takes long is followed by a pause this many times as long.
const REST_AFTER_MEASURING: u32 = 20;

/// Measures what is stored and tidies it, and never returns. What fails is tried again in the next round, and requests
/// report a store that is failing.
pub async fn run(store: Arc<Store>, quota: Arc<Quota>, rooms: Arc<Rooms>, metrics: Arc<Metrics>) {
    loop {
        let began = Instant::now();
        if let Ok(bytes) = quota.measure().await {
            metrics.stored_bytes.set(bytes as f64);
        }
        sleep((began.elapsed() * REST_AFTER_MEASURING).clamp(INTERVAL, 60 * INTERVAL)).await;
        if let Err(error) = store.tidy(rooms.loaded_ids().is_empty()).await {
            tracing::debug!(%error, "cannot tidy the database");
        }
    }
}
