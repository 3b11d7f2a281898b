//! A property's name, range and default are stated once, in a [`properties!`] table. The validator, the file, the
//! API and the editor's panel all read that table.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use super::Id;

/// The description of one property.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Property {
    /// Its name in JSON, in files and in messages.
    pub name: &'static str,
    /// Its name in the editor.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
}

/// The values that a property takes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    Number(Range),
    Flag,
    /// The id of a mass, or none.
    Mass,
    /// One line of at most so many characters.
    Text {
        longest: usize,
    },
}

/// The finite numbers that a property takes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Whether `min` itself is left out.
    pub above: bool,
    /// The span that a slider offers.
    pub usual: Option<(f64, f64)>,
    pub unit: Option<&'static str>,
}

impl Range {
    pub const ANY: Self = Self { min: None, max: None, above: false, usual: None, unit: None };
    pub const NOT_NEGATIVE: Self = Self { min: Some(0.0), ..Self::ANY };
    pub const POSITIVE: Self = Self { above: true, ..Self::NOT_NEGATIVE };

    pub const fn between(min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max), ..Self::ANY }
    }

    pub const fn usually(self, low: f64, high: f64) -> Self {
        Self { usual: Some((low, high)), ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    pub fn holds(&self, value: f64) -> bool {
        value.is_finite()
            && self.min.is_none_or(|min| value > min || (value == min && !self.above))
            && self.max.is_none_or(|max| value <= max)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Number(Range { min: Some(min), max: Some(max), .. }) => {
                write!(f, "a number from {} to {}", Exact(min), Exact(max))
            }
            Self::Number(Range { min: Some(min), above: true, .. }) => write!(f, "a number above {}", Exact(min)),
            Self::Number(Range { min: Some(min), .. }) => write!(f, "a number, {} or more", Exact(min)),
            Self::Number(_) => f.write_str("a finite number"),
            Self::Flag => f.write_str("true or false"),
            Self::Mass => f.write_str("the id of a mass, or null"),
            Self::Text { longest } => write!(f, "one line of text, at most {longest} characters long"),
        }
    }
}

/// Shows a number in the fewest digits that read back to the same bits, with an exponent only at the extremes.
#[derive(Debug, Clone, Copy)]
pub struct Exact(pub f64);

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain = self.0 == 0.0 || (1e-6..1e16).contains(&self.0.abs());
        if plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}

/// The value of any property.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Mass(Option<Id>),
    Text(String),
}

/// A value outside its property's range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{} must be {}, not {found}", property.name, property.kind)]
pub struct BadValue {
    pub property: &'static Property,
    pub found: String,
}

impl Property {
    /// Checks `value` against this property's kind and range.
    pub fn check(&'static self, value: &Value) -> Result<(), BadValue> {
        let found = match (self.kind, value) {
            (Kind::Number(range), &Value::Number(number)) if range.holds(number) => return Ok(()),
            (Kind::Flag, Value::Flag(_)) | (Kind::Mass, Value::Mass(_)) => return Ok(()),
            (Kind::Text { longest }, Value::Text(text))
                if text.chars().count() <= longest && !text.contains(char::is_control) =>
            {
                return Ok(());
            }
            (_, &Value::Number(number)) => Exact(number).to_string(),
            (_, other) => excerpt(&serde_json::json!(other).to_string()),
        };
        Err(BadValue { property: self, found })
    }

    /// Reads a JSON value of this property's kind. Its range is left to [`Self::check`].
    pub(crate) fn read_json(&'static self, json: &serde_json::Value) -> Result<Value, BadValue> {
        let value = match self.kind {
            Kind::Number(_) => json.as_f64().map(Value::Number),
            Kind::Flag => json.as_bool().map(Value::Flag),
            Kind::Mass if json.is_null() => Some(Value::Mass(None)),
            Kind::Mass => json.as_u64().map(|id| Value::Mass(Some(Id(id)))),
            Kind::Text { .. } => json.as_str().map(|text| Value::Text(text.to_owned())),
        };
        value.ok_or_else(|| BadValue { property: self, found: excerpt(&json.to_string()) })
    }
}

/// The start of some user's text, safe to print: short, and with control characters spelled out.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::new();
    for character in text.chars().take(LONGEST) {
        if character.is_control() { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// A Rust type that holds one kind of [`Value`].
pub(crate) trait Field: Sized {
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

/// New values for some of an object's properties. A property is addressed by its index in [`Self::PROPERTIES`].
pub trait Patch: Default + Clone {
    /// What this is a patch of.
    type Target;
    const PROPERTIES: &'static [Property];

    fn get(&self, index: usize) -> Option<Value>;

    /// Sets a property, or leaves it out when `value` is `None` or of another kind.
    fn set(&mut self, index: usize, value: Option<Value>);

    /// The patch that sets every property as `target` has it.
    fn of(target: &Self::Target) -> Self;

    /// Changes `target`, and returns the patch that changes it back.
    fn apply(&self, target: &mut Self::Target) -> Self;

    /// Checks every value against its range.
    fn check(&self) -> Result<(), BadValue> {
        self.values().try_for_each(|(index, value)| Self::PROPERTIES[index].check(&value))
    }

    /// The properties that this patch sets.
    fn values(&self) -> impl Iterator<Item = (usize, Value)> {
        (0..Self::PROPERTIES.len()).filter_map(|index| Some((index, self.get(index)?)))
    }

    fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    /// Leaves out the properties that `keep` turns down.
    fn retain(&mut self, mut keep: impl FnMut(usize, &Value) -> bool) {
        for index in 0..Self::PROPERTIES.len() {
            if self.get(index).is_some_and(|value| !keep(index, &value)) {
                self.set(index, None);
            }
        }
    }

    /// The patch that turns `from` into `to`.
    fn between(from: &Self::Target, to: &Self::Target) -> Self {
        let (from, mut patch) = (Self::of(from), Self::of(to));
        patch.retain(|index, value| from.get(index).as_ref() != Some(value));
        patch
    }

    fn index_of(name: &str) -> Option<usize> {
        Self::PROPERTIES.iter().position(|property| property.name == name)
    }
}

/// Reads a patch through its table, so that an error names the property.
pub(crate) fn read_patch<'de, P: Patch, D: Deserializer<'de>>(deserializer: D) -> Result<P, D::Error> {
    let mut patch = P::default();
    for (name, json) in serde_json::Map::deserialize(deserializer)? {
        let index = P::index_of(&name).ok_or_else(|| {
            let known: Vec<_> = P::PROPERTIES.iter().map(|property| property.name).collect();
            D::Error::custom(format!("there is no property `{}`; there are {}", excerpt(&name), known.join(", ")))
        })?;
        patch.set(index, Some(P::PROPERTIES[index].read_json(&json).map_err(D::Error::custom)?));
    }
    Ok(patch)
}

/// Declares an object, its [`Patch`] and their table of properties. Fields in square brackets are part of the
/// object's identity and cannot be patched.
macro_rules! properties {
    (
        $(#[$attribute:meta])*
        $name:ident / $patch:ident [$($identity:ident),*] {
            $(#[doc = $help:literal] $field:ident: $type:ty = $default:expr, $label:literal, $kind:expr;)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
        #[serde(default)]
        pub struct $name {
            $(pub $identity: Id,)*
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($identity: Id::default(),)* $($field: $default,)* }
            }
        }

        #[doc = concat!("New values for some properties of [`", stringify!($name), "`].")]
        #[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
        #[ts(optional_fields)]
        pub struct $patch {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
        }

        impl<'de> Deserialize<'de> for $patch {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                read_patch(deserializer)
            }
        }

        const _: () = {
            #[allow(non_camel_case_types, reason = "each variant is named after its field")]
            enum Index { $($field,)* }

            impl Patch for $patch {
                type Target = $name;
                const PROPERTIES: &'static [Property] = &[$(
                    Property { name: stringify!($field), label: $label, help: $help.trim_ascii(), kind: $kind },
                )*];

                fn get(&self, index: usize) -> Option<Value> {
                    $(if index == Index::$field as usize {
                        return self.$field.as_ref().map(Field::to_value);
                    })*
                    None
                }

                fn set(&mut self, index: usize, value: Option<Value>) {
                    $(if index == Index::$field as usize {
                        self.$field = value.and_then(Field::from_value);
                        return;
                    })*
                }

                fn of(target: &$name) -> Self {
                    Self { $($field: Some(target.$field.to_owned()),)* }
                }

                fn apply(&self, target: &mut $name) -> Self {
                    Self { $($field: self.$field.to_owned().map(|new| std::mem::replace(&mut target.$field, new)),)* }
                }
            }
        };
    };
}
pub(crate) use properties;
