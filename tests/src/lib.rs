//! What the tests of the whole server use: a real server on loopback, clients of it, databases and sample files.

mod classroom;
mod client;
mod fuzz;
mod log_capture;
#[cfg(unix)]
mod postgres;
mod samples;
mod server;

pub use client::Client;
pub use fuzz::fuzz_reader;
pub use log_capture::log_capture;
#[cfg(unix)]
pub use postgres::{Postgres, signal};
pub use samples::{refused_samples, samples, scattered};
pub use server::{TestRoom, TestServer, answer, refusal};
pub use springroom_room_testing::{Harness, Mirror, PENDULUM, TRACK, cart, fuzz_commands, quick_walker, scene};
