//! A class's table of results.

use serde::{Deserialize, Serialize};
use springroom_protocol::{ClassTable, Code, Refusal, TableRow, one_line};

use super::Class;
use super::scoring::Score;

const MOST_COLUMNS: usize = 12;
const LONGEST_HEADING: usize = 60;
const MOST_ROWS: usize = 5000;
/// So that one group cannot fill the table.
const MOST_ROWS_A_ROOM: usize = 500;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub version: u64,
    /// The index of the sheet in use.
    current: usize,
    /// One for each set of headings that has been handed out, so that a new lesson does not wipe the last one's.
    sheets: Vec<Sheet>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Sheet {
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Row {
    id: u64,
    room: Option<String>,
    values: Vec<Option<f64>>,
    measured: bool,
}

impl Results {
    fn sheet(&mut self) -> &mut Sheet {
        self.version += 1;
        &mut self.sheets[self.current]
    }

    /// Switches to the sheet with a scene's `headings`, which are separated by semicolons.
    pub fn select_sheet(&mut self, headings: &str) {
        let tidy = |heading| one_line(heading).chars().take(LONGEST_HEADING).collect::<String>();
        let mut columns: Vec<_> =
            headings.split(';').map(tidy).filter(|it| !it.is_empty()).take(MOST_COLUMNS).collect();
        match (columns.is_empty(), self.sheets.is_empty()) {
            (true, false) => return,
            (true, true) => columns = vec!["x".into(), "y".into()],
            _ => {}
        }
        self.sheets.retain(|sheet| !sheet.rows.is_empty());
        self.current = self.sheets.iter().position(|sheet| sheet.columns == columns).unwrap_or(self.sheets.len());
        self.sheets.extend((self.current == self.sheets.len()).then(|| Sheet { columns, rows: Vec::new() }));
        self.version += 1;
    }

    pub fn set_columns(&mut self, columns: &[String]) -> Result<(), Refusal> {
        let columns: Vec<_> = columns.iter().map(|heading| one_line(heading)).collect();
        let fits = |heading: &String| (1..=LONGEST_HEADING).contains(&heading.chars().count());
        if !(1..=MOST_COLUMNS).contains(&columns.len()) || !columns.iter().all(fits) {
            let rule = format!("1 to {MOST_COLUMNS} columns, with headings of 1 to {LONGEST_HEADING} characters");
            return Err(Code::BadValue.because(format!("a table has {rule}")));
        }
        self.sheet().columns = columns;
        Ok(())
    }

    pub fn add(&mut self, room: Option<String>, values: Vec<Option<f64>>, measured: bool) -> Result<(), Refusal> {
        let total: usize = self.sheets.iter().map(|sheet| sheet.rows.len()).sum();
        let id = self.version;
        let Sheet { columns, rows } = self.sheet();
        if values.len() != columns.len() || values.iter().all(Option::is_none) {
            let count = columns.len();
            return Err(
                Code::BadValue.because(format!("a row needs {count} values, of which one at least is a number"))
            );
        }
        if total >= MOST_ROWS || rows.iter().filter(|row| row.room == room).count() >= MOST_ROWS_A_ROOM {
            let limit = format!("{MOST_ROWS} rows, and {MOST_ROWS_A_ROOM} from one group");
            return Err(Code::Limit.because(format!("a class's table holds at most {limit}; take some out")));
        }
        rows.push(Row { id, room, values, measured });
        Ok(())
    }

    /// The row that `failure` makes, if the table has a column for it.
    pub fn row_for(&self, score: &Score) -> Option<Vec<Option<f64>>> {
        let columns = &self.sheets[self.current].columns;
        let is = |heading: &String, name| heading.to_lowercase().starts_with(name);
        let value = |heading| {
            let load = is(heading, "failure load").then_some(score.failure_load);
            load.or(is(heading, "length").then_some(score.length)).filter(|value| value.is_finite())
        };
        columns.iter().any(|heading| is(heading, "failure load")).then(|| columns.iter().map(value).collect())
    }

    /// `room` is that of the pupil who asks, or `None` for the teacher.
    pub fn remove(&mut self, id: u64, room: Option<&String>) -> Result<(), Refusal> {
        let rows = &mut self.sheet().rows;
        let index = rows.iter().position(|row| row.id == id);
        let index = index.ok_or_else(|| Code::NotFound.because(format!("the table has no row {id}")))?;
        if room.is_some() && (rows[index].room.as_ref() != room || rows[index].measured) {
            return Err(Code::Forbidden.because("you can take out only the rows that your group typed in"));
        }
        rows.remove(index);
        Ok(())
    }
}

impl Class {
    fn sheet_as_table(&self, Sheet { columns, rows }: &Sheet) -> ClassTable {
        let mut labels = std::collections::HashMap::new();
        let row = |Row { id, room, values, measured }: &Row| {
            let label = || room.as_ref().map_or_else(|| "Teacher".into(), |room| self.label(room));
            let group = labels.entry(room.clone()).or_insert_with(label).clone();
            let values = (0..columns.len()).map(|index| values.get(index).copied().flatten()).collect();
            TableRow { id: *id, room: room.clone(), group, values, measured: *measured }
        };
        ClassTable { columns: columns.clone(), rows: rows.iter().map(row).collect(), version: self.table.version }
    }

    /// The table in use.
    pub fn results(&self) -> ClassTable {
        self.sheet_as_table(&self.table.sheets[self.table.current])
    }

    /// Every table that has rows, including those of earlier scenes.
    pub fn all_results(&self) -> impl Iterator<Item = ClassTable> {
        self.table.sheets.iter().filter(|sheet| !sheet.rows.is_empty()).map(|sheet| self.sheet_as_table(sheet))
    }
}
