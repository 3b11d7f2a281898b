//! The values of properties, read through their tables.

use super::number::Marks;
use super::records::UNSET;
use crate::{Kind, Property, PropertyValues, Range, Value};

/// Reads `word` as a value of `property`, and checks its range.
pub fn read_value(property: &'static Property, word: &str, marks: Marks) -> Result<Value, String> {
    let name = property.name;
    let number = || marks.read(word).map_err(|cause| format!("{name}: {cause}"));
    let value = match property.kind {
        Kind::Number(Range { optional: true, .. }) | Kind::Colour if word.eq_ignore_ascii_case(UNSET) => Value::Unset,
        Kind::Number(_) | Kind::Mass => Value::Number(number()?),
        Kind::Flag => Value::Flag(number()? != 0.0),
        Kind::Choice { .. } | Kind::Colour => Value::Text(word.to_ascii_lowercase()),
        Kind::Text { .. } => match serde_json::Deserializer::from_str(word).into_iter().next() {
            Some(Ok(text)) => Value::Text(text),
            _ => return Err(format!("{name}: the text must be in double quotes, as in JSON")),
        },
    };
    property.check(&value).map_err(|bad| bad.to_string())?;
    Ok(value)
}

/// As [`read_value`], for an object. There a text of one word needs no quotes.
pub fn read_word(property: &'static Property, word: &str, marks: Marks) -> Result<Value, String> {
    if word.starts_with('"') || !matches!(property.kind, Kind::Text { .. }) {
        return read_value(property, word, marks);
    }
    let value = Value::Text(word.into());
    property.check(&value).map(|()| value).map_err(|bad| bad.to_string())
}

/// The refusal of a property that has two values.
pub fn twice(property: &Property, earlier: usize) -> String {
    format!("{} already has another value on line {earlier}; keep one of the two", property.name)
}

/// The values that a file gives for one object, or for the settings.
#[derive(Default)]
pub struct GivenValues(Vec<GivenValue>);

struct GivenValue {
    /// The property's index in its table.
    index: usize,
    value: Value,
    /// The first line that gave it.
    line: usize,
}

impl GivenValues {
    /// A property may be given again, but only with the same value.
    pub fn add(&mut self, index: usize, property: &Property, value: Value, line: usize) -> Result<(), String> {
        match self.0.iter().find(|given| given.index == index) {
            Some(earlier) if earlier.value != value => return Err(twice(property, earlier.line)),
            Some(_) => {}
            None => self.0.push(GivenValue { index, value, line }),
        }
        Ok(())
    }

    pub fn apply_to(&self, target: &mut dyn PropertyValues) {
        for given in &self.0 {
            target.set_value(given.index, Some(given.value.clone()));
        }
    }

    /// The first line that gave anything.
    pub fn line(&self) -> usize {
        self.0.first().map_or(0, |given| given.line)
    }
}
