//! The trainings that this node is running, at most one for each room. They are not stored, so a restart ends them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use springroom_protocol::{Code, Command, NewTraining, Refusal, Training, TrainingState};
use springroom_room::gait::Trainer;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio_util::sync::CancellationToken;

use crate::runtime::TaskGroup;
use crate::runtime::workers::WorkerPools;

/// The work for which a training keeps a worker before it queues again: some tens of milliseconds.
const SLICE: u64 = 1_000_000;
/// How long the result of a training can be read.
const REMEMBERED: Duration = Duration::from_secs(600);

/// A room takes no edit during a race. The gait is offered again this often, for as long as a result is remembered.
const RETRY: Duration = Duration::from_millis(500);
const WAITING: &str = "it gets its new gait when the race is over";

#[derive(Clone)]
struct Job {
    asked: NewTraining,
    progress: watch::Receiver<Training>,
    stop: CancellationToken,
}

pub struct Trainings {
    by_room: Mutex<HashMap<String, Job>>,
    places: Arc<Semaphore>,
    workers: Arc<WorkerPools>,
    tasks: TaskGroup,
}

/// The right to run one training.
pub struct Place(#[expect(dead_code, reason = "it is only held")] OwnedSemaphorePermit);

/// The progress of `job`, if it is still running. It is an error if that is not the training that is `asked` for.
fn repeat_of(job: Option<&Job>, asked: &NewTraining) -> Result<Option<Training>, Refusal> {
    let Some(job) = job.filter(|job| job.progress.borrow().state == TrainingState::Running) else { return Ok(None) };
    if job.asked != *asked {
        return Err(Code::Conflict.because("a creature in this room is training already, so wait for it or stop it"));
    }
    Ok(Some(job.progress.borrow().clone()))
}

async fn apply_between_races<F: Future<Output = Result<(), Refusal>>>(
    apply: impl Fn(Command) -> F,
    edit: Command,
    report: &watch::Sender<Training>,
) -> Result<(), Refusal> {
    let (deadline, message) = (tokio::time::Instant::now() + REMEMBERED, report.borrow().message.clone());
    loop {
        let attempt = apply(edit.clone());
        let outcome = attempt.await;
        if !outcome.as_ref().is_err_and(|it| it.code == Code::Racing) || tokio::time::Instant::now() > deadline {
            report.send_modify(|progress| progress.message = message);
            return outcome;
        }
        report.send_modify(|progress| progress.message = Some(WAITING.into()));
        tokio::time::sleep(RETRY).await;
    }
}

impl Trainings {
    pub fn new(most: usize, workers: Arc<WorkerPools>, tasks: TaskGroup) -> Self {
        let places = Semaphore::new(most.min(Semaphore::MAX_PERMITS)).into();
        Self { by_room: Mutex::default(), places, workers, tasks }
    }

    pub fn progress(&self, room: &str) -> Training {
        self.by_room.lock().get(room).map(|job| job.progress.borrow().clone()).unwrap_or_default()
    }

    /// The progress of the room's training, if `asked` repeats the request that started it. Another one is refused.
    pub fn repeated(&self, room: &str, asked: &NewTraining) -> Result<Option<Training>, Refusal> {
        repeat_of(self.by_room.lock().get(room), asked)
    }

    pub fn reserve(&self) -> Result<Place, Refusal> {
        let busy = |_| {
            Code::TooFast.because("the server is busy training other creatures; try again shortly (--max-trainings)")
        };
        self.places.clone().try_acquire_owned().map(Place).map_err(busy)
    }

    /// Runs `trainer` in the background, and gives its edit to `apply`.
    pub fn start<F: Future<Output = Result<(), Refusal>> + Send + 'static>(
        self: &Arc<Self>,
        room: String,
        asked: NewTraining,
        place: Place,
        trainer: Trainer,
        apply: impl Fn(Command) -> F + Send + 'static,
    ) -> Result<Training, Refusal> {
        let mut by_room = self.by_room.lock();
        if let Some(progress) = repeat_of(by_room.get(&room), &asked)? {
            return Ok(progress);
        }
        let first = trainer.progress().clone();
        let ((report, progress), stop) = (watch::channel(first.clone()), CancellationToken::new());
        by_room.insert(room.clone(), Job { asked, progress: progress.clone(), stop: stop.clone() });
        let this = self.clone();
        self.tasks.spawn_until_stop(async move {
            let outcome = match this.train(trainer, &report, &stop).await {
                Some(edit) => apply_between_races(apply, edit, &report).await.map(|()| TrainingState::Applied),
                None => Ok(TrainingState::Unchanged),
            };
            drop(place);
            report.send_modify(|progress| match outcome {
                Ok(state) => progress.state = state,
                Err(refusal) => (progress.state, progress.message) = (TrainingState::Failed, Some(refusal.message)),
            });
            tokio::time::sleep(REMEMBERED).await;
            let mut by_room = this.by_room.lock();
            if by_room.get(&room).is_some_and(|job| job.progress.same_channel(&progress)) {
                by_room.remove(&room);
            }
        });
        Ok(first)
    }

    async fn train(
        &self,
        mut trainer: Trainer,
        report: &watch::Sender<Training>,
        stop: &CancellationToken,
    ) -> Option<Command> {
        let mut edit = None;
        while !trainer.is_done() {
            let slice = self.workers.running.run_in_background(move || {
                trainer.advance(SLICE);
                trainer
            });
            // A stop does not wait for the slice, which may be far back in the queue.
            let Some(advanced) = stop.run_until_cancelled(slice).await else { break };
            trainer = advanced;
            edit = trainer.edit();
            report.send_replace(trainer.progress().clone());
        }
        edit
    }

    /// Ends the room's training with the best gait so far, and waits until that is stored or has to wait for a race.
    pub async fn stop(&self, room: &str) -> Training {
        let job = self.by_room.lock().get(room).cloned();
        let Some(mut job) = job else { return Training::default() };
        job.stop.cancel();
        // An error means that the server is stopping.
        let is_over = |it: &Training| it.state != TrainingState::Running || it.message.as_deref() == Some(WAITING);
        _ = job.progress.wait_for(is_over).await;
        job.progress.borrow().clone()
    }
}
