//! Writing CSV that spreadsheets read correctly in any locale.

use serde::Deserialize;
use utoipa::ToSchema;

/// Which spreadsheets a CSV file is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Dialect {
    /// Commas between cells, and decimal points.
    #[default]
    Comma,
    /// Semicolons between cells, and decimal commas.
    Semicolon,
}

impl Dialect {
    /// Formats a number so that it parses back to the same bits.
    pub fn number(self, value: Option<f64>) -> String {
        let text = value.map_or_else(String::new, |value| format!("{value:?}"));
        if self == Self::Comma { text } else { text.replace('.', ",") }
    }

    /// Writes the prefix `start` and then the rows, which must all have the same length.
    pub fn write(self, start: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(if self == Self::Comma { b',' } else { b';' }).terminator(csv::Terminator::CRLF);
        let mut writer = builder.from_writer(Vec::from(start));
        for cells in rows {
            writer.write_record(cells).expect("the rows are equally long");
        }
        writer.into_inner().expect("a vector takes any bytes")
    }
}

/// Guards against formula injection: a spreadsheet evaluates a cell that starts with one of these characters, unless an
/// apostrophe comes first.
pub fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.into() }
}
