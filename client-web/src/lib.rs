//! Springroom's browser client, embedded: the plain ES modules under `public/`, and their bundle under `bundle/`.
//!
//! This crate is a piece of the `springroom` server, and has no stable interface of its own.

use std::borrow::Cow;
use std::sync::LazyLock;

use sha2::{Digest, Sha256};

#[derive(rust_embed::Embed)]
#[folder = "public/"]
struct Sources;

/// Written by `npm run bundle` in `tests/`.
#[derive(rust_embed::Embed)]
#[folder = "bundle/"]
struct Bundle;

/// Whether the pages, their scripts and their styles come from the bundle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scripts {
    Bundled,
    /// A debug build serves the sources. In any build, `SPRINGROOM_BUNDLE` asks for them with 0, or the bundle with 1.
    Sources,
    /// The sources, because they have changed since the bundle was made.
    OutdatedBundle,
}

pub struct File {
    pub data: Cow<'static, [u8]>,
    pub media_type: String,
    /// Changes whenever `data` does.
    pub hash: [u8; 32],
    /// Its path changes whenever `data` does.
    pub is_immutable: bool,
}

pub fn scripts() -> Scripts {
    static SCRIPTS: LazyLock<Scripts> = LazyLock::new(|| {
        if std::env::var_os("SPRINGROOM_BUNDLE").map_or(cfg!(debug_assertions), |value| value != "1") {
            Scripts::Sources
        } else if Bundle::get("sources.sha256").is_some_and(|file| file.data == sources_digest().as_bytes()) {
            Scripts::Bundled
        } else {
            Scripts::OutdatedBundle
        }
    });
    *SCRIPTS
}

/// The file at `path`, as browsers get it. A debug build reads it from disk each time.
pub fn get(path: &str) -> Option<File> {
    let bundled = if scripts() == Scripts::Bundled { Bundle::get(path) } else { None };
    // Type declarations are for the type checker alone.
    let file = bundled.or_else(|| Sources::get(path)).filter(|_| !path.ends_with(".d.ts"))?;
    let (media_type, hash) = (file.metadata.mimetype().to_owned(), file.metadata.sha256_hash());
    Some(File { data: file.data, media_type, hash, is_immutable: path.starts_with("hashed/") })
}

/// The twin of `sourcesDigest` in `tests/bundle/sources.js`.
fn sources_digest() -> String {
    let is_bundled = |path: &str| matches!(path.rsplit('.').next(), Some("css" | "html" | "js" | "svg"));
    let mut paths: Vec<_> = Sources::iter().filter(|path| is_bundled(path)).collect();
    paths.sort();
    let mut digest = Sha256::new();
    for (path, file) in paths.iter().filter_map(|path| Some((path, Sources::get(path)?))) {
        digest.update(path.as_bytes());
        digest.update(file.metadata.sha256_hash());
    }
    digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
