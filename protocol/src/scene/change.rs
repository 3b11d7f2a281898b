//! Changes: edits with every value resolved. Events, the journal and undo all carry these.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Id, Mass, MassPatch, SettingsPatch, Spring, SpringPatch};

/// One edit of a scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Change {
    Add {
        masses: Vec<Mass>,
        springs: Vec<Spring>,
    },
    /// Lists every spring that goes, also those that go with their masses.
    Remove {
        masses: Vec<Id>,
        springs: Vec<Id>,
    },
    SetMasses {
        masses: Vec<MassEdit>,
    },
    SetSprings {
        springs: Vec<SpringEdit>,
    },
    SetSettings {
        settings: Box<SettingsPatch>,
    },
}

/// New values for one mass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct MassEdit {
    pub id: Id,
    #[serde(flatten)]
    pub patch: MassPatch,
}

/// New values for one spring.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SpringEdit {
    pub id: Id,
    #[serde(flatten)]
    pub patch: SpringPatch,
}

impl Change {
    /// How many objects it touches; the settings count as one.
    pub fn size(&self) -> usize {
        match self {
            Self::Add { masses, springs } => masses.len() + springs.len(),
            Self::Remove { masses, springs } => masses.len() + springs.len(),
            Self::SetMasses { masses } => masses.len(),
            Self::SetSprings { springs } => springs.len(),
            Self::SetSettings { settings } => usize::from(**settings != SettingsPatch::default()),
        }
    }
}

impl From<SettingsPatch> for Change {
    fn from(settings: SettingsPatch) -> Self {
        Self::SetSettings { settings: Box::new(settings) }
    }
}

impl FromIterator<(Id, MassPatch)> for Change {
    fn from_iter<I: IntoIterator<Item = (Id, MassPatch)>>(edits: I) -> Self {
        Self::SetMasses { masses: edits.into_iter().map(|(id, patch)| MassEdit { id, patch }).collect() }
    }
}

impl FromIterator<(Id, SpringPatch)> for Change {
    fn from_iter<I: IntoIterator<Item = (Id, SpringPatch)>>(edits: I) -> Self {
        Self::SetSprings { springs: edits.into_iter().map(|(id, patch)| SpringEdit { id, patch }).collect() }
    }
}
