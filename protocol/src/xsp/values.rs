//! The values of properties, read through their tables.

use super::number::Marks;
use super::records::UNSET;
use crate::{Kind, Patch, Property, Range, Value};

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

/// The refusal of a property that has two values.
pub fn twice(property: &Property, earlier: usize) -> String {
    format!("{} already has another value on line {earlier}; keep one of the two", property.name)
}

/// The properties that a file gives for one object.
#[derive(Default)]
pub struct Given<P> {
    pub patch: P,
    /// Each property's index, and the first line that gave it.
    lines: Vec<(usize, usize)>,
}

impl<P: Patch> Given<P> {
    pub fn take(&mut self, index: usize, value: Value, line: usize) -> Result<(), String> {
        match self.lines.iter().find(|&&(given, _)| given == index) {
            Some(_) if self.patch.get(index).as_ref() == Some(&value) => {}
            Some(&(_, earlier)) => return Err(twice(&P::PROPERTIES[index], earlier)),
            None => self.lines.push((index, line)),
        }
        self.patch.set(index, Some(value));
        Ok(())
    }

    /// The first line that gave anything.
    pub fn line(&self) -> usize {
        self.lines.first().map_or(0, |&(_, line)| line)
    }
}
