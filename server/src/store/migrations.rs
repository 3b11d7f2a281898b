//! The store's versions. A released one is never edited: a database remembers the checksum of each that it has had.

use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// `sqlx::migrate!` does the same, but has every installation compile both drivers a second time, for the macro.
macro_rules! migrator {
    ($dialect:literal) => {
        migrator(&[
            ("rooms", include_str!(concat!("../../migrations/", $dialect, "/0001_rooms.sql"))),
            ("library", include_str!(concat!("../../migrations/", $dialect, "/0002_library.sql"))),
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
    let migration = |(version, &(name, sql)): (i64, &(&'static str, &'static str))| {
        Migration::new(version, name.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    };
    Migrator::with_migrations((1..).zip(steps).map(migration).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_is_listed() {
        for (dialect, migrator) in [("sqlite", super::sqlite()), ("postgres", super::postgres())] {
            let files = std::fs::read_dir(format!("{}/migrations/{dialect}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            assert_eq!(migrator.iter().count(), files.count(), "{dialect}");
        }
    }
}
