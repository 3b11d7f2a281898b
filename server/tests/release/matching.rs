//! Whether a JSON answer still says all that the release's answer said.

use std::collections::BTreeSet;

use serde_json::{Number, Value};

/// The fields that hold a scene's objects, each with the schema that lists their properties.
const SCENE_OBJECTS: [(&str, &str); 3] = [("masses", "Mass"), ("springs", "Spring"), ("settings", "Settings")];

/// Pairs of a string in the recording and the string that stands in its place in this run.
pub type Substitutions = Vec<(String, String)>;

pub struct Matcher {
    /// Each property that the release had, after the field that holds its object.
    properties: BTreeSet<(String, String)>,
}

struct Comparison<'a> {
    matcher: &'a Matcher,
    varies: &'a [String],
    substitutions: Substitutions,
}

impl Matcher {
    /// `document` is the release's OpenAPI document.
    pub fn new(document: &Value) -> Self {
        let of = |(field, schema): (&'static str, &str)| {
            let properties = document["components"]["schemas"][schema]["properties"].as_object().unwrap();
            properties.keys().map(move |name| (field.to_owned(), name.clone()))
        };
        Self { properties: SCENE_OBJECTS.into_iter().flat_map(of).collect() }
    }

    /// Gives the first difference, or else the ids and keys that this run has in place of the recording's.
    ///
    /// Numbers must have the same bits, and arrays the same length. Objects may have gained fields. A field that is
    /// named in `varies` need only keep its type.
    pub fn compare(&self, released: &Value, current: &Value, varies: &[String]) -> Result<Substitutions, String> {
        let mut comparison = Comparison { matcher: self, varies, substitutions: Vec::new() };
        comparison.value("", released, current)?;
        Ok(comparison.substitutions)
    }
}

impl Comparison<'_> {
    /// `field` is the name of the nearest field around the values.
    fn value(&mut self, field: &str, released: &Value, current: &Value) -> Result<(), String> {
        let varies = self.varies.iter().any(|name| name == field);
        match (released, current) {
            (Value::String(old), Value::String(new)) if varies => {
                if is_identifier(old) && old != new {
                    self.substitutions.push((old.clone(), new.clone()));
                }
                Ok(())
            }
            (Value::Number(_), Value::Number(_)) | (Value::Array(_), Value::Array(_)) if varies => Ok(()),
            (Value::Object(old), Value::Object(new)) => {
                // A scene leaves out a property that has its default or is hidden, so leaving one out says something.
                let was_left_out = |name: &&String| {
                    !old.contains_key(*name) && self.matcher.properties.contains(&(field.to_owned(), (*name).clone()))
                };
                if let Some(name) = new.keys().find(was_left_out) {
                    return Err(format!("/{name} was left out, and is {}", new[name]));
                }
                old.iter().try_for_each(|(name, old)| {
                    let new = new.get(name).ok_or_else(|| format!("/{name} is missing"))?;
                    self.value(name, old, new).map_err(|difference| format!("/{name}{difference}"))
                })
            }
            (Value::Array(old), Value::Array(new)) if old.len() != new.len() => {
                Err(format!(" had {} items, and has {}", old.len(), new.len()))
            }
            (Value::Array(old), Value::Array(new)) => {
                old.iter().zip(new).enumerate().try_for_each(|(index, (old, new))| {
                    self.value(field, old, new).map_err(|difference| format!("/{index}{difference}"))
                })
            }
            (Value::Number(old), Value::Number(new)) if is_same_number(old, new) => Ok(()),
            (Value::Null | Value::Bool(_) | Value::String(_), _) if released == current => Ok(()),
            _ => Err(format!(" was {released}, and is {current}")),
        }
    }
}

/// A typed client cannot read `1.0` where it read `1`. The other way round is harmless.
fn is_same_number(old: &Number, new: &Number) -> bool {
    if old.is_f64() { old.as_f64().map(f64::to_bits) == new.as_f64().map(f64::to_bits) } else { old == new }
}

/// Whether `text` is an id, a key or a code, rather than a sentence or an address.
fn is_identifier(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::release::Release;

    fn compare(released: Value, current: Value) -> Result<Substitutions, String> {
        Matcher::new(&Release::first().openapi()).compare(&released, &current, &["key".into(), "message".into()])
    }

    #[test]
    fn new_fields_and_varying_values_pass() {
        let released = json!({"masses": [{"x": 1.5}], "key": "abc", "message": "No way."});
        let current = json!({"masses": [{"x": 1.5, "charge": 1}], "hinges": [], "key": "def", "message": "Not so."});
        assert_eq!(compare(released, current), Ok(vec![("abc".into(), "def".into())]));
    }

    #[test]
    fn every_other_change_is_a_difference() {
        for (released, current, difference) in [
            (json!({"a": [{"b": null}]}), json!({"a": [{}]}), "/a/0/b is missing"),
            (json!({"a": [1]}), json!({"a": [1, 2]}), "/a had 1 items, and has 2"),
            (json!({"x": 0.3}), json!({"x": 0.1 + 0.2}), "/x was 0.3, and is 0.30000000000000004"),
            (json!({"x": -0.0}), json!({"x": 0.0}), "/x was -0.0, and is 0.0"),
            (json!({"id": 1}), json!({"id": 1.0}), "/id was 1, and is 1.0"),
            (json!({"undo": "move"}), json!({"undo": "Move"}), r#"/undo was "move", and is "Move""#),
            (json!({"key": "abc"}), json!({"key": null}), r#"/key was "abc", and is null"#),
            (
                json!({"springs": [{}]}),
                json!({"springs": [{"broken": true}]}),
                "/springs/0/broken was left out, and is true",
            ),
        ] {
            assert_eq!(compare(released, current), Err(difference.into()));
        }
    }
}
