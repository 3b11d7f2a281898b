//! Where rooms and classes last. A [`Store`] keeps [`Blob`]s, and knows nothing of what is in them.
//!
//! Each write is atomic, and durable by the time that it returns. The statements are those that SQLite and PostgreSQL
//! have in common.

mod blob;
mod classes;
mod journal;
mod library;
mod rooms;
mod sqlite;
mod versions;

use std::fs::File;

pub use blob::{Blob, DecodeError};
pub use classes::ClassWrite;
pub use journal::{Retention, Row, Rows, Write, Written};
pub use library::{Contents, Shelved};
pub use rooms::RoomRecord;
use springroom_protocol::{Code, Refusal};
pub use sqlite::OpenError;
use sqlx::AnyPool;

pub struct Store {
    writers: AnyPool,
    readers: AnyPool,
    /// The data folder's, held for as long as the store is open. Two servers would each believe that they own a room.
    lock: Option<File>,
}

/// The store could not do what was asked. A write may or may not have happened, but not in part.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(#[from] sqlx::Error);

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        Code::Unavailable.because("the server cannot use its storage just now, so nothing was changed; try again")
    }
}

impl Store {
    /// Waits for writes in progress, and lets go of the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
        // Failing that, the lock goes when the file is closed.
        self.lock.iter().for_each(|lock| _ = lock.unlock());
    }
}
