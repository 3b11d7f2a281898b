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

mod address;
mod admission;
mod app;
mod classes;
#[doc(hidden)]
pub mod cli;
mod cluster;
mod config;
mod expiry;
mod gallery;
mod http;
mod library;
mod lifetime;
mod line;
mod meters;
mod picture;
mod rooms;
mod sampling;
mod scene_file;
mod secret;
mod server;
mod spreadsheet;
pub mod store;
mod throttle;
mod workers;

pub use address::{BadOrigin, Origin};
pub use config::Config;
pub use gallery::Gallery;
pub use ipnet::IpNet;
pub use secret::AdminKey;
pub use server::Server;

/// Milliseconds since 1970.
fn date() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}

/// Runs `work` where it cannot hold up the threads that serve sockets. A panic in it goes on in the caller.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    outcome_of(tokio::task::spawn_blocking(work)).await
}

async fn outcome_of<T>(task: tokio::task::JoinHandle<T>) -> T {
    match task.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // Only a runtime that is shutting down cancels it, and that drops the caller next.
        Err(Err(_)) => std::future::pending().await,
    }
}
