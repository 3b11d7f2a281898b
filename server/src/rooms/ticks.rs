//! The rooms' tick timer.
//!
//! All rooms tick in phase at 60 Hz, so that one wake-up serves them all and their socket writes come together, while
//! the kernel's code for them is in the cache. A missed tick is skipped.

use std::pin::Pin;
use std::sync::LazyLock;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep_until};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

static FIRST_TICK: LazyLock<Instant> = LazyLock::new(Instant::now);

/// The time of the latest tick that is not in the future.
fn last_tick() -> Instant {
    let first = *FIRST_TICK;
    let now = Instant::now();
    now - Duration::from_nanos(((now - first).as_nanos() % TICK.as_nanos()) as u64)
}

pub struct Ticks(Pin<Box<Sleep>>);

impl Ticks {
    /// The first is due at once.
    pub fn new() -> Self {
        Self(Box::pin(sleep_until(last_tick())))
    }

    /// Waits for a tick, and returns when it was due.
    pub async fn next(&mut self) -> Instant {
        self.0.as_mut().await;
        let due = last_tick().max(self.0.deadline());
        self.0.as_mut().reset(due + TICK);
        due
    }

    pub fn skip_one(&mut self) {
        let later = self.0.deadline() + TICK;
        self.0.as_mut().reset(later);
    }
}
