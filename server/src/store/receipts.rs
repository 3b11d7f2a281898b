//! Receipts, by which a write that is sent twice happens once.
//!
//! A receipt goes into the transaction of its write, so no crash can part the two. Its primary key decides between
//! attempts that run at once, on one node or on several. It reaches that transaction as a task-local value: the write
//! only has to end with [`commit`], and the layers between need not know of it.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use sqlx::{query, query_as};
use tokio::sync::Notify;

use super::deleting::Statement;
use super::pool::Transaction;
use super::{Blob, Store, StoreError};
use crate::runtime::unix_millis;

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);
/// How long a receipt is kept, in milliseconds.
pub(crate) const LIFETIME: i64 = 86_400_000;
/// The same for one that holds the only key to something that may hold work. Its owner may not be back for weeks.
const ONLY_KEY_LIFETIME: i64 = 30 * LIFETIME;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Receipt {
    /// What the attempts of one write have in common.
    pub id: String,
    /// A digest of what was asked.
    pub request: String,
    /// Milliseconds since 1970.
    pub expires: i64,
    /// What a repeat is answered from.
    pub outcome: Blob,
}

/// What came of an attempt at a write.
pub enum Attempted<T> {
    /// The work ended, having stored the receipt.
    Recorded(T),
    /// The work ended, and never came to store the receipt.
    Unrecorded(T),
    /// Another attempt stored the receipt first. This one was stopped, and its transaction rolled back.
    Overtaken,
}

struct Attempt {
    /// Taken by the first transaction that commits.
    receipt: Mutex<Option<Receipt>>,
    overtaken: Notify,
}

tokio::task_local! {
    static ATTEMPT: Arc<Attempt>;
}

/// Runs `work`, whose first write also stores `receipt`.
pub async fn attempt<T>(receipt: Receipt, work: impl Future<Output = T>) -> Attempted<T> {
    let attempt = Arc::new(Attempt { receipt: Mutex::new(Some(receipt)), overtaken: Notify::new() });
    tokio::select! {
        () = attempt.overtaken.notified() => Attempted::Overtaken,
        result = ATTEMPT.scope(attempt.clone(), work) => {
            if attempt.receipt.lock().is_none() { Attempted::Recorded(result) } else { Attempted::Unrecorded(result) }
        }
    }
}

/// Says what the coming write gives its caller, for a write that gives anything. It must be short.
pub fn note_outcome(outcome: &impl Serialize) {
    _ = ATTEMPT.try_with(|attempt| {
        if let Some(receipt) = attempt.receipt.lock().as_mut() {
            receipt.outcome = Blob::encode(outcome);
        }
    });
}

/// Says whether the outcome holds the only key to something that may hold work, and so must be kept for longer.
pub(crate) fn note_only_key(holds_one: bool) {
    _ = ATTEMPT.try_with(|attempt| {
        if let Some(receipt) = attempt.receipt.lock().as_mut() {
            receipt.expires = unix_millis() + if holds_one { ONLY_KEY_LIFETIME } else { LIFETIME };
        }
    });
}

/// Commits a write, with the receipt of the request that asked for it, if there is one. A receipt that names a `room`
/// is deleted with it.
pub(super) async fn commit(mut transaction: Transaction, room: Option<&str>) -> Result<(), StoreError> {
    let insert = waiting(room);
    spend();
    if let Some(insert) = insert
        && insert.execute(&mut *transaction).await?.rows_affected() == 0
    {
        drop(transaction);
        return overtaken().await;
    }
    Ok(transaction.commit().await?)
}

/// The statement that stores the request's receipt, if it has one that is not yet [spent](spend). If it changes no row,
/// the attempt is [`overtaken`].
pub(super) fn waiting(room: Option<&str>) -> Option<Statement<'static>> {
    ATTEMPT.try_with(|attempt| Some(insertion(attempt.receipt.lock().clone()?, room))).ok()?
}

pub(super) fn spend() {
    _ = ATTEMPT.try_with(|attempt| attempt.receipt.lock().take());
}

/// Stops the attempt, which rolls its transaction back.
pub(super) async fn overtaken<T>() -> T {
    ATTEMPT.with(|attempt| attempt.overtaken.notify_one());
    pending().await
}

/// It changes no row if there is such a receipt already, and it has not expired.
fn insertion(receipt: Receipt, room: Option<&str>) -> Statement<'static> {
    let insert = query(
        "INSERT INTO receipts (id, request, room, expires_at, format, data) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET request = excluded.request, room = excluded.room,
         expires_at = excluded.expires_at, format = excluded.format, data = excluded.data
         WHERE receipts.expires_at <= $7",
    );
    let insert = insert.bind(receipt.id).bind(receipt.request).bind(room.map(str::to_owned)).bind(receipt.expires);
    insert.bind(receipt.outcome.format).bind(receipt.outcome.data).bind(unix_millis())
}

#[doc(hidden)]
impl Store {
    pub async fn receipt(&self, id: &str) -> Result<Option<Receipt>, StoreError> {
        let found =
            query_as("SELECT request, expires_at, format, data FROM receipts WHERE id = $1 AND expires_at > $2");
        let found = found.bind(id).bind(unix_millis()).fetch_optional(&self.readers).await?;
        Ok(found.map(|(request, expires, format, data)| Receipt {
            id: id.into(),
            request,
            expires,
            outcome: Blob { format, data },
        }))
    }

    /// Stores the receipt of a request that had nothing to write. An earlier one stays.
    pub async fn add_receipt(&self, receipt: &Receipt) -> Result<(), StoreError> {
        let mut transaction = self.writers.begin().await?;
        insertion(receipt.clone(), None).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Deletes the receipts that have expired, and all but the `most` that have longest to go.
    pub async fn trim_receipts(&self, most: u32) -> Result<(), StoreError> {
        let trim = query(
            "DELETE FROM receipts WHERE expires_at <= $1
             OR expires_at <= (SELECT expires_at FROM receipts ORDER BY expires_at DESC LIMIT 1 OFFSET $2)",
        );
        trim.bind(unix_millis()).bind(i64::from(most)).execute(&self.writers).await?;
        Ok(())
    }

    /// Trims the receipts periodically, and never returns.
    pub async fn keep_trimming_receipts(self: Arc<Self>, most: u32) {
        loop {
            if let Err(error) = self.trim_receipts(most).await {
                tracing::warn!(%error, "cannot delete old receipts; it will be tried again");
            }
            tokio::time::sleep(SWEEP_INTERVAL).await;
        }
    }
}
