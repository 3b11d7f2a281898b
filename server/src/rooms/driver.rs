//! The task that owns one room: loads it, feeds it letters and ticks, stores its commits, and unloads it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use springroom_protocol::{Code, Refusal};
use springroom_room::{Commit, Deed, Input, Outputs, Room};
use tokio::sync::mpsc;
use tokio::task::{JoinError, JoinSet};
use tokio::time::{Instant, interval, sleep};

use super::Rooms;
use super::codec::{self, LoadError};
use super::handle::Shared;
use super::share::{Share, in_spare_time};
use super::stage::{Letter, Stage};
use super::ticks::{TICK, Ticks};
use crate::meters::Tally;
use crate::off_thread;
use crate::store::{StoreError, Written};

/// The most letters in one turn, so that a flood cannot keep a tick waiting.
const BATCH: usize = 256;
/// For so long after a letter, a room takes every tick.
const HEEDFUL: Duration = Duration::from_millis(60);

pub struct Driver {
    rooms: Arc<Rooms>,
    id: String,
    letters: mpsc::Receiver<Letter>,
    /// The commit in progress, if any.
    writing: JoinSet<Result<Ended, StoreError>>,
    shared: Arc<Shared>,
    /// Whether the last commit failed.
    failing: bool,
}

/// How a commit ended. After a failure, the next to succeed comes with the room's deeds.
type Ended = (Written, Option<Vec<Deed>>);

/// The room cannot go on as it is in memory, and its members have been sent away. What it had stored is whole.
struct Halted;

impl Driver {
    pub fn new(rooms: Arc<Rooms>, id: String, letters: mpsc::Receiver<Letter>, shared: Arc<Shared>) -> Self {
        Self { rooms, id, letters, writing: JoinSet::new(), shared, failing: false }
    }

    /// The room stays in the register until its last commit has ended, so that it never has two owners. A letter that
    /// comes in that time has it loaded again.
    pub async fn run(mut self) {
        while let Some(first) = self.next_letter().await {
            match self.load().await {
                Ok(mut stage) => {
                    stage.open(first);
                    _ = self.serve(stage).await;
                    self.writing.join_next().await;
                }
                Err(refusal) => {
                    first.refuse(&refusal);
                    std::iter::from_fn(|| self.letters.try_recv().ok()).for_each(|letter| letter.refuse(&refusal));
                }
            }
            let epoch = self.shared.epoch.swap(0, Relaxed);
            if let Some(leases) = self.rooms.store.leases().filter(|_| self.rooms.lifetime.is_stopping()) {
                // At once, so that this room does not wait for the slowest. Failing that, the lease runs out.
                _ = leases.release(&self.id, epoch).await;
            }
        }
    }

    /// The next letter that needs the room loaded, or `None` once nobody can send one.
    async fn next_letter(&mut self) -> Option<Letter> {
        while !self.rooms.retire(&self.id, &self.letters) {
            tokio::select! {
                Some(letter) = self.letters.recv() => {
                    if letter.needs_room() {
                        return Some(letter);
                    }
                }
                // A handle that is dropped makes no sound.
                () = sleep(TICK) => {}
            }
        }
        None
    }

    async fn load(&self) -> Result<Box<Stage>, Refusal> {
        if self.rooms.lifetime.is_stopping() {
            return Err(stopping());
        }
        let (store, id, limits) = (&self.rooms.store, self.id.clone(), self.rooms.config.limits);
        self.rooms.announce(&id, Some(self.rooms.find(&id).await?));
        if let Some(leases) = store.leases() {
            self.shared.epoch.store(leases.claim(&id).await?.ok_or_else(disowned)?, Relaxed);
        }
        let (rows, deeds) = (store.rows(&id, i64::MAX).await?, store.deeds(&id).await?);
        let rebuild = move || {
            let stored = codec::decode(&rows.ok_or(LoadError::NoCheckpoint)?)?;
            Ok(Room::load(stored, codec::decode_deeds(&id, &deeds), limits)?)
        };
        let room = tokio::task::spawn_blocking(rebuild).await.unwrap_or(Err(LoadError::Fault));
        let room = room.map_err(|error| error.refusal(&self.id))?;
        tracing::debug!(room = self.id, "loaded");
        Ok(Box::new(Stage::new(
            self.id.clone(),
            room,
            Share::new(self.rooms.processor.clone()),
            Tally::new(self.rooms.meters.clone()),
        )))
    }

    async fn serve(&mut self, mut stage: Box<Stage>) -> Result<(), Halted> {
        let (mut ticks, linger) = (Ticks::new(), self.rooms.config.unload_after);
        let mut idle_checks = interval(linger.max(TICK * 4) / 4);
        let ([mut wanted_at, mut heard_at], mut batch) = ([Instant::now(); 2], Vec::new());
        self.failing = false;
        let mut stop = std::pin::pin!(self.rooms.lifetime.stopping());
        loop {
            let (ticking, framed);
            (stage, Outputs { ticking, framed, .. }) = self.turn(stage).await?;
            // With no pointer to follow, the steps of the tick between two frames may as well be taken with the next.
            if framed && stage.is_light() && heard_at.elapsed() > HEEDFUL {
                ticks.skip_one();
            }
            loop {
                tokio::select! {
                    due = ticks.next(), if ticking => {
                        stage.push(Input::Tick(due.into_std().saturating_duration_since(stage.started)));
                    }
                    _ = self.letters.recv_many(&mut batch, BATCH) => {
                        let epoch = self.shared.epoch.load(Relaxed);
                        let is_disowned = batch.iter().any(|letter| matches!(letter, Letter::Disown(lost) if *lost == epoch));
                        let can_wait = ticking && batch.iter().all(Letter::waits_for_a_tick);
                        batch.drain(..).for_each(|letter| stage.open(letter));
                        if is_disowned {
                            stage.dismiss(&disowned());
                            return Err(Halted);
                        }
                        [wanted_at, heard_at] = [Instant::now(); 2];
                        if can_wait {
                            continue;
                        }
                    }
                    Some(written) = self.writing.join_next() => self.report(&mut stage, written)?,
                    _ = idle_checks.tick() => {
                        // The register has one sender. While the store fails, the room is worth more in memory.
                        if self.letters.sender_strong_count() > 1 || self.failing {
                            wanted_at = Instant::now();
                        } else if wanted_at.elapsed() >= linger {
                            return self.close(stage).await;
                        }
                        continue;
                    }
                    () = &mut stop => return self.close(stage).await,
                }
                break;
            }
        }
    }

    async fn turn(&mut self, mut stage: Box<Stage>) -> Result<(Box<Stage>, Outputs), Halted> {
        let (light, heavy) = (stage.is_light(), stage.is_heavy());
        let turn = move || {
            let turned = catch_unwind(AssertUnwindSafe(|| stage.turn()));
            (stage, turned)
        };
        let (mut stage, turned) = if light {
            turn()
        } else if heavy {
            in_spare_time(turn).await
        } else {
            off_thread(turn).await
        };
        let Ok(mut outputs) = turned else {
            tracing::error!(room = self.id, "the room crashed, and will be loaded again");
            self.rooms.meters.crashes.increment(1);
            stage.dismiss(&Code::Internal.because("the room met a fault and is starting again from what was stored"));
            return Err(Halted);
        };
        outputs.commit.take().into_iter().for_each(|commit| self.write(commit));
        // Only a flood of failures fills the channel, and then a few more are not missed.
        outputs.failures.drain(..).for_each(|failure| _ = self.rooms.failures.try_send((self.id.clone(), failure)));
        Ok((stage, outputs))
    }

    fn write(&mut self, commit: Commit) {
        let (rooms, id, epoch) = (self.rooms.clone(), self.id.clone(), self.shared.epoch.load(Relaxed));
        let is_retry = self.failing;
        self.writing.spawn(async move {
            // The mark that a running room makes each second is not worth a change of thread.
            let write = if commit.is_slight() {
                codec::encode(&commit)
            } else {
                off_thread(move || codec::encode(&commit)).await
            };
            let began = Instant::now();
            let written = rooms.store.commit(&id, epoch, &write, rooms.config.history).await;
            rooms.meters.commits.record(began.elapsed());
            let written = written.inspect_err(|_| rooms.meters.commit_failures.increment(1))?;
            if !is_retry {
                return Ok((written, None));
            }
            let deeds = rooms.store.deeds(&id).await?;
            Ok((written, Some(off_thread(move || codec::decode_deeds(&id, &deeds)).await)))
        });
    }

    /// Tells the room how its commit ended. Only the first of a run of failures is logged.
    fn report(
        &mut self,
        stage: &mut Stage,
        written: Result<Result<Ended, StoreError>, JoinError>,
    ) -> Result<(), Halted> {
        let written = written.map_err(|panic| panic.to_string()).and_then(|it| it.map_err(|error| error.to_string()));
        match (std::mem::replace(&mut self.failing, written.is_err()), written) {
            (_, Ok((Written::Disowned, _))) => {
                stage.dismiss(&disowned());
                return Err(Halted);
            }
            (false, Err(error)) => tracing::error!(room = self.id, error, "cannot save; edits are refused for now"),
            (_, Ok((_, Some(deeds)))) => {
                tracing::info!(room = self.id, "saving again");
                stage.push(Input::Deeds(deeds));
            }
            _ => {}
        }
        stage.push(if self.failing { Input::CommitFailed } else { Input::Committed });
        Ok(())
    }

    /// Stores what is left, gives the last answers, and sends everyone away.
    async fn close(&mut self, mut stage: Box<Stage>) -> Result<(), Halted> {
        stage.push(Input::Close);
        (stage, _) = self.turn(stage).await?;
        while let Some(written) = self.writing.join_next().await {
            self.report(&mut stage, written)?;
            (stage, _) = self.turn(stage).await?;
        }
        stage.dismiss(&stopping());
        // Freeing a large room takes a while.
        off_thread(move || drop(stage)).await;
        Ok(())
    }
}

fn disowned() -> Refusal {
    Code::Unavailable.because("the room has moved to another server, or been deleted; try again")
}

fn stopping() -> Refusal {
    Code::Unavailable.because("the server is stopping; the room is saved")
}
