//! Properties that cost nothing until one of them is set.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Patch;

/// A table of properties, or a patch of one.
pub trait SparseFields: Clone + Default + PartialEq + 'static {
    /// What is written of it: only the values that differ from the defaults.
    type Written: Serialize + for<'de> Deserialize<'de>;

    fn blank() -> &'static Self;
    fn written(&self) -> Self::Written;
    fn from_written(written: Self::Written) -> Self;
}

/// Reads and writes as a `T`, but takes one word of memory, and nothing in JSON, while it has its defaults.
#[derive(Clone, Default)]
pub struct Sparse<T>(Option<Box<T>>);

impl<T: SparseFields> Sparse<T> {
    /// Whether anything differs from the defaults.
    pub fn is_set(&self) -> bool {
        self.0.as_deref().is_some_and(|table| table != T::blank())
    }

    /// As [`Patch::of`].
    pub(super) fn patch_of(target: &Sparse<T::Target>) -> Self
    where
        T: Patch<Target: SparseFields>,
    {
        target.is_set().then(|| T::of(target)).into()
    }

    /// As [`Patch::apply`]. A target that is back at its defaults gives its memory up.
    pub(super) fn apply_to(&self, target: &mut Sparse<T::Target>) -> Self
    where
        T: Patch<Target: SparseFields>,
    {
        let inverse = self.0.as_ref().map(|patch| patch.apply(target));
        target.0.take_if(|table| **table == *T::Target::blank());
        inverse.into()
    }
}

impl<T: SparseFields> Deref for Sparse<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or_else(|| T::blank())
    }
}

impl<T: SparseFields> DerefMut for Sparse<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<T: SparseFields> From<Option<T>> for Sparse<T> {
    fn from(table: Option<T>) -> Self {
        Self(table.filter(|table| table != T::blank()).map(Box::new))
    }
}

impl<T: SparseFields> From<T> for Sparse<T> {
    fn from(table: T) -> Self {
        Some(table).into()
    }
}

impl<T: SparseFields> PartialEq for Sparse<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.0.is_none() && other.0.is_none()) || **self == **other
    }
}

impl<T: SparseFields + fmt::Debug> fmt::Debug for Sparse<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_set() { (**self).fmt(f) } else { f.write_str("none") }
    }
}

impl<T: SparseFields> Serialize for Sparse<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_deref().map(T::written).serialize(serializer)
    }
}

impl<'de, T: SparseFields> Deserialize<'de> for Sparse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::Written::deserialize(deserializer).map(|written| T::from_written(written).into())
    }
}

#[cfg(feature = "typescript")]
impl<T: SparseFields<Written: ts_rs::TS>> ts_rs::TS for Sparse<T> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        T::Written::name(config)
    }

    fn inline(config: &ts_rs::Config) -> String {
        T::Written::inline(config)
    }

    fn inline_flattened(config: &ts_rs::Config) -> String {
        T::Written::inline_flattened(config)
    }

    fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor) {
        T::Written::visit_dependencies(visitor);
    }
}
