//! What all kinds of object have in common, so that code can handle one without knowing its kind.

use std::fmt::Debug;

use serde::Serialize;

use super::{Id, Mass, ObjectIds, ObjectKind, Objects, Property, PropertyValues};

/// The most objects that a control or a readout refers to.
pub const MOST_CHOSEN: usize = 2000;

/// A field by which an object refers to others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reference {
    pub name: &'static str,
    /// Whether it holds a list of ids rather than one.
    pub is_list: bool,
    /// The kind of object that it refers to.
    pub kind: ObjectKind,
    /// Whether it is a list that may be empty, or left out.
    pub is_optional: bool,
}

impl Reference {
    pub(super) const fn to_masses(name: &'static str, is_list: bool) -> Self {
        Self { name, is_list, kind: ObjectKind::Mass, is_optional: false }
    }

    pub(super) const fn to_any(self, kind: ObjectKind) -> Self {
        Self { kind, is_optional: true, ..self }
    }
}

/// The Rust type of a [`Reference`].
pub trait Ids {
    const IS_LIST: bool;
    fn as_slice(&self) -> &[Id];
    fn from_slice(ids: &[Id]) -> Self;
}

impl Ids for Id {
    const IS_LIST: bool = false;

    fn as_slice(&self) -> &[Id] {
        std::slice::from_ref(self)
    }

    fn from_slice(ids: &[Id]) -> Self {
        ids.first().copied().unwrap_or_default()
    }
}

impl Ids for Vec<Id> {
    const IS_LIST: bool = true;

    fn as_slice(&self) -> &[Id] {
        self
    }

    fn from_slice(ids: &[Id]) -> Self {
        ids.to_vec()
    }
}

/// An object's id and its references to others. No patch can change them. `properties!` implements this.
pub trait Identity {
    fn id(&self) -> Id;
    fn set_id(&mut self, id: Id);
    fn reference_fields(&self) -> &'static [Reference];
    /// The ids in one of [`Self::reference_fields`], by its index.
    fn reference(&self, field: usize) -> &[Id];
    fn set_reference(&mut self, field: usize, ids: &[Id]);
}

/// What a kind works out from the places of its masses. Each kind implements this by hand.
pub trait Geometry {
    /// Sets the values that a file may leave out so that it is at rest. `masses` are those that it refers to, in order.
    fn relax(&mut self, _masses: &[&Mass]) {}

    /// Says what is wrong with its references, apart from objects that are missing.
    fn check_references(&self) -> Result<(), String> {
        Ok(())
    }

    /// For an annotation: says what is wrong with its values together, when each is in its own range.
    fn check_together(&self) -> Result<(), String> {
        Ok(())
    }
}

/// Checks the objects that were chosen for a control or a readout.
pub(super) fn check_chosen(object: &dyn SceneObject) -> Result<(), String> {
    let (name, count) = (object.kind().name(), object.references().count());
    if count > MOST_CHOSEN {
        return Err(format!("a {name} may have at most {MOST_CHOSEN} objects, not {count}"));
    }
    super::distinct(object.references()).map(drop).map_err(|repeated| format!("in a {name}'s objects, {repeated}"))
}

/// A mass, a spring, or an object of any other kind.
pub trait SceneObject: Identity + Geometry + PropertyValues + Debug {
    fn kind(&self) -> ObjectKind;
    fn copy_into(&self, objects: &mut Objects);
}

impl dyn SceneObject + '_ {
    /// The objects that it refers to, in the order of its fields. They are masses, unless it is an annotation.
    pub fn references(&self) -> impl Iterator<Item = Id> {
        (0..self.reference_fields().len()).flat_map(|field| self.reference(field)).copied()
    }

    /// The same, each with the kind that it must be of.
    pub fn typed_references(&self) -> impl Iterator<Item = (ObjectKind, Id)> {
        let fields = self.reference_fields().iter().enumerate();
        fields.flat_map(|(index, field)| self.reference(index).iter().map(|&id| (field.kind, id)))
    }

    /// The kind of each of its fields that refers to anything.
    pub fn referred_kinds(&self) -> impl Iterator<Item = ObjectKind> {
        let fields = self.reference_fields().iter().enumerate();
        fields.filter(|&(index, _)| !self.reference(index).is_empty()).map(|(_, field)| field.kind)
    }

    /// Passes its id and its references through `new_id`.
    pub fn map_ids(&mut self, new_id: impl Fn(Id) -> Id) {
        self.set_id(new_id(self.id()));
        for field in 0..self.reference_fields().len() {
            let ids: Vec<_> = self.reference(field).iter().map(|&id| new_id(id)).collect();
            self.set_reference(field, &ids);
        }
    }

    /// Whether it has anything that XSpringies has not.
    pub fn has_parts(&self) -> bool {
        !self.kind().is_in_xspringies() || self.sets_parts()
    }

    /// Whether only a host can change or delete it.
    pub fn is_locked(&self) -> bool {
        self.is_on("locked")
    }
}

impl ObjectKind {
    pub fn properties(self) -> &'static [Property] {
        self.default_object().properties()
    }

    pub fn reference_fields(self) -> &'static [Reference] {
        self.default_object().reference_fields()
    }
}

impl Objects {
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn ids(&self) -> ObjectIds {
        self.iter().collect()
    }
}

impl<'a> Extend<&'a dyn SceneObject> for Objects {
    fn extend<I: IntoIterator<Item = &'a dyn SceneObject>>(&mut self, objects: I) {
        objects.into_iter().for_each(|object| object.copy_into(self));
    }
}

impl<'a> FromIterator<&'a dyn SceneObject> for Objects {
    fn from_iter<I: IntoIterator<Item = &'a dyn SceneObject>>(objects: I) -> Self {
        let mut all = Self::default();
        all.extend(objects);
        all
    }
}

impl ObjectIds {
    /// Kind after kind.
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        ObjectKind::ALL.iter().flat_map(|&kind| self.of_kind(kind)).copied()
    }

    pub fn len(&self) -> usize {
        ObjectKind::ALL.iter().map(|&kind| self.of_kind(kind).len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a> FromIterator<&'a dyn SceneObject> for ObjectIds {
    fn from_iter<I: IntoIterator<Item = &'a dyn SceneObject>>(objects: I) -> Self {
        let mut ids = Self::default();
        objects.into_iter().for_each(|object| ids.push(object.kind(), object.id()));
        ids
    }
}
