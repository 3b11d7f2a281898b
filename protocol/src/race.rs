//! Racing: its commands, and what members are told of a race.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::http::NewRoom;
use crate::{Colour, EntrantPatch, Id, MemberId, Target};

/// Enters a machine for the race, and stands it behind the start. Give either `xsp` or `ids`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct Enter {
    /// The text of an `.xsp` file, or of a scene in JSON. Its machine is copied, and fitted to this world.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub xsp: Option<String>,
    /// Masses of this room. They are entered with all that is joined to them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ids: Option<Vec<Target>>,
    /// If left out, the title of the scene in `xsp`, or else the sender's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Six hexadecimal digits. If left out, one that no other entrant has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub colour: Option<Colour>,
}

impl Enter {
    pub fn from_file(xsp: String, name: Option<String>, colour: Option<Colour>) -> Self {
        Self { xsp: Some(xsp), ids: None, name, colour }
    }
}

/// Takes an entrant out of the race, and deletes its machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Withdraw {
    pub id: Target,
}

/// Sets an entrant's `name`, `colour` or `locked`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangeEntrant {
    pub id: Target,
    #[serde(flatten)]
    pub values: EntrantPatch,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RacePhase {
    /// No race has been run, or the last was called off.
    #[default]
    Ready,
    Countdown,
    /// It has started and has not ended. The room may be paused.
    Running,
    /// Everyone has finished, or the time is up.
    Finished,
    /// Someone ended it early.
    Stopped,
    /// It does not count, and `notice` says why.
    Void,
}

impl RacePhase {
    /// Whether a race is counting down or running.
    pub fn is_on(self) -> bool {
        matches!(self, Self::Countdown | Self::Running)
    }
}

/// The race that is on, or else the last one. It is the answer to `GET /rooms/{id}/race`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Race {
    pub phase: RacePhase,
    /// The real seconds that are left of the countdown.
    pub countdown: f64,
    /// Simulated time since the start.
    pub clock: f64,
    /// The distance from the start to the finish.
    pub length: f64,
    /// Why it is void or has started again, for people.
    pub notice: Option<String>,
    /// Once it has ended, the span of the room's history that replays it.
    pub replay: Option<HistorySpan>,
    /// Best first.
    pub standings: Vec<Standing>,
}

/// Two moments of a room's timeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HistorySpan {
    pub from: u64,
    pub to: u64,
}

/// How one entrant stands in a race.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Standing {
    /// The entrant. It may have been withdrawn since.
    pub id: Id,
    /// From 1. Those that tie share a place. It is null before the start, in a void race and for one that is retired.
    pub place: Option<usize>,
    pub name: String,
    #[schema(value_type = Option<String>)]
    pub colour: Option<Colour>,
    /// Who entered it.
    pub member: Option<MemberId>,
    /// The name of the last member who drove it in the race.
    pub driver: Option<String>,
    /// The simulated time at which it crossed the finish.
    pub time: Option<f64>,
    /// How far its front is past the start, up to the course's length.
    pub distance: f64,
    /// Whether it blew up, so that the race was run without it.
    pub retired: bool,
}

/// The answer to `POST /classes/{id}/race`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ClassRace {
    #[serde(flatten)]
    pub room: NewRoom,
    /// The names of the entrants.
    pub entered: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

impl ClassRace {
    pub fn new(room: NewRoom, entered: Vec<String>, left_out: Vec<LeftOut>) -> Self {
        Self { room, entered, left_out }
    }
}

/// A room of a class from which no machine was entered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LeftOut {
    /// What the dashboard calls the room.
    pub name: String,
    pub reason: String,
}
