//! Writing lists of objects, patches or ids as tables.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use serde_json::{Map, Value as Json, json};

use super::sequence::{self, difference, write_varint};
use crate::{Id, MassPartsPatch, ObjectKind, Patch, PropertyValues, SceneObject, SpringPartsPatch, Value};

// A column has one of these codes for each row.

/// The row does not have the property.
pub const ABSENT: u64 = 0;
/// The next of the column's 64-bit floats.
pub const NEW_NUMBER: u64 = 1;
/// The next of the column's JSON values.
pub const NEW_VALUE: u64 = 2;
/// The first value that was new in this column. Higher codes are the later ones.
pub const FIRST_REPEAT: u64 = 3;

/// A column forgets its values when it has seen this many, so that looking one up stays in the processor's cache.
const MOST_REMEMBERED: usize = 1 << 13;

/// Numbers are compared by their bits, so every value equals itself.
#[derive(PartialEq)]
struct Key(Value);

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Value::Number(number) => number.to_bits().hash(hasher),
            Value::Text(text) => text.hash(hasher),
            Value::Mass(id) => id.hash(hasher),
            Value::Flag(_) | Value::Unset => {}
        }
    }
}

/// One property of all of a table's rows.
#[derive(Default)]
struct Column {
    /// Up to the last row that has the property.
    codes: Vec<u64>,
    numbers: Vec<u8>,
    /// Each text lacks the start that it shares with the text before it.
    values: Vec<Json>,
    /// For each of `values`, the length of that start.
    shared: Vec<u64>,
    last_text: String,
    /// The code that repeats each value.
    remembered: HashMap<Key, u64>,
    /// The latest value and its code, since most rows are like the one before.
    last: Option<(Value, u64)>,
}

impl Column {
    fn set_code(&mut self, row: usize, code: u64) {
        self.codes.resize(row, ABSENT);
        self.codes.push(code);
    }

    fn set(&mut self, row: usize, value: Value) {
        if let Some((_, code)) = self.last.as_ref().filter(|(last, _)| *last == value) {
            return self.set_code(row, *code);
        }
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        let unused = FIRST_REPEAT + (self.numbers.len() / size_of::<f64>() + self.values.len()) as u64;
        let code = *self.remembered.entry(Key(value.clone())).or_insert(unused);
        match &value {
            _ if code != unused => self.set_code(row, code),
            Value::Number(number) => {
                self.numbers.extend(number.to_le_bytes());
                self.set_code(row, NEW_NUMBER);
            }
            Value::Text(text) => {
                // Only ASCII, whose length is the same in every language's strings.
                let pairs = text.bytes().zip(self.last_text.bytes());
                let shared = pairs.take_while(|(new, old)| new == old && new.is_ascii()).count();
                self.set_json(row, text[shared..].into(), shared);
                self.last_text.clone_from(text);
            }
            other => self.set_json(row, json!(other), 0),
        }
        self.last = Some((value, code));
    }

    fn set_json(&mut self, row: usize, value: Json, shared: usize) {
        self.values.push(value);
        self.shared.push(shared as u64);
        self.set_code(row, NEW_VALUE);
    }
}

/// The index of the first of a kind's parts, which follow its other properties.
fn first_part(kind: ObjectKind) -> usize {
    let parts = match kind {
        ObjectKind::Mass => MassPartsPatch::PROPERTIES,
        ObjectKind::Spring => SpringPartsPatch::PROPERTIES,
        _ => &[],
    };
    kind.properties().len() - parts.len()
}

/// The tables of one event. A `path` leads from the event to the list that a table fills.
pub struct Tables {
    pub censored: bool,
    headings: Vec<Json>,
    body: Vec<u8>,
}

impl Tables {
    pub fn new(censored: bool) -> Self {
        Self { censored, headings: Vec::new(), body: Vec::new() }
    }

    pub fn ids(&mut self, path: Json, ids: &[Id]) {
        self.headings.push(json!({"path": path, "rows": ids.len()}));
        self.write_ids(ids, None);
    }

    pub fn patches(
        &mut self,
        path: Json,
        kind: ObjectKind,
        patches: &mut dyn Iterator<Item = (Id, &dyn PropertyValues)>,
    ) {
        let (ids, patches): (Vec<_>, Vec<_>) = patches.unzip();
        self.ids(path, &ids);
        let columns = self.columns(kind, &patches, &[]);
        self.write_columns(ids.len(), Vec::new(), columns);
    }

    /// The `objects` are all of one kind.
    pub fn objects(&mut self, path: Json, objects: &[&dyn SceneObject]) {
        let Some(kind) = objects.first().map(|object| object.kind()) else { return };
        self.ids(path, &Vec::from_iter(objects.iter().map(|object| object.id())));
        let (mut references, mut columns, mut last_ids) = (Vec::new(), Vec::new(), None);
        for (field, reference) in kind.reference_fields().iter().enumerate() {
            let targets = objects.iter().map(|object| object.reference(field));
            if reference.is_list {
                let mut column = Column::default();
                targets.enumerate().for_each(|(row, ids)| column.set_json(row, json!(ids), 0));
                columns.push((reference.name, column));
            } else {
                let ids: Vec<_> = targets.map(|ids| ids[0]).collect();
                self.write_ids(&ids, last_ids.as_deref());
                references.push(reference.name);
                last_ids = Some(ids);
            }
        }
        let default = kind.default_object();
        let unwritten: Vec<_> = (first_part(kind)..kind.properties().len()).map(|part| default.value(part)).collect();
        let rows: Vec<_> = objects.iter().map(|&object| object as &dyn PropertyValues).collect();
        columns.extend(self.columns(kind, &rows, &unwritten));
        self.write_columns(rows.len(), references, columns);
    }

    /// Each id as its difference from the one of `bases` in its row, or else from the id in the row before.
    fn write_ids(&mut self, ids: &[Id], bases: Option<&[Id]>) {
        let base = |row: usize| bases.map_or_else(|| row.checked_sub(1).map_or(0, |it| ids[it].0), |it| it[row].0);
        let differences: Vec<_> = ids.iter().enumerate().map(|(row, id)| difference(id.0, base(row))).collect();
        sequence::write(&mut self.body, &differences);
    }

    /// A column for each of `kind`'s properties. As in JSON, a part that has its value in `unwritten` is left out.
    fn columns(
        &self,
        kind: ObjectKind,
        rows: &[&dyn PropertyValues],
        unwritten: &[Option<Value>],
    ) -> Vec<(&'static str, Column)> {
        let (properties, first_part) = (kind.properties(), first_part(kind));
        let position = |name| properties.iter().position(|property| property.name == name);
        let flags: Vec<_> = properties.iter().map(|it| position(it.hidden_by.filter(|_| self.censored)?)).collect();
        let mut columns: Vec<_> = properties.iter().map(|property| (property.name, Column::default())).collect();
        for (row, values) in rows.iter().enumerate() {
            for index in 0..if values.sets_parts() { properties.len() } else { first_part } {
                let value = values.value(index);
                let is_default = index.checked_sub(first_part).and_then(|part| unwritten.get(part)) == Some(&value);
                let is_hidden = flags[index].is_some_and(|flag| values.value(flag) == Some(Value::Flag(true)));
                if let Some(value) = value.filter(|_| !is_default && !is_hidden) {
                    columns[index].1.set(row, value);
                }
            }
        }
        columns
    }

    /// Ends the latest table.
    fn write_columns(&mut self, rows: usize, references: Vec<&str>, columns: Vec<(&str, Column)>) {
        let mut headings = Vec::new();
        for (name, mut column) in columns.into_iter().filter(|(_, column)| !column.codes.is_empty()) {
            column.codes.resize(rows, ABSENT);
            sequence::write(&mut self.body, &column.codes);
            sequence::write(&mut self.body, &column.shared);
            self.body.extend(column.numbers);
            headings.push(object([("name", name.into()), ("values", column.values.into())]));
        }
        let table = self.headings.last_mut().expect("a table begins with its ids");
        table["references"] = references.into();
        table["columns"] = headings.into();
    }

    /// The whole message, but for its kind. The lists that have tables are empty in `event`.
    pub fn finish(self, event: Json) -> Vec<u8> {
        let heading = object([("event", event), ("tables", self.headings.into())]).to_string();
        let mut out = Vec::new();
        write_varint(&mut out, heading.len() as u64);
        [&out, heading.as_bytes(), &self.body].concat()
    }
}

/// Unlike `json!`, it does not copy its values.
fn object(fields: [(&str, Json); 2]) -> Json {
    Map::from_iter(fields.map(|(name, value)| (name.to_owned(), value))).into()
}
