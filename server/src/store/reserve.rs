//! Disk space that is set aside for deleting. SQLite writes to its log to delete, so on a full disk it could not.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::runtime::off_thread;

const MIB: u64 = 1 << 20;
/// Enough to empty a log of the usual length into the database, and to shrink the database by one batch.
const LEAST: u64 = 8 * MIB;
const MOST: u64 = 64 * MIB;

/// A file in the data folder that only takes up space.
pub struct Reserve {
    folder: PathBuf,
    /// Whether it is smaller than it should be.
    is_short: AtomicBool,
}

/// Bytes that a file system cannot compress.
fn noise() -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 128 << 10];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}

fn resize(path: &Path, length: u64) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let missing = length.saturating_sub(file.metadata()?.len()) as usize;
    let noise = noise()?;
    (0..missing.div_ceil(noise.len())).try_for_each(|_| file.write_all(&noise))?;
    File::options().write(true).open(path)?.set_len(length)
}

impl Reserve {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), is_short: false.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self) -> PathBuf {
        self.folder.join("springroom.reserve")
    }

    /// The size that suits a database of `stored` bytes.
    fn length_for(stored: u64) -> u64 {
        (LEAST + stored / 8 / MIB * MIB).min(MOST)
    }

    pub fn suits(&self, stored: u64) -> bool {
        fs::metadata(self.path()).is_ok_and(|file| file.len() == Self::length_for(stored))
    }

    /// Sets aside as much of what a database of `stored` bytes needs as the disk has.
    pub async fn take(&self, stored: u64) {
        let path = self.path();
        let resized = off_thread(move || resize(&path, Self::length_for(stored))).await;
        self.is_short.store(resized.is_err(), Relaxed);
    }

    pub fn release(&self) {
        self.is_short.store(true, Relaxed);
        // If there is no such file, there is nothing to release.
        _ = fs::remove_file(self.path());
    }

    /// Whether the reserve is whole, and a little can be written beside it. Trying also finds a user's quota.
    pub async fn has_space_beside(&self) -> bool {
        let folder = self.folder.clone();
        let write = move || tempfile::tempfile_in(folder)?.write_all(&noise()?);
        !self.is_short.load(Relaxed) && off_thread(write).await.is_ok()
    }
}
