//! What the journal holds. Every value in it is resolved, so that replaying needs no defaults and makes no choices.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_physics::{ENGINE_VERSION, HeldKeys};
use springroom_protocol::{BlowUp, Delta, Id, Mass, MemberId, Point, Scene, WarmStart};

use crate::baseline::Baseline;
use crate::hand::Hand;
use crate::lesson::LessonChange;
use crate::race::RaceState;
use crate::receipts::Receipt;

/// `[x, y, vx, vy]`, and the driver's clock.
pub type Motion = [f64; 5];

pub fn motion_of(mass: &Mass) -> Motion {
    [mass.x, mass.y, mass.vx, mass.vy, mass.parts.clock]
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Run {
    #[default]
    Paused,
    Running,
    BlownUp(BlowUp),
}

/// One change to a room's [`State`](crate::state::State). Nothing else changes it, but for solver steps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Change(Delta),
    /// Where masses were before they ran. `None` says that a mass is at its start.
    Start(Vec<(Id, Option<Motion>)>),
    /// `None` at the start.
    #[serde(rename = "origin")]
    Baseline(Option<Box<Baseline>>),
    Hand(MemberId, Option<Hand>),
    Drag(MemberId, Point),
    /// What cursors did to masses. Members see it in frames.
    Steer(Delta),
    /// The masses that cursors are holding still.
    Hover(BTreeSet<Id>),
    Run(Run),
    Time(f64),
    SavedState(Option<Arc<Scene>>),
    /// The first id that the room may give after it is next loaded.
    FreshId(Id),
    Receipt(Receipt),
    /// Replaces the solver's warm starts, when the scene jumps to another moment.
    WarmStarts(Vec<WarmStart>),
    Lesson(LessonChange),
    /// The mass by which a member has taken a machine.
    Driver(MemberId, Option<Id>),
    Keys(HeldKeys),
    Race(Box<RaceState>),
}

impl Record {
    /// About how many objects it holds.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Change(change) | Self::Steer(change) => change.size(),
            Self::Start(masses) => masses.len(),
            Self::Hand(_, Some(hand)) => hand.masses().len(),
            Self::Baseline(Some(baseline)) => baseline.born.len() + baseline.lost.len(),
            Self::SavedState(Some(scene)) => scene.size(),
            Self::WarmStarts(warm_starts) => warm_starts.len(),
            Self::Lesson(LessonChange::Deleted(objects)) => objects.len(),
            Self::Keys(keys) => keys.len(),
            Self::Race(race) => race.held.len() + race.result.as_ref().map_or(0, |result| result.standings.len()),
            _ => 0,
        }
    }
}

/// Records that were applied together. An entry with none only marks how far the room has run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its moment on the timeline, in microseconds.
    pub at: u64,
    /// The solver steps taken before it.
    pub step: u64,
    /// The version of the engine that took them.
    pub engine: u32,
    pub author: Option<MemberId>,
    pub(crate) records: Vec<Record>,
}

impl Entry {
    pub(crate) fn new(step: u64, author: Option<MemberId>, records: Vec<Record>) -> Self {
        Self { at: 0, step, engine: ENGINE_VERSION, author, records }
    }
}
