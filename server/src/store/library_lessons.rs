//! The library's lessons. Each has one version, which its key replaces.

use springroom_protocol::LessonSummary;
use sqlx::{AssertSqlSafe, query, query_as, query_scalar};

use super::deleting::Contents;
use super::library::{like_each, pattern};
use super::{Blob, Store, StoreError, receipts};

type SummaryRow = (String, String, String, i64, i64, i64);

fn summary((name, title, description, pages, questions, updated): SummaryRow) -> LessonSummary {
    let mut summary = LessonSummary::default();
    (summary.name, summary.title, summary.description) = (name, title, description);
    (summary.pages, summary.questions, summary.updated) = (pages as usize, questions as usize, Some(updated));
    summary
}

/// A lesson as it is written to the store.
pub struct LessonContents {
    pub summary: LessonSummary,
    pub words: String,
    pub thumbnail: String,
    pub outline: Blob,
    pub whole: Blob,
}

#[doc(hidden)]
impl Store {
    /// A lesson's key, and how many bytes it takes.
    pub async fn library_lesson_key(&self, name: &str) -> Result<Option<(String, u64)>, StoreError> {
        let found = query_as("SELECT write_key, CAST(length(data) AS BIGINT) FROM library_lessons WHERE name = $1");
        let found: Option<(String, i64)> = found.bind(name).fetch_optional(&self.readers).await?;
        Ok(found.map(|(key, bytes)| (key, bytes.cast_unsigned())))
    }

    /// The first `count` lessons by name that come after `after`, and whose words hold each of `terms`.
    pub async fn search_library_lessons(
        &self,
        terms: &[String],
        after: &str,
        count: i64,
    ) -> Result<Vec<LessonSummary>, StoreError> {
        let page = query_as(AssertSqlSafe(format!(
            "SELECT name, title, description, pages, questions, updated_at FROM library_lessons
             WHERE name > $1{} ORDER BY name LIMIT $2",
            like_each(terms)
        )));
        let page = terms.iter().fold(page.bind(after).bind(count), |page, term| page.bind(pattern(term)));
        Ok(page.fetch_all(&self.readers).await?.into_iter().map(summary).collect())
    }

    /// Stores a new lesson under `key`, or replaces the one that has it. Returns false, and writes nothing, if a new
    /// one's name is taken or the old one has gone.
    pub async fn put_library_lesson(
        &self,
        lesson: &LessonContents,
        key: &str,
        is_new: bool,
    ) -> Result<bool, StoreError> {
        let LessonContents { summary, words, thumbnail, outline, whole } = lesson;
        let mut transaction = self.writers.begin().await?;
        let put = query(if is_new {
            "INSERT INTO library_lessons
             (name, write_key, updated_at, title, description, pages, questions, words, thumbnail, format, outline, data)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT DO NOTHING"
        } else {
            "UPDATE library_lessons SET updated_at = $3, title = $4, description = $5, pages = $6, questions = $7,
             words = $8, thumbnail = $9, format = $10, outline = $11, data = $12 WHERE name = $1 AND write_key = $2"
        });
        let put = put.bind(&summary.name).bind(key).bind(summary.updated.unwrap_or_default());
        let put = put.bind(&summary.title).bind(&summary.description);
        let put = put.bind(summary.pages as i64).bind(summary.questions as i64);
        let put = put.bind(words).bind(thumbnail);
        let put = put.bind(whole.format).bind(&outline.data).bind(&whole.data);
        if put.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        receipts::commit(transaction, None).await?;
        Ok(true)
    }

    /// Returns false if no lesson has this name and key.
    pub async fn delete_library_lesson(&self, name: &str, key: &str) -> Result<bool, StoreError> {
        let delete = || query("DELETE FROM library_lessons WHERE name = $1 AND write_key = $2").bind(name).bind(key);
        self.delete(Contents::Scenes, delete).await
    }

    /// It asks for the key again, since the name may have passed to someone else after that was checked.
    pub async fn library_lesson(&self, name: &str, key: &str) -> Result<Option<Blob>, StoreError> {
        let found = query_as("SELECT format, data FROM library_lessons WHERE name = $1 AND write_key = $2");
        Ok(found.bind(name).bind(key).fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    pub async fn library_lesson_outline(&self, name: &str) -> Result<Option<Blob>, StoreError> {
        let found = query_as("SELECT format, outline FROM library_lessons WHERE name = $1");
        Ok(found.bind(name).fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }

    pub async fn library_lesson_thumbnail(&self, name: &str) -> Result<Option<String>, StoreError> {
        let thumbnail = query_scalar("SELECT thumbnail FROM library_lessons WHERE name = $1").bind(name);
        Ok(thumbnail.fetch_optional(&self.readers).await?)
    }
}
