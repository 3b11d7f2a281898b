//! Decides what to store and when, and remembers what is stored so that the room can go back to it.

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use springroom_physics::ENGINE_VERSION;

use crate::pages::PageWork;
use crate::record::{Entry, Record};
use crate::state::State;
use crate::stored::{Commit, Moment, StoredRoom};
use crate::undo::UndoEntry;

/// Motion and drags are stored this often, since no client waits for their commit.
const COMMIT_INTERVAL: Duration = Duration::from_secs(1);
/// The store is tried again this long after it failed.
const RETRY: Duration = Duration::from_secs(1);
/// The timeline shortens an idle period to this. A running room stores entries more often, and so loses no time.
const LONGEST_IDLE: Duration = Duration::from_millis(1500);
/// Writing a checkpoint costs about as much as 60 steps, so this many between two keeps them cheap, and loading quick.
const STEPS_PER_CHECKPOINT: u64 = 1200;
/// A scene with a tiny time step gets through those steps in no time.
const LEAST_CHECKPOINT_GAP: Duration = Duration::from_secs(10);
/// The entries since the last checkpoint may hold this many objects more than the scene before another is due.
const SLACK: usize = 5000;
/// With so many objects waiting for a slow store, the room takes no more edits.
const MOST_WAITING: usize = 1_000_000;

pub struct Journal {
    stored: StoredRoom,
    /// The commit that the store is busy with.
    writing: Option<Commit>,
    waiting: Waiting,
    position: u64,
    /// The moment of the last entry, and the time then.
    clock: (u64, Duration),
    /// The size of all entries since the last checkpoint.
    size: usize,
    wants_checkpoint: bool,
    /// The time and the solver step of the last commit.
    last_commit: (Duration, u64),
    /// The same for the last checkpoint.
    last_checkpoint: (Duration, u64),
    failing: bool,
}

#[derive(Default)]
struct Waiting {
    entries: Vec<Arc<Entry>>,
    undo_entries: Vec<UndoEntry>,
    versions: Vec<(String, Arc<Moment>)>,
    put_aside: Option<(usize, Arc<PageWork>)>,
    /// Whether the entries change one of a lesson's scenes for another.
    changes_scene: bool,
    size: usize,
}

fn size_of(entry: &Entry) -> usize {
    1 + entry.records.iter().map(|record| record.size()).sum::<usize>()
}

impl Journal {
    pub fn new(stored: StoredRoom, step: u64) -> Self {
        Self {
            size: stored.entries.iter().map(|entry| size_of(entry)).sum(),
            last_checkpoint: (Duration::ZERO, stored.checkpoint.steps()),
            last_commit: (Duration::ZERO, step),
            // This engine's replay of another's steps is stored at once, so that later entries follow from it exactly.
            wants_checkpoint: stored.entries.iter().any(|entry| entry.engine != ENGINE_VERSION),
            position: stored.end_position(),
            clock: (stored.end(), Duration::ZERO),
            stored,
            writing: None,
            waiting: Waiting::default(),
            failing: false,
        }
    }

    /// How many entries the room has had.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The moment of the last of them.
    pub fn moment(&self) -> u64 {
        self.clock.0
    }

    pub fn stored(&self) -> &StoredRoom {
        &self.stored
    }

    /// The last checkpoint and all that has happened since, stored or not, up to the solver's `step` at `now`.
    pub fn up_to(&self, step: u64, now: Duration) -> StoredRoom {
        let mut past = self.stored.clone();
        // While the store fails, the room's motion does not follow from what is stored.
        if self.failing {
            return past;
        }
        if let Some(commit) = &self.writing {
            past.commit(commit.clone());
        }
        past.entries.extend(self.waiting.entries.iter().cloned());
        if step > past.entries.last().map_or(past.checkpoint.steps(), |entry| entry.step) {
            let at = past.end() + now.saturating_sub(self.clock.1).min(LONGEST_IDLE).as_micros() as u64;
            past.entries.push(Entry { at, ..Entry::new(step, None, Vec::new()) }.into());
        }
        past
    }

    /// Whether the last commit failed. The room takes no edits until one succeeds.
    pub fn is_failing(&self) -> bool {
        self.failing
    }

    pub fn is_overloaded(&self) -> bool {
        self.waiting.size > MOST_WAITING
    }

    /// Whether nothing is left to hand to the store.
    pub fn is_drained(&self, state: &State) -> bool {
        !self.wants_checkpoint && self.waiting.entries.is_empty() && self.last_commit.1 == state.simulation().steps()
    }

    /// Gives `entry` its moment, which is later than any before, and queues it.
    pub fn append(&mut self, mut entry: Entry, state: &State, now: Duration) {
        // Loading and unloading must not push a room's real past off the timeline.
        let unseen = matches!(entry.records[..], [Record::FreshId(_)]) && !state.is_running();
        let idle = if unseen { Duration::ZERO } else { now.saturating_sub(self.clock.1).min(LONGEST_IDLE) };
        entry.at = self.clock.0 + (idle.as_micros() as u64).max(1);
        self.clock = (entry.at, now);
        self.position += 1;
        self.size += size_of(&entry);
        self.waiting.size += size_of(&entry);
        self.waiting.entries.push(Arc::new(entry));
        self.wants_checkpoint |= self.size > state.scene().size() + SLACK;
    }

    /// Queues `undo_entry` to be stored with the next entries.
    pub fn add_undo_entry(&mut self, undo_entry: UndoEntry) {
        self.waiting.undo_entries.push(undo_entry);
    }

    /// Queues `moment` to be stored as a named version with the next entries.
    pub fn add_version(&mut self, name: String, moment: Moment) {
        self.waiting.versions.push((name, moment.into()));
    }

    /// A commit changes a lesson's scene at most once. Then even one that fails and is stored all the same overwrites
    /// only work on the scene that the room goes back to, and so nothing that the room will need.
    pub fn may_change_scene(&self) -> bool {
        !self.waiting.changes_scene
    }

    /// Queues the work that a change of scene has `put_aside`, to be stored with the next entries.
    pub fn change_scene(&mut self, put_aside: Option<(usize, PageWork)>) {
        self.waiting.changes_scene = true;
        self.waiting.put_aside = put_aside.map(|(scene, work)| (scene, work.into()));
    }

    /// Makes the next commit end in a checkpoint.
    pub fn want_checkpoint(&mut self) {
        self.wants_checkpoint = true;
    }

    /// Spares the next load from taking solver steps again.
    pub fn want_checkpoint_if_moved(&mut self, state: &State) {
        self.wants_checkpoint |= state.simulation().steps() != self.last_checkpoint.1;
    }

    /// What to store now, if anything. It is `urgent` when someone waits for an answer.
    pub fn next_commit(&mut self, state: &State, now: Duration, urgent: bool) -> Option<Commit> {
        let pause = match (self.failing, urgent) {
            (true, _) => RETRY,
            (_, true) => Duration::ZERO,
            _ => COMMIT_INTERVAL,
        };
        if self.writing.is_some() || self.is_drained(state) || now < self.last_commit.0 + pause {
            return None;
        }
        let step = state.simulation().steps();
        if self.failing {
            // What led here from the stored state is lost, so only a checkpoint can follow that.
            self.forget_unstored();
        } else if self.waiting.entries.last().is_none_or(|entry| entry.step != step) {
            self.append(Entry::new(step, None, Vec::new()), state, now);
        }
        let (then, step_then) = self.last_checkpoint;
        let long_run = step >= step_then + STEPS_PER_CHECKPOINT && now >= then + LEAST_CHECKPOINT_GAP;
        let checkpoint = (take(&mut self.wants_checkpoint) || long_run).then(|| {
            (self.size, self.last_checkpoint) = (0, (now, step));
            Arc::new(state.checkpoint(self.moment()))
        });
        let Waiting { entries, undo_entries, versions, put_aside, .. } = take(&mut self.waiting);
        let commit = Commit {
            position: self.stored.end_position(),
            entries,
            undo_entries: Vec::new(),
            versions: Vec::new(),
            put_aside: None,
            bookmark: state.lesson().bookmark,
            checkpoint,
        };
        self.last_commit = (now, step);
        self.writing = Some(commit.clone());
        Some(Commit { undo_entries, versions, put_aside, ..commit })
    }

    fn forget_unstored(&mut self) {
        (self.waiting, self.position) = (Waiting::default(), self.stored.end_position());
    }

    pub fn committed(&mut self) {
        if let Some(commit) = self.writing.take() {
            self.stored.commit(commit);
            self.failing = false;
        }
    }

    /// Returns the state to go back to, unless the room went back at an earlier failure and has taken no edit since.
    ///
    /// A write that reported failure may have been stored all the same. So the next is a checkpoint, which replaces it.
    pub fn failed(&mut self, now: Duration) -> Option<State> {
        self.writing = None;
        self.last_commit.0 = now;
        self.forget_unstored();
        self.want_checkpoint();
        let first = !std::mem::replace(&mut self.failing, true);
        first.then(|| self.stored.rebuild().expect("what this room stored fits together"))
    }
}
