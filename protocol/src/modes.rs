//! Normal modes: the ways in which a scene vibrates about its equilibrium.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Code, Id, Refusal, http};

/// A scene's lowest modes, and the equilibrium that they are about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Modes {
    /// Lowest first: the unstable ones, then the free ones, then the vibrations. A scene may have fewer than were asked for.
    pub modes: Vec<Mode>,
    /// Where each mass that can move comes to rest.
    pub equilibrium: Vec<MassVector>,
    /// What was left out or held still to find them.
    pub notes: Vec<ModesNote>,
}

impl Modes {
    pub fn new(modes: Vec<Mode>, equilibrium: Vec<MassVector>, notes: Vec<ModesNote>) -> Self {
        Self { modes, equilibrium, notes }
    }
}

/// A small motion in which all masses keep in step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Mode {
    /// In cycles a time unit. It is 0 unless the mode is a vibration.
    pub frequency: f64,
    pub kind: ModeKind,
    /// Of an unstable mode: a small displacement grows as `exp(growth_rate * time)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub growth_rate: Option<f64>,
    /// The displacement of each mass that can move. The largest has length 1.
    pub shape: Vec<MassVector>,
}

impl Mode {
    pub fn vibration(frequency: f64, shape: Vec<MassVector>) -> Self {
        Self { frequency, kind: ModeKind::Vibration, growth_rate: None, shape }
    }

    pub fn free(shape: Vec<MassVector>) -> Self {
        Self { frequency: 0.0, kind: ModeKind::Free, growth_rate: None, shape }
    }

    pub fn unstable(growth_rate: f64, shape: Vec<MassVector>) -> Self {
        Self { frequency: 0.0, kind: ModeKind::Unstable, growth_rate: Some(growth_rate), shape }
    }
}

/// Whether a displacement is pulled back (`vibration`), left alone (`free`) or pushed further (`unstable`).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ModeKind {
    Vibration,
    Free,
    Unstable,
}

/// A position or a displacement of one mass.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct MassVector {
    pub id: Id,
    pub x: f64,
    pub y: f64,
}

impl MassVector {
    pub fn new(id: Id, x: f64, y: f64) -> Self {
        Self { id, x, y }
    }
}

/// A way in which the modes simplify the scene.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ModesNote {
    /// For programs, such as `damping_ignored`. Later versions may add more.
    pub code: String,
    /// For people.
    pub message: String,
    /// The objects that it is about, if it is not about the whole scene.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Id>>", optional))]
    pub ids: Vec<Id>,
}

impl ModesNote {
    pub fn new(code: &str, message: impl Into<String>, ids: Vec<Id>) -> Self {
        Self { code: code.to_owned(), message: message.into(), ids }
    }
}

/// Why a scene's modes were not found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{refusal}")]
#[non_exhaustive]
pub struct ModesRefusal {
    pub refusal: Refusal,
    /// The objects that are the cause, if any are.
    pub ids: Vec<Id>,
}

impl ModesRefusal {
    pub fn new(code: Code, message: impl Into<String>, ids: Vec<Id>) -> Self {
        Self { refusal: code.because(message), ids }
    }
}

impl From<Refusal> for ModesRefusal {
    fn from(refusal: Refusal) -> Self {
        Self { refusal, ids: Vec::new() }
    }
}

/// The body of a refusal to find modes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ModesProblem {
    #[serde(flatten)]
    pub problem: http::Problem,
    /// With `no_equilibrium`, the masses that do not come to rest. With `unsupported`, the parts that cannot be treated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Id>>", optional))]
    pub ids: Vec<Id>,
}

impl ModesProblem {
    pub fn new(problem: http::Problem, ids: Vec<Id>) -> Self {
        Self { problem, ids }
    }
}
