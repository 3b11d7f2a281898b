//! What every other layer runs on: the clock, background tasks, worker pools, memory budgets and metrics.

mod budget;
pub mod metrics;
pub mod read_queue;
pub mod spool;
mod tasks;
pub mod upload_memory;
pub mod workers;

pub use tasks::{IDLE_THREAD, TaskGroup, at_low_priority, detach, off_thread};

/// The wall-clock time, in milliseconds since 1970.
pub fn unix_millis() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
