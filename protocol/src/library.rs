//! The scene library, as the HTTP API gives it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::xsp::Warning;

/// A scene in the library, at its latest version.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LibraryScene {
    pub name: String,
    pub title: String,
    pub description: String,
    /// Rises from 1 with each save that changes the scene.
    pub version: i64,
    /// As in the `ETag` header, quotes included.
    pub etag: String,
    pub masses: i64,
    pub springs: i64,
    /// Milliseconds since 1970.
    pub created: i64,
    /// Milliseconds since 1970.
    pub updated: i64,
}

/// The answer to `GET /scenes`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SceneList {
    /// By name.
    pub scenes: Vec<LibraryScene>,
    /// What to give as `after` for the next page. Null on the last.
    pub next: Option<String>,
}

/// The answer to `PUT /scenes/{name}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SavedScene {
    #[serde(flatten)]
    pub scene: LibraryScene,
    /// What later writes need. Only the first save of a name is told it.
    pub key: Option<String>,
    pub warnings: Vec<Warning>,
}

/// One item in the answer to `GET /scenes/{name}/versions`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LibraryVersion {
    pub version: i64,
    pub etag: String,
    pub masses: i64,
    pub springs: i64,
    /// Milliseconds since 1970.
    pub date: i64,
}
