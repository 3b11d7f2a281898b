//! Classes: a teacher, pupils who join by a code, and their rooms.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::member::given;
use crate::xsp::Warning;
use crate::{LessonStatus, Member, Role};

/// The answer to `POST /classes`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NewClass {
    pub id: String,
    /// What pupils join by.
    pub code: String,
    /// The teacher's. It is also a host key to each of the class's rooms.
    pub key: String,
    /// Opens the dashboard.
    pub url: String,
    pub warnings: Vec<Warning>,
}

/// The body of `POST /classes/join`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Joining {
    /// Capitals, spaces and hyphens do not matter.
    pub code: String,
    pub name: String,
    /// The key from an earlier answer, to come back to the same place.
    pub key: Option<String>,
}

/// Where a pupil belongs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    /// The id of the class.
    pub class: String,
    /// The id of the pupil's room.
    pub room: String,
    /// The pupil's own, for that room and for the class's table.
    pub key: String,
    /// It has a number added if someone else in the class has the same.
    pub name: String,
    /// Opens the room.
    pub url: String,
}

/// The rules that the teacher has set.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rules {
    /// What pupils may do in their room: watch (`view`), drag and run (`play`), or build (`edit`).
    pub rights: Role,
    /// How many pupils who join from now on share a room. With 0, they all do.
    pub group_size: usize,
    /// Whether new pupils can join.
    pub open: bool,
    /// Freezing pauses every room, and pupils can only watch until it ends.
    pub frozen: bool,
    /// Whether pupils go by numbers.
    pub hide_names: bool,
    /// The room that every pupil is to watch.
    pub showing: Option<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { rights: Role::Edit, group_size: 1, open: true, frozen: false, hide_names: false, showing: None }
    }
}

/// The body of `PATCH /classes/{id}`. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct RulesPatch {
    pub rights: Option<Role>,
    pub group_size: Option<usize>,
    pub open: Option<bool>,
    pub frozen: Option<bool>,
    pub hide_names: Option<bool>,
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub showing: Option<Option<String>>,
}

/// A class as its teacher sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClassDetails {
    pub id: String,
    pub code: String,
    /// That of the scene last handed out, or of the lesson that is running.
    pub title: String,
    /// Opens the page for joining, with the code filled in.
    pub join_url: String,
    /// The QR code of `join_url`, as for a share link.
    pub qr: Vec<String>,
    /// Whether other devices can use `join_url`.
    pub reachable: bool,
    pub rules: Rules,
    pub pupils: Vec<PupilDetails>,
    pub rooms: Vec<ClassRoom>,
    /// The hidden values of the scene last handed out, or of all the scenes of the lesson that is running.
    pub hidden: Vec<HiddenValue>,
    /// Rises whenever the table changes.
    pub table_version: u64,
}

/// A class's details, and how far its rooms have followed them. The teacher's routes answer with this.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ClassReport {
    #[serde(flatten)]
    pub details: ClassDetails,
    /// The rooms that are not yet known to have the latest hand-out, hidden values, reveal, freeze or pace.
    pub waiting: Vec<WaitingRoom>,
    /// Whether the hidden values are still those that the scene came with.
    pub hidden_are_original: bool,
    /// Whether the table in use has any rows.
    pub has_results: bool,
    /// What the teacher calls the class. It may be empty.
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub lesson: Option<LessonStatus>,
    /// Whether the class is for trying a lesson out, so that the server will delete it.
    #[serde(default)]
    pub trial: bool,
}

impl ClassReport {
    pub fn new(details: ClassDetails) -> Self {
        Self {
            details,
            waiting: Vec::new(),
            hidden_are_original: false,
            has_results: false,
            name: String::new(),
            lesson: None,
            trial: false,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WaitingRoom {
    pub id: String,
    /// Why the last try failed, or null if it has not. The server tries again.
    pub trouble: Option<String>,
}

impl WaitingRoom {
    pub fn new(id: String, trouble: Option<String>) -> Self {
        Self { id, trouble }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PupilDetails {
    /// Rises from 1 within a class.
    pub id: u32,
    /// "Pupil" and the id, while names are hidden.
    pub name: String,
    pub room: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClassRoom {
    pub id: String,
    /// Its pupils' names, or "Room" and a number.
    pub label: String,
}

/// One item in the answer to `GET /classes/{id}/rooms`: a room as it is now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Glance {
    pub id: String,
    /// Who is connected.
    pub members: Vec<Member>,
    pub running: bool,
    /// An SVG picture. Null for a room that cannot be loaded.
    pub thumbnail: Option<String>,
}

/// A [`Glance`], and whether it is up to date.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GlanceReport {
    #[serde(flatten)]
    pub glance: Glance,
    /// The room was too busy to answer. The rest is then from when it last did, or blank.
    pub busy: bool,
    /// The page of the class's lesson that the room is on, if it is on one.
    #[serde(default)]
    pub page: Option<usize>,
}

impl GlanceReport {
    pub fn new(glance: Glance, busy: bool) -> Self {
        Self { glance, busy, page: None }
    }
}

/// The body of `PATCH /classes/{id}/pupils/{pupil}`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
pub struct PupilPatch {
    pub name: Option<String>,
    /// The room to move to, or null for a new one.
    #[serde(deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub room: Option<Option<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HiddenValue {
    /// The name of the property.
    pub property: String,
    /// As in "Hidden stiffness 1".
    pub label: String,
    /// In the scene's own units. Null if each room has drawn its own.
    pub value: Option<f64>,
    /// The `scale` of the scene that was handed out, for showing the value in SI units.
    pub scale: Option<f64>,
}

/// The body of `POST /classes/{id}/hidden`. An `index` counts from 0 in the class's `hidden`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum HiddenChange {
    Set {
        index: usize,
        value: f64,
    },
    /// Draws a value at random, to three significant figures: one for the class, or one for each room.
    Draw {
        index: usize,
        min: f64,
        max: f64,
        #[serde(default)]
        each_room: bool,
    },
    /// Tells the pupils every hidden value.
    Reveal,
}

/// What someone in one of a class's rooms is told of the class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClassNews {
    pub id: String,
    pub rules: Rules,
    /// The receiver's own room. Null for the teacher.
    pub home: Option<String>,
    /// The label of the room that the receiver is in.
    pub label: String,
    /// Rises whenever the table changes.
    pub table_version: u64,
}

/// What a column of a class's table holds, which decides what is filled into it. If the scene has a scale, values are
/// in the unit that the heading states, or else in SI units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColumnQuantity {
    /// The period of the oscillation on the graph.
    Period,
    /// One over that period.
    Frequency,
    /// The amplitude of that oscillation, when the graph shows a length.
    Amplitude,
    /// The time in which that amplitude halves.
    HalfLife,
    /// The `mass` of the graphed mass.
    Mass,
    /// The `stiffness` of its spring.
    Stiffness,
    /// The `damping` of its spring.
    Damping,
    /// The `sine_frequency` of the mass that drives it.
    DriveFrequency,
    /// The `sine_x` of that driver.
    DriveAmplitude,
    /// The `sine_y` of that driver.
    DriveHeight,
    /// The load at which a structure failed. The server adds a row for each failure to a table with such a column.
    FailureLoad,
    /// The total length of that structure's links that count against the budget.
    Length,
}

impl ColumnQuantity {
    /// The quantity that has this name in JSON. Spaces around the name do not count.
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.trim().into()).ok()
    }
}

/// A class's results.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[schema(as = ClassTable)]
#[non_exhaustive]
pub struct ResultsTable {
    /// The headings.
    pub columns: Vec<String>,
    /// What each column holds, or null for one that is only typed into.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Option<ColumnQuantity>>>", optional))]
    pub quantities: Vec<Option<ColumnQuantity>>,
    /// How each column's quantity becomes the number that its heading asks for, or null for a column that is not filled.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<Option<Conversion>>>", optional))]
    pub conversions: Vec<Option<Conversion>>,
    /// With `since`, only those that have been added.
    pub rows: Vec<TableRow>,
    /// Rises whenever any of the class's tables changes.
    pub version: u64,
    /// Which of the class's tables this is.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
    pub number: u32,
    /// Set if this holds only what has changed since that version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub since: Option<u64>,
    /// With `since`, the ids of the rows that have been removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<u64>>", optional))]
    pub removed: Vec<u64>,
    /// Without `since`, all of the class's tables, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<TableSummary>>", optional))]
    pub tables: Vec<TableSummary>,
}

/// One of a class's tables.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TableSummary {
    pub number: u32,
    /// That of the scene that was last handed out for it. It may be empty.
    pub title: String,
    /// The headings.
    pub columns: Vec<String>,
    /// Whether new rows go in it.
    pub in_use: bool,
    /// In a lesson, the page whose scene it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub page: Option<usize>,
}

impl TableSummary {
    pub fn new(number: u32, title: String, columns: Vec<String>, in_use: bool) -> Self {
        Self { number, title, columns, in_use, page: None }
    }
}

/// How a measured value becomes the number in a column: it is raised to `power`, and then multiplied by `factor`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Conversion {
    pub power: i32,
    /// It applies only to a value in SI units. Null if the heading's unit is unknown, so that no such value fits.
    pub factor: Option<f64>,
}

impl Conversion {
    pub fn new(power: i32, factor: Option<f64>) -> Self {
        Self { power, factor }
    }

    /// The number for the column, if there is one. A value that is not in SI units has no unit to convert from.
    pub fn apply(self, value: f64, is_in_si: bool) -> Option<f64> {
        let converted = value.powi(self.power) * if is_in_si { self.factor? } else { 1.0 };
        // Twelve digits, so that 0.07 m is 7 cm and not 7.000000000000001.
        let rounded = if converted == value { value } else { format!("{converted:.11e}").parse().ok()? };
        rounded.is_finite().then_some(rounded)
    }
}

impl ResultsTable {
    /// Takes each column's heading and quantity.
    pub fn new(
        columns: impl IntoIterator<Item = (String, Option<ColumnQuantity>)>,
        rows: Vec<TableRow>,
        version: u64,
    ) -> Self {
        let (columns, quantities) = columns.into_iter().unzip();
        Self { columns, quantities, rows, version, ..Self::default() }
    }
}

/// A class's results. In Rust, use [`ResultsTable`] to read the quantities too.
// Programs build it with struct literals, so it cannot gain fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(as = "ResultsTable"))]
pub struct ClassTable {
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
    pub version: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TableRow {
    pub id: u64,
    /// The room that it came from, or null for the teacher's own.
    pub room: Option<String>,
    /// The label of that room as it was when the row was added, with its pupils' present names.
    pub group: String,
    /// One for each column.
    pub values: Vec<Option<f64>>,
    /// Whether the server measured it, as it does a failure load. Only the teacher can take such a row out.
    pub measured: bool,
}

/// The body of `POST /classes/{id}/table`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct NewRow {
    pub values: Vec<Option<f64>>,
}

/// The body of `PUT /classes/{id}/table`. Rows keep their values by position.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[schema(as = Columns)]
#[cfg_attr(feature = "typescript", ts(optional_fields))]
#[non_exhaustive]
pub struct ColumnsUpdate {
    /// The headings.
    pub columns: Vec<String>,
    /// What each column holds, or null for one that is only typed into. If it is left out, the quantities are inferred
    /// from how the headings start in English, as in "Period (s)".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantities: Option<Vec<Option<ColumnQuantity>>>,
}

/// The body of `PUT /classes/{id}/table`. In Rust, use [`ColumnsUpdate`] to give the quantities too.
// Programs build it with struct literals, so it cannot gain fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "typescript", ts(as = "ColumnsUpdate"))]
pub struct Columns {
    pub columns: Vec<String>,
}
