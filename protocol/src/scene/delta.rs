//! What can be asked of a [`Delta`], whatever kinds of object it is about.

use super::{Delta, Mass, Objects, SettingsPatch, Spring};

impl Delta {
    /// How many objects it touches; the settings count as one.
    pub fn size(&self) -> usize {
        match self {
            Self::Add(objects) => objects.len(),
            Self::Remove(ids) => ids.len(),
            Self::SetSettings { settings } => usize::from(**settings != SettingsPatch::default()),
            _ => self.patches().len(),
        }
    }

    /// Whether it adds or removes objects, rather than set properties.
    pub fn is_structural(&self) -> bool {
        matches!(self, Self::Add(_) | Self::Remove(_))
    }
}

impl From<SettingsPatch> for Delta {
    fn from(settings: SettingsPatch) -> Self {
        Self::SetSettings { settings: Box::new(settings) }
    }
}

impl Objects {
    pub fn new(masses: Vec<Mass>, springs: Vec<Spring>) -> Self {
        Self { masses, springs, ..Self::default() }
    }
}
