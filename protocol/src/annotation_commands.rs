//! The commands for notes, controls and readouts.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ControlPatch, ControlValue, NotePatch, ReadoutPatch, Target};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AddNote {
    /// What later commands in the batch call the new note.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    #[serde(flatten)]
    pub values: NotePatch,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangeNotes {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: NotePatch,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AddControl {
    /// What later commands in the batch call the new control.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub masses: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub springs: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hinges: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Target>,
    #[serde(flatten)]
    pub values: ControlPatch,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangeControls {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: ControlPatch,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AddReadout {
    /// What later commands in the batch call the new readout.
    #[serde(default, rename = "ref", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub reference: Option<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub masses: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub springs: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hinges: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Target>,
    #[serde(flatten)]
    pub values: ReadoutPatch,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ChangeReadouts {
    pub ids: Vec<Target>,
    #[serde(flatten)]
    pub values: ReadoutPatch,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SetControl {
    pub id: Target,
    /// A button takes none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub value: Option<ControlValue>,
}

impl SetControl {
    pub fn new(id: Target, value: Option<ControlValue>) -> Self {
        Self { id, value }
    }
}
