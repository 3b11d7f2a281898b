//! The embedded store: one SQLite file in the data folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use springroom_protocol::http::Keys;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{SqliteConnection, SqlitePool};

use super::{RoomKeys, Row, Store, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot write to the data folder {0}: {1}; choose another with --data DIR")]
    Folder(PathBuf, io::Error),
    #[error("another Springroom is using the data folder {0}; stop it, or choose another folder with --data DIR")]
    InUse(PathBuf),
    #[error("the database {0} was written by a newer Springroom; update this one")]
    Newer(PathBuf),
    #[error("cannot open the database {0}: {1}")]
    Database(PathBuf, sqlx::Error),
}

pub struct Sqlite {
    /// One connection, since SQLite has one writer. Rooms queue for it in turn rather than spin on a lock.
    writer: SqlitePool,
    readers: SqlitePool,
    /// Locked for as long as it is open. Two servers would each believe that they own a room.
    lock: File,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self(error.into())
    }
}

impl Sqlite {
    /// Opens the store in `folder`, making both if need be, and brings its tables up to date.
    pub async fn open(folder: &Path) -> Result<Self, OpenError> {
        let lock = lock(folder)?;
        let path = folder.join("springroom.sqlite");
        // Under WAL, only FULL makes a commit survive a power cut.
        let options = SqliteConnectOptions::new()
            .filename(&path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("journal_size_limit", "16777216");
        let failed = |error| OpenError::Database(path.clone(), error);
        let writer = SqlitePoolOptions::new().max_connections(1).connect_with(options.clone()).await.map_err(failed)?;
        sqlx::migrate!("migrations/sqlite").run(&writer).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => OpenError::Newer(path.clone()),
            other => failed(other.into()),
        })?;
        let readers = SqlitePoolOptions::new().max_connections(4).connect_with(options).await.map_err(failed)?;
        Ok(Self { writer, readers, lock })
    }
}

fn lock(folder: &Path) -> Result<File, OpenError> {
    let unusable = |error| OpenError::Folder(folder.into(), error);
    let mut builder = fs::DirBuilder::new();
    // The database holds every room's keys.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(unusable)?;
    let file = File::create(folder.join("springroom.lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

fn row((position, format, data): (i64, i64, Vec<u8>)) -> Row {
    Row { position, format, data }
}

async fn insert(
    connection: &mut SqliteConnection,
    statement: &'static str,
    room: &str,
    row: Row,
) -> Result<(), StoreError> {
    sqlx::query(statement).bind(room).bind(row.position).bind(row.format).bind(row.data).execute(connection).await?;
    Ok(())
}

const PUT_CHECKPOINT: &str = "INSERT OR REPLACE INTO checkpoints (room, position, format, data) VALUES (?, ?, ?, ?)";
const ADD_ENTRY: &str = "INSERT INTO journal (room, position, format, data) VALUES (?, ?, ?, ?)";

#[async_trait]
impl Store for Sqlite {
    async fn create(&self, room: RoomKeys, request: Option<&str>, checkpoint: Row) -> Result<RoomKeys, StoreError> {
        let mut transaction = self.writer.begin().await?;
        let earlier = sqlx::query_as(
            "SELECT id, host_key, edit_key, view_key FROM rooms WHERE request = ? AND created_at > unixepoch() - 86400",
        );
        if let Some((id, host, edit, view)) = earlier.bind(request).fetch_optional(&mut *transaction).await? {
            return Ok(RoomKeys { id, keys: Keys { host, edit, view } });
        }
        sqlx::query("INSERT INTO rooms (id, host_key, edit_key, view_key, created_at, request) VALUES (?, ?, ?, ?, unixepoch(), ?)")
            .bind(&room.id)
            .bind(&room.keys.host)
            .bind(&room.keys.edit)
            .bind(&room.keys.view)
            .bind(request)
            .execute(&mut *transaction)
            .await?;
        insert(&mut transaction, PUT_CHECKPOINT, &room.id, checkpoint).await?;
        transaction.commit().await?;
        Ok(room)
    }

    async fn keys(&self, room: &str) -> Result<Option<Keys>, StoreError> {
        let query = sqlx::query_as("SELECT host_key, edit_key, view_key FROM rooms WHERE id = ?").bind(room);
        Ok(query.fetch_optional(&self.readers).await?.map(|(host, edit, view)| Keys { host, edit, view }))
    }

    async fn load(&self, room: &str) -> Result<Option<(Row, Vec<Row>)>, StoreError> {
        let mut transaction = self.readers.begin().await?;
        let checkpoint = sqlx::query_as("SELECT position, format, data FROM checkpoints WHERE room = ?").bind(room);
        let checkpoint = checkpoint.fetch_optional(&mut *transaction).await?;
        let journal =
            sqlx::query_as("SELECT position, format, data FROM journal WHERE room = ? ORDER BY position").bind(room);
        let journal = journal.fetch_all(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(checkpoint.map(|checkpoint| (row(checkpoint), journal.into_iter().map(row).collect())))
    }

    async fn append(&self, room: &str, entries: Vec<Row>) -> Result<(), StoreError> {
        let mut transaction = self.writer.begin().await?;
        for entry in entries {
            insert(&mut transaction, ADD_ENTRY, room, entry).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn checkpoint(&self, room: &str, checkpoint: Row) -> Result<(), StoreError> {
        let mut transaction = self.writer.begin().await?;
        sqlx::query("DELETE FROM journal WHERE room = ?").bind(room).execute(&mut *transaction).await?;
        insert(&mut transaction, PUT_CHECKPOINT, room, checkpoint).await?;
        Ok(transaction.commit().await?)
    }

    async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        // Failing that, the lock goes when the file is closed.
        _ = self.lock.unlock();
    }
}
