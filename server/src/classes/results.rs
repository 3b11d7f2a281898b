//! A class's tables of results: one for each set of columns that has been handed out, and one for each of a
//! lesson's scenes that states columns. Where a function takes a `page`, it is `None` outside a lesson.

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, ColumnQuantity, Refusal, ResultsTable, TableRow, TableSummary};
use springroom_room::LoadTestResult;

use super::columns::{Column, Columns};
use super::stored_rows::StoredRows;
use super::{Class, Person, alias};

const MOST_ROWS: usize = 5000;
/// So that one group cannot fill the table.
const MOST_ROWS_A_ROOM: usize = 500;
/// Two load tests whose results differ by no more than this share are of the same structure.
const SAME_RESULT: f64 = 1e-4;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Results {
    /// The index of the table in use outside a lesson.
    current: usize,
    /// The earlier ones are kept, so that a new lesson does not wipe the last one's results.
    tables: Vec<Table>,
    pub rows: StoredRows<Row>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Table {
    /// Rises from 1 within a class.
    number: u32,
    /// That of the scene that was last handed out for it.
    title: String,
    /// In a lesson, the page from which it is in use. The last table for a page replaces the others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    page: Option<usize>,
    #[serde(flatten)]
    columns: Columns,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    table: u32,
    /// `None` for the teacher's own.
    room: Option<String>,
    /// Who was in the room when the row was added. It is empty if they were too many to name.
    pupils: Vec<u32>,
    values: Vec<Option<f64>>,
    measured: bool,
}

/// Which rows of which table to give.
#[derive(Debug, Clone, Copy, Default)]
pub struct Selection {
    /// `None` for the table in use.
    pub table: Option<u32>,
    /// The version that the reader has.
    pub since: Option<u64>,
    /// Only the rows of this person's own room.
    pub own: Option<Person>,
    /// The reader's page, which decides the table in use.
    pub page: Option<usize>,
    /// Whether the reader may know of the pages that are not open yet.
    pub is_teacher: bool,
}

/// The results as the first release stored them, inside their class.
#[derive(Debug, Clone, Deserialize)]
pub struct LegacyResults {
    version: u64,
    current: usize,
    sheets: Vec<LegacyTable>,
}

#[derive(Debug, Clone, Deserialize)]
struct LegacyTable {
    #[serde(flatten)]
    columns: Columns,
    rows: Vec<LegacyRow>,
}

#[derive(Debug, Clone, Deserialize)]
struct LegacyRow {
    id: u64,
    room: Option<String>,
    values: Vec<Option<f64>>,
    measured: bool,
}

impl Default for Results {
    fn default() -> Self {
        Self { current: 0, tables: Vec::new(), rows: StoredRows::new(0, []) }
    }
}

impl Results {
    /// The first release did not record who added a row, so each goes to those who are in its room now.
    pub fn from_legacy(LegacyResults { version, current, sheets }: LegacyResults, class: &Class) -> Self {
        let mut tables = Vec::new();
        let mut all_rows = Vec::new();
        for (number, LegacyTable { columns, rows }) in (1..).zip(sheets) {
            let title = if tables.len() == current { class.title.clone() } else { String::new() };
            tables.push(Table { number, title, page: None, columns });
            all_rows.extend(rows.into_iter().map(|LegacyRow { id, room, values, measured }| {
                let pupils = room.as_ref().map(|room| class.group_in(room)).unwrap_or_default();
                (id, Row { table: number, room, pupils, values, measured })
            }));
        }
        Self { current, tables, rows: StoredRows::new(version, all_rows) }
    }

    /// Rises whenever any of the tables changes.
    pub fn version(&self) -> u64 {
        self.rows.version()
    }

    fn in_use(&self) -> &Table {
        &self.tables[self.current]
    }

    /// The table of the last scene up to `page` that states columns, or else the lesson's first.
    fn in_use_on(&self, page: Option<usize>) -> &Table {
        let first = self.tables.iter().filter_map(|table| table.page).min();
        let page = page.zip(first).map(|(page, first)| page.max(first));
        let reached = self.tables.iter().filter(|table| table.page.is_some() && table.page <= page);
        reached.max_by_key(|table| (table.page, table.number)).unwrap_or_else(|| self.in_use())
    }

    /// Whether two pages of a lesson have the same table.
    pub fn is_shared_by(&self, one: usize, other: usize) -> bool {
        self.in_use_on(Some(one)).number == self.in_use_on(Some(other)).number
    }

    /// The page of a lesson's table.
    pub fn page_of(&self, number: Option<u32>) -> Option<usize> {
        self.tables.iter().find(|table| Some(table.number) == number)?.page
    }

    fn next_number(&self) -> u32 {
        self.tables.last().map_or(1, |last| last.number + 1)
    }

    pub fn add_lesson_table(&mut self, page: usize, title: &str, columns: Columns) {
        self.tables.push(Table { number: self.next_number(), title: title.into(), page: Some(page), columns });
        self.rows.invalidate();
    }

    /// As [`Self::start_afresh`], for the table of a lesson's `page`.
    pub fn start_afresh_on(&mut self, page: usize) {
        let table = self.in_use_on(Some(page));
        if self.rows_of(table).next().is_some() {
            self.tables.push(Table { number: self.next_number(), ..table.clone() });
            self.rows.invalidate();
        }
    }

    /// For a lesson that is being set aside. Returns whether the table now in use is that of its first page.
    pub fn leave_lesson(&mut self) -> bool {
        let number = self.in_use_on(Some(0)).number;
        self.current = self.tables.partition_point(|table| table.number < number);
        self.rows.invalidate();
        self.in_use().takes_hand_outs()
    }

    fn rows_of(&self, table: &Table) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.table == table.number)
    }

    /// Switches to the table with the `columns` of a scene. If the scene has none, the table in use stays.
    pub fn select_table(&mut self, columns: Option<Columns>, title: &str) {
        if columns.is_none() && self.tables.get(self.current).is_some_and(Table::takes_hand_outs) {
            return;
        }
        let columns = columns.unwrap_or_default();
        let in_use = self.tables.get(self.current).into_iter();
        let is_same = |table: &&Table| table.takes_hand_outs() && table.columns.are_same(&columns);
        let same = in_use.chain(self.tables.iter().rev()).find(is_same);
        let number = same.map_or_else(|| self.next_number(), |table| table.number);
        let page = same.and_then(|table| table.page);
        let is_needed = |table: &Table| table.page.is_some() || self.rows_of(table).next().is_some();
        let others = self.tables.iter().filter(|table| table.number != number && is_needed(table));
        self.tables = others.cloned().collect();
        self.current = self.tables.partition_point(|table| table.number < number);
        self.tables.insert(self.current, Table { number, title: title.into(), page, columns });
        self.rows.invalidate();
    }

    pub fn number_in_use(&self) -> u32 {
        self.tables.get(self.current).map_or(0, |table| table.number)
    }

    pub fn numbers_not_in_use(&self) -> Vec<u32> {
        self.tables.iter().map(|table| table.number).filter(|&number| number != self.number_in_use()).collect()
    }

    /// Whether the table in use has any rows.
    pub fn has_rows(&self) -> bool {
        self.rows_of(self.in_use()).next().is_some()
    }

    /// Whether any table that is in use in a lesson has rows.
    pub fn has_lesson_rows(&self) -> bool {
        let in_use = self.tables.iter().filter(|it| it.page.is_some() && self.in_use_on(it.page).number == it.number);
        in_use.flat_map(|table| self.rows_of(table)).next().is_some()
    }

    /// Moves on to an empty table with the same columns, unless the one in use is empty and no lesson needs it.
    pub fn start_afresh(&mut self, title: &str) {
        if self.has_rows() || self.in_use().page.is_some() {
            self.tables.push(Table {
                number: self.next_number(),
                title: title.into(),
                page: None,
                ..self.in_use().clone()
            });
            self.current = self.tables.len() - 1;
            self.rows.invalidate();
        }
    }

    pub fn set_columns(&mut self, page: Option<usize>, columns: Columns) {
        let number = self.in_use_on(page).number;
        let index = self.tables.partition_point(|table| table.number < number);
        self.tables[index].columns = columns;
        self.rows.invalidate();
    }

    /// Refuses a change that was meant for another table than the one in use.
    pub fn check_in_use(&self, page: Option<usize>, number: Option<u32>) -> Result<(), Refusal> {
        if number.is_some_and(|number| number != self.in_use_on(page).number) {
            return Err(Code::Conflict.because("the class has moved on to another table"));
        }
        Ok(())
    }

    /// The row that records `score`, if the table has a column for the failure load and `room` does not have that
    /// result there already.
    pub fn row_for(&self, page: Option<usize>, room: &str, score: LoadTestResult) -> Option<Vec<Option<f64>>> {
        let table = self.in_use_on(page);
        let Columns(columns) = &table.columns;
        let value = |column: &Column| match column.quantity? {
            ColumnQuantity::FailureLoad => column.convert(score.load, score.is_in_si),
            ColumnQuantity::Length => column.convert(score.length, score.is_in_si),
            _ => None,
        };
        let values: Vec<_> = columns.iter().map(value).collect();
        let is_load = |column: &Column| column.quantity == Some(ColumnQuantity::FailureLoad);
        let has_load = columns.iter().zip(&values).any(|(column, value)| is_load(column) && value.is_some());
        let is_repeated = |row: &Row| {
            let is_same = |(index, new): (usize, &Option<f64>)| {
                new.is_none_or(|new| row.value(index).is_some_and(|old| (new - old).abs() <= SAME_RESULT * old.abs()))
            };
            row.measured && row.room.as_deref() == Some(room) && values.iter().enumerate().all(is_same)
        };
        (has_load && !self.rows_of(table).any(is_repeated)).then_some(values)
    }

    /// `room` is that of the pupil who asks, or `None` for the teacher.
    pub fn remove(&mut self, page: Option<usize>, id: u64, room: Option<&String>) -> Result<(), Refusal> {
        let row = self.rows.get(id).ok_or_else(|| Code::NotFound.because(format!("the table has no row {id}")))?;
        if room.is_some() && (row.room.as_ref() != room || row.measured) {
            return Err(Code::Forbidden.because("you can take out only the rows that your group typed in"));
        }
        if room.is_some() && row.table != self.in_use_on(page).number {
            return Err(Code::Forbidden.because("only the teacher can change an earlier table"));
        }
        self.rows.remove(id);
        Ok(())
    }

    /// The tables for someone on `page`, without the empty ones of pages after `last`, whose titles and columns would
    /// tell what is to come.
    fn up_to(&self, page: Option<usize>, last: usize) -> impl Iterator<Item = &Table> {
        let in_use = self.in_use_on(page).number;
        self.tables.iter().filter(move |table| {
            table.page <= Some(last) || table.number == in_use || self.rows_of(table).next().is_some()
        })
    }

    /// The table with `number`, or the one in use.
    fn find(&self, page: Option<usize>, last: usize, number: Option<u32>) -> Result<&Table, Refusal> {
        let Some(number) = number else { return Ok(self.in_use_on(page)) };
        let found = self.up_to(page, last).find(|table| table.number == number);
        found.ok_or_else(|| Code::NotFound.because(format!("the class has no table {number}")))
    }

    fn summaries(&self, page: Option<usize>, last: usize) -> Vec<TableSummary> {
        let in_use = self.in_use_on(page).number;
        let summary = |Table { number, title, page, columns }: &Table| {
            let mut summary = TableSummary::new(*number, title.clone(), columns.headings(), *number == in_use);
            summary.page = *page;
            summary
        };
        self.up_to(page, last).map(summary).collect()
    }
}

impl Table {
    /// A class that starts from a gallery scene has its lesson too, and handing that scene out again brings its table
    /// back. So the table of a lesson's first page is treated like that of a hand-out.
    fn takes_hand_outs(&self) -> bool {
        self.page.is_none_or(|page| page == 0)
    }
}

impl Row {
    /// Rows keep their values by position when the columns change.
    fn value(&self, column: usize) -> Option<f64> {
        self.values.get(column).copied().flatten()
    }
}

impl Class {
    /// Adds a row to the table in use, from `room` or else from the teacher.
    pub fn add_row(
        &mut self,
        page: Option<usize>,
        room: Option<String>,
        values: Vec<Option<f64>>,
        measured: bool,
    ) -> Result<(), Refusal> {
        let table = self.table.in_use_on(page);
        let count = table.columns.0.len();
        if values.len() != count || values.iter().all(Option::is_none) {
            return Err(
                Code::BadValue.because(format!("a row needs {count} values, of which one at least is a number"))
            );
        }
        let from_room = self.table.rows_of(table).filter(|row| row.room == room).count();
        if self.table.rows.len() >= MOST_ROWS || from_room >= MOST_ROWS_A_ROOM {
            let limit = format!("{MOST_ROWS} rows in all, and {MOST_ROWS_A_ROOM} each from one group");
            return Err(Code::Limit.because(format!("a class's tables hold at most {limit}; take some out")));
        }
        let pupils = room.as_ref().map(|room| self.group_in(room)).unwrap_or_default();
        self.table.rows.add(Row { table: table.number, room, pupils, values, measured });
        Ok(())
    }

    /// Tells those who read the answers that names are shown differently, and those of the tables if any row has one.
    pub fn relabel_rows(&mut self) {
        self.names_version += 1;
        if self.table.rows.iter().any(|row| !row.pupils.is_empty()) {
            self.table.rows.invalidate();
        }
    }

    fn table_with<'a>(
        &self,
        table: &Table,
        rows: impl Iterator<Item = (u64, &'a Row)>,
        hide_names: bool,
    ) -> ResultsTable {
        let Columns(columns) = &table.columns;
        let shown = |(id, row): (u64, &Row)| TableRow {
            id,
            room: row.room.clone(),
            group: match &row.room {
                Some(room) => self.group_label(room, &row.pupils, hide_names),
                None => alias(Person::Teacher),
            },
            values: (0..columns.len()).map(|column| row.value(column)).collect(),
            measured: row.measured,
        };
        let rows = rows.filter(|(_, row)| row.table == table.number).map(shown).collect();
        let headings = columns.iter().map(|column| (column.heading.clone(), column.quantity));
        let mut results = ResultsTable::new(headings, rows, self.table.version());
        results.number = table.number;
        results.conversions = columns.iter().map(|column| column.conversion).collect();
        results
    }

    fn last_page_for(&self, selection: Selection) -> usize {
        if selection.is_teacher { usize::MAX } else { self.last_open_page() }
    }

    pub fn check_table_exists(&self, selection: Selection) -> Result<(), Refusal> {
        self.table.find(selection.page, self.last_page_for(selection), selection.table).map(drop)
    }

    pub fn results(&self, selection: Selection) -> Result<ResultsTable, Refusal> {
        let (Selection { table, since, own, page, .. }, last) = (selection, self.last_page_for(selection));
        let Results { rows, .. } = &self.table;
        let since = since.filter(|&since| rows.can_catch_up(since));
        let room = own.map(|person| self.home(person)).transpose()?;
        let added = rows.added_since(since.unwrap_or(0));
        let added = added.filter(|(_, row)| room.is_none_or(|room| row.room.as_ref() == room));
        let mut results = self.table_with(self.table.find(page, last, table)?, added, self.rules.hide_names);
        results.since = since;
        match since {
            Some(since) => results.removed = rows.removed_since(since).collect(),
            None => results.tables = self.table.summaries(page, last),
        }
        Ok(results)
    }

    /// Every table that has rows, for the teacher's records: with names, even while they are hidden.
    pub fn all_results(&self) -> impl Iterator<Item = ResultsTable> {
        let tables =
            self.table.tables.iter().map(|table| self.table_with(table, self.table.rows.added_since(0), false));
        tables.filter(|table| !table.rows.is_empty())
    }
}
