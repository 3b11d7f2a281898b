//! Worker pools with bounded queues, which limit the processor time that requests take between them.

use std::num::NonZero;
use std::sync::Arc;

use springroom_protocol::{Code, Refusal};
use tokio::sync::Semaphore;

use super::off_thread;

/// The most masses and springs in a scene that is encoded without queueing for a worker.
pub const LIGHT_SCENE: usize = 5000;

/// Does one kind of heavy work on up to half of the cores, so that rooms keep the rest.
pub struct WorkerPool {
    at_work: Arc<Semaphore>,
    /// For those at work and those who wait.
    places: Arc<Semaphore>,
    what: &'static str,
}

impl WorkerPool {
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

/// One pool for each kind of heavy work, so that a flood of one kind does not delay the others.
pub struct WorkerPools {
    pub parsing: WorkerPool,
    pub encoding: WorkerPool,
    pub painting: WorkerPool,
    pub running: WorkerPool,
}

impl Default for WorkerPools {
    fn default() -> Self {
        Self {
            parsing: WorkerPool::new("long uploads", 256),
            encoding: WorkerPool::new("long downloads", 32),
            painting: WorkerPool::new("pictures", 64),
            running: WorkerPool::new("runs", 32),
        }
    }
}
