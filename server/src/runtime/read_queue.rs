//! The queue for copies of large scenes.
//!
//! A download, a fork or a run begins by copying or decoding a whole scene. A request for a large one first waits here
//! for its turn, and holds nothing while it waits. Each room or library scene has one turn at a time, so its readers
//! take the memory of one copy however many they are, and do not stand in the way of other scenes' readers.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

use super::tasks::on_own_task;

/// A scene that takes up to this many bytes in the store, which is some thousands of objects, needs no turn.
const SMALL_SCENE: u64 = 128 << 10;
/// How many more large scenes may be read at once than there are cores.
const SPARE_TURNS: usize = 2;

pub struct ReadQueue {
    sources: parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>,
    turns: Arc<Semaphore>,
}

/// The right to have a copy of a scene in memory. It ends when the last clone is dropped. The default is a small scene's.
#[derive(Clone, Default)]
pub struct ReadTurn(Option<Arc<(OwnedMutexGuard<()>, OwnedSemaphorePermit)>>);

impl Default for ReadQueue {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { sources: Default::default(), turns: Semaphore::new(cores + SPARE_TURNS).into() }
    }
}

impl ReadQueue {
    /// Waits for a turn to read `source`, which takes `stored_bytes` in the store. Never wait for one while you hold
    /// another.
    pub async fn turn(&self, source: String, stored_bytes: u64) -> ReadTurn {
        if stored_bytes <= SMALL_SCENE {
            return ReadTurn::default();
        }
        let of_source = self.lock_of(source).lock_owned().await;
        let of_all = self.turns.clone().acquire_owned().await.expect("the semaphore is never closed");
        ReadTurn(Some(Arc::new((of_source, of_all))))
    }

    fn lock_of(&self, source: String) -> Arc<Mutex<()>> {
        let mut sources = self.sources.lock();
        sources.get(&source).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lock = Arc::default();
            sources.retain(|_, lock| lock.strong_count() > 0);
            sources.insert(source, Arc::downgrade(&lock));
            lock
        })
    }
}

impl ReadTurn {
    pub fn is_large(&self) -> bool {
        self.0.is_some()
    }

    /// Awaits `work`. Work on another thread goes on if the caller disconnects, so the turn lasts until it has ended.
    /// `work` may run as a task of its own, which has none of the caller's task-local values.
    pub async fn cover<F: Future<Output: Send> + Send + 'static>(&self, work: F) -> F::Output {
        let Some(held) = self.0.clone() else { return work.await };
        on_own_task(async move { (work.await, held) }).await.0
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_large_scene_has_one_reader_at_a_time_and_holds_up_no_other() {
        let queue = ReadQueue::default();
        let ask = |source: &str, bytes| queue.turn(source.into(), bytes);
        let first = ask("huge", u64::MAX).await;
        let mut waiting: Vec<_> = (0..30).map(|_| Box::pin(ask("huge", u64::MAX))).collect();
        assert!(waiting.iter_mut().all(|turn| turn.now_or_never().is_none()));
        assert!(ask("other", u64::MAX).now_or_never().is_some() && ask("small", 9).now_or_never().is_some());

        let (finish, finished) = tokio::sync::oneshot::channel::<()>();
        assert!(first.cover(finished).now_or_never().is_none());
        drop(first);
        assert!(waiting[0].as_mut().now_or_never().is_none(), "the caller has gone, but its work has not ended");
        drop(finish);
        assert!(waiting.remove(0).await.is_large());
    }
}
