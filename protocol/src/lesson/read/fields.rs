//! The fields of one JSON object in a lesson. They stay text until they are asked for, so that a refusal can name them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::json::{cause, items};
use crate::{Code, Refusal, excerpt, one_line};

/// Puts `place` before a refusal's message.
pub fn within(place: String) -> impl FnOnce(Refusal) -> Refusal {
    move |refusal| refusal.code.because(format!("{place}: {}", refusal.message))
}

pub struct Fields<'a>(BTreeMap<&'static str, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn of(object: &'a RawValue, known: &'static [&'static str]) -> Result<Self, Refusal> {
        object.deserialize_map(Known(known)).map_err(|error| Code::BadFile.because(cause(&error)))
    }

    /// The fields of the whole file, which may not even be JSON.
    pub fn of_lesson(text: &'a str, known: &'static [&'static str]) -> Result<Self, Refusal> {
        let object = serde_json::from_str(text).map_err(|error| {
            let page = page_of_syntax_error(text).map(|page| format!("page {page}: ")).unwrap_or_default();
            Code::BadFile.because(format!("{page}line {}: this is not valid JSON: {}", error.line(), cause(&error)))
        })?;
        Self::of(object, known)
    }

    /// A field that is null counts as left out.
    pub fn raw(&self, name: &str) -> Option<&'a RawValue> {
        self.0.get(name).copied().filter(|raw| raw.get() != "null")
    }

    /// `expected` says in words what a `T` is.
    pub fn get<T: DeserializeOwned>(&self, name: &str, expected: &str) -> Result<Option<T>, Refusal> {
        self.raw(name).map(|raw| serde_json::from_str(raw.get()).map_err(|_| unfit(name, expected, raw))).transpose()
    }

    /// A number for which `holds` is true.
    pub fn number(&self, name: &str, expected: &str, holds: impl Fn(f64) -> bool) -> Result<Option<f64>, Refusal> {
        match (self.get(name, expected)?, self.raw(name)) {
            (Some(number), Some(raw)) if !holds(number) => Err(unfit(name, expected, raw)),
            (number, _) => Ok(number),
        }
    }

    /// A whole number from 0 to `most`. Some languages write every number with a point, so `1.0` will do.
    pub fn whole(&self, name: &str, most: usize) -> Result<Option<usize>, Refusal> {
        let holds = |number: f64| number.fract() == 0.0 && (0.0..=most as f64).contains(&number);
        Ok(self.number(name, &format!("a whole number from 0 to {most}"), holds)?.map(|number| number as usize))
    }

    pub fn text(&self, name: &str, longest: usize) -> Result<String, Refusal> {
        self.raw(name).map_or(Ok(String::new()), |raw| text(name, raw, longest))
    }

    pub fn line(&self, name: &str, longest: usize) -> Result<String, Refusal> {
        self.text(name, longest).map(|text| one_line(&text))
    }

    pub fn list(&self, name: &str, most: usize) -> Result<Vec<&'a RawValue>, Refusal> {
        let Some(raw) = self.raw(name) else { return Ok(Vec::new()) };
        let list = items(raw.get().as_bytes(), most).map_err(|_| unfit(name, "a list", raw))?;
        if list.len() > most {
            return Err(Code::Limit.because(format!("there may be at most {most} {name}")));
        }
        Ok(list)
    }
}

fn unfit(name: &str, expected: &str, found: &RawValue) -> Refusal {
    Code::BadFile.because(format!("`{name}` must be {expected}, not {}", excerpt(found.get())))
}

/// Text of at most `longest` characters, in which every line ends in `\n`.
pub fn text(name: &str, raw: &RawValue, longest: usize) -> Result<String, Refusal> {
    let text: String = serde_json::from_str(raw.get()).map_err(|_| unfit(name, "text in quotes", raw))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // `\frac` and `\beta` are valid JSON with one backslash, and would lose their first letters.
    if text.contains(['\u{8}', '\u{c}']) {
        return Err(
            Code::BadFile.because(format!("`{name}` has `\\b` or `\\f`; in JSON, write `\\\\frac` for `\\frac`"))
        );
    }
    match text.chars().count() {
        length if length > longest => {
            Err(Code::Limit.because(format!("`{name}` may have at most {longest} characters, and has {length}")))
        }
        _ => Ok(text),
    }
}

/// Reads an object that may have these fields, each once.
struct Known(&'static [&'static str]);

impl<'de> Visitor<'de> for Known {
    type Value = Fields<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object in braces")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = BTreeMap::new();
        while let Some(given) = map.next_key::<String>()? {
            let name = self.0.iter().find(|&&name| name == given);
            let name = name.ok_or_else(|| de::Error::unknown_field(&excerpt(&given), self.0))?;
            if fields.insert(*name, map.next_value()?).is_some() {
                return Err(de::Error::duplicate_field(name));
            }
        }
        Ok(Fields(fields))
    }
}

/// The page, from 1, in which `text` stops being JSON, if it does so in a page.
fn page_of_syntax_error(text: &str) -> Option<usize> {
    /// Passes over a lesson or its list of pages, and holds the number of the page that it is in.
    #[derive(Clone, Copy)]
    struct Counter<'a>(&'a Cell<Option<usize>>);

    impl<'de> DeserializeSeed<'de> for Counter<'_> {
        type Value = ();

        fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
            deserializer.deserialize_seq(self)
        }
    }

    impl<'de> Visitor<'de> for Counter<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a lesson")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut lesson: A) -> Result<(), A::Error> {
            while let Some(name) = lesson.next_key::<String>()? {
                if name == "pages" { lesson.next_value_seed(self)? } else { _ = lesson.next_value::<IgnoredAny>()? }
            }
            Ok(())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut pages: A) -> Result<(), A::Error> {
            for page in 1.. {
                self.0.set(Some(page));
                if pages.next_element::<IgnoredAny>()?.is_none() {
                    break;
                }
            }
            self.0.set(None);
            Ok(())
        }
    }

    let page = Cell::new(None);
    _ = serde_json::Deserializer::from_str(text).deserialize_map(Counter(&page));
    page.get()
}
