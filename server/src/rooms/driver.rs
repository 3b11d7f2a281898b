//! The task that owns one room: it loads the room, feeds it messages and ticks, stores its commits, and unloads it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use springroom_protocol::{Code, Refusal};
use springroom_room::{Commit, Input, Outputs, Room, UndoEntry};
use tokio::sync::mpsc;
use tokio::task::{JoinError, JoinSet};
use tokio::time::{Instant, interval, sleep};

use super::Rooms;
use super::codec::{self, LoadError};
use super::cpu_share::CpuShare;
use super::handle::RoomShared;
use super::loaded_room::LoadedRoom;
use super::message::RoomMessage;
use super::ticks::{TICK, Ticks};
use crate::runtime::metrics::RoomMetrics;
use crate::runtime::{at_low_priority, off_thread};
use crate::store::{StoreError, Written};

/// The most messages in one turn, so that a flood cannot delay a tick.
pub(super) const BATCH: usize = 256;
/// For this long after a message, the room skips no ticks.
pub(super) const INTERACTIVE_WINDOW: Duration = Duration::from_millis(60);

pub struct Driver {
    rooms: Arc<Rooms>,
    id: String,
    messages: mpsc::Receiver<RoomMessage>,
    /// The commit in progress, if any.
    writing: JoinSet<Result<CommitResult, StoreError>>,
    shared: Arc<RoomShared>,
    /// Whether the last commit failed.
    failing: bool,
}

/// The result of a commit. The first success after a failure also carries the stored undo log, which the room must
/// reload.
type CommitResult = (Written, Option<Vec<UndoEntry>>);

/// The in-memory room must be discarded, and its members have been disconnected. What is stored is intact.
struct Halted;

impl Driver {
    pub fn new(rooms: Arc<Rooms>, id: String, messages: mpsc::Receiver<RoomMessage>, shared: Arc<RoomShared>) -> Self {
        Self { rooms, id, messages, writing: JoinSet::new(), shared, failing: false }
    }

    /// The room stays in the registry until its last commit has ended, so that it never has two drivers. A message that
    /// arrives meanwhile makes this driver load it again.
    pub async fn run(mut self) {
        while let Some(first) = self.next_message().await {
            match self.load().await {
                Ok(mut room) => {
                    room.receive(first);
                    _ = self.serve(room).await;
                    self.writing.join_next().await;
                }
                Err(refusal) => {
                    first.refuse(&refusal);
                    std::iter::from_fn(|| self.messages.try_recv().ok()).for_each(|message| message.refuse(&refusal));
                }
            }
            let epoch = self.shared.epoch.swap(0, Relaxed);
            if let Some(leases) = self.rooms.store.leases().filter(|_| self.rooms.tasks.is_stopping()) {
                // Release the room now, so that another node can take it before the slowest room here has closed. If
                // this fails, the lease expires.
                _ = leases.release(&self.id, epoch).await;
            }
        }
    }

    /// The next message that needs the room loaded, or `None` once no handle is left to send one.
    async fn next_message(&mut self) -> Option<RoomMessage> {
        while !self.rooms.retire(&self.id, &self.messages) {
            tokio::select! {
                Some(message) = self.messages.recv() => {
                    if message.needs_room() {
                        return Some(message);
                    }
                }
                // Dropping a handle does not wake this task, so poll.
                () = sleep(TICK) => {}
            }
        }
        None
    }

    async fn load(&self) -> Result<Box<LoadedRoom>, Refusal> {
        if self.rooms.tasks.is_stopping() {
            return Err(stopping());
        }
        let store = &self.rooms.store;
        let id = self.id.clone();
        let limits = self.rooms.config.limits;
        self.rooms.publish_record(&id, Some(self.rooms.find(&id).await?));
        if let Some(leases) = store.leases() {
            self.shared.epoch.store(leases.claim(&id).await?.ok_or_else(disowned)?, Relaxed);
        }
        let rows = store.rows(&id, i64::MAX).await?;
        let undo_log = store.undo_log(&id).await?;
        let observers = (self.rooms.make_observers)(&id);
        let rebuild = move || {
            let stored = codec::decode(&rows.ok_or(LoadError::NoCheckpoint)?)?;
            Ok(Room::load(stored, codec::decode_undo_log(&id, &undo_log), limits, observers)?)
        };
        let room =
            self.shared.activity.during(tokio::task::spawn_blocking(rebuild)).await.unwrap_or(Err(LoadError::Fault));
        let room = room.map_err(|error| error.refusal(&self.id))?;
        tracing::debug!(room = self.id, "loaded");
        Ok(Box::new(LoadedRoom::new(
            self.id.clone(),
            room,
            CpuShare::new(self.rooms.cpu.clone()),
            RoomMetrics::new(self.rooms.metrics.clone()),
            self.rooms.workers.spool.clone(),
        )))
    }

    async fn serve(&mut self, mut room: Box<LoadedRoom>) -> Result<(), Halted> {
        let mut ticks = Ticks::new();
        let linger = self.rooms.config.unload_after;
        let mut idle_checks = interval(linger.max(TICK * 4) / 4);
        let mut last_used_at = Instant::now();
        let mut last_message_at = last_used_at;
        let mut batch = Vec::new();
        self.failing = false;
        let mut stop = std::pin::pin!(self.rooms.tasks.stopping());
        loop {
            let (ticking, framed);
            (room, Outputs { ticking, framed, .. }) = self.turn(room).await?;
            // If nobody is dragging, skip the tick between two frames. The next tick takes its steps too.
            if framed && room.is_light() && last_message_at.elapsed() > INTERACTIVE_WINDOW {
                ticks.skip_one();
            }
            loop {
                tokio::select! {
                    due = ticks.next(), if ticking => {
                        room.push(Input::Tick(due.into_std().saturating_duration_since(room.started)));
                    }
                    _ = self.messages.recv_many(&mut batch, BATCH) => {
                        let epoch = self.shared.epoch.load(Relaxed);
                        let is_disowned = batch.iter().any(|message| matches!(message, RoomMessage::Disown(lost) if *lost == epoch));
                        let can_wait = ticking && batch.iter().all(RoomMessage::can_wait_for_tick);
                        batch.drain(..).for_each(|message| room.receive(message));
                        if is_disowned {
                            room.disconnect_all(&disowned());
                            return Err(Halted);
                        }
                        last_message_at = Instant::now();
                        last_used_at = last_message_at;
                        if can_wait {
                            continue;
                        }
                    }
                    Some(written) = self.writing.join_next() => self.report(&mut room, written)?,
                    _ = idle_checks.tick() => {
                        // The registry holds one sender, so any more mean that the room is in use. While the store is
                        // failing, keep the room loaded so that it can still be downloaded.
                        if self.messages.sender_strong_count() > 1 || self.failing {
                            last_used_at = Instant::now();
                        } else if last_used_at.elapsed() >= linger {
                            return self.close(room).await;
                        }
                        continue;
                    }
                    () = &mut stop => return self.close(room).await,
                }
                break;
            }
        }
    }

    async fn turn(&mut self, mut room: Box<LoadedRoom>) -> Result<(Box<LoadedRoom>, Outputs), Halted> {
        room.refuse_edits(self.rooms.quota.refusal_of_edits());
        let light = room.is_light();
        let heavy = room.is_heavy();
        let turn = move || {
            let turned = catch_unwind(AssertUnwindSafe(|| room.turn()));
            (room, turned)
        };
        let (mut room, turned) = if light {
            turn()
        } else if heavy {
            self.shared.activity.during(at_low_priority(turn)).await
        } else {
            self.shared.activity.during(off_thread(turn)).await
        };
        let Ok(mut outputs) = turned else {
            tracing::error!(room = self.id, "the room crashed, and will be loaded again");
            self.rooms.metrics.crashes.increment(1);
            room.disconnect_all(
                &Code::Internal.because("the room met a fault and is starting again from what was stored"),
            );
            return Err(Halted);
        };
        if let Some(commit) = outputs.commit.take() {
            self.write(commit);
        }
        Ok((room, outputs))
    }

    fn write(&mut self, commit: Commit) {
        let rooms = self.rooms.clone();
        let id = self.id.clone();
        let epoch = self.shared.epoch.load(Relaxed);
        let is_retry = self.failing;
        self.writing.spawn(async move {
            // A running room commits a small progress mark each second, which is too cheap to encode on another thread.
            let write = if commit.is_small() {
                codec::encode(&commit)
            } else {
                off_thread(move || codec::encode(&commit)).await
            };
            let began = Instant::now();
            let written = rooms.store.commit(&id, epoch, &write, rooms.config.history).await;
            rooms.metrics.commits.record(began.elapsed());
            if written.is_err() {
                rooms.metrics.commit_failures.increment(1);
            }
            let written = written?;
            if !is_retry {
                return Ok((written, None));
            }
            let undo_log = rooms.store.undo_log(&id).await?;
            Ok((written, Some(off_thread(move || codec::decode_undo_log(&id, &undo_log)).await)))
        });
    }

    /// Tells the room how its commit ended. Only the first of a run of failures is logged.
    fn report(
        &mut self,
        room: &mut LoadedRoom,
        written: Result<Result<CommitResult, StoreError>, JoinError>,
    ) -> Result<(), Halted> {
        let written = written.map_err(|panic| panic.to_string()).and_then(|it| it.map_err(|error| error.to_string()));
        match (std::mem::replace(&mut self.failing, written.is_err()), written) {
            (_, Ok((Written::Disowned, _))) => {
                room.disconnect_all(&disowned());
                return Err(Halted);
            }
            (false, Err(error)) => tracing::error!(room = self.id, error, "cannot save; edits are refused for now"),
            (_, Ok((_, Some(undo_log)))) => {
                tracing::info!(room = self.id, "saving again");
                room.push(Input::UndoEntries(undo_log));
            }
            _ => {}
        }
        room.push(if self.failing { Input::CommitFailed } else { Input::Committed });
        Ok(())
    }

    /// Stores what is left, sends the last replies, and disconnects everyone.
    async fn close(&mut self, mut room: Box<LoadedRoom>) -> Result<(), Halted> {
        room.push(Input::Close);
        (room, _) = self.turn(room).await?;
        while let Some(written) = self.writing.join_next().await {
            self.report(&mut room, written)?;
            (room, _) = self.turn(room).await?;
        }
        room.disconnect_all(&stopping());
        // Freeing a large room takes a while.
        off_thread(move || drop(room)).await;
        Ok(())
    }
}

fn disowned() -> Refusal {
    Code::Unavailable.because("the room has moved to another server, or been deleted; try again")
}

fn stopping() -> Refusal {
    Code::Unavailable.because("the server is stopping; the room is saved")
}
