//! What a node does all the time: renew its lease, and bring what it believes in line with the database.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Cluster;
use crate::rooms::Rooms;
use crate::runtime::TaskGroup;
use crate::store::StoreError;

/// So many renewals fit in a lease.
const RENEWALS: u32 = 8;
/// A heavy room counts for so many light ones.
const HEAVY: i64 = 50;

impl Cluster {
    /// Renews the lease periodically, and never returns. Only a change between success and failure is logged.
    pub async fn keep_lease(self: Arc<Self>, rooms: Arc<Rooms>, tasks: TaskGroup) {
        let mut unused = HashMap::new();
        let mut was_renewed = true;
        loop {
            let error = match timeout(self.leases.length, self.heartbeat(&rooms, &tasks, &mut unused)).await {
                Ok(result) => result.err().map(|error| error.to_string()),
                Err(elapsed) => Some(elapsed.to_string()),
            };
            match &error {
                Some(error) if was_renewed => tracing::error!(error, "cannot renew this node's lease"),
                None if !was_renewed => tracing::info!("the lease is renewed again"),
                _ => {}
            }
            was_renewed = error.is_none();
            sleep(self.leases.length / RENEWALS).await;
        }
    }

    /// Makes this node one that rooms are given to.
    pub async fn register(&self) -> Result<(), StoreError> {
        self.leases.replace_node_at(&self.url).await?;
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
    async fn heartbeat(
        &self,
        rooms: &Rooms,
        tasks: &TaskGroup,
        unused: &mut HashMap<String, i64>,
    ) -> Result<(), StoreError> {
        let load = (!self.draining.load(Relaxed)).then(|| HEAVY * rooms.heavy() as i64);
        self.leases.renew(&self.url, load).await?;

        // In this order, so that a room that is claimed meanwhile is not taken for a lost one.
        let running = rooms.epochs();
        let mut held = self.leases.held().await?;
        for (room, &epoch) in running.iter().filter(|&(room, epoch)| held.get(room) != Some(epoch)) {
            rooms.disown(room, epoch);
        }

        let live = self.leases.live_nodes().await?;
        self.peers.lock().extract_if(|id, _| !live.contains(id)).for_each(|(_, peer)| peer.lease_expired.cancel());

        held.retain(|room, _| !rooms.is_registered(room));
        let idle: Vec<_> = held.extract_if(|room, epoch| unused.get(room) == Some(epoch)).collect();
        *unused = held;
        // Apart from the beat, which must not wait for however many there are.
        let leases = self.leases.clone();
        tasks.spawn(async move {
            for (room, epoch) in idle {
                leases.release(&room, epoch).await.ok()?;
            }
            Some(())
        });
        Ok(())
    }
}
