//! Deleting, so that it works on a full disk, gives the space back and leaves nothing behind.
//!
//! PostgreSQL's own vacuum does that for a shared store. For SQLite, it takes three things:
//!
//! - A delete that finds the disk full spends the [`Reserve`].
//! - *Shrinking* moves the file's last pages into its free ones, and empties the log. It works in short batches.
//! - A *rebuild* writes the whole file again. Even `secure_delete` leaves copies of rows that once moved between pages,
//!   so only this is sure to erase a pupil's name. Nothing else can write meanwhile.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, Connection, query, query_as, query_scalar};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use super::reserve::Reserve;
use super::{Store, StoreError, receipts};

/// The batches, of 2 MiB each, that a delete waits for. The rest follow in the background.
const BATCHES_AT_ONCE: usize = 32;
/// A database of up to this many bytes is rebuilt within about a second. A larger one waits until no room is loaded.
const QUICK_REBUILD: u64 = 128 << 20;
/// After a rebuild, the next waits this many times as long as it took.
const REST_AFTER_REBUILD: u32 = 10;
/// A rebuild needs free space of the database's size. One that failed is tried again after this long, or at a delete.
const RETRY_REBUILD: Duration = Duration::from_secs(600);

pub type Statement<'q> = Query<'q, Any, AnyArguments>;

/// What is in the rows that are deleted.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents<'a> {
    Scenes,
    /// A named version of this room, with which the request's receipt is deleted.
    VersionOf(&'a str),
    PupilsNames,
}

impl<'a> Contents<'a> {
    fn room(self) -> Option<&'a str> {
        if let Self::VersionOf(room) = self { Some(room) } else { None }
    }
}

/// What the embedded store knows of its file.
pub struct Upkeep {
    pub reserve: Reserve,
    writers: AnyPool,
    readers: AnyPool,
    needs_shrinking: AtomicBool,
    rebuilds: Mutex<Rebuilds>,
}

struct Rebuilds {
    rested_at: Instant,
    retry_at: Instant,
}

impl Upkeep {
    pub fn new(reserve: Reserve, writers: AnyPool, readers: AnyPool) -> Self {
        let rebuilds = Rebuilds { rested_at: Instant::now(), retry_at: Instant::now() }.into();
        Self { reserve, writers, readers, needs_shrinking: true.into(), rebuilds }
    }

    pub async fn file_bytes(&self) -> Result<u64, StoreError> {
        file_bytes(&mut *self.readers.acquire().await?).await
    }

    async fn shrink(&self) -> Result<(), StoreError> {
        for _ in 0..BATCHES_AT_ONCE {
            // Rooms commit between the batches.
            let mut writer = self.writers.acquire().await?;
            match shrink(&mut writer).await {
                Ok(Shrunk::Partly) => continue,
                Ok(shrunk) => self.needs_shrinking.store(shrunk == Shrunk::Blocked, Relaxed),
                Err(error) if error.is_disk_full() => {
                    self.reserve.release();
                    self.recover(&mut writer).await?;
                }
                Err(error) => return Err(error),
            }
            break;
        }
        Ok(())
    }

    /// Rebuilds the file if that is due, and it holds at most `largest` bytes.
    async fn rebuild(&self, largest: u64) {
        let mut rebuilds = self.rebuilds.lock().await;
        let attempt = async {
            let mut reader = self.readers.acquire().await?;
            if !needs_rebuild(&mut reader).await? || file_bytes(&mut reader).await? > largest {
                return Ok(());
            }
            drop(reader);
            sleep_until(rebuilds.rested_at).await;
            let mut writer = self.writers.acquire().await?;
            let began = Instant::now();
            self.needs_shrinking.store(true, Relaxed);
            let rebuilt = rebuild(&mut writer).await;
            // A rebuild that ran out of space has filled the disk with its log.
            let emptied = empty_log(&mut writer).await;
            rebuilds.rested_at = Instant::now() + began.elapsed() * REST_AFTER_REBUILD;
            rebuilt.and(emptied.map(drop))
        };
        if let Err(error) = attempt.await {
            tracing::warn!(%error, "cannot rebuild the database, which needs free space of its own size; will try again");
            rebuilds.retry_at = Instant::now() + RETRY_REBUILD;
        }
    }

    /// With the reserve released: shrinks the file, and takes the reserve again. The caller holds the only `writer`
    /// throughout, so that no room's commit can use up the space.
    async fn recover(&self, writer: &mut AnyConnection) -> Result<(), StoreError> {
        let mut shrunk = Ok(Shrunk::Partly);
        for _ in 0..BATCHES_AT_ONCE {
            if matches!(shrunk, Ok(Shrunk::Partly)) {
                shrunk = shrink(writer).await;
            }
        }
        self.reserve.take(file_bytes(writer).await?).await;
        shrunk.map(drop)
    }
}

#[derive(PartialEq)]
enum Shrunk {
    Wholly,
    Partly,
    /// A long read, such as a backup, still needs the log.
    Blocked,
}

async fn execute(writer: &mut AnyConnection, statement: &'static str) -> Result<(), StoreError> {
    query(statement).persistent(false).execute(writer).await?;
    Ok(())
}

async fn read(connection: &mut AnyConnection, statement: &'static str) -> Result<i64, StoreError> {
    Ok(query_scalar(statement).persistent(false).fetch_one(connection).await?)
}

/// The bytes of an SQLite file that are in use.
async fn file_bytes(connection: &mut AnyConnection) -> Result<u64, StoreError> {
    let bytes = query_scalar(
        "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
    );
    Ok(i64::cast_unsigned(bytes.fetch_one(connection).await?))
}

async fn shrink(writer: &mut AnyConnection) -> Result<Shrunk, StoreError> {
    let before = read(writer, "PRAGMA freelist_count").await?;
    if before > 0 {
        execute(writer, "PRAGMA incremental_vacuum(512)").await?;
    }
    // A file that has never been rebuilt cannot give its free pages up.
    let has_more = (1..before).contains(&read(writer, "PRAGMA freelist_count").await?);
    Ok(match empty_log(writer).await? {
        false => Shrunk::Blocked,
        true if has_more => Shrunk::Partly,
        true => Shrunk::Wholly,
    })
}

/// Returns whether it could. Every room's commit waits meanwhile, so it has little patience with readers.
async fn empty_log(writer: &mut AnyConnection) -> Result<bool, StoreError> {
    let patience = read(writer, "PRAGMA busy_timeout = 200").await;
    let checkpoint = query_as("PRAGMA wal_checkpoint(TRUNCATE)").persistent(false).fetch_all(&mut *writer).await;
    patience.and(read(writer, "PRAGMA busy_timeout = 30000").await)?;
    Ok(checkpoint?.iter().all(|&(busy,): &(i64,)| busy == 0))
}

/// The file's `user_version` is 1 if nothing that must be erased has been deleted since its last rebuild. It is 0 in a
/// file that has had none, which also cannot shrink yet.
async fn needs_rebuild(connection: &mut AnyConnection) -> Result<bool, StoreError> {
    Ok(read(connection, "PRAGMA user_version").await? == 0)
}

async fn rebuild(writer: &mut AnyConnection) -> Result<(), StoreError> {
    for statement in ["PRAGMA auto_vacuum = INCREMENTAL", "VACUUM", "PRAGMA user_version = 1"] {
        execute(writer, statement).await?;
    }
    Ok(())
}

/// Runs `statements` in one transaction, and returns the rows that each changed. If the last changes any, the same
/// transaction stores the request's receipt, and notes whether a rebuild is due.
async fn run(
    writer: &mut AnyConnection,
    statements: Vec<Statement<'_>>,
    contents: Contents<'_>,
) -> Result<Vec<u64>, StoreError> {
    let mut transaction = writer.begin().await?;
    let mut counts = Vec::new();
    for statement in statements {
        counts.push(statement.execute(&mut *transaction).await?.rows_affected());
    }
    let found = counts.last() != Some(&0);
    if found && contents == Contents::PupilsNames {
        execute(&mut transaction, "PRAGMA user_version = 0").await?;
    }
    if let Some(receipt) = receipts::waiting(contents.room()).filter(|_| found)
        && receipt.execute(&mut *transaction).await?.rows_affected() == 0
    {
        return receipts::overtaken().await;
    }
    transaction.commit().await?;
    // The receipt is spent only now, since a commit that finds the disk full is tried again.
    if found {
        receipts::spend();
    }
    Ok(counts)
}

/// A delete that has been committed. Tidying can take seconds, so first tell those whom it concerns.
#[must_use]
pub(crate) struct Deleted<'a> {
    upkeep: Option<&'a Upkeep>,
    found: bool,
    had_names: bool,
}

impl Deleted<'_> {
    pub async fn tidy(&self) {
        let Some(upkeep) = self.upkeep.filter(|_| self.found) else { return };
        if let Err(error) = upkeep.shrink().await {
            tracing::warn!(%error, "cannot shrink the database yet");
        }
        if self.had_names {
            upkeep.rebuild(QUICK_REBUILD).await;
        }
    }
}

impl Store {
    /// Runs a `DELETE`, tidies the file, and returns whether there was such a row.
    pub(super) async fn delete<'q>(
        &self,
        contents: Contents<'_>,
        statement: impl Fn() -> Statement<'q>,
    ) -> Result<bool, StoreError> {
        let deleted = self.commit_delete(contents, statement).await?;
        deleted.tidy().await;
        Ok(deleted.found)
    }

    /// Runs a `DELETE`, and leaves it to the caller when to tidy the file.
    pub(super) async fn commit_delete<'q>(
        &self,
        contents: Contents<'_>,
        statement: impl Fn() -> Statement<'q>,
    ) -> Result<Deleted<'_>, StoreError> {
        let found = self.delete_untidily(contents, || vec![statement()]).await? != [0];
        Ok(Deleted { upkeep: self.upkeep.as_ref(), found, had_names: contents == Contents::PupilsNames })
    }

    /// Runs `statements` in one transaction, and returns the rows that each changed. `contents` describes those of the
    /// last. The file is left for [`Self::tidy`].
    pub(super) async fn delete_untidily<'q>(
        &self,
        contents: Contents<'_>,
        statements: impl Fn() -> Vec<Statement<'q>>,
    ) -> Result<Vec<u64>, StoreError> {
        let Some(upkeep) = &self.upkeep else {
            let mut transaction = self.writers.begin().await?;
            let mut counts = Vec::new();
            for statement in statements() {
                counts.push(statement.execute(&mut *transaction).await?.rows_affected());
            }
            match counts.last() {
                Some(0) => transaction.commit().await?,
                _ => receipts::commit(transaction, contents.room()).await?,
            }
            return Ok(counts);
        };
        let mut writer = upkeep.writers.acquire().await?;
        upkeep.needs_shrinking.store(true, Relaxed);
        let deleted = run(&mut writer, statements(), contents).await;
        if !deleted.as_ref().is_err_and(StoreError::is_disk_full) {
            return deleted;
        }
        upkeep.reserve.release();
        let deleted = run(&mut writer, statements(), contents).await;
        // Whether this worked or not, the file is still marked for shrinking.
        _ = upkeep.recover(&mut writer).await;
        deleted
    }

    /// Does what deletes have left undone, and keeps the reserve whole. `is_idle` allows a long rebuild.
    pub(crate) async fn tidy(&self, is_idle: bool) -> Result<(), StoreError> {
        let Some(upkeep) = &self.upkeep else { return Ok(()) };
        let is_ready = |rebuilds: &Rebuilds| rebuilds.rested_at.max(rebuilds.retry_at) <= Instant::now();
        if upkeep.rebuilds.try_lock().is_ok_and(|rebuilds| is_ready(&rebuilds)) {
            upkeep.rebuild(if is_idle { u64::MAX } else { QUICK_REBUILD }).await;
        }
        let shrunk = if upkeep.needs_shrinking.load(Relaxed) { upkeep.shrink().await } else { Ok(()) };
        let stored = upkeep.file_bytes().await?;
        if !upkeep.reserve.suits(stored) {
            // A delete may be using the space.
            let _writer = upkeep.writers.acquire().await?;
            upkeep.reserve.take(stored).await;
        }
        shrunk
    }
}
