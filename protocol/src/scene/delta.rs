//! What can be asked of a [`Delta`], whatever kinds of object it is about.

use super::{Delta, Id, Mass, ObjectKind, Objects, PropertyValues, SettingsPatch, Spring, Value};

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

    /// The delta that sets the property of this name, in some objects of one kind or, with none, in the settings.
    pub fn setting(objects: Option<(ObjectKind, &[Id])>, property: &str, value: &Value) -> Self {
        let set = |patch: &mut dyn PropertyValues| {
            patch.position_of(property).map(|index| patch.set_value(index, Some(value.clone()))).is_some()
        };
        let mut delta =
            objects.map_or_else(|| SettingsPatch::default().into(), |(kind, ids)| Self::empty_patches(kind, ids));
        match &mut delta {
            Self::SetSettings { settings } => _ = set(&mut **settings),
            patches => patches.retain_patches(|_, patch| set(patch)),
        }
        delta
    }

    /// Whether it is only about annotations and names, and so changes nothing in the motion.
    pub fn only_annotates(&self) -> bool {
        let only_names = |patch: &dyn PropertyValues| {
            patch.properties().iter().enumerate().all(|(index, it)| it.name == "name" || patch.value(index).is_none())
        };
        let is_inert = |kind: ObjectKind| kind.is_annotation() && !kind.is_of_race();
        match self {
            Self::Add(objects) => objects.iter().all(|object| is_inert(object.kind())),
            Self::Remove(ids) => ObjectKind::ALL.iter().all(|&kind| is_inert(kind) || ids.of_kind(kind).is_empty()),
            Self::SetSettings { .. } => false,
            _ => self.patched_kind().is_some_and(is_inert) || self.patches().all(|(_, it)| only_names(it)),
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
