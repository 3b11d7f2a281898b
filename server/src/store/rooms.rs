//! Which rooms there are, and their keys.

use springroom_protocol::http::Keys;
use sqlx::{query, query_as};

use super::pool::Connection;
use super::{Blob, Store, StoreError};
use crate::runtime::unix_millis;

/// How long a request to make a room is remembered, in milliseconds.
const DAY: i64 = 86_400_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RoomRecord {
    pub id: String,
    pub keys: Keys,
    /// The id of its class.
    pub class: Option<String>,
    /// Milliseconds since 1970.
    pub created: i64,
}

type RoomRow = (String, String, String, String, Option<String>, i64);

fn record((id, host, edit, view, class, created): RoomRow) -> RoomRecord {
    RoomRecord { id, keys: Keys { host, edit, view }, class, created }
}

pub(super) async fn insert(
    connection: &mut Connection,
    room: &RoomRecord,
    request: Option<&str>,
    checkpoint: &Blob,
) -> Result<(), StoreError> {
    query(
        "INSERT INTO rooms (id, host_key, edit_key, view_key, class, created_at, used_at, request)
         VALUES ($1, $2, $3, $4, $5, $6, $6, $7)",
    )
    .bind(&room.id)
    .bind(&room.keys.host)
    .bind(&room.keys.edit)
    .bind(&room.keys.view)
    .bind(room.class.as_deref())
    .bind(room.created)
    .bind(request)
    .execute(&mut *connection)
    .await?;
    query("INSERT INTO checkpoints (room, position, at, bytes, format, data) VALUES ($1, 0, 0, length($3), $2, $3)")
        .bind(&room.id)
        .bind(checkpoint.format)
        .bind(&checkpoint.data)
        .execute(connection)
        .await?;
    Ok(())
}

#[doc(hidden)]
impl Store {
    /// Stores a new room, and returns it. If a room was made with the same `request` in the last day, returns that one
    /// instead.
    pub async fn create_room(
        &self,
        room: RoomRecord,
        request: Option<&str>,
        checkpoint: &Blob,
    ) -> Result<RoomRecord, StoreError> {
        let mut transaction = self.writers.begin().await?;
        if self.leases.is_some() && request.is_some() {
            // SQLite has one writer, so there the same request cannot be under way twice.
            query("SELECT pg_advisory_xact_lock(hashtext($1))").bind(request).execute(&mut *transaction).await?;
        }
        let earlier = query_as(
            "SELECT id, host_key, edit_key, view_key, class, created_at FROM rooms WHERE request = $1 AND created_at > $2",
        );
        if let Some(earlier) = earlier.bind(request).bind(unix_millis() - DAY).fetch_optional(&mut *transaction).await?
        {
            return Ok(record(earlier));
        }
        insert(&mut transaction, &room, request, checkpoint).await?;
        transaction.commit().await?;
        Ok(room)
    }

    pub async fn room(&self, id: &str) -> Result<Option<RoomRecord>, StoreError> {
        let room = query_as("SELECT id, host_key, edit_key, view_key, class, created_at FROM rooms WHERE id = $1");
        Ok(room.bind(id).fetch_optional(&self.readers).await?.map(record))
    }

    /// Replaces those of the host, edit and view keys that are given, and returns the room as it then is.
    pub async fn set_keys(
        &self,
        id: &str,
        [host, edit, view]: [Option<&str>; 3],
    ) -> Result<Option<RoomRecord>, StoreError> {
        let update = query_as(
            "UPDATE rooms SET host_key = coalesce($2, host_key), edit_key = coalesce($3, edit_key),
             view_key = coalesce($4, view_key) WHERE id = $1
             RETURNING id, host_key, edit_key, view_key, class, created_at",
        );
        // Use `fetch_all`, because SQLite commits only once every row has been read.
        Ok(update.bind(id).bind(host).bind(edit).bind(view).fetch_all(&self.writers).await?.pop().map(record))
    }

    /// Deletes a room with its history and its versions.
    pub async fn delete_room(&self, id: &str) -> Result<(), StoreError> {
        query("DELETE FROM rooms WHERE id = $1").bind(id).execute(&self.writers).await?;
        Ok(())
    }
}
