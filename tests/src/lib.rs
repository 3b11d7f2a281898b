//! What the tests stand on: a room on a virtual clock, a real server on loopback, and clients that mirror either.

mod classroom;
mod client;
pub mod fuzz;
mod log_capture;
mod mirror;
#[cfg(unix)]
mod postgres;
mod samples;
mod scenes;
mod server;
mod table;

pub use client::Client;
pub use log_capture::log_capture;
pub use mirror::Mirror;
#[cfg(unix)]
pub use postgres::{Postgres, signal};
pub use samples::{refused_samples, samples};
pub use scenes::{PENDULUM, scene};
pub use server::{TestRoom, TestServer, answer, refusal};
pub use table::{Guest, Table};
