//! What a node does all the time: renew its lease, and bring what it believes in line with the database.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Cluster;
use crate::app::App;
use crate::store::StoreError;

/// So many renewals fit in a lease.
const RENEWALS: u32 = 8;
/// A heavy room counts for so many light ones.
const HEAVY: i64 = 50;
/// How soon a change to a class reaches its pupils on other nodes.
const CLASS_POLL: Duration = Duration::from_millis(200);

/// Runs until the server stops.
pub async fn keep_lease(app: Arc<App>, cluster: Arc<Cluster>) {
    let (length, mut unused, mut was_well) = (cluster.leases.length, HashMap::new(), true);
    loop {
        let beat = timeout(length, cluster.beat(&app, &mut unused)).await;
        let beat = beat.map_err(|late| late.to_string()).and_then(|beat| beat.map_err(|error| error.to_string()));
        match (std::mem::replace(&mut was_well, beat.is_ok()), beat) {
            (true, Err(error)) => tracing::error!(error, "cannot renew this node's lease"),
            (false, Ok(())) => tracing::info!("the lease is renewed again"),
            _ => {}
        }
        sleep(length / RENEWALS).await;
    }
}

/// Runs until the server stops.
pub async fn follow_classes(app: Arc<App>) {
    loop {
        _ = timeout(Duration::from_secs(10), app.classes.catch_up()).await;
        sleep(CLASS_POLL).await;
    }
}

impl Cluster {
    /// Makes this node one that rooms are given to.
    pub async fn enter(&self) -> Result<(), StoreError> {
        self.leases.succeed(&self.url).await?;
        self.leases.renew(&self.url, Some(0)).await?;
        tracing::info!(node = self.leases.node, url = self.url, "joined the other nodes");
        Ok(())
    }

    /// Makes it one that they no longer are.
    pub async fn drain(&self) {
        self.draining.store(true, Relaxed);
        // Without the database there is nobody to hand over to, and no reason to wait.
        _ = timeout(Duration::from_millis(500), self.leases.renew(&self.url, None)).await;
    }

    /// `unused` has the rooms that were held but not loaded at the last beat, with their epochs.
    async fn beat(&self, app: &App, unused: &mut HashMap<String, i64>) -> Result<(), StoreError> {
        let burden = (!self.draining.load(Relaxed)).then(|| HEAVY * app.rooms.heavy() as i64);
        self.leases.renew(&self.url, burden).await?;

        // In this order, so that a room that is claimed meanwhile is not taken for a lost one.
        let running = app.rooms.epochs();
        let mut held = self.leases.held().await?;
        for (room, &epoch) in running.iter().filter(|&(room, epoch)| held.get(room) != Some(epoch)) {
            app.rooms.disown(room, epoch);
        }

        let live = self.leases.live_nodes().await?;
        self.peers.lock().extract_if(|id, _| !live.contains(id)).for_each(|(_, peer)| peer.lapsed.cancel());

        held.retain(|room, _| !app.rooms.is_wanted(room));
        let idle: Vec<_> = held.extract_if(|room, epoch| unused.get(room) == Some(epoch)).collect();
        *unused = held;
        // Apart from the beat, which must not wait for however many there are.
        let leases = self.leases.clone();
        app.lifetime.spawn(async move {
            for (room, epoch) in idle {
                leases.release(&room, epoch).await.ok()?;
            }
            Some(())
        });
        Ok(())
    }
}
