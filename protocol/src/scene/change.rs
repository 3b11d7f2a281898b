//! [`Change`]: the form of [`Delta`] that has only masses, springs and settings. Programs match on it exhaustively, so it
//! can never grow.

use serde::{Deserialize, Serialize};

use super::{
    Delta, Id, Mass, MassEdit, MassPatch, ObjectIds, Objects, PropertyValues, Scene, SceneError, SettingsPatch, Spring,
    SpringEdit, SpringPatch,
};

/// One edit of a scene's masses, springs or settings, with every value resolved. See [`Delta`] for objects of any kind.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

    /// This change as a delta for `scene`. A change cannot name objects of other kinds, so those that refer to
    /// anything that it removes go too.
    pub fn to_delta(&self, scene: &Scene) -> Delta {
        let mut delta = Delta::from(self.clone());
        if let Delta::Remove(ids) = &mut delta {
            let others = scene
                .objects_by_id(scene.with_dependents(ids.iter()))
                .filter(|object| !object.kind().is_in_xspringies());
            others.for_each(|object| ids.push(object.kind(), object.id()));
        }
        delta
    }

    /// The inverse of a change, from the inverse of [`Self::to_delta`]. It brings back only masses and springs.
    #[doc(hidden)]
    pub fn inverse_from(inverse: Delta) -> Self {
        inverse.split().0.expect("the inverse of a change is about the same kinds")
    }
}

impl Scene {
    /// Applies `change` whole or not at all, and returns the change that undoes it. [`Self::apply_delta`] does the same
    /// for objects of any kind.
    pub fn apply(&mut self, change: &Change) -> Result<Change, SceneError> {
        self.apply_delta(&change.to_delta(self)).map(Change::inverse_from)
    }
}

impl Delta {
    /// As [`Self::split`], and the settings that the first release lacks are left too: its patches refuse them.
    pub(crate) fn split_for_clients(self) -> (Option<Change>, Option<Self>) {
        let Self::SetSettings { settings: mut first } = self else { return self.split() };
        let mut later = SettingsPatch::clone(&first);
        first.retain_values(&mut |property, _| !property.added_later);
        let has_later = later.retain_values(&mut |property, _| property.added_later);
        (Some(Change::SetSettings { settings: first }), has_later.then(|| later.into()))
    }

    /// Splits it into what a [`Change`] can hold, and what is left for the other kinds.
    pub fn split(self) -> (Option<Change>, Option<Self>) {
        use std::mem::take;
        match self {
            Self::Add(mut rest) => {
                let change = Change::Add { masses: take(&mut rest.masses), springs: take(&mut rest.springs) };
                (Some(change), (!rest.is_empty()).then_some(Self::Add(rest)))
            }
            Self::Remove(mut rest) => {
                let change = Change::Remove { masses: take(&mut rest.masses), springs: take(&mut rest.springs) };
                (Some(change), (!rest.is_empty()).then_some(Self::Remove(rest)))
            }
            Self::SetMasses { masses } => (Some(Change::SetMasses { masses }), None),
            Self::SetSprings { springs } => (Some(Change::SetSprings { springs }), None),
            Self::SetSettings { settings } => (Some(Change::SetSettings { settings }), None),
            other => (None, Some(other)),
        }
    }
}

impl From<Change> for Delta {
    fn from(change: Change) -> Self {
        match change {
            Change::Add { masses, springs } => Self::Add(Objects::new(masses, springs)),
            Change::Remove { masses, springs } => Self::Remove(ObjectIds { masses, springs, ..ObjectIds::default() }),
            Change::SetMasses { masses } => Self::SetMasses { masses },
            Change::SetSprings { springs } => Self::SetSprings { springs },
            Change::SetSettings { settings } => Self::SetSettings { settings },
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
