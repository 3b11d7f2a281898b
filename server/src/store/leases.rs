//! Which node runs which room. All of it is decided by PostgreSQL, on its own clock.
//!
//! A node renews one lease for all its rooms. A room whose owner's lease has run out can be given to another node. That
//! raises the room's epoch, which every write to its journal checks.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sqlx::{query, query_as, query_scalar};

use super::StoreError;
use super::pool::Pool;

/// One node's access to the lease tables.
pub struct Leases {
    /// This node's id, which is new at each start.
    pub node: String,
    /// The secret with which the nodes of this database authenticate each other.
    pub secret: String,
    pub length: Duration,
    pub(super) pool: Pool,
    pub(super) renewals: Pool,
    /// When the last renewal that succeeded was sent.
    pub(super) renewed: Mutex<Option<Instant>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    pub id: String,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    Node(Node),
    Nobody,
    NoSuchRoom,
}

impl Leases {
    /// Ends the lease of any earlier node at `url`, which must be dead, and deletes nodes that are long gone.
    pub async fn replace_node_at(&self, url: &str) -> Result<(), StoreError> {
        let forget = query("DELETE FROM nodes WHERE (url = $2 AND id <> $1) OR renewed_at < now() - interval '1 day'");
        forget.bind(&self.node).bind(url).execute(&self.renewals).await?;
        Ok(())
    }

    /// Renews this node's lease, and reports its `load`. With `None`, it is assigned no more rooms.
    pub async fn renew(&self, url: &str, load: Option<i64>) -> Result<(), StoreError> {
        let sent = Instant::now();
        let renew = query(
            "INSERT INTO nodes (id, url, renewed_at, lease, burden) VALUES ($1, $2, now(), $3 * interval '1 ms', $4)
             ON CONFLICT (id) DO UPDATE SET renewed_at = excluded.renewed_at, burden = excluded.burden",
        );
        renew
            .bind(&self.node)
            .bind(url)
            .bind(self.length.as_millis() as i64)
            .bind(load)
            .execute(&self.renewals)
            .await?;
        *self.renewed.lock() = Some(sent);
        Ok(())
    }

    /// Whether this node's lease has yet to run out, by its own clock.
    pub fn is_current(&self) -> bool {
        self.renewed.lock().is_some_and(|sent| sent.elapsed() < self.length)
    }

    /// Ends this node's lease, and releases all its rooms.
    pub async fn resign(&self) -> Result<(), StoreError> {
        query("DELETE FROM nodes WHERE id = $1").bind(&self.node).execute(&self.renewals).await?;
        query("UPDATE rooms SET owner = NULL WHERE owner = $1").bind(&self.node).execute(&self.renewals).await?;
        Ok(())
    }

    pub async fn live_nodes(&self) -> Result<Vec<String>, StoreError> {
        Ok(query_scalar("SELECT id FROM live_nodes").fetch_all(&self.renewals).await?)
    }

    pub async fn live_node(&self, id: &str) -> Result<Option<Node>, StoreError> {
        let url = query_scalar("SELECT url FROM live_nodes WHERE id = $1").bind(id).fetch_optional(&self.pool).await?;
        Ok(url.map(|url| Node { id: id.into(), url }))
    }

    /// This node's rooms, with their epochs.
    pub async fn held(&self) -> Result<HashMap<String, i64>, StoreError> {
        let held = query_as("SELECT id, epoch FROM rooms WHERE owner = $1").bind(&self.node);
        Ok(held.fetch_all(&self.renewals).await?.into_iter().collect())
    }

    pub async fn owner(&self, room: &str) -> Result<Owner, StoreError> {
        let owner = query_as(
            "SELECT node.id, node.url FROM rooms LEFT JOIN live_nodes node ON node.id = owner WHERE rooms.id = $1",
        );
        Ok(match owner.bind(room).fetch_optional(&self.pool).await? {
            Some((Some(id), Some(url))) => Owner::Node(Node { id, url }),
            Some(_) => Owner::Nobody,
            None => Owner::NoSuchRoom,
        })
    }

    /// Gives a room that has no live owner to the node with the least to do. Returns whether it did.
    pub async fn assign(&self, room: &str) -> Result<bool, StoreError> {
        let assign = query(
            "UPDATE rooms SET owner = lightest.id, epoch = epoch + 1
             FROM (SELECT id FROM live_nodes node WHERE burden IS NOT NULL
                   ORDER BY burden + (SELECT count(*) FROM rooms WHERE owner = node.id), random() LIMIT 1) lightest
             WHERE rooms.id = $1 AND (owner IS NULL OR owner NOT IN (SELECT id FROM live_nodes))",
        );
        Ok(assign.bind(room).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Takes a room to load it, unless another live node has it, and returns its new epoch.
    pub async fn claim(&self, room: &str) -> Result<Option<i64>, StoreError> {
        let claim = query_scalar(
            "UPDATE rooms SET owner = $2, epoch = epoch + 1
             WHERE id = $1 AND (owner IS NULL OR owner = $2 OR owner NOT IN (SELECT id FROM live_nodes)) RETURNING epoch",
        );
        Ok(claim.bind(room).bind(&self.node).fetch_all(&self.pool).await?.pop())
    }

    /// Releases a room, unless it has been claimed again since `epoch`.
    pub async fn release(&self, room: &str, epoch: i64) -> Result<(), StoreError> {
        query("UPDATE rooms SET owner = NULL WHERE id = $1 AND epoch = $2")
            .bind(room)
            .bind(epoch)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// The versions of those of the classes `ids` that exist.
    pub async fn class_versions(&self, ids: &[&str]) -> Result<HashMap<String, i64>, StoreError> {
        let versions = query_as("SELECT id, version FROM classes WHERE id = ANY (string_to_array($1, ' '))");
        Ok(versions.bind(ids.join(" ")).fetch_all(&self.pool).await?.into_iter().collect())
    }
}
