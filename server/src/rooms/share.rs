//! A room's share of the processor.
//!
//! A light room takes its ticks on the I/O threads, and is cut off after a millisecond. A room that needs more is
//! heavy: it runs on a thread of its own, and the heavy rooms divide most of the machine equally between them.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const LIGHT_BUDGET: Duration = Duration::from_millis(1);
/// The part of the cores that heavy rooms may fill. The rest is for sockets and light rooms.
const HEAVY_PART: f64 = 0.7;
/// The most of one core that a room may step for, which leaves it time for its commands.
const LARGEST_SHARE: f64 = 0.85;

/// What all rooms divide.
#[derive(Debug)]
pub struct Processor {
    cores: f64,
    heavy_rooms: AtomicUsize,
}

impl Default for Processor {
    fn default() -> Self {
        Self { cores: std::thread::available_parallelism().map_or(1, NonZero::get) as f64, heavy_rooms: 0.into() }
    }
}

#[derive(Debug)]
pub struct Share {
    processor: Arc<Processor>,
    heavy: bool,
    /// Seconds that a heavy room may still spend. One long step puts it in debt, which later ticks pay off.
    credit: f64,
    credited_at: Instant,
    /// A running mean of what a tick costs.
    cost: Duration,
}

impl Share {
    pub fn new(processor: Arc<Processor>) -> Self {
        Self { processor, heavy: false, credit: 0.0, credited_at: Instant::now(), cost: Duration::ZERO }
    }

    pub fn is_heavy(&self) -> bool {
        self.heavy
    }

    /// How long the tick at `now` may go on starting solver steps.
    pub fn budget(&mut self, now: Instant) -> Duration {
        let elapsed = now - std::mem::replace(&mut self.credited_at, now);
        if !self.heavy {
            return LIGHT_BUDGET;
        }
        let share =
            (HEAVY_PART * self.processor.cores / self.processor.heavy_rooms.load(Relaxed) as f64).min(LARGEST_SHARE);
        self.credit = (self.credit + share * elapsed.as_secs_f64()).min(share * TICK.as_secs_f64());
        Duration::from_secs_f64(self.credit.max(0.0))
    }

    /// Takes note of what a tick cost.
    pub fn spend(&mut self, cost: Duration) {
        self.cost = (self.cost * 7 + cost) / 8;
        self.credit -= if self.heavy { cost.as_secs_f64() } else { 0.0 };
        let still_heavy = self.heavy && (self.cost > LIGHT_BUDGET / 2 || self.credit < 0.0);
        self.set_heavy(cost >= LIGHT_BUDGET || still_heavy);
    }

    /// Gives the share up, for a room that has stopped ticking.
    pub fn rest(&mut self) {
        self.set_heavy(false);
    }

    fn set_heavy(&mut self, heavy: bool) {
        match (std::mem::replace(&mut self.heavy, heavy), heavy) {
            (false, true) => _ = self.processor.heavy_rooms.fetch_add(1, Relaxed),
            (true, false) => _ = self.processor.heavy_rooms.fetch_sub(1, Relaxed),
            _ => {}
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.rest();
    }
}
