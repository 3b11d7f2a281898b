//! Driving: who has taken which machine.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Id, MemberId, Target};

/// Takes a machine, so that the sender's `keys` act on it, and gives up any other. A machine is all the free masses that
/// are joined to one another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Take {
    /// Any of its masses. With null the sender drives nothing.
    pub id: Option<Target>,
}

/// A machine that someone drives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TakenMachine {
    pub member: MemberId,
    /// The mass by which they took it.
    pub id: Id,
}

impl TakenMachine {
    pub fn new(member: MemberId, id: Id) -> Self {
        Self { member, id }
    }
}
