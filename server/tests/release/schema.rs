//! Whether a change to a JSON Schema would break a client that was written against the old one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Keywords that bound a value from below, and from above.
const LOWER_BOUNDS: [&str; 4] = ["minimum", "exclusiveMinimum", "minLength", "minItems"];
const UPPER_BOUNDS: [&str; 4] = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];

/// Who writes the values that a schema describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// The client: all that was accepted must still be.
    Request,
    /// The server: all that was promised must still be.
    Response,
}

/// An OpenAPI document.
#[derive(Clone, Copy)]
pub struct Document<'a>(pub &'a Value);

/// One form that a value can take: a single type, and of an enumeration a single value. So two schemas can be compared
/// however they are split into `$ref`, `allOf` and `oneOf`.
#[derive(Debug, Clone, Default)]
pub struct Variant<'a> {
    /// `None` for any type.
    kind: Option<&'a str>,
    constant: Option<&'a Value>,
    properties: BTreeMap<&'a str, &'a Value>,
    required: BTreeSet<&'a str>,
    /// The schema's other keywords.
    keywords: BTreeMap<&'a str, &'a Value>,
}

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

pub fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

impl<'a> Document<'a> {
    /// What `value` refers to, or itself.
    pub fn resolve(self, value: &'a Value) -> &'a Value {
        let Some(reference) = value["$ref"].as_str() else { return value };
        self.resolve(self.0.pointer(&reference[1..]).unwrap_or_else(|| panic!("{reference} refers to nothing")))
    }

    pub fn variants(self, schema: &'a Value) -> Vec<Variant<'a>> {
        let schema = self.resolve(schema);
        let own = Variant {
            properties: entries(&schema["properties"]).collect(),
            required: items(&schema["required"]).filter_map(Value::as_str).collect(),
            keywords: entries(schema).collect(),
            constant: schema.get("const"),
            kind: schema["type"].as_str(),
        };
        // A value takes one option from each of these lists.
        let mut choices: Vec<Vec<_>> = vec![
            items(&schema["type"]).map(|kind| Variant { kind: kind.as_str(), ..Variant::default() }).collect(),
            items(&schema["enum"]).map(|value| Variant { constant: Some(value), ..Variant::default() }).collect(),
            items(&schema["oneOf"]).chain(items(&schema["anyOf"])).flat_map(|one| self.variants(one)).collect(),
        ];
        choices.extend(items(&schema["allOf"]).map(|part| self.variants(part)));
        choices.iter().filter(|options| !options.is_empty()).fold(vec![own], |so_far, options| {
            so_far.iter().flat_map(|variant| options.iter().map(|option| variant.with(option))).collect()
        })
    }
}

impl<'a> Variant<'a> {
    fn with(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.kind = self.kind.or(other.kind);
        both.constant = self.constant.or(other.constant);
        both.properties.extend(&other.properties);
        both.required.extend(&other.required);
        both.keywords.extend(&other.keywords);
        both
    }

    /// The value of the `type` field that tells this object from the others of a union.
    pub fn tag(&self) -> Option<&'a str> {
        let [only] = self.properties.get("type")?["enum"].as_array()?.as_slice() else { return None };
        only.as_str()
    }

    fn name(&self) -> String {
        let constant = self.constant.map(Value::to_string);
        constant.unwrap_or_else(|| self.tag().or(self.kind).unwrap_or("any value").into())
    }

    /// Whether values of `other`'s type are of this one's.
    fn has_type_of(&self, other: &Self) -> bool {
        self.kind.is_none() || self.kind == other.kind || (self.kind, other.kind) == (Some("number"), Some("integer"))
    }

    /// Whether this is the current form of `old`.
    fn succeeds(&self, old: &Self) -> bool {
        self.has_type_of(old) && self.tag() == old.tag() && (self.constant.is_none() || self.constant == old.constant)
    }
}

pub struct SchemaCheck<'a> {
    pub released: Document<'a>,
    pub current: Document<'a>,
    pub breaks: Vec<String>,
    /// The pairs of references that have been compared, since schemas can be recursive.
    seen: BTreeSet<(&'a str, &'a str, Direction)>,
}

impl<'a> SchemaCheck<'a> {
    pub fn new(released: &'a Value, current: &'a Value) -> Self {
        Self { released: Document(released), current: Document(current), breaks: Vec::new(), seen: BTreeSet::new() }
    }

    pub fn report(&mut self, place: &str, what: impl std::fmt::Display) {
        self.breaks.push(format!("{place}: {what}"));
    }

    pub fn compare(&mut self, place: &str, old: &'a Value, new: &'a Value, direction: Direction) {
        if let (Some(old), Some(new)) = (old["$ref"].as_str(), new["$ref"].as_str())
            && !self.seen.insert((old, new, direction))
        {
            return;
        }
        let (old_variants, new_variants) = (self.released.variants(old), self.current.variants(new));
        for old in &old_variants {
            match new_variants.iter().find(|new| new.succeeds(old)) {
                Some(new) => self.compare_variants(place, old, new, direction),
                None => self.report(place, format_args!("{} is gone", old.name())),
            }
        }
        // An enumeration may gain values, but a client cannot read a type that it has never seen there.
        for new in new_variants.iter().filter(|_| direction == Direction::Response) {
            if !old_variants.iter().any(|old| old.has_type_of(new)) {
                self.report(place, format_args!("the answer may be {}", new.name()));
            }
        }
    }

    fn compare_variants(&mut self, place: &str, old: &Variant<'a>, new: &Variant<'a>, direction: Direction) {
        let place = old.tag().map_or_else(|| place.to_owned(), |tag| format!("{place}({tag})"));
        for (name, schema) in &old.properties {
            match new.properties.get(name) {
                Some(successor) => self.compare(&format!("{place}.{name}"), schema, successor, direction),
                None => self.report(&place, format_args!("the field {name} is gone")),
            }
        }
        for keyword in ["items", "additionalProperties"] {
            let keyword_of = |variant: &Variant<'a>| variant.keywords.get(keyword).copied();
            if let Some(schema) = keyword_of(old).filter(|schema| schema.is_object()) {
                self.compare(&format!("{place}[]"), schema, keyword_of(new).unwrap_or(&Value::Null), direction);
            }
        }
        match direction {
            Direction::Request => self.compare_constraints(&place, old, new),
            Direction::Response => {
                for name in old.required.difference(&new.required) {
                    self.report(&place, format_args!("the field {name} may be left out"));
                }
            }
        }
    }

    /// Reports whatever `new` refuses and `old` did not.
    fn compare_constraints(&mut self, place: &str, old: &Variant<'a>, new: &Variant<'a>) {
        for name in new.required.difference(&old.required) {
            self.report(place, format_args!("the field {name} has become required"));
        }
        for (&keyword, &value) in &new.keywords {
            let before = old.keywords.get(keyword).copied();
            let bound = before.and_then(Value::as_f64);
            let is_stricter = match keyword {
                "pattern" => before != Some(value),
                "additionalProperties" => *value == false && before != Some(value),
                "format" => *value == "int32" && before != Some(value),
                _ if LOWER_BOUNDS.contains(&keyword) => bound.is_none() || value.as_f64() > bound,
                _ if UPPER_BOUNDS.contains(&keyword) => bound.is_none() || value.as_f64() < bound,
                _ => false,
            };
            if is_stricter && old.kind != Some("null") {
                self.report(place, format_args!("{keyword} has become {value}"));
            }
        }
    }
}
