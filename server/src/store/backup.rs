//! Copying a data folder while a server writes to it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tokio_util::sync::CancellationToken;

use super::Store;
use super::sqlite::make_private_folder;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no database in {0}; name the server's data folder with --data DIR")]
    NoDatabase(PathBuf),
    #[error("{0} exists already, and is left as it is; choose a new folder")]
    Exists(PathBuf),
    #[error("another backup is being written in {0}; choose a new folder")]
    InUse(PathBuf),
    #[error("the backup was stopped, and nothing of it is left")]
    Stopped,
    #[error("cannot write the backup in {0}: {1}")]
    Folder(PathBuf, io::Error),
    #[error("cannot copy the database: {0}")]
    Database(#[from] sqlx::Error),
}

/// Writes a consistent snapshot of the data folder `from` to the folder `to`. The database appears there complete or
/// not at all. A backup that fails, or is told to `stop`, leaves nothing, and it clears what a killed one has left.
pub async fn back_up(from: &Path, to: &Path, stop: CancellationToken) -> Result<(), BackupError> {
    let unwritable = |error| BackupError::Folder(to.into(), error);
    let source = from.join(Store::FILE);
    let target = std::path::absolute(to.join(Store::FILE)).map_err(unwritable)?;
    if !source.is_file() {
        return Err(BackupError::NoDatabase(from.into()));
    }
    let is_new = !to.exists();
    make_private_folder(to).map_err(unwritable)?;
    // Windows cannot open a folder. There, the files of a backup that is under way cannot be removed.
    let folder = File::open(to).ok();
    if folder.as_ref().is_some_and(|folder| matches!(folder.try_lock(), Err(TryLockError::WouldBlock))) {
        return Err(BackupError::InUse(to.into()));
    }
    remove_partial_files(to);
    if target.exists() {
        return Err(BackupError::Exists(target));
    }

    let partial = target.with_extension(format!("{}.partial", std::process::id()));
    let copied = async {
        // The copy holds every key, and an existing folder may not be private, so make the file itself private.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(&partial).map_err(unwritable)?;
        let name = partial.to_str().ok_or_else(|| unwritable(io::Error::other("its name is not Unicode")))?;
        let copied = vacuum_into(&source, name, stop.clone()).await;
        if stop.is_cancelled() {
            return Err(BackupError::Stopped);
        }
        copied?;
        file.sync_all().and_then(|()| fs::rename(&partial, &target)).map_err(unwritable)
    };
    if let Err(error) = copied.await {
        remove_partial_files(to);
        if is_new {
            _ = fs::remove_dir(to);
        }
        return Err(error);
    }
    // Syncing the folder makes the rename durable.
    folder.map_or(Ok(()), |folder| folder.sync_all()).map_err(unwritable)
}

async fn vacuum_into(source: &Path, target: &str, stop: CancellationToken) -> Result<(), sqlx::Error> {
    /// How many of SQLite's instructions run between two looks at `stop`.
    const INSTRUCTIONS: i32 = 100;
    let options = SqliteConnectOptions::new().filename(source).busy_timeout(Duration::from_secs(30));
    // Closing the last connection moves the write-ahead log into the database, which must be as durable as a commit.
    let mut database = options.pragma("fullfsync", "ON").connect().await?;
    database.lock_handle().await?.set_progress_handler(INSTRUCTIONS, move || !stop.is_cancelled());
    let copied = sqlx::query("VACUUM INTO $1").bind(target).execute(&mut database).await;
    copied.and(database.close().await)
}

/// Whether `folder` has no database, but only what a killed backup left of one.
pub fn is_unfinished_backup(folder: &Path) -> bool {
    !folder.join(Store::FILE).exists() && partial_files(folder).next().is_some()
}

/// The copies that backups have begun in `folder`, and their journals.
fn partial_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fn process_id(name: &str) -> Option<u32> {
        name.strip_prefix("springroom.")?.trim_end_matches("-journal").strip_suffix(".partial")?.parse().ok()
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().and_then(process_id).is_some()).map(|entry| entry.path())
}

fn remove_partial_files(folder: &Path) {
    partial_files(folder).for_each(|file| _ = fs::remove_file(file));
}
