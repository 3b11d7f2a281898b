//! From records to a scene.

use std::collections::HashMap;

use super::number::{Marks, loosely};
use super::records::{self, FORMAT_LINE, SCENE_LINE};
use super::survey::survey;
use super::{Error, FORMAT, File, Warning, words};
use crate::{
    Id, Kind, Limits, Mass, MassPatch, Patch, Scene, Settings, SettingsPatch, Spring, SpringPatch, Value, excerpt,
};

/// After so many warnings the rest are only counted.
const MOST_WARNINGS: usize = 100;

/// Reads the text of a file.
pub fn parse(text: &str, limits: &Limits) -> Result<File, Error> {
    let survey = survey(text)?;
    let mut reader = Reader { marks: survey.marks, ..Reader::default() };
    let mut words = Vec::new();
    for (line, text) in words::lines(text) {
        reader.line = line;
        words::split(text, &mut words);
        let read = if line < survey.header { reader.above_header(&words) } else { reader.record(text, &words) };
        read.map_err(|cause| Error::Line { line, cause })?;
        limits.check_size(reader.masses.len(), reader.springs.len()).map_err(Error::Limit)?;
    }
    reader.finish()
}

/// A spring whose ends are still the file's own ids.
struct LooseSpring {
    line: usize,
    ends: [i64; 2],
    spring: Spring,
}

#[derive(Default)]
struct Reader {
    marks: Marks,
    line: usize,
    settings: SettingsPatch,
    /// The line that gave each setting, by its index.
    setting_lines: HashMap<usize, usize>,
    /// The line of the `cent` record, and the id in it.
    centre: Option<(usize, i64)>,
    masses: Vec<Mass>,
    /// The line of each mass, and then of each spring.
    lines: Vec<usize>,
    /// From the file's id to the index in `masses`.
    mass_indices: HashMap<i64, usize>,
    springs: Vec<LooseSpring>,
    /// From the file's id to the spring's line.
    spring_lines: HashMap<i64, usize>,
    warnings: Vec<Warning>,
    /// The line of the first warning that was left out, and how many were.
    unshown: Option<(usize, usize)>,
}

impl Reader {
    fn warn(&mut self, line: usize, what: impl FnOnce() -> String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(Warning::new(line, what()));
        } else {
            self.unshown.get_or_insert((line, 0)).1 += 1;
        }
    }

    /// A title may well start with "Mass" or "Step". But a whole record there may or may not be meant.
    fn above_header(&self, words: &[&str]) -> Result<(), String> {
        match words {
            [keyword, values @ ..]
                if records::is_keyword(keyword)
                    && !values.is_empty()
                    && values.iter().all(|value| loosely(value).is_some()) =>
            {
                Err("a record stands above the header; move it below, or put # before it".into())
            }
            _ => Ok(()),
        }
    }

    fn record(&mut self, text: &str, words: &[&str]) -> Result<(), String> {
        let Some((keyword, values)) = words.split_first() else { return Ok(()) };
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("mass") {
            self.mass(values)
        } else if is("spng") {
            self.spring(values)
        } else if is(FORMAT_LINE) {
            self.format(values)
        } else if is(SCENE_LINE) {
            self.extra_setting(text)
        } else if records::is_keyword(keyword) {
            self.settings_record(keyword, values)
        } else {
            self.warn(self.line, || format!("`{}` is not a known record; the line is ignored", excerpt(keyword)));
            Ok(())
        }
    }

    /// Checks that a record has a value for each of `names`. Words after those are taken for a remark.
    fn count(&mut self, keyword: &str, names: &[&str], values: &[&str]) -> Result<(), String> {
        let extra = values.get(names.len());
        if values.len() < names.len() || extra.is_some_and(|word| loosely(word).is_some()) {
            let (wanted, names) = (names.len(), names.join(", "));
            let found = if extra.is_some() { "more".into() } else { format!("only {}", values.len()) };
            return Err(format!("`{keyword}` takes {wanted} value(s) ({names}), but the line has {found}"));
        }
        if let Some(word) = extra {
            self.warn(self.line, || format!("the text from `{}` on is ignored; put # before it", excerpt(word)));
        }
        Ok(())
    }

    fn number(&self, name: &str, word: &str) -> Result<f64, String> {
        self.marks.read(word).map_err(|cause| format!("{name}: {cause}"))
    }

    fn whole(&self, name: &str, word: &str) -> Result<i64, String> {
        self.marks.read_whole(word).map_err(|cause| format!("{name}: {cause}"))
    }

    fn mass(&mut self, values: &[&str]) -> Result<(), String> {
        self.count("mass", &records::MASS, values)?;
        let id = self.whole("id", values[0])?;
        let [x, y, vx, vy, signed_mass, elasticity] =
            [1, 2, 3, 4, 5, 6].map(|n| self.number(records::MASS[n], values[n]));
        let mut mass =
            Mass { x: x?, y: y?, vx: vx?, vy: vy?, mass: signed_mass?, elasticity: elasticity?, ..Mass::default() };
        mass.id = Id(self.masses.len() as u64 + 1);
        mass.fixed = mass.mass < 0.0;
        mass.mass = if mass.mass == 0.0 { 1.0 } else { mass.mass.abs() };
        if mass.fixed {
            (mass.vx, mass.vy) = (0.0, 0.0);
        }
        MassPatch::of(&mass).check().map_err(|bad| bad.to_string())?;
        if let Some(earlier) = self.mass_indices.insert(id, self.masses.len()) {
            return Err(format!("mass {id} is already on line {}; give one of them another id", self.lines[earlier]));
        }
        self.masses.push(mass);
        self.lines.push(self.line);
        Ok(())
    }

    fn spring(&mut self, values: &[&str]) -> Result<(), String> {
        self.count("spng", &records::SPRING, values)?;
        let [id, a, b] = [0, 1, 2].map(|n| self.whole(records::SPRING[n], values[n]));
        let [stiffness, damping, rest] = [3, 4, 5].map(|n| self.number(records::SPRING[n], values[n]));
        let (id, ends) = (id?, [a?, b?]);
        let spring = Spring { stiffness: stiffness?, damping: damping?, rest_length: rest?, ..Spring::default() };
        SpringPatch::of(&spring).check().map_err(|bad| bad.to_string())?;
        if let Some(earlier) = self.spring_lines.insert(id, self.line) {
            return Err(format!("spring {id} is already on line {earlier}; give one of them another id"));
        }
        self.springs.push(LooseSpring { line: self.line, ends, spring });
        Ok(())
    }

    fn settings_record(&mut self, keyword: &str, mut values: &[&str]) -> Result<(), String> {
        let mut force = None;
        if keyword.eq_ignore_ascii_case("frce") {
            self.count("frce", &["force", "on", "first parameter", "second parameter"], values)?;
            force = Some(self.whole("force", values[0])?);
            values = &values[1..4];
        }
        let mut known = records::SETTINGS.iter();
        let Some(record) = known.find(|record| keyword.eq_ignore_ascii_case(record.keyword) && record.force == force)
        else {
            self.warn(self.line, || "only the forces 0 to 4 are known; the line is ignored".into());
            return Ok(());
        };
        self.count(record.keyword, record.properties, values)?;
        for (name, word) in record.properties.iter().zip(values) {
            match SettingsPatch::index_of(name) {
                Some(index) => self.setting(index, word)?,
                None => drop(self.number(name, word)?),
            }
        }
        Ok(())
    }

    fn format(&mut self, values: &[&str]) -> Result<(), String> {
        self.count(FORMAT_LINE, &["version"], values)?;
        match self.whole("version", values[0])? {
            version if version > FORMAT.into() => Err(format!(
                "the file is in format {version}, from a newer Springroom; this one reads up to {FORMAT}, so update it"
            )),
            version if version < 1 => Err(format!("there is no format {version}")),
            _ => Ok(()),
        }
    }

    /// `+scene NAME VALUE`. It is split here, because a text may hold spaces and `#`.
    fn extra_setting(&mut self, text: &str) -> Result<(), String> {
        let after_word = |text| str::split_once(text, words::is_space).map(|(word, rest)| (word, rest.trim_start()));
        let (name, rest) = after_word(text)
            .and_then(|(_, rest)| after_word(rest))
            .ok_or_else(|| format!("`{SCENE_LINE}` takes a property's name and its value"))?;
        let Some(index) = SettingsPatch::index_of(&name.to_ascii_lowercase()) else {
            self.warn(self.line, || format!("a scene has no property `{}`; the line is ignored", excerpt(name)));
            return Ok(());
        };
        if let Kind::Text { .. } = SettingsPatch::PROPERTIES[index].kind {
            return self.setting(index, rest);
        }
        let mut values = Vec::new();
        words::split(rest, &mut values);
        self.count(name, &["value"], &values)?;
        self.setting(index, values[0])
    }

    fn setting(&mut self, index: usize, word: &str) -> Result<(), String> {
        let property = &SettingsPatch::PROPERTIES[index];
        let name = property.name;
        let twice = |earlier| format!("{name} already has another value on line {earlier}; keep one of the two");
        let value = match property.kind {
            Kind::Number(_) => Value::Number(self.number(name, word)?),
            Kind::Flag => Value::Flag(self.number(name, word)? != 0.0),
            Kind::Text { .. } => match serde_json::Deserializer::from_str(word).into_iter().next() {
                Some(Ok(text)) => Value::Text(text),
                _ => return Err(format!("{name}: the text must be in double quotes, as in JSON")),
            },
            Kind::Mass => {
                let id = self.whole(name, word)?;
                return match self.centre.replace((self.line, id)) {
                    Some((earlier, other)) if other != id => Err(twice(earlier)),
                    _ => Ok(()),
                };
            }
        };
        property.check(&value).map_err(|bad| bad.to_string())?;
        match self.setting_lines.insert(index, self.line) {
            Some(earlier) if self.settings.get(index).as_ref() != Some(&value) => return Err(twice(earlier)),
            _ => self.settings.set(index, Some(value)),
        }
        Ok(())
    }

    fn mass_id(&self, in_file: i64) -> Option<Id> {
        self.mass_indices.get(&in_file).map(|&index| self.masses[index].id)
    }

    fn finish(mut self) -> Result<File, Error> {
        let mut springs = Vec::with_capacity(self.springs.len());
        for LooseSpring { line, ends, spring } in std::mem::take(&mut self.springs) {
            match ends.map(|end| self.mass_id(end).ok_or(end)) {
                [Ok(a), Ok(b)] => {
                    self.lines.push(line);
                    springs.push(Spring { id: Id(self.lines.len() as u64), a, b, ..spring });
                }
                [Err(missing), _] | [_, Err(missing)] => {
                    self.warn(line, || {
                        format!("the spring ends on mass {missing}, which is not in the file; it is left out")
                    });
                }
            }
        }

        let mut settings = Settings { auto_step: self.settings.time_step.is_none(), ..Settings::default() };
        self.settings.apply(&mut settings);
        if let Some((line, id)) = self.centre.filter(|&(_, id)| id != -1) {
            settings.centre = self.mass_id(id);
            if settings.centre.is_none() {
                self.warn(line, || {
                    format!("the centre, mass {id}, is not in the file; the middle of the world is used")
                });
            }
        }

        self.warnings.sort_by_key(|warning| warning.line);
        let more = |(line, count)| Warning::new(line, format!("this and other lines have {count} more warnings"));
        self.warnings.extend(self.unshown.map(more));
        let scene = Scene::new(settings, self.masses, springs).map_err(|error| Error::File(error.to_string()))?;
        Ok(File { scene, warnings: self.warnings, lines: self.lines })
    }
}
