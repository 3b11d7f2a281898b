//! A room's named versions.

use springroom_protocol::Version;
use sqlx::{query, query_as, query_scalar};

use super::deleting::Contents;
use super::pool::Connection;
use super::{Blob, Store, StoreError, receipts};
use crate::runtime::unix_millis;

/// Returns `None` if the room has gone.
pub(super) async fn insert(
    connection: &mut Connection,
    room: &str,
    name: &str,
    moment: &Blob,
) -> Result<Option<Version>, StoreError> {
    let next = query_scalar("UPDATE rooms SET last_version = last_version + 1 WHERE id = $1 RETURNING last_version");
    let Some(number) = next.bind(room).fetch_all(&mut *connection).await?.pop() else { return Ok(None) };
    let version = Version { number, name: name.into(), date: unix_millis() };
    query("INSERT INTO versions (room, number, name, created_at, format, data) VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(room)
        .bind(number)
        .bind(name)
        .bind(version.date)
        .bind(moment.format)
        .bind(&moment.data)
        .execute(connection)
        .await?;
    Ok(Some(version))
}

#[doc(hidden)]
impl Store {
    /// Returns `None` if the room has gone.
    pub async fn add_version(&self, room: &str, name: &str, moment: &Blob) -> Result<Option<Version>, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let Some(version) = insert(&mut transaction, room, name, moment).await? else { return Ok(None) };
        receipts::note_outcome(&version);
        receipts::commit(transaction, Some(room)).await?;
        Ok(Some(version))
    }

    /// Oldest first.
    pub async fn versions(&self, room: &str) -> Result<Vec<Version>, StoreError> {
        let versions = query_as("SELECT number, name, created_at FROM versions WHERE room = $1 ORDER BY number");
        let versions = versions.bind(room).fetch_all(&self.readers).await?;
        Ok(versions.into_iter().map(|(number, name, date)| Version { number, name, date }).collect())
    }

    pub async fn version(&self, room: &str, number: i64) -> Result<Option<Blob>, StoreError> {
        let version = query_as("SELECT format, data FROM versions WHERE room = $1 AND number = $2");
        Ok(version.bind(room).bind(number).fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    /// Returns whether there was such a version.
    pub async fn delete_version(&self, room: &str, number: i64) -> Result<bool, StoreError> {
        let delete = || query("DELETE FROM versions WHERE room = $1 AND number = $2").bind(room).bind(number);
        self.delete(Contents::VersionOf(room), delete).await
    }
}
