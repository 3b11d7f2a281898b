//! Springroom's browser client: plain ES modules under `public/`, embedded as they are.

/// The client's files, by their path under `public/`. A debug build reads them from disk at each request.
#[derive(rust_embed::Embed)]
#[folder = "public/"]
pub struct Files;
