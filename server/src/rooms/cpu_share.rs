//! A room's share of the processor.
//!
//! A light room ticks on the I/O threads, and stops stepping after a millisecond. A room that needs more is heavy: it
//! ticks on a low-priority thread, and the heavy rooms divide most of the machine equally. A large room whose share is
//! more than one core gets more threads.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use springroom_physics::Machine;

use super::ticks::TICK;

const LIGHT_BUDGET: Duration = Duration::from_millis(1);
/// The part of the cores that heavy rooms may fill. The rest is for sockets and light rooms.
const HEAVY_PART: f64 = 0.7;
/// The most of one core that a room may step for, which leaves it time for its commands.
const LARGEST_SHARE: f64 = 0.85;
/// The cores that a room must have to spare before a second thread pays.
const WORTH_THREADS: f64 = 1.1;
/// How long a room keeps its number of threads, since starting threads takes time.
const THREAD_HOLD: Duration = Duration::from_secs(1);

/// The processor time that all rooms share.
#[derive(Debug)]
pub struct CpuPool {
    cores: f64,
    /// The most that one room may have.
    machine: Machine,
    heavy_rooms: AtomicUsize,
    /// The nanoseconds of each tick that the light rooms take together.
    light_load: AtomicU64,
}

impl CpuPool {
    pub fn new(machine: Option<Machine>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get) as f64;
        Self { cores, machine: machine.unwrap_or_else(Machine::whole), heavy_rooms: 0.into(), light_load: 0.into() }
    }

    /// The cores for each heavy room, after subtracting the cores that are `taken`.
    fn cores_each(&self, taken: f64) -> f64 {
        (HEAVY_PART * self.cores - taken) / self.heavy_rooms.load(Relaxed) as f64
    }

    pub fn heavy_rooms(&self) -> usize {
        self.heavy_rooms.load(Relaxed)
    }
}

#[derive(Debug)]
pub struct CpuShare {
    cpu: Arc<CpuPool>,
    heavy: bool,
    /// Whether the last tick went over a light room's budget.
    overran: bool,
    /// Seconds that a heavy room may still spend. One long step puts it in debt, which later ticks pay off.
    credit: f64,
    credited_at: Instant,
    /// A running mean of what a tick costs.
    cost: Duration,
    /// Its part of [`CpuPool::light_load`].
    load: u64,
    /// Each room has its own thread pool, so that another room's step cannot block it.
    machine: Machine,
    threads: usize,
    threads_held_until: Instant,
}

impl CpuShare {
    pub fn new(cpu: Arc<CpuPool>) -> Self {
        let machine = cpu.machine.clone().with_threads(NonZero::<usize>::MIN);
        let now = Instant::now();
        Self {
            cpu,
            heavy: false,
            overran: false,
            credit: 0.0,
            credited_at: now,
            cost: Duration::ZERO,
            load: 0,
            machine,
            threads: 1,
            threads_held_until: now,
        }
    }

    /// The threads to use for the tick at `now`, in a room with this many `masses`.
    pub fn machine(&mut self, now: Instant, masses: usize) -> &Machine {
        if self.heavy && now >= self.threads_held_until {
            let spare = self.cpu.cores_each(self.cpu.light_load.load(Relaxed) as f64 / TICK.as_nanos() as f64);
            let affordable = if spare < WORTH_THREADS { 1 } else { (spare / LARGEST_SHARE).ceil() as usize };
            self.set_threads(affordable.min(self.cpu.machine.threads_for(masses)));
            self.threads_held_until = now + THREAD_HOLD;
        }
        &self.machine
    }

    fn set_threads(&mut self, threads: usize) {
        if let Some(count) = NonZero::new(threads).filter(|_| threads != self.threads) {
            self.machine = self.machine.clone().with_threads(count);
            self.threads = threads;
        }
    }

    pub fn threads(&self) -> usize {
        self.threads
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
        let share = (self.cpu.cores_each(0.0) / self.threads as f64).min(LARGEST_SHARE);
        self.credit = (self.credit + share * elapsed.as_secs_f64()).min(share * TICK.as_secs_f64());
        Duration::from_secs_f64(self.credit.max(0.0))
    }

    /// Records what a tick cost. `cost` is the room's own work, and `whole` includes writing to its sockets.
    pub fn spend(&mut self, cost: Duration, whole: Duration) {
        self.cost = (self.cost * 7 + cost) / 8;
        self.credit -= if self.heavy { cost.as_secs_f64() } else { 0.0 };
        let still_heavy = self.heavy && (self.cost > LIGHT_BUDGET / 2 || self.credit < 0.0);
        // It takes two long ticks in a row to become heavy, since one may only mean that the thread was preempted.
        let overran_before = std::mem::replace(&mut self.overran, cost >= LIGHT_BUDGET);
        self.set_heavy((self.overran && (overran_before || self.heavy)) || still_heavy);
        self.set_load(if self.heavy { 0 } else { (self.load * 7 + whole.min(TICK).as_nanos() as u64) / 8 });
    }

    fn set_load(&mut self, load: u64) {
        self.cpu.light_load.fetch_add(load.wrapping_sub(std::mem::replace(&mut self.load, load)), Relaxed);
    }

    /// Gives the share up, for a room that has stopped ticking.
    pub fn release(&mut self) {
        self.set_heavy(false);
        self.set_load(0);
    }

    fn set_heavy(&mut self, heavy: bool) {
        match (std::mem::replace(&mut self.heavy, heavy), heavy) {
            (false, true) => _ = self.cpu.heavy_rooms.fetch_add(1, Relaxed),
            (true, false) => {
                self.cpu.heavy_rooms.fetch_sub(1, Relaxed);
                self.set_threads(1);
            }
            _ => {}
        }
    }
}

impl Drop for CpuShare {
    fn drop(&mut self) {
        self.release();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HUGE: usize = 100_000;

    fn cpu(cores: f64, threads: usize) -> Arc<CpuPool> {
        let machine = Machine::default().with_threads(NonZero::new(threads).unwrap());
        Arc::new(CpuPool { cores, ..CpuPool::new(Some(machine)) })
    }

    fn room(cpu: &Arc<CpuPool>, cost: Duration) -> CpuShare {
        let mut share = CpuShare::new(cpu.clone());
        (0..30).for_each(|_| share.spend(cost, cost));
        share
    }

    /// Its threads, and the cores that it may fill with them, once it has long been out of debt.
    fn granted(share: &mut CpuShare, masses: usize) -> (usize, f64) {
        let later = share.credited_at + 60 * THREAD_HOLD;
        let threads = share.machine(later, masses).threads_for(HUGE);
        (threads, (100.0 * threads as f64 * share.budget(later).div_duration_f64(TICK)).round() / 100.0)
    }

    #[test]
    fn threads_come_out_of_a_heavy_rooms_share() {
        let eight = cpu(8.0, 8);
        let mut first = room(&eight, TICK);
        assert_eq!(granted(&mut first, HUGE), (7, 5.6));
        let second = room(&eight, TICK);
        assert_eq!(granted(&mut first, HUGE), (4, 2.8));
        drop(second);
        assert_eq!(granted(&mut first, 4000), (1, 0.85));
        assert_eq!(granted(&mut room(&cpu(8.0, 3), TICK), HUGE), (3, 2.55));
    }

    #[test]
    fn a_huge_room_has_one_thread_while_light_rooms_need_the_rest() {
        let two = cpu(2.0, 2);
        let mut huge = room(&two, TICK);
        assert_eq!(granted(&mut huge, HUGE), (2, 1.4));
        let mut light: Vec<_> = (0..50).map(|_| room(&two, LIGHT_BUDGET / 5)).collect();
        assert_eq!((granted(&mut huge, HUGE), granted(&mut light[0], HUGE).0), ((1, 0.85), 1));
        drop(light);
        assert_eq!(granted(&mut huge, HUGE), (2, 1.4));
    }
}
