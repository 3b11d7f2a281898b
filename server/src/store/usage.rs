//! How much is stored, and whether there is space for more.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use sqlx::{AssertSqlSafe, query_scalar};

use super::{Store, StoreError};

/// The tables that hold nearly all of the bytes, each in its column `data`.
const BULKY_TABLES: &[&str] = &[
    "checkpoints",
    "journal",
    "deeds",
    "versions",
    "classes",
    "handouts",
    "class_lessons",
    "class_scenes",
    "room_pages",
    "result_rows",
    "answers",
    "shown_answers",
    "library_versions",
    "library_lessons",
];
/// About what a row takes in PostgreSQL beside its data, with its index entry.
const ROW_OVERHEAD: u64 = 128;

impl Store {
    async fn bytes(&self, expression: &str, parameters: &[&str]) -> Result<u64, StoreError> {
        let bytes = query_scalar(AssertSqlSafe(format!("SELECT CAST(coalesce(({expression}), 0) AS BIGINT)")));
        let bytes = parameters.iter().fold(bytes, |bytes, &parameter| bytes.bind(parameter));
        Ok(i64::cast_unsigned(bytes.fetch_one(&self.readers).await?))
    }

    /// All that is stored. PostgreSQL's files also hold deleted rows, but counting the others takes long, so that is
    /// done only once the files are `exact_from` bytes long.
    pub(crate) async fn stored_bytes(&self, exact_from: u64) -> Result<u64, StoreError> {
        if let Some(upkeep) = &self.upkeep {
            return upkeep.file_bytes().await;
        }
        let on_disk = self.bytes("SELECT pg_database_size(current_database())", &[]).await?;
        if on_disk < exact_from {
            return Ok(on_disk);
        }
        let sum = |table| format!("(SELECT coalesce(sum(length(data) + {ROW_OVERHEAD}), 0) FROM {table})");
        self.bytes(&BULKY_TABLES.iter().map(sum).collect::<Vec<_>>().join(" + "), &[]).await
    }

    pub(crate) async fn version_bytes(&self, room: &str) -> Result<u64, StoreError> {
        self.bytes("SELECT sum(length(data)) FROM versions WHERE room = $1", &[room]).await
    }

    pub(crate) async fn handout_bytes(&self, class: &str) -> Result<u64, StoreError> {
        self.bytes("SELECT length(data) FROM handouts WHERE class = $1", &[class]).await
    }

    pub(crate) async fn lesson_bytes(&self, class: &str) -> Result<u64, StoreError> {
        self.bytes("SELECT sum(length(data)) FROM class_scenes WHERE class = $1", &[class]).await
    }

    pub(crate) async fn lesson_scene_bytes(&self, class: &str, page: usize) -> Result<u64, StoreError> {
        self.bytes(&format!("SELECT length(data) FROM class_scenes WHERE class = $1 AND page = {page}"), &[class]).await
    }

    /// The longer of the scene that `page` brings and a room's work on it, as that was put aside.
    pub(crate) async fn longest_of_page(&self, room: &str, page: usize) -> Result<u64, StoreError> {
        let both = format!(
            "SELECT length(data) AS bytes FROM room_pages WHERE room = $1 AND page = {page} UNION ALL
             SELECT length(data) FROM class_scenes WHERE class = (SELECT class FROM rooms WHERE id = $1) AND page = {page}"
        );
        self.bytes(&format!("SELECT max(bytes) FROM ({both}) AS longest"), &[room]).await
    }

    /// What a class's answers take, of those that have changed after the version `since`.
    pub(crate) async fn answer_bytes(&self, class: &str, since: i64) -> Result<u64, StoreError> {
        self.bytes(&format!("SELECT sum(length(data)) FROM answers WHERE class = $1 AND version > {since}"), &[class])
            .await
    }

    /// About what the present scenes of a class's rooms take: the sum of their latest checkpoints.
    pub(crate) async fn class_scene_bytes(&self, class: &str) -> Result<u64, StoreError> {
        let latest = "SELECT length(data) FROM checkpoints WHERE room = rooms.id ORDER BY position DESC LIMIT 1";
        self.bytes(&format!("SELECT sum(({latest})) FROM rooms WHERE class = $1"), &[class]).await
    }

    pub(crate) async fn library_bytes(&self) -> Result<u64, StoreError> {
        let sums = [
            "sum(length(data)) FROM library_versions",
            "sum(octet_length(thumbnail)) FROM library",
            "sum(length(data) + length(outline) + octet_length(thumbnail)) FROM library_lessons",
        ];
        self.bytes(&sums.map(|sum| format!("coalesce((SELECT {sum}), 0)")).join(" + "), &[]).await
    }

    /// The longest of a room's checkpoints, commits and versions, which shows how large any of its moments may be.
    pub(crate) async fn longest_of_room(&self, room: &str) -> Result<u64, StoreError> {
        let longest = |table| format!("SELECT max(length(data)) AS bytes FROM {table} WHERE room = $1");
        let each = ["checkpoints", "journal", "versions"].map(longest).join(" UNION ALL ");
        self.bytes(&format!("SELECT max(bytes) FROM ({each}) AS longest"), &[room]).await
    }

    pub(crate) async fn longest_of_library_scene(&self, name: &str) -> Result<u64, StoreError> {
        self.bytes("SELECT max(length(data)) FROM library_versions WHERE name = $1", &[name]).await
    }

    /// Whether the disk is full, as far as this server can tell.
    pub(crate) async fn is_disk_full(&self) -> bool {
        match &self.upkeep {
            _ if self.commit_found_disk_full.load(Relaxed) => true,
            Some(upkeep) => !upkeep.reserve.has_space_beside().await,
            None => false,
        }
    }

    /// The data folder of an embedded store.
    pub(crate) fn folder(&self) -> Option<&Path> {
        Some(self.upkeep.as_ref()?.reserve.folder())
    }
}
