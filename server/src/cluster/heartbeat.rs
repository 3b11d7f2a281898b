//! A node's heartbeat: it renews its lease, drops the rooms that it has lost, and releases those that it no longer
//! uses.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::Cluster;
use crate::rooms::Rooms;
use crate::runtime::TaskGroup;
use crate::store::StoreError;

/// How many times a lease is renewed within its length.
const RENEWALS: u32 = 8;
/// The weight of a heavy room in a node's load, where a light room weighs 1.
const HEAVY: i64 = 50;

impl Cluster {
    /// Renews the lease periodically, and never returns. Only a change between success and failure is logged.
    pub async fn keep_lease(self: Arc<Self>, rooms: Arc<Rooms>, tasks: TaskGroup) {
        let mut unused = HashMap::new();
        let mut was_renewed = true;
        loop {
            let error = self.heartbeat(&rooms, &tasks, &mut unused).await.err();
            match &error {
                Some(error) if was_renewed => tracing::error!(%error, "cannot renew this node's lease"),
                None if !was_renewed => tracing::info!("the lease is renewed again"),
                _ => {}
            }
            was_renewed = error.is_none();
            sleep(self.leases.length / RENEWALS).await;
        }
    }

    /// Registers this node, so that rooms are assigned to it.
    pub async fn register(&self) -> Result<(), StoreError> {
        self.leases.replace_node_at(&self.url).await?;
        self.leases.renew(&self.url, Some(0)).await?;
        tracing::info!(node = self.leases.node, url = self.url, "joined the other nodes");
        Ok(())
    }

    /// Stops new rooms from being assigned to this node.
    pub async fn drain(&self) {
        self.draining.store(true, Relaxed);
        // Without the database there is nobody to hand over to, and no reason to wait.
        _ = timeout(Duration::from_millis(500), self.leases.renew(&self.url, None)).await;
    }

    /// `unused` has the rooms that were owned but not loaded at the last heartbeat, with their epochs.
    async fn heartbeat(
        &self,
        rooms: &Rooms,
        tasks: &TaskGroup,
        unused: &mut HashMap<String, i64>,
    ) -> Result<(), StoreError> {
        let load = (!self.draining.load(Relaxed)).then(|| HEAVY * rooms.heavy() as i64);
        self.leases.renew(&self.url, load).await?;

        // Read the local epochs first. Otherwise a room claimed between the two reads would look lost.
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
        // On a task of its own, so that releasing many rooms cannot delay the next renewal.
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
