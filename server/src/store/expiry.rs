//! Deleting what has not been used for a long time.

use sqlx::query::Query;
use sqlx::{AssertSqlSafe, query};

use super::deleting::Contents;
use super::{Store, StoreError};
use crate::runtime::unix_millis;

#[doc(hidden)]
impl Store {
    /// Marks the rooms and classes `in_use` as used now. Then deletes a few of those last used `before` a date, and
    /// counts the rooms and the classes. A class and its rooms go together, once all of them are that old.
    pub async fn expire(&self, in_use: &[String], before: i64) -> Result<[u64; 2], StoreError> {
        let statements = || {
            let mut statements = Vec::new();
            for ids in in_use.chunks(500) {
                let places = (2..2 + ids.len()).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ");
                for table in ["classes", "rooms"] {
                    let touch = query(AssertSqlSafe(format!("UPDATE {table} SET used_at = $1 WHERE id IN ({places})")));
                    statements.push(ids.iter().fold(touch.bind(unix_millis()), Query::bind));
                }
            }
            // The outer condition is tested again if another server has just used the row.
            let rooms = query(
                "DELETE FROM rooms WHERE used_at < $1
                 AND id IN (SELECT id FROM rooms WHERE class IS NULL AND used_at < $1 LIMIT 16)",
            );
            let classes = query(
                "DELETE FROM classes WHERE used_at < $1 AND id IN (SELECT id FROM classes c WHERE used_at < $1
                 AND NOT EXISTS (SELECT 1 FROM rooms r WHERE r.class = c.id AND r.used_at >= $1) LIMIT 1)",
            );
            statements.extend([rooms.bind(before), classes.bind(before)]);
            statements
        };
        let counts = self.delete_untidily(Contents::PupilsNames, statements).await?;
        Ok(*counts.last_chunk().expect("each statement has a count"))
    }
}
