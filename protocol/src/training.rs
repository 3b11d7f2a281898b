//! Training: tuning a creature's muscles for distance, by running copies of it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Id, Side};

/// The body of `POST /rooms/{id}/training`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct NewTraining {
    /// Any of the creature's masses or links. With none, it is the creature that has the scene's first muscle.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Id>>", optional))]
    pub ids: Vec<Id>,
    /// Which way it should go: `left` or `right`. If left out, that is the side on which it has more room.
    #[schema(value_type = Option<String>)]
    pub towards: Option<Side>,
    /// How many gaits to try, from 1 to 10,000; 1,000 if left out.
    pub trials: Option<u32>,
    /// The same seed, creature and ground give the same gait; 1 if left out.
    pub seed: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TrainingState {
    /// The room has had no training lately.
    #[default]
    None,
    Running,
    /// It has ended, and the creature has the best gait.
    Applied,
    /// It has ended, and found nothing better than the creature's own gait.
    Unchanged,
    /// It has ended with no edit, and `message` says why.
    Failed,
}

/// A room's present or last training. Distances are in the scene's units of length, for one trial.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Training {
    pub state: TrainingState,
    /// The muscles that it tunes.
    pub muscles: Vec<Id>,
    #[schema(value_type = Option<String>)]
    pub towards: Option<Side>,
    /// Whether it must walk back too, since its wave reverses at walls. A distance is then the mean of both ways.
    pub returns: bool,
    pub trials: u32,
    pub trials_done: u32,
    /// The simulated time over which a trial's distance is measured.
    pub time: f64,
    /// How far the creature went as it was.
    pub first: f64,
    /// How far it went with the best gait so far.
    pub best: f64,
    /// The trials that set a record, in order.
    pub records: Vec<TrainingRecord>,
    /// Why it failed, or ended early.
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TrainingRecord {
    /// Counted from 1.
    pub trial: u32,
    pub distance: f64,
}

impl TrainingRecord {
    pub fn new(trial: u32, distance: f64) -> Self {
        Self { trial, distance }
    }
}
