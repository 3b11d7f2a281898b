//! A room's checkpoints, journal and undo log. The undo log's table is named `deeds`.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sqlx::{query, query_as, query_scalar};
use tokio::time::timeout;

use super::pool::Connection;
use super::{Blob, Store, StoreError, StoredBookmark, pages, versions};
use crate::runtime::unix_millis;

/// The most rows, and the most bytes, that a room's undo log keeps. The newest row is kept whatever its size.
const MOST_UNDO_ROWS: i64 = 10_000;
const MOST_UNDO_BYTES: i64 = 8 << 20;

/// How much of a room's past is kept. The last checkpoint always is.
#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub span: Duration,
    pub bytes: u64,
}

/// A checkpoint and how many entries it covers, or some entries and how many came before them.
pub type Row = (i64, Blob);

/// A checkpoint, and the journal from there to the next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rows {
    pub checkpoint: Row,
    pub journal: Vec<Row>,
}

/// One commit.
#[derive(Debug, Clone, Default)]
pub struct Write {
    /// How many entries come before it.
    pub position: i64,
    pub entries: Option<Blob>,
    pub undo_log: Option<Blob>,
    /// Moments to keep as named versions, each with its name.
    pub versions: Vec<(String, Blob)>,
    /// Work that the room has put aside, with the page that brings its scene.
    pub put_aside: Option<(i64, Blob)>,
    /// Where the room is in its class's lesson.
    pub bookmark: Option<StoredBookmark>,
    /// A checkpoint and its time on the timeline. Writing one discards whatever else is stored beyond `position`.
    pub checkpoint: Option<(Row, i64)>,
}

impl Write {
    fn only_adds_entries(&self) -> bool {
        self.undo_log.is_none() && self.versions.is_empty() && self.put_aside.is_none() && self.checkpoint.is_none()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Stored,
    /// The room has been deleted, or has another owner. Nothing was written.
    Disowned,
}

fn row((position, format, data): (i64, i64, Vec<u8>)) -> Row {
    (position, Blob { format, data })
}

#[doc(hidden)]
impl Store {
    /// The last checkpoint that is no later than the moment `at`, and the journal that follows from it.
    pub async fn rows(&self, room: &str, at: i64) -> Result<Option<Rows>, StoreError> {
        // One statement, so that it sees the store as it was at one instant.
        let rows = query_as(
            "WITH first AS (SELECT max(position) AS position FROM checkpoints WHERE room = $1 AND at <= $2),
                  next AS (SELECT min(position) AS position FROM checkpoints WHERE room = $1 AND at > $2)
             SELECT 0 AS kind, position, format, data FROM checkpoints
             WHERE room = $1 AND position = (SELECT position FROM first)
             UNION ALL
             SELECT 1, position, format, data FROM journal WHERE room = $1 AND position >= (SELECT position FROM first)
             AND position < coalesce((SELECT position FROM next), 9223372036854775807)
             ORDER BY kind, position",
        );
        let rows: Vec<(i32, _, _, _)> = rows.bind(room).bind(at).fetch_all(&self.readers).await?;
        let mut rows = rows.into_iter().map(|(_, position, format, data)| row((position, format, data)));
        Ok(rows.next().map(|checkpoint| Rows { checkpoint, journal: rows.collect() }))
    }

    /// The moments of the checkpoints that those from `from` to `to` follow from, oldest first.
    pub async fn checkpoints_over(&self, room: &str, from: i64, to: i64) -> Result<Vec<i64>, StoreError> {
        let moments = query_scalar(
            "SELECT DISTINCT at FROM checkpoints WHERE room = $1 AND at <= $3
             AND at >= coalesce((SELECT max(at) FROM checkpoints WHERE room = $1 AND at <= $2), 0) ORDER BY at",
        );
        Ok(moments.bind(room).bind(from).bind(to).fetch_all(&self.readers).await?)
    }

    /// Oldest first.
    pub async fn undo_log(&self, room: &str) -> Result<Vec<Blob>, StoreError> {
        let undo_log = query_as("SELECT format, data FROM deeds WHERE room = $1 ORDER BY position").bind(room);
        Ok(undo_log.fetch_all(&self.readers).await?.into_iter().map(<(i64, Vec<u8>)>::into).collect())
    }

    /// The earliest moment that is kept.
    pub async fn earliest(&self, room: &str) -> Result<i64, StoreError> {
        let earliest = query_scalar("SELECT at FROM checkpoints WHERE room = $1 ORDER BY position LIMIT 1");
        Ok(earliest.bind(room).fetch_optional(&self.readers).await?.unwrap_or(0))
    }

    /// Stores `write` if the room is still in this `epoch`.
    ///
    /// On PostgreSQL it times out if the database stops responding. If the write commits all the same, it does so
    /// before any later one, since it holds the lock on the room's row until then.
    pub async fn commit(&self, room: &str, epoch: i64, write: &Write, keep: Retention) -> Result<Written, StoreError> {
        let writing = async {
            let written = self.write(room, epoch, write, keep).await;
            self.commit_found_disk_full.store(written.as_ref().is_err_and(StoreError::is_disk_full), Relaxed);
            written
        };
        let Some(leases) = &self.leases else { return writing.await };
        let blobs =
            write.entries.iter().chain(&write.undo_log).chain(write.checkpoint.iter().map(|((_, blob), _)| blob));
        let blobs = blobs.chain(write.versions.iter().map(|(_, blob)| blob));
        let blobs = blobs.chain(write.put_aside.iter().map(|(_, blob)| blob));
        // Allow a second for each megabyte, which is far slower than any network to a database.
        let time_limit = leases.length + Duration::from_micros(blobs.map(|blob| blob.data.len() as u64).sum());
        timeout(time_limit, writing).await.map_err(|late| sqlx::Error::Io(late.into()))?
    }

    async fn write(&self, room: &str, epoch: i64, write: &Write, keep: Retention) -> Result<Written, StoreError> {
        let may_share = self.leases.is_none() && write.only_adds_entries();
        if may_share && let Some(written) = self.write_in_group(room, epoch, write, keep).await {
            return written;
        }
        let mut transaction = self.writers.begin().await?;
        let written = write_in(&mut transaction, room, epoch, write, keep).await?;
        if written == Written::Stored {
            transaction.commit().await?;
        }
        Ok(written)
    }
}

pub(super) async fn write_in(
    connection: &mut Connection,
    room: &str,
    epoch: i64,
    write: &Write,
    keep: Retention,
) -> Result<Written, StoreError> {
    // This also locks the room's row, so that the epoch cannot change before the transaction ends.
    let touch =
        query("UPDATE rooms SET used_at = $3, page = $4, scene_page = $5, turned_at = $6 WHERE id = $1 AND epoch = $2");
    let at = write.bookmark;
    let touch = touch.bind(room).bind(epoch).bind(unix_millis());
    let touch = touch.bind(at.map(|at| at.page)).bind(at.and_then(|at| at.scene)).bind(at.map(|at| at.since));
    if touch.execute(&mut *connection).await?.rows_affected() == 0 {
        return Ok(Written::Disowned);
    }
    for (name, moment) in &write.versions {
        versions::insert(connection, room, name, moment).await?;
    }
    if let Some((page, work)) = &write.put_aside {
        pages::put_work(connection, room, *page, work).await?;
    }
    let mut room = Writer { connection, room, epoch };
    if write.checkpoint.is_some() {
        room.discard_from(write.position).await?;
    }
    room.append(ADD_ENTRIES, write.position, write.entries.as_ref()).await?;
    room.append(ADD_UNDO_LOG, write.position, write.undo_log.as_ref()).await?;
    if let Some((checkpoint, at)) = &write.checkpoint {
        room.add_checkpoint(checkpoint, *at).await?;
        room.trim(*at, keep).await?;
    }
    Ok(Written::Stored)
}

const ADD_ENTRIES: &str = "INSERT INTO journal (room, position, format, data)
                           SELECT id, $3, $4, $5 FROM rooms WHERE id = $1 AND epoch = $2";
const ADD_UNDO_LOG: &str = "INSERT INTO deeds (room, position, format, data)
                         SELECT id, $3, $4, $5 FROM rooms WHERE id = $1 AND epoch = $2";

struct Writer<'a> {
    connection: &'a mut Connection,
    room: &'a str,
    epoch: i64,
}

impl Writer<'_> {
    async fn delete(&mut self, statement: &'static str, position: i64) -> Result<(), StoreError> {
        query(statement).bind(self.room).bind(position).execute(&mut *self.connection).await?;
        Ok(())
    }

    async fn discard_from(&mut self, position: i64) -> Result<(), StoreError> {
        self.delete("DELETE FROM journal WHERE room = $1 AND position >= $2", position).await?;
        self.delete("DELETE FROM deeds WHERE room = $1 AND position >= $2", position).await?;
        self.delete("DELETE FROM checkpoints WHERE room = $1 AND position > $2", position).await
    }

    async fn append(&mut self, statement: &'static str, position: i64, blob: Option<&Blob>) -> Result<(), StoreError> {
        let Some(Blob { format, data }) = blob else { return Ok(()) };
        let insert = query(statement).bind(self.room).bind(self.epoch).bind(position).bind(format).bind(data);
        insert.execute(&mut *self.connection).await?;
        Ok(())
    }

    async fn add_checkpoint(&mut self, (position, Blob { format, data }): &Row, at: i64) -> Result<(), StoreError> {
        self.delete("DELETE FROM checkpoints WHERE room = $1 AND position = $2", *position).await?;
        let insert = query(
            "INSERT INTO checkpoints (room, position, at, format, data, bytes)
             SELECT id, $3, $4, $5, $6, $7 + (
                 SELECT coalesce(sum(length(data)), 0) FROM journal
                 WHERE room = $1 AND position >= (SELECT max(position) FROM checkpoints WHERE room = $1))
             FROM rooms WHERE id = $1 AND epoch = $2",
        );
        let insert = insert.bind(self.room).bind(self.epoch).bind(position).bind(at).bind(format).bind(data);
        insert.bind(data.len() as i64).execute(&mut *self.connection).await?;
        Ok(())
    }

    /// Deletes the history that `keep` does not cover. `now` is the latest moment.
    async fn trim(&mut self, now: i64, keep: Retention) -> Result<(), StoreError> {
        let newest_first =
            query_as("SELECT position, at, bytes FROM checkpoints WHERE room = $1 ORDER BY position DESC");
        let checkpoints: Vec<(i64, i64, i64)> = newest_first.bind(self.room).fetch_all(&mut *self.connection).await?;
        let mut oldest = None;
        let mut total = 0;
        for (position, at, bytes) in checkpoints {
            total += bytes.cast_unsigned();
            if oldest.is_some() && total > keep.bytes {
                break;
            }
            oldest = Some(position);
            if u128::from(now.abs_diff(at)) >= keep.span.as_micros() {
                break;
            }
        }
        self.delete("DELETE FROM checkpoints WHERE room = $1 AND position < $2", oldest.unwrap_or(0)).await?;
        self.delete("DELETE FROM journal WHERE room = $1 AND position < $2", oldest.unwrap_or(0)).await?;

        let trim_undo_log = query(
            "DELETE FROM deeds WHERE room = $1 AND position <= (
                 SELECT max(position) FROM (
                     SELECT position, count(*) OVER newer AS number, sum(length(data)) OVER newer AS bytes
                     FROM deeds WHERE room = $1 WINDOW newer AS (ORDER BY position DESC)) AS sums
                 WHERE number > $2 OR (number > 1 AND bytes > $3))",
        );
        trim_undo_log.bind(self.room).bind(MOST_UNDO_ROWS).bind(MOST_UNDO_BYTES).execute(&mut *self.connection).await?;
        Ok(())
    }
}
