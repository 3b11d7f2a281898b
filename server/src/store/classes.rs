//! Classes. Each has a document, its results in rows of their own, and one version for both, so that a change is all
//! or nothing and sees all earlier ones.

use std::ops::Range;
use std::sync::Arc;

use sqlx::{query, query_as, query_scalar};

use super::deleting::{Contents, Deleted};
use super::pool::Connection;
use super::{Blob, LessonWrite, RoomRecord, Store, StoreError, StoredBookmark, pages, receipts, rooms};
use crate::runtime::unix_millis;

/// The next version of a class, and what is written in the same transaction.
pub struct ClassWrite {
    pub id: String,
    pub code: String,
    /// 1 for a new class, and one more with each change.
    pub version: i64,
    pub class: Blob,
    pub results: ResultsWrite,
    pub handout: Option<Blob>,
    /// Each with its first checkpoint.
    pub new_rooms: Vec<(RoomRecord, Blob)>,
    pub pages: PagesWrite,
}

/// What is written of a class's lesson.
#[derive(Default)]
pub struct PagesWrite {
    pub lesson: Option<Arc<LessonWrite>>,
    /// Where the new rooms begin.
    pub bookmark: Option<StoredBookmark>,
    /// When a trial class is to be deleted.
    pub expires: Option<i64>,
}

/// A change to a class's results.
pub struct ResultsWrite {
    /// All but the rows.
    pub tables: Blob,
    pub rows: RowChanges,
}

/// Rows to add and to delete, by their ids.
#[derive(Debug, Default)]
pub struct RowChanges {
    pub added: Vec<(i64, Blob)>,
    pub removed: Vec<i64>,
}

/// A class as it is read, without its rows of results.
#[derive(Debug, PartialEq, Eq)]
pub struct StoredClass {
    pub version: i64,
    /// `None` if it is as the reader has it.
    pub class: Option<Blob>,
    /// `None` if the results are still in `class`, as the first release stored them.
    pub tables: Option<Blob>,
}

async fn write_rows(connection: &mut Connection, class: &str, rows: &RowChanges) -> Result<(), sqlx::Error> {
    for (id, Blob { format, data }) in &rows.added {
        let add = query("INSERT INTO result_rows (class, id, format, data) VALUES ($1, $2, $3, $4)");
        add.bind(class).bind(id).bind(format).bind(data).execute(&mut *connection).await?;
    }
    for id in &rows.removed {
        let remove = query("DELETE FROM result_rows WHERE class = $1 AND id = $2");
        remove.bind(class).bind(id).execute(&mut *connection).await?;
    }
    Ok(())
}

#[doc(hidden)]
impl Store {
    /// Returns false, and writes nothing, if the class is no longer at the version before or a new one's code is taken.
    pub async fn put_class(&self, write: &ClassWrite) -> Result<bool, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let put = query(if write.version == 1 {
            "INSERT INTO classes (id, code, version, used_at, format, data, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING"
        } else {
            "UPDATE classes SET version = $3, used_at = $4, format = $5, data = $6, expires_at = $7
             WHERE id = $1 AND code = $2 AND version = $3 - 1"
        });
        let put = put.bind(&write.id).bind(&write.code).bind(write.version).bind(unix_millis());
        let put = put.bind(write.class.format).bind(&write.class.data).bind(write.pages.expires);
        if put.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let ResultsWrite { tables, rows } = &write.results;
        let put = query(
            "INSERT INTO result_tables (class, class_version, format, data) VALUES ($1, $2, $3, $4) ON CONFLICT (class)
             DO UPDATE SET class_version = excluded.class_version, format = excluded.format, data = excluded.data",
        );
        put.bind(&write.id)
            .bind(write.version)
            .bind(tables.format)
            .bind(&tables.data)
            .execute(&mut *transaction)
            .await?;
        write_rows(&mut transaction, &write.id, rows).await?;
        if let Some(Blob { format, data }) = &write.handout {
            let put = query(
                "INSERT INTO handouts (class, format, data) VALUES ($1, $2, $3)
                 ON CONFLICT (class) DO UPDATE SET format = excluded.format, data = excluded.data",
            );
            put.bind(&write.id).bind(format).bind(data).execute(&mut *transaction).await?;
        }
        if let Some(lesson) = &write.pages.lesson {
            pages::put_lesson(&mut transaction, &write.id, lesson).await?;
        }
        for (room, checkpoint) in &write.new_rooms {
            rooms::insert(&mut transaction, room, checkpoint).await?;
            if let Some(bookmark) = write.pages.bookmark {
                pages::put_bookmark(&mut transaction, &room.id, bookmark).await?;
            }
        }
        receipts::commit(transaction, None).await?;
        Ok(true)
    }

    /// Stores `version` of a class that [`put_class`](Self::put_class) has written, if only its results have changed.
    /// Returns false, and writes nothing, if the class is no longer at the version before.
    pub async fn put_results(&self, id: &str, version: i64, write: &ResultsWrite) -> Result<bool, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let advance = query("UPDATE classes SET version = $2, used_at = $3 WHERE id = $1 AND version = $2 - 1");
        if advance.bind(id).bind(version).bind(unix_millis()).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let put = query("UPDATE result_tables SET format = $2, data = $3 WHERE class = $1");
        put.bind(id).bind(write.tables.format).bind(&write.tables.data).execute(&mut *transaction).await?;
        write_rows(&mut transaction, id, &write.rows).await?;
        receipts::commit(transaction, None).await?;
        Ok(true)
    }

    pub async fn class_version(&self, id: &str) -> Result<Option<i64>, StoreError> {
        Ok(query_scalar("SELECT version FROM classes WHERE id = $1").bind(id).fetch_optional(&self.readers).await?)
    }

    /// Reads a class for someone who has its version `known`, or 0 for none.
    pub async fn class(&self, id: &str, known: i64) -> Result<Option<StoredClass>, StoreError> {
        let class = query_as(
            "SELECT c.version, c.format, CASE WHEN t.class_version <= $2 THEN NULL ELSE c.data END, t.format, t.data
             FROM classes c LEFT JOIN result_tables t ON t.class = c.id WHERE c.id = $1",
        );
        let blob = |format: Option<i64>, data: Option<Vec<u8>>| format.zip(data).map(Blob::from);
        let stored = |(version, class_format, class, tables_format, tables)| StoredClass {
            version,
            class: blob(class_format, class),
            tables: blob(tables_format, tables),
        };
        Ok(class.bind(id).bind(known).fetch_optional(&self.readers).await?.map(stored))
    }

    /// The rows of a class's results that have these `ids`, in order.
    pub async fn result_rows(&self, class: &str, ids: Range<i64>) -> Result<Vec<(i64, Blob)>, StoreError> {
        let rows =
            query_as("SELECT id, format, data FROM result_rows WHERE class = $1 AND id >= $2 AND id < $3 ORDER BY id");
        let rows = rows.bind(class).bind(ids.start).bind(ids.end).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(id, format, data)| (id, Blob { format, data })).collect())
    }

    /// The id of the class that has `code`.
    pub async fn class_with_code(&self, code: &str) -> Result<Option<String>, StoreError> {
        Ok(query_scalar("SELECT id FROM classes WHERE code = $1").bind(code).fetch_optional(&self.readers).await?)
    }

    pub async fn handout(&self, class: &str) -> Result<Option<Blob>, StoreError> {
        let handout = query_as("SELECT format, data FROM handouts WHERE class = $1").bind(class);
        Ok(handout.fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// Deletes a class, its results and its rooms.
    pub async fn delete_class(&self, id: &str) -> Result<(), StoreError> {
        self.delete_class_untidily(id).await?.tidy().await;
        Ok(())
    }

    pub(crate) async fn delete_class_untidily(&self, id: &str) -> Result<Deleted<'_>, StoreError> {
        self.commit_delete(Contents::PupilsNames, || query("DELETE FROM classes WHERE id = $1").bind(id)).await
    }
}
