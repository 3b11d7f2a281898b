//! A property's name, range and default are stated once, in a table. The validator, the file, the
//! API and the editor's panel all read that table.

use std::fmt;

use serde::Serialize;

use super::{Colour, Id, ObjectKind};

/// The description of one property.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Property {
    /// Its name in JSON, in files and in messages.
    pub name: &'static str,
    /// Its name in the editor.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// The name of the flag that hides its value from everyone but hosts, if it can be hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub hidden_by: Option<&'static str>,
    /// Only a host can set it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub host_only: bool,
    /// A setting that changes nothing in the motion, and so stays free under `lock_settings`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cosmetic: bool,
    /// Running the scene changes it. No lock keeps it from going back, except on a nail.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub motion: bool,
    /// It follows from where a new object is put, so a lock on it does not hold for new objects.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub placement: bool,
    /// For a setting: the property of new objects that starts with its value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub template_for: Option<TemplateFor>,
    /// A setting that the first release lacks. Its clients may refuse a patch with it, so `changed` events leave it out.
    #[serde(skip)]
    pub added_later: bool,
}

/// A property of one kind of object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TemplateFor {
    pub kind: ObjectKind,
    pub property: &'static str,
}

/// A row of a table starts with `new`, and may go on with any of the others. Each sets the field of its name.
impl Property {
    pub(super) const fn new(name: &'static str, label: &'static str, help: &'static str, kind: Kind) -> Self {
        Self {
            name,
            label,
            help,
            kind,
            hidden_by: None,
            host_only: false,
            cosmetic: false,
            motion: false,
            placement: false,
            template_for: None,
            added_later: false,
        }
    }

    pub(super) const fn hidden_by(self, flag: &'static str) -> Self {
        Self { hidden_by: Some(flag), ..self }
    }

    pub(super) const fn host_only(self) -> Self {
        Self { host_only: true, ..self }
    }

    pub(super) const fn cosmetic(self) -> Self {
        Self { cosmetic: true, ..self }
    }

    pub(super) const fn motion(self) -> Self {
        Self { motion: true, ..self }
    }

    pub(super) const fn placement(self) -> Self {
        Self { placement: true, ..self }
    }

    pub(super) const fn template_for(self, kind: ObjectKind, property: &'static str) -> Self {
        Self { template_for: Some(TemplateFor { kind, property }), ..self }
    }

    pub(super) const fn added_later(self) -> Self {
        Self { added_later: true, ..self }
    }
}

/// The values that a property takes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    Number(Range),
    Flag,
    /// The id of a mass, or none.
    Mass,
    /// One line of at most so many characters.
    Text {
        longest: usize,
    },
    /// One of these words.
    Choice {
        options: &'static [&'static str],
    },
    /// Six hexadecimal digits, as in `"ff8800"`, or none.
    Colour,
}

/// The finite numbers that a property takes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Whether `min` itself is left out.
    pub above: bool,
    /// Whether only whole numbers will do.
    pub whole: bool,
    /// Whether it may be left unset, which JSON writes as `null`.
    pub optional: bool,
    /// The span that a slider offers.
    pub usual: Option<(f64, f64)>,
    pub unit: Option<&'static str>,
    /// Its unit in a scene that has a `scale`.
    pub si: Option<Si>,
}

/// An SI unit. A scene's masses are in kilograms and its times in seconds, so only lengths need converting.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Si {
    pub symbol: &'static str,
    /// The power of length in it. A scene's value is the SI value times its `scale` to this power.
    pub lengths: i32,
}

impl Range {
    pub const ANY: Self =
        Self { min: None, max: None, above: false, whole: false, optional: false, usual: None, unit: None, si: None };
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

    pub const fn si(self, symbol: &'static str, lengths: i32) -> Self {
        Self { si: Some(Si { symbol, lengths }), ..self }
    }

    pub const fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub fn holds(&self, value: f64) -> bool {
        value.is_finite()
            && (!self.whole || value.fract() == 0.0)
            && self.min.is_none_or(|min| value > min || (value == min && !self.above))
            && self.max.is_none_or(|max| value <= max)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Number(Range { min: Some(min), max: Some(max), whole, .. }) => {
                write!(f, "a {}number from {} to {}", if whole { "whole " } else { "" }, Exact(min), Exact(max))
            }
            Self::Number(Range { min: Some(min), above: true, .. }) => write!(f, "a number above {}", Exact(min)),
            Self::Number(Range { min: Some(min), .. }) => write!(f, "a number, {} or more", Exact(min)),
            Self::Number(_) => f.write_str("a finite number"),
            Self::Flag => f.write_str("true or false"),
            Self::Mass => f.write_str("the id of a mass, or null"),
            Self::Text { longest } => write!(f, "one line of text, at most {longest} characters long"),
            Self::Choice { options } => write!(f, "one of {}", options.join(", ")),
            Self::Colour => f.write_str("six hexadecimal digits, as in ff8800"),
        }
    }
}

/// Shows a number in the fewest digits that read back to the same bits, with an exponent only at the extremes.
#[derive(Debug, Clone, Copy)]
#[doc(hidden)]
pub struct Exact(pub f64);

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain = self.0 == 0.0 || (1e-6..1e16).contains(&self.0.abs());
        if plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}

/// The value of any property.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    Number(f64),
    Flag(bool),
    Mass(Option<Id>),
    /// Also a choice or a colour.
    Text(String),
    /// Of an optional number or a colour.
    Unset,
}

// By hand, to tell 0 from -0: a patch of what differs must bring back the same bits.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Flag(a), Self::Flag(b)) => a == b,
            (Self::Mass(a), Self::Mass(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Unset, Self::Unset) => true,
            _ => false,
        }
    }
}

/// A value outside its property's range.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{} must be {}, not {found}", property.name, property.kind)]
#[non_exhaustive]
pub struct BadValue {
    pub property: &'static Property,
    pub found: String,
}

impl Property {
    /// Checks `value` against this property's kind and range.
    pub fn check(&'static self, value: &Value) -> Result<(), BadValue> {
        let found = match (self.kind, value) {
            (Kind::Number(range), &Value::Number(number)) if range.holds(number) => return Ok(()),
            (Kind::Number(Range { optional: true, .. }) | Kind::Colour, Value::Unset) => return Ok(()),
            (Kind::Choice { options }, Value::Text(word)) if options.contains(&word.as_str()) => return Ok(()),
            (Kind::Colour, Value::Text(digits)) if Colour::parse(digits).is_some() => return Ok(()),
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
            Kind::Number(Range { optional: true, .. }) | Kind::Colour if json.is_null() => Some(Value::Unset),
            Kind::Number(_) => json.as_f64().map(Value::Number),
            Kind::Flag => json.as_bool().map(Value::Flag),
            Kind::Mass if json.is_null() => Some(Value::Mass(None)),
            Kind::Mass => json.as_u64().map(|id| Value::Mass(Some(Id(id)))),
            Kind::Text { .. } => json.as_str().map(|text| Value::Text(text.to_owned())),
            // No Rust type could hold a wrong one of these, so they are checked at once.
            Kind::Choice { .. } | Kind::Colour => {
                json.as_str().map(|word| Value::Text(word.to_owned())).filter(|word| self.check(word).is_ok())
            }
        };
        value.ok_or_else(|| BadValue { property: self, found: excerpt(&json.to_string()) })
    }
}

/// The start of some user's text, safe to print: short, and with control characters spelled out.
#[doc(hidden)]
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
