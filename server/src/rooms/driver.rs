//! The task that owns one room: loads it, feeds it letters and ticks, stores its commits, and unloads it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use springroom_protocol::{Code, Refusal};
use springroom_room::{Commit, Input, Room};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep};

use super::Rooms;
use super::share::{Share, TICK};
use super::stage::{Letter, Stage};
use crate::off_thread;
use crate::store::{StoreError, codec};

/// The most letters in one turn, so that a flood cannot keep a tick waiting.
const BATCH: usize = 256;

pub struct Driver {
    rooms: Arc<Rooms>,
    id: String,
    letters: mpsc::Receiver<Letter>,
    /// The commit in progress, if any.
    writing: JoinSet<Result<(), StoreError>>,
}

/// The room's own code panicked. What it had stored is whole, so it is loaded again from that.
struct Crashed;

impl Driver {
    pub fn new(rooms: Arc<Rooms>, id: String, letters: mpsc::Receiver<Letter>) -> Self {
        Self { rooms, id, letters, writing: JoinSet::new() }
    }

    /// The room stays in the register until its last commit has ended, so that it never has two owners. A letter that
    /// comes in that time has it loaded again.
    pub async fn run(mut self) {
        while let Some(first) = self.next_letter().await {
            match self.load().await {
                Ok(mut stage) => {
                    stage.open(first);
                    if let Err(Crashed) = self.serve(stage).await {
                        tracing::error!(room = self.id, "the room crashed, and will be loaded again");
                    }
                    self.writing.join_next().await;
                }
                Err(refusal) => {
                    first.refuse(&refusal);
                    std::iter::from_fn(|| self.letters.try_recv().ok()).for_each(|letter| letter.refuse(&refusal));
                }
            }
        }
    }

    /// The next letter that needs the room loaded, or `None` once nobody can send one.
    async fn next_letter(&mut self) -> Option<Letter> {
        while !self.rooms.retire(&self.id, &self.letters) {
            tokio::select! {
                Some(letter) = self.letters.recv() => {
                    if !matches!(letter, Letter::Message(..) | Letter::Leave(_)) {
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
        if self.rooms.stop.is_cancelled() {
            return Err(stopping());
        }
        let (rows, limits) = (self.rooms.store.load(&self.id).await?, self.rooms.config.limits);
        let rebuild = move || -> Result<Room, Box<dyn std::error::Error + Send + Sync>> {
            let (checkpoint, journal) = rows.ok_or("its checkpoint is missing")?;
            Ok(Room::load(codec::decode(&checkpoint, &journal)?, limits)?)
        };
        match tokio::task::spawn_blocking(rebuild).await.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(room) => Ok(Box::new(Stage::new(room, Share::new(self.rooms.processor.clone())))),
            Err(error) => {
                tracing::error!(room = self.id, %error, "cannot load the room");
                Err(Code::Internal.because(format!("this room cannot be loaded, and is left as it is stored: {error}")))
            }
        }
    }

    async fn serve(&mut self, mut stage: Box<Stage>) -> Result<(), Crashed> {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let linger = self.rooms.config.unload_after;
        let mut idle_checks = interval(linger.max(TICK * 4) / 4);
        let (mut wanted_at, mut ticking, mut failing, mut batch) = (Instant::now(), false, false, Vec::new());
        let stop = self.rooms.stop.clone();
        loop {
            let was_ticking = ticking;
            (stage, ticking) = self.turn(stage).await?;
            if ticking && !was_ticking {
                ticks.reset_immediately();
            }
            loop {
                tokio::select! {
                    due = ticks.tick(), if ticking => {
                        stage.push(Input::Tick(due.into_std().saturating_duration_since(stage.epoch)));
                    }
                    _ = self.letters.recv_many(&mut batch, BATCH) => {
                        batch.drain(..).for_each(|letter| stage.open(letter));
                        wanted_at = Instant::now();
                    }
                    Some(written) = self.writing.join_next() => stage.push(self.report(written, &mut failing)),
                    _ = idle_checks.tick() => {
                        // The register has one sender. While the store fails, the room is worth more in memory.
                        if self.letters.sender_strong_count() > 1 || failing {
                            wanted_at = Instant::now();
                        } else if wanted_at.elapsed() >= linger {
                            return self.close(stage).await;
                        }
                        continue;
                    }
                    () = stop.cancelled() => return self.close(stage).await,
                }
                break;
            }
        }
    }

    async fn turn(&mut self, mut stage: Box<Stage>) -> Result<(Box<Stage>, bool), Crashed> {
        let light = stage.is_light();
        let turn = move || {
            let turned = catch_unwind(AssertUnwindSafe(|| stage.turn()));
            (stage, turned)
        };
        let (mut stage, turned) = if light { turn() } else { off_thread(turn).await };
        let Ok((commit, ticking)) = turned else {
            stage.dismiss(&Code::Internal.because("the room met a fault and is starting again from what was stored"));
            return Err(Crashed);
        };
        commit.into_iter().for_each(|commit| self.write(commit));
        Ok((stage, ticking))
    }

    fn write(&mut self, commit: Commit) {
        let (store, id) = (self.rooms.store.clone(), self.id.clone());
        self.writing.spawn(async move { codec::write(&*store, &id, commit).await });
    }

    /// Logs only the first of a run of failures.
    fn report(&self, written: Result<Result<(), StoreError>, tokio::task::JoinError>, failing: &mut bool) -> Input {
        let written = written.unwrap_or_else(|panic| Err(StoreError(panic.into())));
        match (std::mem::replace(failing, written.is_err()), &written) {
            (false, Err(error)) => tracing::error!(room = self.id, %error, "cannot save; edits are refused for now"),
            (true, Ok(())) => tracing::info!(room = self.id, "saving again"),
            _ => {}
        }
        if *failing { Input::CommitFailed } else { Input::Committed }
    }

    /// Stores what is left, gives the last answers, and sends everyone away.
    async fn close(&mut self, mut stage: Box<Stage>) -> Result<(), Crashed> {
        stage.push(Input::Close);
        (stage, _) = self.turn(stage).await?;
        while let Some(written) = self.writing.join_next().await {
            stage.push(self.report(written, &mut false));
            (stage, _) = self.turn(stage).await?;
        }
        stage.dismiss(&stopping());
        // Freeing a large room takes a while.
        off_thread(move || drop(stage)).await;
        Ok(())
    }
}

fn stopping() -> Refusal {
    Code::Unavailable.because("the server is stopping; the room is saved")
}
