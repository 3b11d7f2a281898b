//! Stores the progress of many running rooms in one SQLite transaction.
//!
//! Each running room adds to its journal once a second. SQLite has one writer, and waits for the disk at each commit, so
//! the rooms that are waiting share that wait. PostgreSQL does the same by itself.

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::journal::write_in;
use super::{Retention, Store, StoreError, Write, Written};

/// The most rooms in one transaction, so that an edit does not wait long behind it.
const LARGEST_GROUP: usize = 32;

struct Waiting {
    room: String,
    epoch: i64,
    write: Write,
    reply: oneshot::Sender<Written>,
}

#[derive(Default)]
pub struct GroupCommit {
    waiting: Mutex<Vec<Waiting>>,
    /// Held by the room that is writing for a group.
    leader: tokio::sync::Mutex<()>,
}

impl Store {
    /// `None` if the group's transaction failed, which may be another room's fault. The room must then write alone.
    pub(super) async fn write_in_group(
        &self,
        room: &str,
        epoch: i64,
        write: &Write,
        keep: Retention,
    ) -> Option<Result<Written, StoreError>> {
        let GroupCommit { waiting, leader } = &self.group_commit;
        let (reply, mut answer) = oneshot::channel();
        waiting.lock().push(Waiting { room: room.into(), epoch, write: write.clone(), reply });
        loop {
            let _leading = tokio::select! {
                biased;
                written = &mut answer => return written.ok().map(Ok),
                leading = leader.lock() => leading,
            };
            let group: Vec<_> = {
                let mut waiting = waiting.lock();
                waiting.retain(|it| !it.reply.is_closed());
                let count = waiting.len().min(LARGEST_GROUP);
                waiting.drain(..count).collect()
            };
            match self.write_group(&group, keep).await {
                Ok(results) => group.into_iter().zip(results).for_each(|(it, written)| _ = it.reply.send(written)),
                Err(error) if matches!(&group[..], [only] if only.room == room) => return Some(Err(error)),
                Err(_) => {}
            }
        }
    }

    async fn write_group(&self, group: &[Waiting], keep: Retention) -> Result<Vec<Written>, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let mut results = Vec::new();
        for Waiting { room, epoch, write, .. } in group {
            results.push(write_in(&mut transaction, room, *epoch, write, keep).await?);
        }
        transaction.commit().await?;
        Ok(results)
    }
}
