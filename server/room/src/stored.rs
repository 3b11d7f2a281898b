//! A room as a store holds it, and the moments of its past that follow from that.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Id, Scene};

use crate::baseline::Baseline;
use crate::pages::{Bookmark, PageWork};
use crate::record::{Entry, Motion, Record};
use crate::state::{Checkpoint, RebuildError, State};
use crate::undo::UndoEntry;

/// A checkpoint, and the journal from there on.
#[derive(Debug, Clone)]
pub struct StoredRoom {
    /// How many entries the room had had at the checkpoint.
    pub position: u64,
    pub checkpoint: Arc<Checkpoint>,
    pub entries: Vec<Arc<Entry>>,
}

/// One write to the store.
#[derive(Debug, Clone)]
pub struct Commit {
    /// How many entries come before these. If there is a checkpoint, it voids whatever the store has beyond that.
    pub position: u64,
    pub entries: Vec<Arc<Entry>>,
    /// What the entries mean for undo.
    pub undo_entries: Vec<UndoEntry>,
    /// Moments to keep as named versions, each with its name.
    pub versions: Vec<(String, Arc<Moment>)>,
    /// Work that is put aside, with the page that brings its scene.
    pub put_aside: Option<(usize, Arc<PageWork>)>,
    /// Where the room is in its class's lesson after the entries.
    pub bookmark: Option<Bookmark>,
    /// The room after the entries.
    pub checkpoint: Option<Arc<Checkpoint>>,
}

impl Commit {
    /// Whether it is so small that encoding it takes no time to speak of.
    pub fn is_small(&self) -> bool {
        let objects = self.entries.iter().flat_map(|entry| &entry.records).map(Record::size).sum::<usize>();
        let has_scenes = self.checkpoint.is_some() || self.put_aside.is_some() || !self.versions.is_empty();
        !has_scenes && self.undo_entries.is_empty() && objects < 20
    }
}

/// What can be restored, forked or kept as a named version: the scene, and the start that it came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub scene: Scene,
    /// Simulated time since the start.
    pub time: f64,
    pub(crate) start: BTreeMap<Id, Motion>,
    #[serde(rename = "origin")]
    pub(crate) baseline: Option<Box<Baseline>>,
    /// See [`Secrecy`](crate::secrecy::Secrecy).
    #[serde(default)]
    pub(crate) era: u64,
    /// In a lesson, the page that brought the scene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scene_page: Option<usize>,
}

impl Moment {
    /// Whether a value is hidden in the scene, or in what going back to the start would bring back.
    pub fn hides_anything(&self) -> bool {
        let mut lost = self.baseline.iter().flat_map(|baseline| baseline.lost.iter());
        self.scene.hides_anything() || lost.any(|object| object.has_parts() && object.hides_any())
    }
}

impl From<Scene> for Moment {
    /// A scene at its start.
    fn from(scene: Scene) -> Self {
        Self { scene, ..Self::default() }
    }
}

impl StoredRoom {
    /// A new, paused room.
    pub fn new(moment: Moment) -> Self {
        Self { position: 0, checkpoint: Arc::new(Checkpoint::new(moment)), entries: Vec::new() }
    }

    /// A new, paused room on a page of a lesson. Its scene has had the directives up to `directed`.
    pub fn on_page(scene: Scene, bookmark: Bookmark, directed: u64) -> Self {
        let checkpoint = Arc::new(Checkpoint::new(scene.into()).on_page(bookmark, directed));
        Self { position: 0, checkpoint, entries: Vec::new() }
    }

    /// How many entries the room has had.
    pub fn end_position(&self) -> u64 {
        self.position + self.entries.len() as u64
    }

    /// The latest moment.
    pub fn end(&self) -> u64 {
        self.entries.last().map_or(self.checkpoint.at(), |entry| entry.at)
    }

    pub fn commit(&mut self, Commit { position, entries, checkpoint, .. }: Commit) {
        match checkpoint {
            Some(checkpoint) => {
                *self = Self { position: position + entries.len() as u64, checkpoint, entries: Vec::new() }
            }
            None => self.entries.extend(entries),
        }
    }

    pub(crate) fn rebuild(&self) -> Result<State, RebuildError> {
        State::rebuild(&self.checkpoint, self.entries.iter().map(Arc::as_ref))
    }

    /// The room as it was `at` a moment. The solver steps between two entries are taken to be evenly spread.
    pub fn moment(&self, at: u64) -> Result<Moment, RebuildError> {
        Ok(self.state_at(at)?.moment())
    }

    /// As [`Self::moment`], with one copy fewer of the scene in memory at once.
    pub fn into_moment(self, at: u64) -> Result<Moment, RebuildError> {
        let state = self.state_at(at)?;
        drop(self);
        Ok(state.moment())
    }

    fn state_at(&self, at: u64) -> Result<State, RebuildError> {
        let (past, future) = self.entries.split_at(self.entries.partition_point(|entry| entry.at <= at));
        let start = (self.checkpoint.at(), self.checkpoint.steps());
        let (then, step) = past.last().map_or(start, |entry| (entry.at, entry.step));
        let between = future.first().map(|next| {
            let share = at.saturating_sub(then) as f64 / next.at.saturating_sub(then).max(1) as f64;
            let steps = (next.step.saturating_sub(step) as f64 * share) as u64;
            Entry { step: step + steps, engine: next.engine, ..Entry::new(0, None, Vec::new()) }
        });
        State::rebuild(&self.checkpoint, past.iter().map(Arc::as_ref).chain(&between))
    }
}
