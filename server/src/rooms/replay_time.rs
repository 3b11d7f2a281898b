//! Deciding by processor time when a room needs a checkpoint.
//!
//! Loading a room, or a moment of its past, takes every solver step since the checkpoint before it again. The room
//! itself counts steps, but a step may take a microsecond or a second, and only its driver has a clock.

use std::time::Duration;

/// A replay this long is never worth a checkpoint.
const LEAST: Duration = Duration::from_secs(1);
/// About ten times what a checkpoint costs for each object, so that a large room spends its time on steps.
const PER_OBJECT: Duration = Duration::from_micros(20);

/// About how long it would take to replay what a room has done since its last checkpoint.
#[derive(Default)]
pub struct ReplayTime(Duration);

impl ReplayTime {
    /// A replay has one thread, however many `threads` the room `worked` on.
    pub fn add(&mut self, worked: Duration, threads: usize) {
        self.0 += worked * threads as u32;
    }

    pub fn needs_checkpoint(&self, objects: usize) -> bool {
        self.0 >= LEAST.max(PER_OBJECT.saturating_mul(objects.try_into().unwrap_or(u32::MAX)))
    }
}
