//! The store's versions. A released one is never edited: a database remembers the checksum of each that it has had.

use sqlx::migrate::{Migrate, MigrateError, Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

/// `sqlx::migrate!` does the same, but has every installation compile both drivers a second time, for the macro.
macro_rules! migrator {
    ($dialect:literal) => {
        migrator(&[
            ("rooms", include_str!(concat!("../../migrations/", $dialect, "/0001_rooms.sql"))),
            ("library", include_str!(concat!("../../migrations/", $dialect, "/0002_library.sql"))),
            ("receipts", include_str!(concat!("../../migrations/", $dialect, "/0003_receipts.sql"))),
            ("results", include_str!(concat!("../../migrations/", $dialect, "/0004_results.sql"))),
            ("library lessons", include_str!(concat!("../../migrations/", $dialect, "/0005_library_lessons.sql"))),
            ("pages", include_str!(concat!("../../migrations/", $dialect, "/0006_pages.sql"))),
            ("answers", include_str!(concat!("../../migrations/", $dialect, "/0007_answers.sql"))),
        ])
    };
}

pub fn sqlite() -> Migrator {
    migrator!("sqlite")
}

pub fn postgres() -> Migrator {
    migrator!("postgres")
}

fn migrator(steps: &[(&'static str, &'static str)]) -> Migrator {
    let migrations = (1..).zip(steps).map(|(version, &(name, sql))| migration(version, name, sql, "\n"));
    Migrator::with_migrations(migrations.collect())
}

/// Its checksum does not depend on the line ends that `sql` was checked out with.
fn migration(version: i64, name: &str, sql: &str, line_end: &str) -> Migration {
    let sql = AssertSqlSafe(sql.replace("\r\n", "\n").replace('\n', line_end)).into_sql_str();
    Migration::new(version, name.to_owned().into(), MigrationType::Simple, sql, false)
}

/// Brings a database up to date. If the first release was built from a checkout with CRLF line ends, it recorded the
/// checksums of those files, which count as well.
pub async fn run(mut migrator: Migrator, connection: &mut impl Migrate) -> Result<(), MigrateError> {
    loop {
        let result = migrator.run_direct(None, connection, false).await;
        let Err(MigrateError::VersionMismatch(version)) = result else { return result };
        let untried = |it: &&mut Migration| it.version == version && !it.sql.as_str().contains('\r');
        let Some(ours) = migrator.migrations.to_mut().iter_mut().find(untried) else { return result };
        *ours = migration(version, &ours.description, ours.sql.as_str(), "\r\n");
        connection.unlock().await?;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn line_ends_do_not_change_a_checksum() {
        let checksum = |sql| super::migrator(&[("test", sql)]).migrations[0].checksum.clone();
        assert_eq!(checksum("SELECT 1;\r\nSELECT 2;\r\n"), checksum("SELECT 1;\nSELECT 2;\n"));
    }

    #[test]
    fn every_file_is_listed() {
        for (dialect, migrator) in [("sqlite", super::sqlite()), ("postgres", super::postgres())] {
            let files = std::fs::read_dir(format!("{}/migrations/{dialect}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            assert_eq!(migrator.iter().count(), files.count(), "{dialect}");
        }
    }
}
