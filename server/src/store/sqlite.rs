//! The embedded store: one SQLite file in the data folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::{AnyPool, ConnectOptions, Connection};

use super::deleting::Upkeep;
use super::pool::Pool;
use super::reserve::Reserve;
use super::{OpenError, Store, migrations};

/// Under WAL, only `FULL` makes a commit survive a power cut. On macOS it also takes `fullfsync`, as a plain `fsync`
/// there leaves the data in the drive's cache.
const PRAGMAS: &str = "PRAGMA busy_timeout = 30000; PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL;
                       PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216; PRAGMA secure_delete = FAST";

impl Store {
    /// The name of the database in a data folder.
    pub const FILE: &str = "springroom.sqlite";

    /// Opens the store in `folder`, making both if need be, and brings its tables up to date.
    pub async fn open(folder: &Path) -> Result<Self, OpenError> {
        let lock = Some(lock(folder)?);
        let reserve = Reserve::new(folder);
        // Even opening the database takes some space.
        reserve.release();
        let path =
            std::path::absolute(folder.join(Self::FILE)).map_err(|error| OpenError::Folder(folder.into(), error))?;
        check_writable(&path).map_err(|error| OpenError::Folder(folder.into(), error))?;
        let name = path.display().to_string();
        let failed = |error: sqlx::Error| OpenError::Damaged(path.clone(), error.into());
        let options = options(&path).map_err(failed)?;

        // Connect once without a pool, which would retry and then report only a timeout instead of the cause.
        let mut first = options.connect().await.map_err(failed)?;
        sqlx::raw_sql(PRAGMAS).execute(&mut first).await.map_err(failed)?;
        migrations::run(migrations::sqlite(), &mut first).await.map_err(|error| OpenError::migrating(&name, error))?;
        // SQLite has one writer. Rooms queue for its connection in turn rather than spin on a lock.
        let writers = pool(&options, 1).await.map_err(failed)?;
        let readers = pool(&options, 4).await.map_err(failed)?;
        first.close().await.map_err(failed)?;
        let upkeep = Some(Upkeep::new(reserve, writers.clone(), readers.clone()));
        let [writers, readers] = [writers, readers].map(Pool::Sqlite);
        let store = Self {
            writers,
            readers,
            lock,
            leases: None,
            upkeep,
            commit_found_disk_full: false.into(),
            group_commit: Default::default(),
        };
        if let Err(error) = store.tidy(true).await {
            tracing::warn!(%error, "cannot tidy the database");
        }
        Ok(store)
    }
}

/// SQLite silently opens an unwritable database as read-only, and every edit then fails. Running once as another user
/// leaves such files behind.
fn check_writable(database: &Path) -> io::Result<()> {
    for ending in ["", "-wal", "-shm"] {
        let mut name = database.as_os_str().to_owned();
        name.push(ending);
        match File::options().append(true).open(name) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

fn options(path: &Path) -> Result<AnyConnectOptions, sqlx::Error> {
    sqlx::any::install_default_drivers();
    // The driver decodes the name, and any character but a slash may be escaped.
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/');
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED);
    format!("sqlite:{name}?mode=rwc").parse().map(AnyConnectOptions::disable_statement_logging)
}

async fn pool(options: &AnyConnectOptions, connections: u32) -> Result<AnyPool, sqlx::Error> {
    AnyPoolOptions::new()
        .max_connections(connections)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_timeout(Duration::from_secs(30))
        .after_connect(|connection, _| Box::pin(async { sqlx::raw_sql(PRAGMAS).execute(connection).await.map(drop) }))
        .connect_with(options.clone())
        .await
}

pub(super) fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    // The database holds every room's keys.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn lock(folder: &Path) -> Result<File, OpenError> {
    let unusable = |error| OpenError::Folder(folder.into(), error);
    make_private_folder(folder).map_err(unusable)?;
    let file = File::create(folder.join("springroom.lock")).map_err(unusable)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.into())),
        Err(TryLockError::Error(error)) => Err(unusable(error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_commit_is_flushed_through_the_drives_cache() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).await.unwrap();
        for (pragma, expected) in [("PRAGMA synchronous", 2), ("PRAGMA fullfsync", 1)] {
            let value: i64 = sqlx::query_scalar(pragma).fetch_one(&store.writers).await.unwrap();
            assert_eq!(value, expected, "{pragma}");
        }
    }
}
