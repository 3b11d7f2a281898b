//! Which rooms there are, and their keys.

use springroom_protocol::http::Keys;
use sqlx::{query, query_as};

use super::deleting::{Contents, Deleted};
use super::pool::Connection;
use super::{Blob, Store, StoreError, receipts};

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
    checkpoint: &Blob,
) -> Result<(), StoreError> {
    query(
        "INSERT INTO rooms (id, host_key, edit_key, view_key, class, created_at, used_at)
         VALUES ($1, $2, $3, $4, $5, $6, $6)",
    )
    .bind(&room.id)
    .bind(&room.keys.host)
    .bind(&room.keys.edit)
    .bind(&room.keys.view)
    .bind(room.class.as_deref())
    .bind(room.created)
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
    pub async fn create_room(&self, room: RoomRecord, checkpoint: &Blob) -> Result<RoomRecord, StoreError> {
        let mut transaction = self.writers.begin().await?;
        insert(&mut transaction, &room, checkpoint).await?;
        receipts::note_outcome(&(&room.id, &room.keys));
        receipts::commit(transaction, Some(&room.id)).await?;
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
        let mut transaction = self.writers.begin().await?;
        let updated = update.bind(id).bind(host).bind(edit).bind(view).fetch_all(&mut *transaction).await?;
        let Some(room) = updated.into_iter().next().map(record) else { return Ok(None) };
        receipts::note_outcome(&room.keys);
        receipts::note_only_key(true);
        receipts::commit(transaction, Some(id)).await?;
        Ok(Some(room))
    }

    /// Deletes a room with its history and its versions.
    pub async fn delete_room(&self, id: &str) -> Result<(), StoreError> {
        self.delete_room_untidily(id).await?.tidy().await;
        Ok(())
    }

    pub(crate) async fn delete_room_untidily(&self, id: &str) -> Result<Deleted<'_>, StoreError> {
        self.commit_delete(Contents::Scenes, || query("DELETE FROM rooms WHERE id = $1").bind(id)).await
    }
}
