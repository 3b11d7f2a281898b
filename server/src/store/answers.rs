//! Pupils' answers, their requests for help, and the answers on show. None of it touches the class's own row, and no
//! write's cost depends on the size of the class.

use std::collections::HashMap;

use sqlx::{query, query_as, query_scalar};

use super::pool::Transaction;
use super::{Blob, Store, StoreError, receipts};
use crate::runtime::unix_millis;

/// How far a class's answers have come. Before its first write, all are 0.
#[derive(Debug, Default)]
pub struct AnswerVersions {
    pub version: i64,
    /// The last version of which any pupil must be told.
    pub news: i64,
    /// The version at which `shown` was last set.
    pub shown_version: i64,
    pub shown: Option<String>,
}

pub struct AnswerRow {
    pub pupil: u32,
    pub question: String,
    pub answer: Blob,
}

/// Dates are milliseconds since 1970.
#[derive(Debug, Clone, Copy, Default)]
pub struct PupilState {
    /// Since when they have been asking for help.
    pub asked_at: Option<i64>,
    /// When they last connected, or 0.
    pub connected_at: i64,
}

/// A write to a class's answers. Any other, on any node, waits until this is committed or dropped.
pub struct AnswersWrite<'a> {
    transaction: Transaction,
    class: &'a str,
    version: i64,
}

impl AnswersWrite<'_> {
    /// The version that the class's answers will have after this write.
    pub fn version(&self) -> i64 {
        self.version
    }

    pub async fn answer(&mut self, pupil: u32, question: &str) -> Result<Option<Blob>, StoreError> {
        let answer = query_as("SELECT format, data FROM answers WHERE class = $1 AND pupil = $2 AND question = $3");
        let answer = answer.bind(self.class).bind(i64::from(pupil)).bind(question);
        Ok(answer.fetch_optional(&mut *self.transaction).await?.map(<(i64, Vec<u8>)>::into))
    }

    pub async fn put_answer(&mut self, pupil: u32, question: &str, answer: &Blob) -> Result<(), StoreError> {
        let put = query(
            "INSERT INTO answers (class, pupil, question, version, format, data) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (class, pupil, question)
             DO UPDATE SET version = excluded.version, format = excluded.format, data = excluded.data",
        );
        let put = put.bind(self.class).bind(i64::from(pupil)).bind(question).bind(self.version);
        put.bind(answer.format).bind(&answer.data).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// Notes that a pupil must be told of this write.
    pub async fn tell(&mut self, pupil: u32) -> Result<(), StoreError> {
        let put = query(
            "INSERT INTO pupil_states (class, pupil, news_version, asked_at, connected_at) VALUES ($1, $2, $3, 0, 0)
             ON CONFLICT (class, pupil) DO UPDATE SET news_version = excluded.news_version",
        );
        put.bind(self.class).bind(i64::from(pupil)).bind(self.version).execute(&mut *self.transaction).await?;
        let raise = query("UPDATE answer_versions SET news_version = version WHERE class = $1");
        raise.bind(self.class).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// Returns whether that changed anything. A pupil who asks again keeps their place in the queue.
    pub async fn set_help(&mut self, pupil: u32, wanted: bool) -> Result<bool, StoreError> {
        self.tell(pupil).await?;
        let set = query(if wanted {
            "UPDATE pupil_states SET asked_at = $3 WHERE class = $1 AND pupil = $2 AND asked_at = 0"
        } else {
            "UPDATE pupil_states SET asked_at = $3 WHERE class = $1 AND pupil = $2 AND asked_at > 0"
        });
        let set = set.bind(self.class).bind(i64::from(pupil)).bind(if wanted { unix_millis() } else { 0 });
        Ok(set.execute(&mut *self.transaction).await?.rows_affected() > 0)
    }

    /// `question` is the id of the one whose answers are in `shown`, or `None` if that is empty.
    pub async fn show(&mut self, question: Option<&str>, shown: &Blob) -> Result<(), StoreError> {
        let put = query(
            "INSERT INTO shown_answers (class, format, data) VALUES ($1, $2, $3)
             ON CONFLICT (class) DO UPDATE SET format = excluded.format, data = excluded.data",
        );
        put.bind(self.class).bind(shown.format).bind(&shown.data).execute(&mut *self.transaction).await?;
        let raise = query(
            "UPDATE answer_versions SET news_version = version, shown_version = version, shown = nullif($2, '')
             WHERE class = $1",
        );
        raise.bind(self.class).bind(question.unwrap_or_default()).execute(&mut *self.transaction).await?;
        Ok(())
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        receipts::commit(self.transaction, None).await
    }
}

impl Store {
    /// Returns `None` if the class has gone.
    pub(crate) async fn write_answers<'a>(&self, class: &'a str) -> Result<Option<AnswersWrite<'a>>, StoreError> {
        let mut transaction = self.writers.begin().await?;
        let raise = query_scalar(
            "INSERT INTO answer_versions (class, version, news_version, shown_version)
             SELECT id, 1, 0, 0 FROM classes WHERE id = $1
             ON CONFLICT (class) DO UPDATE SET version = answer_versions.version + 1 RETURNING version",
        );
        let version = raise.bind(class).fetch_all(&mut *transaction).await?.pop();
        Ok(version.map(|version| AnswersWrite { transaction, class, version }))
    }

    /// Read this before the rows. They then hold every change up to it, and perhaps later ones.
    pub(crate) async fn answer_versions(&self, class: &str) -> Result<AnswerVersions, StoreError> {
        let read = query_as("SELECT version, news_version, shown_version, shown FROM answer_versions WHERE class = $1");
        let versions = |(version, news, shown_version, shown)| AnswerVersions { version, news, shown_version, shown };
        Ok(read.bind(class).fetch_optional(&self.readers).await?.map(versions).unwrap_or_default())
    }

    /// The [`AnswerVersions::news`] of each of these classes that has one. For a shared store.
    pub(crate) async fn news_versions(&self, classes: &[&str]) -> Result<HashMap<String, i64>, StoreError> {
        let read =
            query_as("SELECT class, news_version FROM answer_versions WHERE class = ANY (string_to_array($1, ' '))");
        Ok(read.bind(classes.join(" ")).fetch_all(&self.readers).await?.into_iter().collect())
    }

    /// The answers that have changed after the version `since`: those of one pupil, or else of all.
    pub(crate) async fn answers(
        &self,
        class: &str,
        pupil: Option<u32>,
        since: i64,
    ) -> Result<Vec<AnswerRow>, StoreError> {
        let read = match pupil {
            // The `+ 0` keeps the planner from going through the whole class's changes by the other index.
            Some(pupil) => query_as(
                "SELECT pupil, question, format, data FROM answers WHERE class = $1 AND version + 0 > $2 AND pupil = $3",
            )
            .bind(class)
            .bind(since)
            .bind(i64::from(pupil)),
            None => query_as("SELECT pupil, question, format, data FROM answers WHERE class = $1 AND version > $2")
                .bind(class)
                .bind(since),
        };
        Ok(read.fetch_all(&self.readers).await?.into_iter().map(answer_row).collect())
    }

    pub(crate) async fn answers_to(&self, class: &str, question: &str) -> Result<Vec<AnswerRow>, StoreError> {
        let read = query_as("SELECT pupil, question, format, data FROM answers WHERE class = $1 AND question = $2");
        Ok(read.bind(class).bind(question).fetch_all(&self.readers).await?.into_iter().map(answer_row).collect())
    }

    /// The pupils who must be told of a version after `since`, or with `None` all that have a state.
    pub(crate) async fn pupil_states(
        &self,
        class: &str,
        since: Option<i64>,
    ) -> Result<HashMap<u32, PupilState>, StoreError> {
        let read =
            query_as("SELECT pupil, asked_at, connected_at FROM pupil_states WHERE class = $1 AND news_version > $2");
        let state = |(pupil, asked_at, connected_at): (i64, i64, i64)| {
            (pupil as u32, PupilState { asked_at: (asked_at > 0).then_some(asked_at), connected_at })
        };
        Ok(read.bind(class).bind(since.unwrap_or(-1)).fetch_all(&self.readers).await?.into_iter().map(state).collect())
    }

    pub(crate) async fn note_connection(&self, class: &str, pupil: u32) -> Result<(), StoreError> {
        let put = query(
            "INSERT INTO pupil_states (class, pupil, news_version, asked_at, connected_at)
             SELECT id, $2, 0, 0, $3 FROM classes WHERE id = $1
             ON CONFLICT (class, pupil) DO UPDATE SET connected_at = excluded.connected_at",
        );
        put.bind(class).bind(i64::from(pupil)).bind(unix_millis()).execute(&self.writers).await?;
        Ok(())
    }

    pub(crate) async fn shown_answers(&self, class: &str) -> Result<Option<Blob>, StoreError> {
        let read = query_as("SELECT format, data FROM shown_answers WHERE class = $1").bind(class);
        Ok(read.fetch_optional(&self.readers).await?.map(<(i64, Vec<u8>)>::into))
    }
}

fn answer_row((pupil, question, format, data): (i64, String, i64, Vec<u8>)) -> AnswerRow {
    AnswerRow { pupil: pupil as u32, question, answer: Blob { format, data } }
}
