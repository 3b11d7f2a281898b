//! What is stored of undo, so that it outlasts the room's stay in memory.

use serde::{Deserialize, Serialize};
use springroom_protocol::{MemberId, PastEdit};

use super::Direction;
use crate::commands::Undo;

/// Something that a member did. [`History`](super::History) is what follows from a room's deeds, in order; it makes
/// sense of any tail of them, so a store may drop the oldest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deed {
    pub(crate) edit: PastEdit,
    pub(crate) kind: DeedKind,
    /// What reverts the deed itself.
    pub(crate) undo: Undo,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeedKind {
    Edit {
        gesture: Option<u64>,
    },
    /// Undid or redid their last edit.
    Step(Direction),
    /// Tried to, and could not. The edit is passed over from now on.
    Pass(Direction),
    /// Reverted all of this member's edits.
    Revert(MemberId),
}
