//! Classes. Each is one document with a version, so that a change to it is all or nothing and sees all earlier ones.

use sqlx::{query, query_as, query_scalar};

use super::{Blob, RoomRecord, Store, StoreError, receipts, rooms};
use crate::runtime::unix_millis;

/// The next version of a class, and what is written in the same transaction.
pub struct ClassWrite {
    pub id: String,
    pub code: String,
    /// 1 for a new class, and one more with each change.
    pub version: i64,
    pub class: Blob,
    pub handout: Option<Blob>,
    /// Each with its first checkpoint.
    pub new_rooms: Vec<(RoomRecord, Blob)>,
}

#[doc(hidden)]
impl Store {
    /// Returns false, and writes nothing, if the class is no longer at the version before or a new one's code is taken.
    pub async fn put_class(&self, write: &ClassWrite) -> Result<bool, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let put = query(if write.version == 1 {
            "INSERT INTO classes (id, code, version, used_at, format, data) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT DO NOTHING"
        } else {
            "UPDATE classes SET version = $3, used_at = $4, format = $5, data = $6
             WHERE id = $1 AND code = $2 AND version = $3 - 1"
        });
        let put = put.bind(&write.id).bind(&write.code).bind(write.version).bind(unix_millis());
        if put.bind(write.class.format).bind(&write.class.data).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(Blob { format, data }) = &write.handout {
            let put = query(
                "INSERT INTO handouts (class, format, data) VALUES ($1, $2, $3)
                 ON CONFLICT (class) DO UPDATE SET format = excluded.format, data = excluded.data",
            );
            put.bind(&write.id).bind(format).bind(data).execute(&mut *transaction).await?;
        }
        for (room, checkpoint) in &write.new_rooms {
            rooms::insert(&mut transaction, room, checkpoint).await?;
        }
        receipts::commit(transaction, None).await?;
        Ok(true)
    }

    pub async fn class_version(&self, id: &str) -> Result<Option<i64>, StoreError> {
        Ok(query_scalar("SELECT version FROM classes WHERE id = $1").bind(id).fetch_optional(&self.readers).await?)
    }

    pub async fn class(&self, id: &str) -> Result<Option<Blob>, StoreError> {
        let class = query_as("SELECT format, data FROM classes WHERE id = $1").bind(id);
        Ok(class.fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// The id of the class that has `code`.
    pub async fn class_with_code(&self, code: &str) -> Result<Option<String>, StoreError> {
        Ok(query_scalar("SELECT id FROM classes WHERE code = $1").bind(code).fetch_optional(&self.readers).await?)
    }

    pub async fn handout(&self, class: &str) -> Result<Option<Blob>, StoreError> {
        let handout = query_as("SELECT format, data FROM handouts WHERE class = $1").bind(class);
        Ok(handout.fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// Deletes a class and its rooms.
    pub async fn delete_class(&self, id: &str) -> Result<(), StoreError> {
        let mut transaction = self.writers.begin().await?;
        query("DELETE FROM classes WHERE id = $1").bind(id).execute(&mut *transaction).await?;
        receipts::commit(transaction, None).await
    }
}
