//! The recordings of each release.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

/// A folder of `tests/releases/` that is named after a version.
pub struct Release(PathBuf);

impl Release {
    /// Every release, and so never none.
    pub fn all() -> Vec<Self> {
        let folders = Self(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/releases"));
        let versions = folders.list("").into_iter().filter(|name| name.starts_with(|c: char| c.is_ascii_digit()));
        let releases: Vec<_> = versions.map(|version| Self(folders.0.join(version))).collect();
        assert!(!releases.is_empty(), "{} has no release", folders.0.display());
        releases
    }

    /// The release whose recordings the tests of these checks tamper with.
    pub fn first() -> Self {
        Self::all().into_iter().find(|release| release.version() == "0.1.0").unwrap()
    }

    pub fn version(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    /// The names in one of its folders.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        assert!(!names.is_empty(), "{folder} is empty");
        names.sort();
        names
    }

    /// The content of one of its files, unzipped if the name ends in `.gz`.
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        let mut file = File::open(self.0.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut bytes = Vec::new();
        if name.ends_with(".gz") {
            io::copy(&mut GzDecoder::new(file), &mut bytes).unwrap();
        } else {
            io::copy(&mut file, &mut bytes).unwrap();
        }
        bytes
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn openapi(&self) -> Value {
        serde_json::from_slice(&self.bytes("openapi.json")).unwrap()
    }
}
