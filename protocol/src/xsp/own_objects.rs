//! The lines for the kinds of object that XSpringies lacks, as in `+hinge 1 a 4 pivot 5 b 6 stiffness 20`.
//!
//! After the keyword and the id come names, each with its value. A list of ids runs up to the next name. Each kind
//! has its own ids. One object may take several lines, and a list that is named again goes on.

use std::collections::BTreeMap;

use super::number::{Marks, loosely};
use super::values::{GivenValues, read_word};
use crate::{Id, Limits, ObjectKind, Refusal, Scene, SceneObject, excerpt};

/// The word that starts the lines of `kind`.
pub fn keyword(kind: ObjectKind) -> String {
    format!("+{}", kind.name())
}

/// The kinds that have such lines.
pub fn kinds() -> impl Iterator<Item = ObjectKind> {
    ObjectKind::ALL.iter().copied().filter(|kind| !kind.is_in_xspringies())
}

pub fn kind_of(word: &str) -> Option<ObjectKind> {
    let name = word.strip_prefix('+')?;
    kinds().find(|kind| name.eq_ignore_ascii_case(kind.name()))
}

/// An object whose references are still the file's own ids.
pub struct Unresolved {
    pub kind: ObjectKind,
    /// In the file.
    pub id: i64,
    /// Its first line.
    pub line: usize,
    /// For each of its kind's reference fields.
    references: Vec<Vec<i64>>,
    values: GivenValues,
}

/// Why an object could not be made.
pub enum Unusable {
    /// It refers to an object with this id in the file, and there is none.
    Missing(ObjectKind, i64),
    Malformed(String),
}

#[derive(Default)]
pub struct OwnObjects {
    /// By kind and by the file's id.
    objects: BTreeMap<(ObjectKind, i64), Unresolved>,
    counts: BTreeMap<ObjectKind, usize>,
}

impl OwnObjects {
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Checks that there are not too many of any kind.
    pub fn check_counts(&self) -> Result<(), Refusal> {
        self.counts.iter().try_for_each(|(&kind, &count)| Limits::check_count(kind, count))
    }

    /// Reads the `words` after a keyword, and returns the names among them that `kind` does not have.
    pub fn read<'a>(
        &mut self,
        kind: ObjectKind,
        words: &[&'a str],
        line: usize,
        marks: Marks,
    ) -> Result<Vec<&'a str>, String> {
        let whole = |name: &str, word: &str| marks.read_whole(word).map_err(|cause| format!("{name}: {cause}"));
        let malformed = || "the line takes an id, and then names that are each followed by a value".to_owned();
        let (id, mut rest) = words.split_first().filter(|(_, rest)| !rest.is_empty()).ok_or_else(malformed)?;
        let (fields, properties) = (kind.reference_fields(), kind.properties());
        let number = whole("id", id)?;
        let object = self.objects.entry((kind, number)).or_insert_with(|| {
            *self.counts.entry(kind).or_default() += 1;
            let references = vec![Vec::new(); fields.len()];
            Unresolved { kind, id: number, line, references, values: GivenValues::default() }
        });

        let mut unknown = Vec::new();
        while let [name, after @ ..] = rest {
            let field = fields.iter().position(|field| name.eq_ignore_ascii_case(field.name));
            let is_list = field.is_some_and(|field| fields[field].is_list);
            let count = if is_list { after.iter().take_while(|word| loosely(word).is_some()).count() } else { 1 };
            let values;
            (values, rest) = after.split_at_checked(count.max(1)).ok_or_else(malformed)?;
            if let Some(field) = field {
                let ids = values.iter().map(|word| whole(fields[field].name, word)).collect::<Result<Vec<_>, _>>()?;
                let earlier = &mut object.references[field];
                if is_list || earlier.is_empty() {
                    earlier.extend(ids);
                } else if *earlier != ids {
                    let (kind, first) = (kind.name(), object.line);
                    return Err(format!(
                        "{kind} {} is already on line {first}; give one of them another id",
                        excerpt(id)
                    ));
                }
            } else if let Some(index) = properties.iter().position(|property| name.eq_ignore_ascii_case(property.name))
            {
                let property = &properties[index];
                object.values.add(index, property, read_word(property, values[0], marks)?, line)?;
            } else {
                unknown.push(*name);
            }
        }
        Ok(unknown)
    }

    /// Kind after kind, and each kind in the order of the file.
    pub fn into_list(self) -> Vec<Unresolved> {
        let mut objects: Vec<_> = self.objects.into_values().collect();
        objects.sort_by_key(|object| (object.kind, object.line));
        objects
    }
}

impl Unresolved {
    /// The object, on those of `scene`. `new_id` gives the id there of an object in the file.
    pub fn resolve(
        &self,
        scene: &Scene,
        new_id: impl Fn(ObjectKind, i64) -> Option<Id>,
    ) -> Result<Box<dyn SceneObject>, Unusable> {
        let mut object = self.kind.default_object();
        for (index, (field, in_file)) in self.kind.reference_fields().iter().zip(&self.references).enumerate() {
            if in_file.is_empty() && !field.is_optional {
                return Err(Unusable::Malformed(format!("a {} needs `{}`", self.kind.name(), field.name)));
            }
            let ids = in_file.iter().map(|&id| new_id(field.kind, id).ok_or(Unusable::Missing(field.kind, id)));
            object.set_reference(index, &ids.collect::<Result<Vec<_>, _>>()?);
        }
        scene.relax(&mut *object).map_err(|error| Unusable::Malformed(error.to_string()))?;
        self.values.apply_to(&mut *object);
        Ok(object)
    }
}
