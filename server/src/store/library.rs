//! The scene library. A write names the version that it follows, so only one of two concurrent writes succeeds.

use futures_util::TryStreamExt;
use springroom_protocol::{LibraryScene, LibraryVersion};
use sqlx::{AssertSqlSafe, query, query_as};

use super::deleting::Contents;
use super::{Blob, Store, StoreError, receipts};

const LATEST: &str = "SELECT l.name, title, description, l.version, etag, masses, springs, l.created_at, v.created_at,
                      write_key FROM library l JOIN library_versions v ON v.name = l.name AND v.version = l.version";

type LibraryRow = (String, String, String, i64, String, i64, i64, i64, i64, String);

/// A scene at its latest version, with the key that writes it.
#[derive(Clone)]
pub struct LibraryEntry {
    pub scene: LibraryScene,
    pub key: String,
}

impl From<LibraryRow> for LibraryEntry {
    fn from((name, title, description, version, etag, masses, springs, created, updated, key): LibraryRow) -> Self {
        Self { scene: LibraryScene { name, title, description, version, etag, masses, springs, created, updated }, key }
    }
}

/// What is stored of a scene beside its description.
pub struct LibraryContents {
    pub words: String,
    pub thumbnail: String,
    pub scene: Blob,
}

/// The conditions that `words` holds each of `terms`. Their [patterns](pattern) are bound from `$3` on.
pub(super) fn like_each(terms: &[String]) -> String {
    (3..3 + terms.len()).map(|number| format!(" AND words LIKE ${number} ESCAPE '!'")).collect()
}

pub(super) fn pattern(term: &str) -> String {
    format!("%{}%", term.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

#[doc(hidden)]
impl Store {
    pub async fn library_entry(&self, name: &str) -> Result<Option<LibraryEntry>, StoreError> {
        let latest = query_as(AssertSqlSafe(format!("{LATEST} WHERE l.name = $1"))).bind(name);
        Ok(latest.fetch_optional(&self.readers).await?.map(LibraryRow::into))
    }

    /// The first `count` scenes by name that come after `after`, and whose words hold each of `terms`.
    pub async fn search_library(
        &self,
        terms: &[String],
        after: &str,
        count: i64,
    ) -> Result<Vec<LibraryScene>, StoreError> {
        let holds = like_each(terms);
        let page = query_as(AssertSqlSafe(format!("{LATEST} WHERE l.name > $1{holds} ORDER BY l.name LIMIT $2")));
        let page = terms.iter().fold(page.bind(after).bind(count), |page, term| page.bind(pattern(term)));
        Ok(page
            .fetch_all(&self.readers)
            .await?
            .into_iter()
            .map(|row: LibraryRow| LibraryEntry::from(row).scene)
            .collect())
    }

    /// Shows `visit` each scene and its words, one at a time and in no order.
    pub async fn scan_library(&self, mut visit: impl FnMut(LibraryScene, String)) -> Result<(), StoreError> {
        let mut rows = query_as(
            "SELECT l.name, title, description, l.version, etag, masses, springs, l.created_at, v.created_at, words
             FROM library l JOIN library_versions v ON v.name = l.name AND v.version = l.version",
        )
        .fetch(&self.readers);
        while let Some((name, title, description, version, etag, masses, springs, created, updated, words)) =
            rows.try_next().await?
        {
            visit(LibraryScene { name, title, description, version, etag, masses, springs, created, updated }, words);
        }
        Ok(())
    }

    /// Stores a version, and drops all but the latest `kept`. Returns false, and writes nothing, if the scene is no
    /// longer at the version before or a new one's name is taken.
    pub async fn put_library_version(
        &self,
        next: &LibraryEntry,
        contents: &LibraryContents,
        kept: i64,
    ) -> Result<bool, StoreError> {
        let LibraryEntry { scene, key } = next;
        let mut transaction = self.writers.begin().await?;
        let put = query(if scene.version == 1 {
            "INSERT INTO library (name, write_key, version, created_at, title, description, words, thumbnail)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING"
        } else {
            "UPDATE library SET version = $3, created_at = $4, title = $5, description = $6, words = $7, thumbnail = $8
             WHERE name = $1 AND write_key = $2 AND version = $3 - 1"
        });
        let put = put.bind(&scene.name).bind(key).bind(scene.version).bind(scene.created);
        let put = put.bind(&scene.title).bind(&scene.description).bind(&contents.words).bind(&contents.thumbnail);
        if put.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let add = query(
            "INSERT INTO library_versions (name, version, etag, masses, springs, created_at, format, data)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
        );
        let add = add.bind(&scene.name).bind(scene.version).bind(&scene.etag).bind(scene.masses).bind(scene.springs);
        add.bind(scene.updated)
            .bind(contents.scene.format)
            .bind(&contents.scene.data)
            .execute(&mut *transaction)
            .await?;
        let trim = query("DELETE FROM library_versions WHERE name = $1 AND version <= $2");
        trim.bind(&scene.name).bind(scene.version - kept).execute(&mut *transaction).await?;
        receipts::commit(transaction, None).await?;
        Ok(true)
    }

    /// Deletes a scene with all its versions. Returns false if it has changed since `latest` was read.
    pub async fn delete_library_entry(&self, latest: &LibraryEntry) -> Result<bool, StoreError> {
        let delete = || {
            let delete = query("DELETE FROM library WHERE name = $1 AND write_key = $2 AND version = $3");
            delete.bind(&latest.scene.name).bind(&latest.key).bind(latest.scene.version)
        };
        self.delete(Contents::Scenes, delete).await
    }

    /// The ETag and the scene of one version, or of the latest.
    pub async fn library_scene(&self, name: &str, version: Option<i64>) -> Result<Option<(String, Blob)>, StoreError> {
        let found = query_as(
            "SELECT etag, format, data FROM library_versions WHERE name = $1 AND version BETWEEN $2 AND $3
             ORDER BY version DESC LIMIT 1",
        );
        let found = found.bind(name).bind(version.unwrap_or(0)).bind(version.unwrap_or(i64::MAX));
        Ok(found.fetch_optional(&self.readers).await?.map(|(etag, format, data)| (etag, Blob { format, data })))
    }

    /// Newest first.
    pub async fn library_versions(&self, name: &str) -> Result<Vec<LibraryVersion>, StoreError> {
        let versions = query_as(
            "SELECT version, etag, masses, springs, created_at FROM library_versions WHERE name = $1
             ORDER BY version DESC",
        );
        let describe = |(version, etag, masses, springs, date)| LibraryVersion { version, etag, masses, springs, date };
        Ok(versions.bind(name).fetch_all(&self.readers).await?.into_iter().map(describe).collect())
    }

    pub async fn library_thumbnail(&self, name: &str) -> Result<Option<String>, StoreError> {
        let thumbnail = sqlx::query_scalar("SELECT thumbnail FROM library WHERE name = $1").bind(name);
        Ok(thumbnail.fetch_optional(&self.readers).await?)
    }
}
