//! Decides what to store and when, and remembers what is stored so that the room can go back to it.

use std::sync::Arc;
use std::time::Duration;

use crate::record::Entry;
use crate::state::{Checkpoint, RebuildError, State};

/// Motion and drags, which nobody waits for, are stored this often.
const UNHURRIED: Duration = Duration::from_secs(1);
/// The store is tried again this long after it failed.
const RETRY: Duration = Duration::from_secs(1);
/// Writing a checkpoint costs about as much as 60 steps, so this many between two keeps them cheap, and loading quick.
const STEPS_PER_CHECKPOINT: u64 = 1200;
/// A scene with a tiny time step gets through those steps in no time.
const LEAST_CHECKPOINT_GAP: Duration = Duration::from_secs(10);
/// The journal may hold this many objects more than the scene before a checkpoint replaces it.
const SLACK: usize = 5000;

/// A room as a store holds it.
#[derive(Debug, Clone)]
pub struct Stored {
    /// How many entries the room had had at the checkpoint. `entries` go on from there.
    pub position: u64,
    pub checkpoint: Arc<Checkpoint>,
    pub entries: Vec<Arc<Entry>>,
}

impl Stored {
    /// Takes in a commit as a store must.
    pub fn commit(&mut self, commit: Commit) {
        match commit {
            Commit::Append { entries, .. } => self.entries.extend(entries),
            Commit::Checkpoint { position, checkpoint } => *self = Self { position, checkpoint, entries: Vec::new() },
        }
    }

    pub(crate) fn rebuild(&self) -> Result<State, RebuildError> {
        State::rebuild(&self.checkpoint, self.entries.iter().map(Arc::as_ref))
    }
}

/// One write to the store.
#[derive(Debug, Clone)]
pub enum Commit {
    /// Adds entries. The first is at `position`, straight after those stored.
    Append { position: u64, entries: Vec<Arc<Entry>> },
    /// Replaces the checkpoint and the whole journal.
    Checkpoint { position: u64, checkpoint: Arc<Checkpoint> },
}

pub struct Journal {
    stored: Stored,
    /// The commit that the store is busy with, and [`Self::position`] when it was made.
    writing: Option<(Commit, u64)>,
    waiting: Vec<Arc<Entry>>,
    position: u64,
    stored_position: u64,
    /// The size of all entries since the last checkpoint.
    size: usize,
    wants_checkpoint: bool,
    /// The time and the solver step of the last commit.
    last_commit: (Duration, u64),
    /// The same for the last checkpoint.
    last_checkpoint: (Duration, u64),
    failing: bool,
}

fn size_of(entry: &Entry) -> usize {
    1 + entry.records.iter().map(|record| record.size()).sum::<usize>()
}

impl Journal {
    pub fn new(stored: Stored, step: u64) -> Self {
        let position = stored.position + stored.entries.len() as u64;
        Self {
            size: stored.entries.iter().map(|entry| size_of(entry)).sum(),
            last_checkpoint: (Duration::ZERO, stored.checkpoint.steps()),
            last_commit: (Duration::ZERO, step),
            stored,
            writing: None,
            waiting: Vec::new(),
            position,
            stored_position: position,
            wants_checkpoint: false,
            failing: false,
        }
    }

    /// How many entries the room has had.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// How many of them are stored.
    pub fn stored_position(&self) -> u64 {
        self.stored_position
    }

    /// Whether the last commit failed. The room takes no edits until one succeeds.
    pub fn is_failing(&self) -> bool {
        self.failing
    }

    /// Whether nothing is left to hand to the store.
    pub fn is_drained(&self, state: &State) -> bool {
        !self.wants_checkpoint && self.waiting.is_empty() && self.last_commit.1 == state.simulation().steps()
    }

    pub fn append(&mut self, entry: Entry, state: &State) {
        self.position += 1;
        self.size += size_of(&entry);
        self.waiting.push(Arc::new(entry));
        if self.wants_checkpoint || self.size > state.scene().size() + SLACK {
            self.want_checkpoint();
        }
    }

    /// Makes the next commit a checkpoint. It covers all that waits, which therefore cannot pile up behind a slow store.
    pub fn want_checkpoint(&mut self) {
        self.wants_checkpoint = true;
        self.waiting.clear();
    }

    /// Spares the next load from taking solver steps again.
    pub fn want_checkpoint_if_moved(&mut self, state: &State) {
        if state.simulation().steps() != self.last_checkpoint.1 {
            self.want_checkpoint();
        }
    }

    /// What to store now, if anything. It is `urgent` when someone waits for an answer.
    pub fn next_commit(&mut self, state: &State, now: Duration, urgent: bool) -> Option<Commit> {
        let step = state.simulation().steps();
        let pause = if self.failing {
            RETRY
        } else if urgent {
            Duration::ZERO
        } else {
            UNHURRIED
        };
        if self.writing.is_some() || self.is_drained(state) || now < self.last_commit.0 + pause {
            return None;
        }
        let (then, step_then) = self.last_checkpoint;
        let long_run = step >= step_then + STEPS_PER_CHECKPOINT && now >= then + LEAST_CHECKPOINT_GAP;
        let commit = if std::mem::take(&mut self.wants_checkpoint) || long_run {
            (self.size, self.last_checkpoint) = (0, (now, step));
            self.waiting.clear();
            Commit::Checkpoint { position: self.position, checkpoint: Arc::new(state.checkpoint()) }
        } else {
            if self.waiting.last().is_none_or(|entry| entry.step != step) {
                self.waiting.push(Arc::new(Entry::new(step, None, Vec::new())));
                (self.position, self.size) = (self.position + 1, self.size + 1);
            }
            Commit::Append {
                position: self.position - self.waiting.len() as u64,
                entries: std::mem::take(&mut self.waiting),
            }
        };
        self.last_commit = (now, step);
        self.writing = Some((commit.clone(), self.position));
        Some(commit)
    }

    pub fn committed(&mut self) {
        if let Some((commit, position)) = self.writing.take() {
            self.stored.commit(commit);
            (self.stored_position, self.failing) = (position, false);
        }
    }

    /// Returns the state to go back to, unless the room went back at an earlier failure and has taken no edit since.
    ///
    /// A write that reported failure may have been stored all the same. So the next is a checkpoint, which replaces it.
    pub fn failed(&mut self, now: Duration) -> Option<State> {
        self.writing = None;
        self.last_commit.0 = now;
        self.want_checkpoint();
        let first = !std::mem::replace(&mut self.failing, true);
        first.then(|| self.stored.rebuild().expect("what this room stored fits together"))
    }
}
