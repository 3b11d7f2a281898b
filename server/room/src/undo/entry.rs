//! What is stored of undo, so that it survives when the room is unloaded.

use serde::{Deserialize, Serialize};
use springroom_protocol::{MemberId, PastEdit};

use super::shelf::Fates;
use super::{Action, Direction};
use crate::commands::Undo;
use crate::io::Person;

/// One edit, undo, redo or revert by a member. [`History`](super::History) is rebuilt from a room's entries, in order.
/// It can start from any of them, so a store may drop the oldest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UndoEntry {
    pub(crate) edit: EditInfo,
    pub(crate) kind: UndoEntryKind,
    /// What reverts the entry itself.
    pub(crate) undo: Undo,
}

/// Who did what, and when. The fields mean what those of [`PastEdit`] do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EditInfo {
    pub before: u64,
    pub at: u64,
    pub date: i64,
    pub author: MemberId,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<Person>,
    #[serde(rename = "label")]
    pub action: Action,
}

impl From<EditInfo> for PastEdit {
    fn from(EditInfo { before, at, date, author, name, action, .. }: EditInfo) -> Self {
        Self { before, at, date, author, name, label: action.label().into() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UndoEntryKind {
    Edit {
        gesture: Option<u64>,
    },
    /// Undid or redid their last edit.
    Step(Direction),
    /// Tried to, and could not. The edit is passed over from now on.
    Pass(Direction),
    /// Made an edit that only a host's revert takes back.
    Aside,
    /// Reverted this member's edits, and with that perhaps what earlier reverts had to leave.
    RevertEdits(MemberId, Fates),
    /// The same, as the first release stored it. It does not say what was left.
    Revert(MemberId),
    /// Changed the scene of one of a lesson's pages for another. Each has its own edits to undo.
    Turn {
        from: Option<usize>,
        to: Option<usize>,
    },
}
