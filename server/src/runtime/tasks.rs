//! Spawning tasks, and shutting them down in order.
//!
//! Tasks and their results are boxed, because tokio's code for a task is compiled up to four times for each type.

use std::any::Any;
use std::sync::LazyLock;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// How long a blocking thread waits for more work. It holds on to some megabytes of freed memory until it ends.
pub const IDLE_THREAD: Duration = Duration::from_secs(2);

/// The tasks that a stopping server waits for, and the signal that tells them to end. Clones share both.
#[derive(Clone, Default)]
pub struct TaskGroup {
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl TaskGroup {
    /// Starts a task that the server waits for.
    pub fn spawn<T: Send + 'static>(&self, task: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        self.tasks.spawn(task.boxed())
    }

    /// Starts a task that is dropped when the server stops.
    pub fn spawn_until_stop(&self, task: impl Future + Send + 'static) {
        self.spawn(self.stop.clone().run_until_cancelled_owned(task.map(drop).boxed()).map(drop));
    }

    /// Awaits `work` on a task of its own, so that it is not left half done if the caller is dropped.
    pub async fn run_to_completion<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> T {
        unboxed(join_task(self.spawn(work.map(boxed))).await)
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
    pub async fn wait(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }
}

/// A task's result, whatever its type.
type AnyOutput = Box<dyn Any + Send>;

fn boxed(output: impl Send + 'static) -> AnyOutput {
    Box::new(output)
}

fn unboxed<T: 'static>(output: AnyOutput) -> T {
    *output.downcast().expect("it was boxed as this type")
}

/// Starts a task that nobody waits for.
pub fn detach(task: impl Future + Send + 'static) {
    tokio::spawn(task.map(drop).boxed());
}

/// Awaits `work` on a task of its own, which goes on if the caller is dropped.
pub async fn on_own_task<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    unboxed(join_task(tokio::spawn(work.map(boxed).boxed())).await)
}

async fn run_blocking<T: Send + 'static>(runtime: &Handle, work: impl FnOnce() -> T + Send + 'static) -> T {
    let work: Box<dyn FnOnce() -> AnyOutput + Send> = Box::new(|| boxed(work()));
    unboxed(join_task(runtime.spawn_blocking(work)).await)
}

/// Runs `work` on the blocking pool, where it cannot hold up the I/O threads. A panic in it resumes in the caller.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    run_blocking(&Handle::current(), work).await
}

/// Runs `work` on a low-priority thread, on systems that have thread priorities.
pub async fn at_low_priority<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    // Only this runtime's blocking pool is used.
    static LOW_PRIORITY: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| {
        let lower_priority = || {
            // On Linux, niceness is per thread, and the threads that this one starts inherit it.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(10);
        };
        let built = tokio::runtime::Builder::new_current_thread()
            .thread_name("low-priority")
            .thread_keep_alive(IDLE_THREAD)
            .on_thread_start(lower_priority)
            .build();
        built.expect("a runtime with no drivers needs nothing of the system")
    });
    run_blocking(LOW_PRIORITY.handle(), work).await
}

/// Awaits a task's result. A panic in it resumes in the caller.
async fn join_task<T>(task: JoinHandle<T>) -> T {
    match task.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The task was cancelled. Only a runtime that is shutting down does that, and it drops the caller next.
        Err(Err(_)) => std::future::pending().await,
    }
}
