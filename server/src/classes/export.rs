//! A class's work as files: its table as CSV, and everything as a zip.

use std::io::{Cursor, Write};

use springroom_protocol::{Code, Refusal, ResultsTable, TableRow, xsp};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Class, Classes};
use crate::formats::csv::{Dialect, as_text};
use crate::runtime::off_thread;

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

/// `text` as part of a file name that is valid on any file system and cannot escape its folder.
fn file_name(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(50).collect::<String>().trim_end().into()
}

struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Archive {
    async fn add(mut self, name: String, bytes: impl FnOnce() -> Vec<u8> + Send + 'static) -> Result<Self, Refusal> {
        off_thread(move || {
            let failed = |error: std::io::Error| Code::Internal.because(format!("cannot make the zip: {error}"));
            self.0.start_file(name, SimpleFileOptions::default()).map_err(|error| failed(error.into()))?;
            self.0.write_all(&bytes()).map_err(failed)?;
            if self.0.get_ref().is_some_and(|written| written.get_ref().len() > LARGEST_ZIP) {
                return Err(
                    Code::Limit.because("the class's work is over 512 MiB even zipped; download it room by room")
                );
            }
            Ok(self)
        })
        .await
    }
}

impl Classes {
    /// Every room's scene, its named versions in a folder beside it, and the tables. A room that cannot be read gives
    /// a note that says why.
    pub async fn export_zip(&self, class: &Class) -> Result<Vec<u8>, Refusal> {
        let mut archive = Archive(ZipWriter::new(Cursor::default()));
        for (number, room) in (1..).zip(&class.rooms) {
            let stem = format!("{number:02} {}", file_name(&class.label(room))).trim_end().to_owned();
            let versions = self.store.versions(room).await?.into_iter();
            let earlier = versions.map(|it| (format!("{stem}/{} {}", it.number, file_name(&it.name)), Some(it.number)));
            for (name, version) in [(stem.clone(), None)].into_iter().chain(earlier).collect::<Vec<_>>() {
                let moment = match version {
                    Some(number) => self.rooms.version(room, number).await,
                    None => async { self.locator.locate(room).await?.present().await }.await,
                };
                archive = match moment {
                    Ok(moment) => archive.add(name + ".xsp", move || xsp::write(&moment.scene).into()).await?,
                    Err(refusal) if refusal.code == Code::Unavailable => return Err(refusal),
                    Err(refusal) => archive.add(name + " is missing.txt", move || refusal.message.into()).await?,
                };
            }
        }
        for (number, table) in (1..).zip(class.all_results().collect::<Vec<_>>()) {
            archive = archive.add(format!("results {number}.csv"), move || csv(&table, Dialect::Comma)).await?;
        }
        let finished =
            archive.0.finish().map_err(|error| Code::Internal.because(format!("cannot make the zip: {error}")));
        Ok(finished?.into_inner())
    }
}
