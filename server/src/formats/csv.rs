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

/// Guards against formula injection, as the client's `ui/csv.js` does. An apostrophe goes wherever a spreadsheet would
/// start a formula: at the start of the cell, and after anything that one which expects another dialect would take for
/// the end of a cell.
pub fn as_text(text: &str) -> String {
    // From the end, so that a long run of spaces is passed only once.
    let (mut reversed, mut formula_follows) = (Vec::new(), false);
    for character in text.chars().rev() {
        if formula_follows && ",;\t\r\n".contains(character) {
            reversed.push('\'');
        }
        let is_skipped = character.is_whitespace() || matches!(character, '"' | '\u{feff}');
        formula_follows = "=+-@＝＋－＠".contains(character) || (formula_follows && is_skipped);
        reversed.push(character);
    }
    reversed.extend(formula_follows.then_some('\''));
    reversed.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_starts_a_formula_in_either_dialect() {
        for (text, guarded) in [
            ("=1+1", "'=1+1"),
            ("x;=1+1;", "x;'=1+1;"),
            ("x, \"@a", "x,' \"@a"),
            (" ＋1", "' ＋1"),
            ("\t-1", "'\t'-1"),
            ("a\n=b", "a\n'=b"),
            ("Anne-Marie, Zoë; x = 1", "Anne-Marie, Zoë; x = 1"),
        ] {
            assert_eq!(super::as_text(text), guarded);
        }
    }
}
