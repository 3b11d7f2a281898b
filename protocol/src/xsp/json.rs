//! A scene as JSON, which is taken wherever a file is. It keeps its ids, and may leave out whatever has its default.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Error, File};
use crate::json::{cause, items};
use crate::{
    Change, Id, Limits, Mass, MassPatch, Patch, Scene, SceneError, SettingsPatch, Spring, SpringPatch, excerpt,
};

/// Leaves a room more ids than it can use, below the 2^53 up to which JavaScript can count.
const HIGHEST_ID: u64 = 1 << 48;
/// Several times what an object with every property takes.
const LONGEST_OBJECT: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline<'a> {
    #[serde(borrow)]
    settings: Option<&'a RawValue>,
    masses: Option<&'a RawValue>,
    springs: Option<&'a RawValue>,
}

/// Some languages write every number with a point.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct GivenId(Id);

impl TryFrom<Value> for GivenId {
    type Error = String;

    fn try_from(json: Value) -> Result<Self, String> {
        let id = json.as_f64().filter(|id| id.fract() == 0.0 && (1.0..=HIGHEST_ID as f64).contains(id));
        let unfit =
            || format!("an id must be a whole number from 1 to {HIGHEST_ID}, not {}", excerpt(&json.to_string()));
        id.map(|id| Self(Id(id as u64))).ok_or_else(unfit)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a mass, as an object")]
struct GivenMass {
    id: Option<GivenId>,
    #[serde(flatten)]
    values: MassPatch,
}

#[derive(Deserialize)]
#[serde(expecting = "a spring, as an object")]
struct GivenSpring {
    id: Option<GivenId>,
    a: GivenId,
    b: GivenId,
    #[serde(flatten)]
    values: SpringPatch,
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

    fn object<T: DeserializeOwned>(&mut self, raw: &RawValue, place: &str) -> Result<T, Error> {
        if raw.get().len() > LONGEST_OBJECT {
            return Err(self.fault(raw, place, format!("it is over {LONGEST_OBJECT} bytes long")));
        }
        serde_json::from_str(raw.get()).map_err(|error| self.fault(raw, place, cause(&error)))
    }

    fn list<'a>(&mut self, raw: Option<&'a RawValue>, place: &str, most: usize) -> Result<Vec<&'a RawValue>, Error> {
        let Some(raw) = raw else { return Ok(Vec::new()) };
        items(raw.get().as_bytes(), most).map_err(|error| self.fault(raw, place, cause(&error)))
    }

    /// An object without an id takes the one after the highest so far.
    fn id(&mut self, given: Option<GivenId>, raw: &RawValue, place: &str) -> Result<Id, Error> {
        let id = given.map_or(Id(self.last_id + 1), |GivenId(id)| id);
        if id.0 > HIGHEST_ID {
            return Err(self.fault(raw, place, format!("no id is left after {HIGHEST_ID}; give it a lower one")));
        }
        let line = self.line(raw);
        self.lines.push((id, line));
        self.last_id = self.last_id.max(id.0);
        Ok(id)
    }
}

pub(super) fn parse(text: &str, limits: &Limits) -> Result<File, Error> {
    let outline: Outline = serde_json::from_str(text).map_err(|error| Error::Line {
        line: error.line(),
        cause: format!("this is not a scene in JSON: {}", cause(&error)),
    })?;
    let mut reader = Reader { text, mark: (0, 1), last_id: 0, lines: Vec::new() };
    let masses = reader.list(outline.masses, "masses", limits.masses)?;
    let springs = reader.list(outline.springs, "springs", limits.links)?;
    limits.check_size(masses.len(), springs.len()).map_err(Error::Limit)?;

    let mut scene = Scene::default();
    for (index, raw) in masses.into_iter().enumerate() {
        let place = format!("masses[{index}]");
        let GivenMass { id, values } = reader.object(raw, &place)?;
        let mut mass = Mass { id: reader.id(id, raw, &place)?, ..Mass::default() };
        values.apply(&mut mass);
        let add = Change::Add { masses: vec![mass], springs: Vec::new() };
        scene.apply(&add).map_err(|error| reader.fault(raw, &place, error))?;
    }
    for (index, raw) in springs.into_iter().enumerate() {
        let place = format!("springs[{index}]");
        let GivenSpring { id, a: GivenId(a), b: GivenId(b), values } = reader.object(raw, &place)?;
        let id = reader.id(id, raw, &place)?;
        add_spring(&mut scene, Spring { id, a, b, ..Spring::default() }, &values)
            .map_err(|error| reader.fault(raw, &place, error))?;
    }
    if let Some(raw) = outline.settings {
        let settings = reader.object::<SettingsPatch>(raw, "settings")?.keeping_its_step();
        scene.apply(&settings.into()).map_err(|error| reader.fault(raw, "settings", error))?;
    }
    reader.lines.sort_unstable();
    Ok(File { scene, warnings: Vec::new(), lines: reader.lines })
}

/// It rests at its present length unless `values` say otherwise.
fn add_spring(scene: &mut Scene, mut spring: Spring, values: &SpringPatch) -> Result<(), SceneError> {
    let end = |id| scene.mass(id).ok_or(SceneError::NoMass(id));
    let (a, b) = (end(spring.a)?, end(spring.b)?);
    spring.rest_length = libm::hypot(a.x - b.x, a.y - b.y);
    values.apply(&mut spring);
    scene.apply(&Change::Add { masses: Vec::new(), springs: vec![spring] }).map(drop)
}
