//! Deleting what has not been used for a long time.

use sqlx::query::Query;
use sqlx::{AssertSqlSafe, query};

use super::{Store, StoreError};
use crate::runtime::unix_millis;

#[doc(hidden)]
impl Store {
    /// Marks the rooms and classes `in_use` as used now. Then deletes a few of those last used `before` a date, and
    /// counts the rooms and the classes. A class and its rooms go together, once all of them are that old.
    pub async fn expire(&self, in_use: &[String], before: i64) -> Result<[u64; 2], StoreError> {
        let mut transaction = self.writers.begin().await?;
        for ids in in_use.chunks(500) {
            let places = (2..2 + ids.len()).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ");
            for table in ["classes", "rooms"] {
                let touch = query(AssertSqlSafe(format!("UPDATE {table} SET used_at = $1 WHERE id IN ({places})")));
                ids.iter().fold(touch.bind(unix_millis()), Query::bind).execute(&mut *transaction).await?;
            }
        }
        // The outer condition is tested again if another server has just used the row.
        let rooms = query(
            "DELETE FROM rooms WHERE used_at < $1
             AND id IN (SELECT id FROM rooms WHERE class IS NULL AND used_at < $1 LIMIT 16)",
        );
        let rooms = rooms.bind(before).execute(&mut *transaction).await?.rows_affected();
        let classes = query(
            "DELETE FROM classes WHERE used_at < $1 AND id IN (SELECT id FROM classes c WHERE used_at < $1
             AND NOT EXISTS (SELECT 1 FROM rooms r WHERE r.class = c.id AND r.used_at >= $1) LIMIT 1)",
        );
        let classes = classes.bind(before).execute(&mut *transaction).await?.rows_affected();
        transaction.commit().await?;
        Ok([rooms, classes])
    }
}
