//! The Springroom server. The binary is a thin shell around [`Server`], which takes a listener and a store.
//!
//! ```no_run
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! use springroom::{Config, Gallery, Server, store::Store};
//!
//! let store = Store::open("data".as_ref()).await?;
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:8080").await?;
//! let server = Server::new(listener, std::sync::Arc::new(store), Gallery::bundled(), Config::default())?;
//! server.serve(std::future::pending()).await;
//! # Ok(()) }
//! ```

// Each folder is a layer, and imports only from those below it. `tests/layers.rs` lists the order and enforces it.
mod access;
mod classes;
#[doc(hidden)]
pub mod cli;
mod cluster;
mod config;
mod connections;
mod formats;
mod gallery;
mod http;
mod library;
mod rooms;
mod runs;
mod runtime;
mod security;
mod server;
mod sessions;
pub mod store;

pub use config::{BadOrigin, ClipLimits, Config, CopyLimits, Origin};
pub use gallery::Gallery;
pub use ipnet::IpNet;
pub use security::secret::AdminKey;
pub use server::Server;
