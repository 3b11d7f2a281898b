//! Copying a data folder while a server writes to it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::Store;
use super::sqlite::make_private_folder;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no database in {0}; name the server's data folder with --data DIR")]
    NoDatabase(PathBuf),
    #[error("{0} exists already, and is left as it is; choose a new folder")]
    Exists(PathBuf),
    #[error("cannot write the backup in {0}: {1}")]
    Folder(PathBuf, io::Error),
    #[error("cannot copy the database: {0}")]
    Database(#[from] sqlx::Error),
}

/// Writes a consistent snapshot of the data folder `from` to the folder `to`. The database appears there complete or
/// not at all.
pub async fn back_up(from: &Path, to: &Path) -> Result<(), BackupError> {
    let unwritable = |error| BackupError::Folder(to.into(), error);
    let source = from.join(Store::FILE);
    let target = std::path::absolute(to.join(Store::FILE)).map_err(unwritable)?;
    if !source.is_file() {
        return Err(BackupError::NoDatabase(from.into()));
    }
    if target.exists() {
        return Err(BackupError::Exists(target));
    }
    make_private_folder(to).map_err(unwritable)?;
    let partial = target.with_extension(format!("{}.partial", std::process::id()));
    let copied = async {
        // The copy holds every key, and an existing folder may not be private, so make the file itself private.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(&partial).map_err(unwritable)?;
        let name = partial.to_str().ok_or_else(|| unwritable(io::Error::other("its name is not Unicode")))?;
        let options = SqliteConnectOptions::new().filename(&source).busy_timeout(Duration::from_secs(30));
        let mut database = options.connect().await?;
        sqlx::query("VACUUM INTO $1").bind(name).execute(&mut database).await?;
        database.close().await?;
        file.sync_all().and_then(|()| fs::rename(&partial, &target)).map_err(unwritable)
    };
    if let Err(error) = copied.await {
        _ = fs::remove_file(&partial);
        return Err(error);
    }
    // Syncing the folder makes the rename durable, on systems where a folder can be opened.
    File::open(to).map_or(Ok(()), |folder| folder.sync_all()).map_err(unwritable)
}
