//! Copying an embedded store into a shared one.

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Row, query, query_as, query_scalar};

use super::Store;
use super::pool::Connection;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("the database already has some of these {0}, so nothing was copied; has this folder been copied before?")]
    Clash(String),
    #[error("nothing was copied: {0}")]
    Failed(#[from] sqlx::Error),
}

#[doc(hidden)]
impl Store {
    /// Adds all that this SQLite store has to the PostgreSQL one, all or nothing. Returns each table's number of rows.
    pub async fn copy_into(&self, target: &Self) -> Result<Vec<(String, u64)>, CopyError> {
        let mut from = self.readers.begin().await?;
        let mut to = target.writers.begin().await?;
        query("SET LOCAL idle_in_transaction_session_timeout = 0").execute(&mut *to).await?;
        // In creation order, each table comes after those that it refers to.
        let tables = query_scalar(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*sql*' ORDER BY rowid",
        );
        let mut counts = Vec::new();
        for table in tables.fetch_all(&mut *from).await? {
            let table: String = table;
            let count = copy_table(&table, &mut from, &mut to).await.map_err(|error| match error {
                sqlx::Error::Database(error) if error.is_unique_violation() => CopyError::Clash(table.clone()),
                other => other.into(),
            })?;
            counts.push((table, count));
        }
        to.commit().await?;
        Ok(counts)
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

async fn copy_table(table: &str, from: &mut Connection, to: &mut Connection) -> Result<u64, sqlx::Error> {
    let columns: Vec<(String, String)> =
        query_as("SELECT name, type FROM pragma_table_info($1)").bind(table).fetch_all(&mut *from).await?;
    let table = quoted(table);
    let names = columns.iter().map(|(name, _)| quoted(name)).collect::<Vec<_>>().join(", ");
    let places: Vec<_> = (1..=columns.len()).map(|number| format!("${number}")).collect();
    let insert = format!("INSERT INTO {table} ({names}) VALUES ({})", places.join(", "));
    let mut rows = query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(from);
    let mut count = 0;
    while let Some(row) = rows.try_next().await? {
        let mut insert = query(AssertSqlSafe(insert.as_str()));
        for (index, (_, kind)) in columns.iter().enumerate() {
            insert = match kind.as_str() {
                "INTEGER" => insert.bind(row.try_get::<Option<i64>, _>(index)?),
                "BLOB" => insert.bind(row.try_get::<Option<Vec<u8>>, _>(index)?),
                _ => insert.bind(row.try_get::<Option<String>, _>(index)?),
            };
        }
        count += insert.execute(&mut *to).await?.rows_affected();
    }
    Ok(count)
}
