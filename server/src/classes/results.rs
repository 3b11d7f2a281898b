//! A class's table of results.

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, ColumnQuantity, Refusal, ResultsTable, TableRow};
use springroom_room::LoadTestResult;

use super::columns::{Column, Columns};
use super::{Class, Person, alias};

const MOST_ROWS: usize = 5000;
/// So that one group cannot fill the table.
const MOST_ROWS_A_ROOM: usize = 500;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub version: u64,
    /// The index of the sheet in use.
    current: usize,
    /// One for each set of columns that has been handed out, so that a new lesson does not wipe the last one's.
    sheets: Vec<Sheet>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Sheet {
    #[serde(flatten)]
    columns: Columns,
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
    /// The sheet in use, for a change to it. This raises the version.
    fn edit_sheet(&mut self) -> &mut Sheet {
        self.version += 1;
        &mut self.sheets[self.current]
    }

    /// Switches to the sheet with the `columns` of a scene. If the scene has none, the sheet in use stays.
    pub fn select_sheet(&mut self, columns: Option<Columns>) {
        if columns.is_none() && !self.sheets.is_empty() {
            return;
        }
        let columns = columns.unwrap_or_default();
        self.sheets.retain(|sheet| !sheet.rows.is_empty());
        self.current = self.sheets.iter().position(|sheet| sheet.columns == columns).unwrap_or(self.sheets.len());
        if self.current == self.sheets.len() {
            self.sheets.push(Sheet { columns, rows: Vec::new() });
        }
        self.version += 1;
    }

    pub fn set_columns(&mut self, columns: Columns) {
        self.edit_sheet().columns = columns;
    }

    pub fn add(&mut self, room: Option<String>, values: Vec<Option<f64>>, measured: bool) -> Result<(), Refusal> {
        let total: usize = self.sheets.iter().map(|sheet| sheet.rows.len()).sum();
        let id = self.version;
        let Sheet { columns, rows } = self.edit_sheet();
        if values.len() != columns.0.len() || values.iter().all(Option::is_none) {
            let count = columns.0.len();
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

    /// The row that records `score`, if the table has a column for the failure load.
    pub fn row_for(&self, score: LoadTestResult) -> Option<Vec<Option<f64>>> {
        let Columns(columns) = &self.sheets[self.current].columns;
        let value = |column: &Column| match column.quantity? {
            ColumnQuantity::FailureLoad => Some(score.load),
            ColumnQuantity::Length => Some(score.length),
            _ => None,
        };
        let has_load = columns.iter().any(|column| column.quantity == Some(ColumnQuantity::FailureLoad));
        has_load.then(|| columns.iter().map(|column| value(column).filter(|value| value.is_finite())).collect())
    }

    /// `room` is that of the pupil who asks, or `None` for the teacher.
    pub fn remove(&mut self, id: u64, room: Option<&String>) -> Result<(), Refusal> {
        let rows = &mut self.edit_sheet().rows;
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
    fn sheet_as_table(&self, Sheet { columns, rows }: &Sheet) -> ResultsTable {
        let mut labels = std::collections::HashMap::new();
        let row = |Row { id, room, values, measured }: &Row| {
            let label = || room.as_ref().map_or_else(|| alias(Person::Teacher), |room| self.label(room));
            let group = labels.entry(room.clone()).or_insert_with(label).clone();
            let values = (0..columns.0.len()).map(|index| values.get(index).copied().flatten()).collect();
            TableRow { id: *id, room: room.clone(), group, values, measured: *measured }
        };
        let columns = columns.0.iter().map(|column| (column.heading.clone(), column.quantity));
        ResultsTable::new(columns, rows.iter().map(row).collect(), self.table.version)
    }

    /// The table in use.
    pub fn results(&self) -> ResultsTable {
        self.sheet_as_table(&self.table.sheets[self.table.current])
    }

    /// Every table that has rows, including those of earlier scenes.
    pub fn all_results(&self) -> impl Iterator<Item = ResultsTable> {
        self.table.sheets.iter().filter(|sheet| !sheet.rows.is_empty()).map(|sheet| self.sheet_as_table(sheet))
    }
}
