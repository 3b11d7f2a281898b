//! A scene as JSON, which is taken wherever a file is. It keeps its ids, and may leave out whatever has its default.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Error, File};
use crate::json::{cause, items};
use crate::scene::legacy::implied_autoplay;
use crate::scene::read_values;
use crate::{
    Delta, Id, Limits, ObjectKind, Objects, Patch, Reference, Scene, Settings, SettingsPatch, WarmStart, excerpt,
};

/// Leaves a room more ids than it can use, below the 2^53 up to which JavaScript can count.
const HIGHEST_ID: u64 = 1 << 48;
/// Several times what an object with every property takes.
const LONGEST_OBJECT: usize = 64 << 10;

/// The settings and each kind's list, still as text, by the name of their field.
struct Outline<'a>(BTreeMap<String, Option<&'a RawValue>>);

impl<'a> Outline<'a> {
    fn field(&self, name: &str) -> Option<&'a RawValue> {
        self.0.get(name).copied().flatten()
    }
}

impl<'de> Visitor<'de> for Outline<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a scene")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let known: Vec<_> = ["settings"]
            .into_iter()
            .chain(ObjectKind::ALL.iter().map(|kind| kind.list()))
            .chain(["warm_starts"])
            .collect();
        while let Some(name) = map.next_key::<String>()? {
            if !known.contains(&name.as_str()) {
                let (name, known) = (excerpt(&name), known.join("`, `"));
                return Err(de::Error::custom(format!("unknown field `{name}`, expected one of `{known}`")));
            }
            if self.0.contains_key(&name) {
                return Err(de::Error::custom(format!("duplicate field `{name}`")));
            }
            self.0.insert(name, map.next_value()?);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Outline<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(BTreeMap::new()))
    }
}

/// Reads one object's fields. Its id and its references may each be given only once.
struct FieldsOf(ObjectKind);

impl<'de> Visitor<'de> for FieldsOf {
    type Value = Map<String, Value>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}, as an object", self.0.name())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Map::new();
        while let Some((name, value)) = map.next_entry::<String, Value>()? {
            let is_identity = || name == "id" || self.0.reference_fields().iter().any(|field| field.name == name);
            if fields.contains_key(&name) && is_identity() {
                return Err(de::Error::custom(format!("duplicate field `{name}`")));
            }
            fields.insert(name, value);
        }
        Ok(fields)
    }
}

/// Some languages write every number with a point, so `7.0` is an id too.
fn read_id(json: &Value) -> Result<Id, String> {
    let id = json.as_f64().filter(|id| id.fract() == 0.0 && (1.0..=HIGHEST_ID as f64).contains(id));
    let unfit = || format!("an id must be a whole number from 1 to {HIGHEST_ID}, not {}", excerpt(&json.to_string()));
    id.map(|id| Id(id as u64)).ok_or_else(unfit)
}

/// Here too, `7.0` is as good as `7`.
fn read_warm_starts(raw: &RawValue) -> serde_json::Result<Vec<WarmStart>> {
    let whole = |value: &Value| value.as_f64().filter(|it| it.fract() == 0.0 && *it >= 0.0).map(|it| it as u64);
    let read = |entry: &RawValue| {
        let mut fields = Map::deserialize(entry)?;
        for (_, value) in fields.iter_mut().filter(|(name, _)| ["object", "other", "feature"].contains(&name.as_str()))
        {
            *value = whole(value).map_or(value.take(), Value::from);
        }
        serde_json::from_value(fields.into())
    };
    Vec::<&RawValue>::deserialize(raw)?.into_iter().map(read).collect()
}

fn read_reference(field: &Reference, json: Option<Value>) -> Result<Vec<Id>, String> {
    let json = json.or(field.is_optional.then(|| Value::Array(Vec::new())));
    match json.ok_or_else(|| format!("missing field `{}`", field.name))? {
        Value::Array(ids) if field.is_list => ids.iter().map(read_id).collect(),
        _ if field.is_list => Err(format!("{} must be a list of ids", field.name)),
        id => Ok(vec![read_id(&id)?]),
    }
}

/// The text from its first brace, if it starts as a JSON object does.
pub(super) fn object_in(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('\u{feff}');
    text.trim_ascii_start().strip_prefix('{')?.trim_ascii_start().starts_with(['"', '}']).then_some(text)
}

struct Reader<'a> {
    text: &'a str,
    /// An offset in the text, and its line. Objects are mostly asked about in order.
    mark: (usize, usize),
    last_id: u64,
    lines: Vec<(Id, usize)>,
}

impl Reader<'_> {
    fn line(&mut self, raw: &RawValue) -> usize {
        let offset = raw.get().as_ptr().addr() - self.text.as_ptr().addr();
        let (from, line) = if self.mark.0 <= offset { self.mark } else { (0, 1) };
        self.mark = (offset, line + self.text[from..offset].matches('\n').count());
        self.mark.1
    }

    fn fault(&mut self, raw: &RawValue, place: &str, what: impl std::fmt::Display) -> Error {
        Error::Line { line: self.line(raw), cause: format!("{place}: {what}") }
    }

    fn object<T>(
        &mut self,
        raw: &RawValue,
        place: &str,
        read: impl FnOnce(&RawValue) -> serde_json::Result<T>,
    ) -> Result<T, Error> {
        if raw.get().len() > LONGEST_OBJECT {
            return Err(self.fault(raw, place, format!("it is over {LONGEST_OBJECT} bytes long")));
        }
        read(raw).map_err(|error| self.fault(raw, place, cause(&error)))
    }

    fn list<'a>(&mut self, raw: Option<&'a RawValue>, place: &str, most: usize) -> Result<Vec<&'a RawValue>, Error> {
        let Some(raw) = raw else { return Ok(Vec::new()) };
        items(raw.get().as_bytes(), most).map_err(|error| self.fault(raw, place, cause(&error)))
    }

    /// Adds an object to `scene`. It is at rest as its masses stand, unless its values say otherwise. One
    /// without an id takes the one after the highest so far.
    fn add(
        &mut self,
        scene: &mut Scene,
        kind: ObjectKind,
        mut fields: Map<String, Value>,
        line: usize,
    ) -> Result<(), String> {
        let given_id = fields.remove("id").filter(|id| !id.is_null());
        let id = given_id.map_or(Ok(Id(self.last_id + 1)), |id| read_id(&id))?;
        if id.0 > HIGHEST_ID {
            return Err(format!("no id is left after {HIGHEST_ID}; give it a lower one"));
        }
        self.lines.push((id, line));
        self.last_id = self.last_id.max(id.0);

        let mut object = kind.default_object();
        object.set_id(id);
        for (index, field) in object.reference_fields().iter().enumerate() {
            object.set_reference(index, &read_reference(field, fields.remove(field.name))?);
        }
        scene.relax(&mut *object).map_err(|error| error.to_string())?;
        read_values(fields, &mut *object)?;
        scene.apply_delta(&Delta::Add(Objects::from_iter([&*object]))).map(drop).map_err(|error| error.to_string())
    }
}

pub(super) fn parse(text: &str, limits: &Limits) -> Result<File, Error> {
    let outline: Outline = serde_json::from_str(text).map_err(|error| Error::Line {
        line: error.line(),
        cause: format!("this is not a scene in JSON: {}", cause(&error)),
    })?;
    let mut reader = Reader { text, mark: (0, 1), last_id: 0, lines: Vec::new() };
    let (mut lists, mut masses, mut others) = (Vec::new(), 0, 0);
    for &kind in ObjectKind::ALL {
        let (count, most) =
            if kind == ObjectKind::Mass { (&mut masses, limits.masses) } else { (&mut others, limits.links) };
        let list = reader.list(outline.field(kind.list()), kind.list(), kind.most().unwrap_or(most))?;
        Limits::check_count(kind, list.len()).map_err(Error::Limit)?;
        *count += list.len();
        lists.push((kind, list));
    }
    limits.check_size(masses, others).map_err(Error::Limit)?;

    let mut scene = Scene::default();
    for (kind, list) in lists {
        for (index, raw) in list.into_iter().enumerate() {
            let place = format!("{}[{index}]", kind.list());
            let fields = reader.object(raw, &place, |raw| raw.deserialize_map(FieldsOf(kind)))?;
            let line = reader.line(raw);
            reader.add(&mut scene, kind, fields, line).map_err(|cause| reader.fault(raw, &place, cause))?;
        }
    }
    if let Some(raw) = outline.field("settings") {
        let mut given = reader.object(raw, "settings", |raw| SettingsPatch::deserialize(raw))?.keeping_its_step();
        let mut settings = Settings::default();
        given.apply(&mut settings);
        given.autoplay.get_or_insert_with(|| implied_autoplay(&settings));
        scene.apply_delta(&given.into()).map_err(|error| reader.fault(raw, "settings", error))?;
    }
    if let Some(raw) = outline.field("warm_starts") {
        let warm_starts = read_warm_starts(raw).map_err(|error| reader.fault(raw, "warm_starts", cause(&error)))?;
        scene.set_warm_starts(warm_starts);
    }
    reader.lines.sort_unstable();
    Ok(File { scene, warnings: Vec::new(), lines: reader.lines })
}
