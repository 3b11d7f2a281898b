//! Persistent storage for rooms, classes and the library. A [`Store`] keeps blobs, and knows nothing of what is in
//! them. Programs that embed the server only open and close one.
//!
//! Each write is atomic, and durable by the time that it returns. The statements are those that SQLite and PostgreSQL
//! have in common.

mod answers;
mod backup;
mod blob;
mod classes;
mod copy;
mod deleting;
mod expiry;
mod group_commit;
mod journal;
mod leases;
mod library;
mod library_lessons;
mod migrations;
mod pages;
mod pool;
mod postgres;
mod quota;
#[doc(hidden)]
pub mod receipts;
mod reserve;
mod rooms;
mod sqlite;
mod timed;
mod usage;
mod versions;

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use answers::{AnswerRow, AnswerVersions, AnswersWrite, PupilState};
#[doc(hidden)]
pub use backup::{BackupError, back_up, is_unfinished_backup};
#[doc(hidden)]
pub use blob::{Blob, DecodeError};
#[doc(hidden)]
pub use classes::{ClassWrite, PagesWrite, ResultsWrite, RowChanges, StoredClass};
#[doc(hidden)]
pub use copy::CopyError;
pub use journal::Retention;
#[doc(hidden)]
pub use journal::{Row, Rows, Write, Written};
#[doc(hidden)]
pub use leases::{Leases, Node, Owner};
#[doc(hidden)]
pub use library::{LibraryContents, LibraryEntry};
pub use library_lessons::LessonContents;
#[doc(hidden)]
pub use pages::{LessonWrite, StoredBookmark};
use pool::Pool;
pub use quota::StorageLimits;
pub(crate) use quota::{Addition, Payer, Quota};
#[doc(hidden)]
pub use rooms::RoomRecord;
use springroom_protocol::{Code, Refusal};
use sqlx::migrate::MigrateError;

pub struct Store {
    writers: Pool,
    readers: Pool,
    /// The data folder's lock file, held while the store is open. Two servers on one folder would each believe that
    /// they own a room.
    lock: Option<File>,
    leases: Option<Arc<Leases>>,
    /// `None` for a shared store.
    upkeep: Option<deleting::Upkeep>,
    /// Whether the latest commit of any room failed for lack of space.
    commit_found_disk_full: AtomicBool,
    group_commit: group_commit::GroupCommit,
}

/// The database's own error.
type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error(
        "cannot write to the data folder {0}: {1}; make it and its files yours to write, or choose another with --data DIR"
    )]
    Folder(PathBuf, io::Error),
    #[error("another Springroom is using the data folder {0}; stop it, or choose another folder with --data DIR")]
    InUse(PathBuf),
    #[error("the database {0} was written by a newer Springroom; update this one")]
    Newer(String),
    #[error("cannot open the database {0}: {1}; put a backup in its place, or choose another folder with --data DIR")]
    Damaged(PathBuf, Cause),
    #[error("--database must be a URL such as postgres://USER:PASSWORD@HOST/NAME")]
    NotPostgres,
    #[error("cannot open the database {0}: {1}")]
    Database(String, Cause),
}

impl OpenError {
    fn migrating(database: &str, error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer(database.into()),
            other => Self::Database(database.into(), other.into()),
        }
    }
}

/// The store could not do what was asked. A write may or may not have happened, but not in part.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
#[doc(hidden)]
pub struct StoreError(#[from] sqlx::Error);

impl StoreError {
    fn is_disk_full(&self) -> bool {
        // SQLITE_FULL; SQLITE_IOERR_WRITE and SQLITE_IOERR_SHMSIZE, as a user's quota gives; PostgreSQL's `disk_full`.
        const CODES: [&str; 4] = ["13", "778", "4874", "53100"];
        self.0.as_database_error().and_then(|error| error.code()).is_some_and(|code| CODES.contains(&&*code))
    }
}

pub(crate) fn disk_full() -> Refusal {
    Code::Unavailable
        .because("the server's disk is full; deleting rooms, classes or versions still works, and makes space")
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        if error.is_disk_full() {
            return disk_full();
        }
        Code::Unavailable.because("the server cannot use its storage just now; try again")
    }
}

impl Store {
    /// How long a node's lease lasts, unless the operator says otherwise.
    pub const LEASE: Duration = Duration::from_secs(5);

    /// `None` for the embedded store, which has one server.
    #[doc(hidden)]
    pub fn leases(&self) -> Option<&Arc<Leases>> {
        self.leases.as_ref()
    }

    /// Waits for writes in progress, and closes the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.close().await;
        if let Some(leases) = &self.leases {
            leases.renewals.close().await;
        }
        // If this fails, the lock is released when the file is closed.
        if let Some(lock) = &self.lock {
            _ = lock.unlock();
        }
    }
}
