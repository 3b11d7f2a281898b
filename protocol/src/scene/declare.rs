//! The macros with which properties are declared.

use super::{Colour, Id, Property, Value};

/// A Rust type that holds one kind of [`Value`].
pub trait Field: Sized {
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! fields {
    ($($type:ty => $variant:ident),*) => {$(
        impl Field for $type {
            fn to_value(&self) -> Value {
                Value::$variant(self.to_owned())
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    )*};
}
fields!(f64 => Number, bool => Flag, Option<Id> => Mass, String => Text);

impl Field for Option<f64> {
    fn to_value(&self) -> Value {
        self.map_or(Value::Unset, Value::Number)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Unset { Some(None) } else { f64::from_value(value).map(Some) }
    }
}

impl Field for Option<Colour> {
    fn to_value(&self) -> Value {
        self.map_or(Value::Unset, |colour| Value::Text(colour.to_string()))
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Unset { Some(None) } else { Colour::parse(&String::from_value(value)?).map(Some) }
    }
}

/// Declares enums whose variants are the words that a property takes.
macro_rules! choices {
    ($($(#[$attribute:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $word:literal,)* })*) => {$(
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$note])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub(super) const KIND: $crate::Kind = $crate::Kind::Choice { options: &[$($word),*] };
        }

        impl $crate::scene::declare::Field for $name {
            fn to_value(&self) -> $crate::Value {
                $crate::Value::Text(match self { $(Self::$variant => $word,)* }.to_owned())
            }

            fn from_value(value: $crate::Value) -> Option<Self> {
                match String::from_value(value)?.as_str() {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}
pub(super) use choices;

/// The tables one after the other. `N` is their total length.
pub const fn join<const N: usize>(tables: &[&[Property]]) -> [Property; N] {
    let (mut all, mut table, mut row, mut filled) = ([tables[0][0]; N], 0, 0, 0);
    while filled < N {
        if row == tables[table].len() {
            (table, row) = (table + 1, 0);
        }
        all[filled] = tables[table][row];
        (row, filled) = (row + 1, filled + 1);
    }
    all
}

/// Declares a struct, its [`Patch`](super::Patch) and their table of properties.
///
/// - An object has its `id` and its references in square brackets. They cannot be patched. A reference is to masses,
///   unless it ends as in `= any Spring`: that is a list of any number of springs, which may be left out.
/// - A row is `name: type = default, "Label", kind`, and then any of the flags of [`Property`], such as `host_only`.
/// - After `with` comes a second table, which goes in the field `parts`.
macro_rules! properties {
    (
        $(#[$attribute:meta])*
        $name:ident / $patch:ident $([$id:ident $(, $reference:ident: $ids:ty $(= any $target:ident)?)*])? {
            $(
                #[doc = $help:literal]
                $field:ident: $type:ty = $default:expr, $label:literal, $kind:expr $(, $flag:ident $(($($argument:expr),*))?)*;
            )*
        } $(with $parts:ident / $parts_patch:ident)?
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(default)]
        pub struct $name {
            $(pub $id: $crate::Id, $(pub $reference: $ids,)*)?
            $(#[doc = $help] pub $field: $type,)*
            $(#[serde(flatten)] pub parts: $crate::Sparse<$parts>,)?
            /// Makes literals end in `..`, so that properties can be added.
            #[doc(hidden)]
            #[serde(skip)]
            pub __more: (),
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($id: $crate::Id::default(), $($reference: Default::default(),)*)?
                    $($field: $default,)*
                    $(parts: $crate::Sparse::<$parts>::default(),)?
                    __more: (),
                }
            }
        }

        #[doc = concat!("New values for some properties of [`", stringify!($name), "`].")]
        #[derive(Debug, Clone, Default, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        pub struct $patch {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
            $(#[serde(flatten)] pub parts: $crate::Sparse<$parts_patch>,)?
            /// Makes literals end in `..`, so that properties can be added.
            #[doc(hidden)]
            #[serde(skip)]
            pub __more: (),
        }

        const _: () = {
            use std::sync::LazyLock;

            use $crate::scene::declare::{Field, join};
            use $crate::scene::sparse::SparseFields;
            use $crate::{BadValue, Patch, Property, PropertyValues, Value};

            #[allow(non_camel_case_types, reason = "each variant is named after its field")]
            enum Index { $($field,)* }

            const OWN: &[Property] = &[$(
                Property::new(stringify!($field), $label, $help.trim_ascii(), $kind)$(.$flag($($($argument),*)?))*,
            )*];
            const COUNT_OF_ALL: usize = OWN.len() $(+ $parts_patch::PROPERTIES.len())?;

            impl<'de> serde::Deserialize<'de> for $patch {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    $crate::scene::patch::read_patch(deserializer)
                }
            }

            impl Patch for $patch {
                type Target = $name;
                const PROPERTIES: &'static [Property] = &join::<COUNT_OF_ALL>(&[OWN $(, $parts_patch::PROPERTIES)?]);

                fn get(&self, index: usize) -> Option<Value> {
                    $(if index == Index::$field as usize {
                        return self.$field.as_ref().map(Field::to_value);
                    })*
                    None $(.or($parts_patch::get(&self.parts, index - OWN.len())))?
                }

                fn set(&mut self, index: usize, value: Option<Value>) {
                    $(if index == Index::$field as usize {
                        self.$field = value.and_then(Field::from_value);
                        return;
                    })*
                    $($parts_patch::set(&mut self.parts, index - OWN.len(), value);)?
                }

                fn of(target: &$name) -> Self {
                    Self {
                        $($field: Some(target.$field.to_owned()),)*
                        $(parts: $crate::Sparse::<$parts_patch>::patch_of(&target.parts),)?
                        __more: (),
                    }
                }

                fn apply(&self, target: &mut $name) -> Self {
                    Self {
                        $($field: self.$field.to_owned().map(|new| std::mem::replace(&mut target.$field, new)),)*
                        $(parts: $crate::Sparse::<$parts_patch>::apply_to(&self.parts, &mut target.parts),)?
                        __more: (),
                    }
                }
            }

            impl PropertyValues for $name {
                fn properties(&self) -> &'static [Property] {
                    $patch::PROPERTIES
                }

                fn value(&self, index: usize) -> Option<Value> {
                    $(if index == Index::$field as usize {
                        return Some(Field::to_value(&self.$field));
                    })*
                    None $(.or($parts::value(&self.parts, index - OWN.len())))?
                }

                fn set_value(&mut self, index: usize, value: Option<Value>) {
                    let mut patch = $patch::default();
                    patch.set(index, value.or_else(|| Self::blank().value(index)));
                    patch.apply(self);
                }

                fn sets_parts(&self) -> bool {
                    false $(|| $crate::Sparse::<$parts>::is_set(&self.parts))?
                }

                fn check_values(&self) -> Result<(), BadValue> {
                    $patch::of(self).check()
                }
            }

            impl PropertyValues for $patch {
                fn properties(&self) -> &'static [Property] {
                    Self::PROPERTIES
                }

                fn value(&self, index: usize) -> Option<Value> {
                    self.get(index)
                }

                fn set_value(&mut self, index: usize, value: Option<Value>) {
                    self.set(index, value);
                }

                fn sets_parts(&self) -> bool {
                    false $(|| $crate::Sparse::<$parts_patch>::is_set(&self.parts))?
                }

                fn check_values(&self) -> Result<(), BadValue> {
                    self.check()
                }
            }

            $crate::scene::declare::identity! { $name $([$id $(, $reference: $ids $(= any $target)?)*])? }

            impl SparseFields for $name {
                type Written = $patch;

                fn blank() -> &'static Self {
                    static BLANK: LazyLock<$name> = LazyLock::new($name::default);
                    &BLANK
                }

                fn written(&self) -> $patch {
                    $patch::between(Self::blank(), self)
                }

                fn from_written(written: $patch) -> Self {
                    let mut table = Self::default();
                    written.apply(&mut table);
                    table
                }
            }

            impl SparseFields for $patch {
                type Written = Self;

                fn blank() -> &'static Self {
                    static BLANK: LazyLock<$patch> = LazyLock::new($patch::default);
                    &BLANK
                }

                fn written(&self) -> Self {
                    self.clone()
                }

                fn from_written(written: Self) -> Self {
                    written
                }
            }
        };
    };
}
pub(super) use properties;

/// Implements [`Identity`](super::Identity), if the struct has an id.
macro_rules! identity {
    ($name:ident) => {};
    ($name:ident [$id:ident $(, $reference:ident: $ids:ty $(= any $target:ident)?)*]) => {
        impl $crate::Identity for $name {
            fn id(&self) -> $crate::Id {
                self.$id
            }

            fn set_id(&mut self, id: $crate::Id) {
                self.$id = id;
            }

            fn reference_fields(&self) -> &'static [$crate::Reference] {
                const FIELDS: &[$crate::Reference] = &[$(
                    $crate::Reference::to_masses(stringify!($reference), <$ids as $crate::scene::object::Ids>::IS_LIST)
                        $(.to_any($crate::ObjectKind::$target))?
                ),*];
                FIELDS
            }

            fn reference(&self, field: usize) -> &[$crate::Id] {
                let fields: &[&[$crate::Id]] = &[$($crate::scene::object::Ids::as_slice(&self.$reference)),*];
                fields[field]
            }

            fn set_reference(&mut self, field: usize, ids: &[$crate::Id]) {
                let setters: &[fn(&mut Self, &[$crate::Id])] =
                    &[$(|object, ids| object.$reference = $crate::scene::object::Ids::from_slice(ids)),*];
                setters[field](self, ids);
            }
        }
    };
}
pub(super) use identity;
