//! The tasks that a stopping server waits for, and the signal that tells them to end.

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[derive(Clone, Default)]
pub struct Lifetime {
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Lifetime {
    /// Starts a task that the server waits for.
    pub fn spawn<F: Future<Output: Send> + Send + 'static>(&self, task: F) -> JoinHandle<F::Output> {
        self.tasks.spawn(task)
    }

    /// Starts a task that is dropped when the server stops.
    pub fn spawn_until_stop(&self, chore: impl Future<Output: Send> + Send + 'static) {
        self.spawn(self.stop.clone().run_until_cancelled_owned(chore));
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// Completes when [`Self::stop`] is called.
    pub fn stopping(&self) -> impl Future<Output = ()> + use<> {
        self.stop.clone().cancelled_owned()
    }

    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Waits for every task.
    pub async fn end(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }
}
