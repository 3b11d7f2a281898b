//! Where rooms last. A [`Store`] keeps rows of bytes, and knows nothing of what is in them.

pub(crate) mod codec;
mod sqlite;

use async_trait::async_trait;
use springroom_protocol::http::Keys;
use springroom_protocol::{Code, Refusal};
pub use sqlite::{OpenError, Sqlite};

/// A checkpoint or a journal entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// For an entry, how many came before it. For a checkpoint, how many it covers.
    pub position: i64,
    /// The version of the encoding of `data`.
    pub format: i64,
    pub data: Vec<u8>,
}

/// A room's id and keys.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoomKeys {
    pub id: String,
    pub keys: Keys,
}

/// The store could not do what was asked. A write may or may not have happened, but not in part.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(#[from] pub Box<dyn std::error::Error + Send + Sync>);

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        Code::Unavailable.because("the server cannot reach its storage just now; try again")
    }
}

/// Each write is atomic, and durable by the time that it returns.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Stores a new room, and returns it. If a room was made with the same `request` in the last day, returns that one
    /// instead.
    async fn create(&self, room: RoomKeys, request: Option<&str>, checkpoint: Row) -> Result<RoomKeys, StoreError>;

    async fn keys(&self, room: &str) -> Result<Option<Keys>, StoreError>;

    /// The room's checkpoint and its journal, in order, as they were at one moment.
    async fn load(&self, room: &str) -> Result<Option<(Row, Vec<Row>)>, StoreError>;

    async fn append(&self, room: &str, entries: Vec<Row>) -> Result<(), StoreError>;

    /// Replaces the room's checkpoint, and empties its journal.
    async fn checkpoint(&self, room: &str, checkpoint: Row) -> Result<(), StoreError>;

    /// Waits for writes in progress, and lets go of the database.
    async fn close(&self);
}
