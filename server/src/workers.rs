//! Bounds on the processor time and the memory that requests take between them.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use springroom_protocol::{Code, Refusal};
use tokio::sync::Semaphore;

use crate::off_thread;

/// Does one kind of heavy work on up to half of the cores, so that rooms keep the rest.
pub struct Workers {
    at_work: Arc<Semaphore>,
    /// For those at work and those who wait.
    places: Arc<Semaphore>,
    what: &'static str,
}

impl Workers {
    /// So many may be `waiting` for each that works. `what` they do is in the plural.
    pub fn new(what: &'static str, waiting: usize) -> Self {
        let count = std::thread::available_parallelism().map_or(1, NonZero::get).div_ceil(2);
        Self { at_work: Semaphore::new(count).into(), places: Semaphore::new(count * (1 + waiting)).into(), what }
    }

    /// Runs `work` in its turn, or refuses at once if the queue is full.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T, Refusal> {
        let busy = |_| Code::TooFast.because(format!("the server is busy with other {}; try again shortly", self.what));
        let place = self.places.clone().try_acquire_owned().map_err(busy)?;
        let turn = self.at_work.clone().acquire_owned().await;
        Ok(off_thread(move || {
            // The work goes on if the caller hangs up, and so it is the work that holds these.
            let _held = (place, turn);
            work()
        })
        .await)
    }

    /// Work that is not `heavy` waits for nothing.
    pub async fn run_if<T: Send + 'static>(
        &self,
        heavy: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        if heavy { self.run(work).await } else { Ok(off_thread(work).await) }
    }
}

/// The bytes that all long uploads in progress may take.
#[derive(Clone)]
pub struct UploadMemory {
    free: Arc<AtomicUsize>,
}

/// One upload's part of that, until it is dropped.
pub struct Reservation {
    memory: UploadMemory,
    taken: usize,
}

impl UploadMemory {
    /// So much of an upload is not counted, so that long ones never crowd out short ones.
    pub const SHORT: usize = 256 << 10;

    pub fn new(bytes: usize) -> Self {
        Self { free: Arc::new(bytes.into()) }
    }

    pub fn reserve(&self) -> Reservation {
        Reservation { memory: self.clone(), taken: 0 }
    }
}

impl Reservation {
    /// Makes it cover `bytes`. It never waits, since uploads that each held a part could wait for each other.
    pub fn cover(&mut self, bytes: usize) -> Result<(), Refusal> {
        let more = bytes.saturating_sub(UploadMemory::SHORT + self.taken);
        self.memory.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(more)).map_err(|_| {
            Code::TooFast.because("the server is busy with other long uploads (--max-upload-memory); try again shortly")
        })?;
        self.taken += more;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.free.fetch_add(self.taken, Relaxed);
    }
}
