//! What kind of edit an undo entry is about.

use serde::{Deserialize, Serialize};
use springroom_protocol::Command;

/// The store holds these by name. The aliases are the English labels that the first release stored instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    #[serde(alias = "add mass")]
    AddMass,
    #[serde(alias = "add spring")]
    AddSpring,
    #[serde(alias = "change masses")]
    ChangeMasses,
    #[serde(alias = "change springs")]
    ChangeSprings,
    #[serde(alias = "change settings")]
    ChangeSettings,
    AddHinge,
    AddSkin,
    ChangeHinges,
    ChangeSkins,
    AddNote,
    ChangeNotes,
    AddControl,
    ChangeControls,
    AddReadout,
    ChangeReadouts,
    SetControl,
    SetCourse,
    Enter,
    Withdraw,
    ChangeEntrant,
    Move,
    Throw,
    Push,
    Transform,
    #[serde(alias = "set rest length")]
    SetRestLength,
    Duplicate,
    Delete,
    Insert,
    #[serde(alias = "open file")]
    OpenFile,
    Reset,
    #[serde(alias = "restore state")]
    RestoreState,
    #[serde(alias = "back to start")]
    BackToStart,
    #[serde(alias = "set start")]
    SetStart,
    SaveState,
    /// Bringing back a moment of the room's history.
    Restore,
    Revert,
    /// Going to a page of a lesson that has another scene.
    TurnPage,
    /// A batch that adds objects.
    Build,
    /// Anything else, including an action that a later version stored.
    #[serde(other)]
    Edit,
}

impl Action {
    pub fn of(command: &Command) -> Self {
        match command {
            Command::AddMass(_) => Self::AddMass,
            Command::AddSpring(_) => Self::AddSpring,
            Command::AddHinge(_) => Self::AddHinge,
            Command::AddSkin(_) => Self::AddSkin,
            Command::ChangeHinges(_) => Self::ChangeHinges,
            Command::ChangeSkins(_) => Self::ChangeSkins,
            Command::AddNote(_) => Self::AddNote,
            Command::ChangeNotes(_) => Self::ChangeNotes,
            Command::AddControl(_) => Self::AddControl,
            Command::ChangeControls(_) => Self::ChangeControls,
            Command::AddReadout(_) => Self::AddReadout,
            Command::ChangeReadouts(_) => Self::ChangeReadouts,
            Command::SetControl(_) => Self::SetControl,
            Command::SetCourse(_) => Self::SetCourse,
            Command::Enter(_) => Self::Enter,
            Command::Withdraw(_) => Self::Withdraw,
            Command::ChangeEntrant(_) => Self::ChangeEntrant,
            Command::ChangeMasses(_) => Self::ChangeMasses,
            Command::ChangeSprings(_) => Self::ChangeSprings,
            Command::ChangeSettings(_) => Self::ChangeSettings,
            Command::Move(_) | Command::Grab(_) | Command::Carry(_) | Command::Tug(_) | Command::Release => Self::Move,
            Command::Throw(_) => Self::Throw,
            Command::Push(_) => Self::Push,
            Command::Transform(_) => Self::Transform,
            Command::SetRestLength(_) => Self::SetRestLength,
            Command::Duplicate(_) => Self::Duplicate,
            Command::Delete(_) => Self::Delete,
            Command::Insert(_) | Command::InsertFitted(_) => Self::Insert,
            Command::Replace(_) => Self::OpenFile,
            Command::Reset => Self::Reset,
            Command::RestoreState => Self::RestoreState,
            Command::BackToStart => Self::BackToStart,
            Command::SetStart => Self::SetStart,
            Command::Revert(_) => Self::Revert,
            Command::KeepDesign(inner) => Self::of(&inner.command),
            Command::Batch(batch) => match batch.commands.as_slice() {
                [only] | [Command::StopRace, only] => Self::of(only),
                all if all.iter().any(|part| matches!(part, Command::AddMass(_) | Command::AddSpring(_))) => {
                    Self::Build
                }
                _ => Self::Edit,
            },
            _ => Self::Edit,
        }
    }

    /// What the API calls it, as in "Undo add mass".
    pub fn label(self) -> &'static str {
        match self {
            Self::AddMass => "add mass",
            Self::AddSpring => "add spring",
            Self::ChangeMasses => "change masses",
            Self::ChangeSprings => "change springs",
            Self::ChangeSettings => "change settings",
            Self::AddHinge => "add hinge",
            Self::AddSkin => "add skin",
            Self::ChangeHinges => "change hinges",
            Self::ChangeSkins => "change skins",
            Self::AddNote => "add note",
            Self::ChangeNotes => "change notes",
            Self::AddControl => "add control",
            Self::ChangeControls => "change controls",
            Self::AddReadout => "add readout",
            Self::ChangeReadouts => "change readouts",
            Self::SetControl => "set control",
            Self::SetCourse => "set course",
            Self::Enter => "enter machine",
            Self::Withdraw => "withdraw machine",
            Self::ChangeEntrant => "change entrant",
            Self::Move => "move",
            Self::Throw => "throw",
            Self::Push => "push",
            Self::Transform => "transform",
            Self::SetRestLength => "set rest length",
            Self::Duplicate => "duplicate",
            Self::Delete => "delete",
            Self::Insert => "insert",
            Self::OpenFile => "open file",
            Self::Reset => "reset",
            Self::RestoreState => "restore state",
            Self::BackToStart => "back to start",
            Self::SetStart => "set start",
            Self::SaveState => "save state",
            Self::Restore => "restore",
            Self::Revert => "revert",
            Self::TurnPage => "turn page",
            Self::Build => "build",
            Self::Edit => "edit",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_that_the_first_release_stored_is_read_and_shown_as_it_was() {
        let labels = "add mass,add spring,change masses,change springs,change settings,move,throw,transform,\
                      set rest length,duplicate,delete,insert,open file,reset,restore state,back to start,set start,\
                      restore,revert,build,edit";
        for label in labels.split(',') {
            let action: Action = serde_json::from_value(label.into()).unwrap();
            assert_eq!(action.label(), label);
            assert_eq!(serde_json::json!(action), label.replace(' ', "_"));
        }
    }
}
