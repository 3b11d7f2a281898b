//! Running a lesson in a class: which page each room is on, and which pages are open. Pages count from 0.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The pages that pupils may turn to, with both ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OpenPages {
    pub first: usize,
    pub last: usize,
}

impl OpenPages {
    pub fn new(first: usize, last: usize) -> Self {
        Self { first, last }
    }

    pub fn contains(self, page: usize) -> bool {
        (self.first..=self.last).contains(&page)
    }

    /// The open page that is nearest to `page`.
    pub fn nearest(self, page: usize) -> usize {
        page.min(self.last).max(self.first)
    }
}

/// Where a room is in its class's lesson.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonNews {
    /// Null while a scene that was handed out has set the lesson aside.
    pub page: Option<usize>,
    pub page_count: usize,
    /// Null if pupils may turn to any page.
    pub open: Option<OpenPages>,
    /// Rises whenever `GET /classes/{id}/lesson` may answer differently.
    pub revision: u64,
}

impl LessonNews {
    pub fn new(page: Option<usize>, page_count: usize, open: Option<OpenPages>, revision: u64) -> Self {
        Self { page, page_count, open, revision }
    }
}

/// A class's lesson, as the teacher's details give it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LessonStatus {
    pub title: String,
    pub page_count: usize,
    /// Null if pupils may turn to any page.
    pub open: Option<OpenPages>,
    /// Rises whenever `GET /classes/{id}/lesson` may answer differently.
    pub revision: u64,
    /// Whether a scene has been handed out since the pace was last set.
    pub set_aside: bool,
}

/// The body of `PUT /classes/{id}/page`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct PageTurn {
    pub page: usize,
    /// The room to turn. The teacher must name one, and a pupil need not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
}

/// The body of `PUT /classes/{id}/pace`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pacing {
    /// With null, pupils may turn to any page.
    pub open: Option<OpenPages>,
}

/// The body of `PUT /classes/{id}/name`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClassName {
    /// At most 60 characters. It may be empty.
    pub name: String,
}
