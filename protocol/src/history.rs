//! A room's past, as the HTTP API gives it.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::MemberId;

/// The answer to `GET /rooms/{id}/history`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RoomHistory {
    #[serde(flatten)]
    pub timeline: Timeline,
    /// Those of `edits` that a host has reverted, oldest first.
    pub reverted: Vec<RevertedEdit>,
}

impl RoomHistory {
    pub fn new(timeline: Timeline, reverted: Vec<RevertedEdit>) -> Self {
        Self { timeline, reverted }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RevertedEdit {
    /// The `at` of the edit.
    pub at: u64,
    /// False while someone else's later work keeps some or all of it in the scene.
    pub wholly: bool,
}

/// A room's past. Moments are microseconds on the room's own clock, which skips the spells in which nothing happens.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timeline {
    /// The earliest moment that is kept.
    pub start: u64,
    /// The latest that is stored. While the room runs it is up to a second behind.
    pub end: u64,
    /// The latest 2,000, oldest first.
    pub edits: Vec<PastEdit>,
    /// Oldest first.
    pub versions: Vec<Version>,
}

/// One edit. A whole drag or slider movement is one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PastEdit {
    /// The last moment without it.
    pub before: u64,
    /// The first moment with all of it.
    pub at: u64,
    /// Milliseconds since 1970.
    pub date: i64,
    pub author: MemberId,
    /// What its author was called then.
    pub name: String,
    /// As in "add mass".
    pub label: String,
}

/// A moment that has a name, and is kept for good.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Version {
    /// Rises from 1 within a room.
    pub number: i64,
    pub name: String,
    /// When it was named, in milliseconds since 1970.
    pub date: i64,
}

/// The body of `POST /rooms/{id}/versions`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NewVersion {
    pub name: String,
}

/// Picks a moment, in a query string. With neither field it is the present.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[into_params(parameter_in = Query)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct When {
    /// A moment of the timeline.
    pub at: Option<u64>,
    /// The number of a named version.
    pub version: Option<i64>,
}
