//! A class's work as files: its table as CSV, and everything as a zip.

use std::io::{Cursor, Write};
use std::sync::Arc;

use serde::Deserialize;
use springroom_protocol::{Code, Refusal, ResultsTable, TableRow, Version, xsp};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use utoipa::IntoParams;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::{Class, Classes, Person, Spreadsheet};
use crate::formats::csv::{Dialect, as_text};
use crate::runtime::{off_thread, unix_millis};

/// A zip is made in memory.
const LARGEST_ZIP: usize = 512 << 20;

pub fn csv(table: &ResultsTable, dialect: Dialect) -> Vec<u8> {
    let headings = ["Group".into()].into_iter().chain(table.columns.iter().map(|heading| as_text(heading))).collect();
    let cells = |row: &TableRow| {
        [as_text(&row.group)].into_iter().chain(row.values.iter().map(|&value| dialect.number(value))).collect()
    };
    // Without the byte order mark, Excel does not read it as UTF-8.
    dialect.write("\u{feff}", [headings].into_iter().chain(table.rows.iter().map(cells)))
}

/// How to write a zip for the computer that will open it.
#[derive(Debug, Clone, Copy, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ZipOptions {
    /// That of the tables.
    #[serde(default)]
    #[param(inline)]
    dialect: Dialect,
    /// How many minutes local time is ahead of UTC. A zip's dates have no time zone.
    #[serde(default)]
    utc_offset: i16,
}

/// `text` as part of a file name that is valid on any file system and cannot escape its folder.
fn file_name(text: &str) -> String {
    // Many scripts write vowels as marks, and spell with the two joiners.
    let is_in_word = |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '\u{200c}' | '\u{200d}');
    let words = text.split(|c| !is_in_word(c)).filter(|word| word.chars().any(char::is_alphanumeric));
    words.collect::<Vec<_>>().join(" ").nfc().take(50).collect::<String>().trim_end().into()
}

/// The calendar date that is `seconds` after the start of 1970, if a zip can hold it.
fn zip_date(seconds: i64) -> Option<DateTime> {
    const DAY: i64 = 24 * 60 * 60;
    let mut day = seconds / DAY;
    let (year, month) =
        (1970..=2107).flat_map(|year| (1..=12).map(move |month| (year, month))).find(|&(year, month)| {
            let length = match month {
                2 => 28 + i64::from(year % 4 == 0 && year != 2100),
                4 | 6 | 9 | 11 => 30,
                _ => 31,
            };
            let is_over = day >= length;
            day -= if is_over { length } else { 0 };
            !is_over
        })?;
    let [hour, minute, second] = [seconds % DAY / 3600, seconds / 60 % 60, seconds % 60].map(|part| part as u8);
    DateTime::from_date_and_time(year, month, day as u8 + 1, hour, minute, second).ok()
}

struct Archive {
    writer: ZipWriter<Cursor<Vec<u8>>>,
    /// In minutes.
    utc_offset: i16,
}

impl Archive {
    /// `date` is in milliseconds since 1970.
    async fn add(
        mut self,
        name: String,
        date: i64,
        bytes: impl FnOnce() -> Vec<u8> + Send + 'static,
    ) -> Result<Self, Refusal> {
        off_thread(move || {
            let failed = |error: std::io::Error| Code::Internal.because(format!("cannot make the zip: {error}"));
            let date = zip_date(date / 1000 + i64::from(self.utc_offset) * 60).unwrap_or_default();
            let options = SimpleFileOptions::default().last_modified_time(date);
            self.writer.start_file(name, options).map_err(|error| failed(error.into()))?;
            self.writer.write_all(&bytes()).map_err(failed)?;
            if self.writer.get_ref().is_some_and(|written| written.get_ref().len() > LARGEST_ZIP) {
                return Err(
                    Code::Limit.because("the class's work is over 512 MiB even zipped; download it room by room")
                );
            }
            Ok(self)
        })
        .await
    }
}

/// The files of the room with `number`: its scene, and then its named versions. Each is named after those who were in
/// the room since the version before, even while names are hidden.
fn files_of<'a>(class: &Class, number: usize, versions: &'a [Version]) -> Vec<(String, Option<&'a Version>)> {
    let room = &class.rooms[number - 1];
    let stem = |dates| {
        let label = class.group_label(room, &class.group_during(room, dates), false);
        format!("{number:02} {}", file_name(&label)).trim_end().to_owned()
    };
    let mut files = Vec::new();
    let mut from = i64::MIN;
    for version in versions {
        let name = format!("{}/{} {}", stem(from..=version.date), version.number, file_name(&version.name));
        files.push((name, Some(version)));
        from = version.date;
    }
    files.insert(0, (stem(from..=i64::MAX), None));
    files
}

impl Classes {
    /// Adds the work of the room with `number` on each of the lesson's scenes that it has had.
    async fn add_pages(
        &self,
        mut archive: Archive,
        class: &Class,
        number: usize,
        now: i64,
    ) -> Result<Archive, Refusal> {
        let (room, (folder, _)) = (&class.rooms[number - 1], files_of(class, number, &[]).swap_remove(0));
        let pages = class.lesson().into_iter().flat_map(|lesson| lesson.pages.iter().enumerate());
        for (index, page) in pages.filter(|(index, page)| *index == 0 || page.has_scene).collect::<Vec<_>>() {
            let name = format!("{folder}/page {:02} {}", index + 1, file_name(&page.title)).trim_end().to_owned();
            archive = match self.work_on(class, room, index).await {
                Ok(None) => archive,
                Ok(Some(scene)) => archive.add(name + ".xsp", now, move || xsp::write(&scene).into()).await?,
                Err(refusal) if refusal.code == Code::Unavailable => return Err(refusal),
                Err(refusal) => archive.add(name + " is missing.txt", now, move || refusal.message.into()).await?,
            };
        }
        Ok(archive)
    }

    /// Every room's scene, its named versions in a folder beside it, the tables, and the lesson with its answers. A room
    /// that cannot be read gives a note that says why.
    pub async fn export_zip(&self, class: &Arc<Class>, options: ZipOptions) -> Result<Vec<u8>, Refusal> {
        let ZipOptions { dialect, utc_offset } = options;
        let now = unix_millis();
        let mut archive = Archive { writer: ZipWriter::new(Cursor::default()), utc_offset };
        for (number, room) in (1..).zip(&class.rooms) {
            let versions = self.store.versions(room).await?;
            for (name, version) in files_of(class, number, &versions) {
                let date = version.map_or(now, |version| version.date);
                let scene = match version {
                    Some(version) => self.rooms.version(room, version.number).await.map(|moment| moment.scene),
                    None => async { self.locator.locate(room).await?.latest_scene().await }.await,
                };
                archive = match scene {
                    Ok(scene) => archive.add(name + ".xsp", date, move || xsp::write(&scene).into()).await?,
                    Err(refusal) if refusal.code == Code::Unavailable => return Err(refusal),
                    Err(refusal) => archive.add(name + " is missing.txt", date, move || refusal.message.into()).await?,
                };
            }
            archive = self.add_pages(archive, class, number, now).await?;
        }
        for (number, table) in (1..).zip(class.all_results().collect::<Vec<_>>()) {
            archive = archive.add(format!("results {number}.csv"), now, move || csv(&table, dialect)).await?;
        }
        if class.lesson().is_some() {
            for sheet in [Spreadsheet::Answers, Spreadsheet::Gradebook] {
                let bytes = self.spreadsheet(class.clone(), Person::Teacher, sheet, dialect).await?;
                archive = archive.add(format!("{}.csv", sheet.title()), now, || bytes).await?;
            }
            let lesson = self.whole_lesson(class).await?;
            let json = move || serde_json::to_vec(&lesson).expect("a lesson is plain JSON");
            archive = archive.add("lesson.json".into(), now, json).await?;
        }
        let finished =
            archive.writer.finish().map_err(|error| Code::Internal.because(format!("cannot make the zip: {error}")));
        Ok(finished?.into_inner())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_keeps_every_letter_and_mark_and_nothing_else() {
        for name in ["लक्ष्मी", "น้ำฝน", "Ọ̀ṣun", "علی\u{200c}رضا"] {
            assert_eq!(file_name(name), name);
        }
        assert_eq!(file_name("Zoe\u{308}"), "Zoë");
        assert_eq!(file_name("../a\\b:\u{202e}c ❤\u{fe0f}."), "a b c");
    }

    #[test]
    fn dates_follow_the_calendar() {
        let parts = |seconds| {
            zip_date(seconds).map(|it| (it.year(), it.month(), it.day(), it.hour(), it.minute(), it.second()))
        };
        assert_eq!(parts(951_868_798), Some((2000, 2, 29, 23, 59, 58)));
        assert_eq!(parts(1_735_689_600), Some((2025, 1, 1, 0, 0, 0)));
        assert_eq!(parts(4_107_542_400), Some((2100, 3, 1, 0, 0, 0)));
        assert_eq!([0, i64::MAX].map(parts), [None, None]);
    }
}
