//! `.xsp` files on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use springroom_protocol::{Limits, xsp};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{0}: there is no such file; check the name")]
    Missing(PathBuf),
    #[error("{0}: cannot be read: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0}: cannot be written: {1}")]
    Unwritable(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Refused(PathBuf, xsp::Error),
}

/// Reads a scene from `path`, or from standard input for `-`, and prints its warnings to standard error. As in
/// XSpringies, `.xsp` and `.gz` may be left off the name.
pub fn read(path: &Path, limits: &Limits) -> Result<xsp::File, FileError> {
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(open(path)?) };
    let mut bytes = Vec::new();
    let most = (limits.scene_bytes as u64).saturating_add(1);
    source.take(most).read_to_end(&mut bytes).map_err(|error| FileError::Unreadable(path.into(), error))?;
    let file = xsp::read(&bytes, limits).map_err(|error| FileError::Refused(path.into(), error))?;
    for warning in &file.warnings {
        eprintln!("{}: {}", path.display(), warning.message);
    }
    Ok(file)
}

fn open(path: &Path) -> Result<File, FileError> {
    for ending in ["", ".xsp", ".gz", ".xsp.gz"] {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        match File::open(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            opened => return opened.map_err(|error| FileError::Unreadable(path.into(), error)),
        }
    }
    Err(FileError::Missing(path.into()))
}

/// Writes a file, gzipped if the name ends in `.gz`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let written = File::create(path).and_then(|mut file| {
        if path.extension().is_none_or(|extension| extension != "gz") {
            return file.write_all(bytes);
        }
        let mut zipped = GzEncoder::new(file, flate2::Compression::default());
        zipped.write_all(bytes)?;
        zipped.try_finish()
    });
    written.map_err(|error| FileError::Unwritable(path.into(), error))
}
