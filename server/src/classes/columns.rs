//! The columns of a class's table, as they are read from a scene, a request or the store.

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, ColumnQuantity, ColumnsUpdate, Refusal, Settings, one_line};

const MOST_COLUMNS: usize = 12;
const LONGEST_HEADING: usize = 60;

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub heading: String,
    /// `None` for a column that is only typed into.
    pub quantity: Option<ColumnQuantity>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredColumns", into = "StoredColumns")]
pub struct Columns(pub Vec<Column>);

impl Columns {
    /// Pairs headings with their quantities, which are inferred if none are given.
    fn new(headings: Vec<String>, quantities: Option<Vec<Option<ColumnQuantity>>>) -> Self {
        let quantities = quantities
            .unwrap_or_else(|| headings.iter().map(|heading| quantity_from_legacy_heading(heading)).collect());
        Self(headings.into_iter().zip(quantities).map(|(heading, quantity)| Column { heading, quantity }).collect())
    }

    /// The columns that a scene asks for, cut down to the limits, or `None` if it asks for none.
    pub fn of_scene(settings: &Settings) -> Option<Self> {
        let tidy = |heading| one_line(heading).chars().take(LONGEST_HEADING).collect::<String>();
        let quantities = settings.table_quantities.split(';').map(ColumnQuantity::named).chain(std::iter::repeat(None));
        let columns = settings.table_columns.split(';').map(tidy).zip(quantities);
        let (headings, quantities): (Vec<_>, Vec<_>) =
            columns.filter(|(heading, _)| !heading.is_empty()).take(MOST_COLUMNS).unzip();
        let is_typed = !settings.table_quantities.trim().is_empty();
        (!headings.is_empty()).then(|| Self::new(headings, is_typed.then_some(quantities)))
    }

    pub fn of_request(ColumnsUpdate { columns, quantities, .. }: &ColumnsUpdate) -> Result<Self, Refusal> {
        let headings: Vec<_> = columns.iter().map(|heading| one_line(heading)).collect();
        let fits = |heading: &String| (1..=LONGEST_HEADING).contains(&heading.chars().count());
        if !(1..=MOST_COLUMNS).contains(&headings.len()) || !headings.iter().all(fits) {
            let rule = format!("1 to {MOST_COLUMNS} columns, with headings of 1 to {LONGEST_HEADING} characters");
            return Err(Code::BadValue.because(format!("a table has {rule}")));
        }
        if quantities.as_ref().is_some_and(|quantities| quantities.len() != headings.len()) {
            return Err(Code::BadValue.because("`quantities` must have one item, which may be null, for each column"));
        }
        Ok(Self::new(headings, quantities.clone()))
    }
}

impl Default for Columns {
    fn default() -> Self {
        Self(["x", "y"].map(|heading| Column { heading: heading.into(), quantity: None }).into())
    }
}

#[derive(Serialize, Deserialize)]
struct StoredColumns {
    columns: Vec<String>,
    /// Missing from the classes that the first release stored.
    quantities: Option<Vec<Option<ColumnQuantity>>>,
}

impl From<StoredColumns> for Columns {
    fn from(stored: StoredColumns) -> Self {
        Self::new(stored.columns, stored.quantities)
    }
}

impl From<Columns> for StoredColumns {
    fn from(Columns(columns): Columns) -> Self {
        let (columns, quantities) = columns.into_iter().map(|column| (column.heading, column.quantity)).unzip();
        Self { columns, quantities: Some(quantities) }
    }
}

/// The quantity of a column that has only a heading, by the first release's rule: the heading starts with the
/// quantity's English name. Scenes, stored classes and programs rely on exactly this rule, so add no names to it.
fn quantity_from_legacy_heading(heading: &str) -> Option<ColumnQuantity> {
    use ColumnQuantity::*;
    /// These match whatever follows them.
    const PREFIXES: [(&str, ColumnQuantity); 2] = [("failure load", FailureLoad), ("length", Length)];
    /// These must be followed by a space, a unit or nothing, so that "Massive" is not a mass.
    const WORDS: [(&str, ColumnQuantity); 10] = [
        ("period", Period),
        ("frequency", Frequency),
        ("amplitude", Amplitude),
        ("half-life", HalfLife),
        ("mass", Mass),
        ("stiffness", Stiffness),
        ("damping", Damping),
        ("drive frequency", DriveFrequency),
        ("drive amplitude", DriveAmplitude),
        ("drive height", DriveHeight),
    ];
    let heading = heading.to_lowercase();
    let ends_word = |rest: &str| rest.is_empty() || rest.starts_with([' ', '(', '[', '/']);
    let by_prefix = PREFIXES.into_iter().find(|(name, _)| heading.starts_with(name));
    let by_word = || WORDS.into_iter().find(|(name, _)| heading.strip_prefix(name).is_some_and(ends_word));
    by_prefix.or_else(by_word).map(|(_, quantity)| quantity)
}

#[cfg(test)]
mod tests {
    use ColumnQuantity::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_heading_alone_means_what_it_did_in_the_first_release() {
        for (heading, quantity) in [
            ("Period (s)", Some(Period)),
            ("period/s", Some(Period)),
            ("Period squared", Some(Period)),
            ("FREQUENCY[Hz]", Some(Frequency)),
            ("Amplitude(m)", Some(Amplitude)),
            ("Half-life", Some(HalfLife)),
            ("Mass (g)", Some(Mass)),
            ("Stiffness", Some(Stiffness)),
            ("Damping", Some(Damping)),
            ("Drive frequency (Hz)", Some(DriveFrequency)),
            ("Drive amplitude", Some(DriveAmplitude)),
            ("Drive height", Some(DriveHeight)),
            ("Failure loads", Some(FailureLoad)),
            ("Length, m", Some(Length)),
            ("Massive", None),
            ("Mass, kg", None),
            ("Total mass", None),
            ("Drive", None),
        ] {
            assert_eq!(quantity_from_legacy_heading(heading), quantity, "{heading}");
        }
    }

    #[test]
    fn a_scene_that_states_its_quantities_may_have_any_headings() {
        let quantities = |columns: &str, quantities: &str| {
            let settings =
                Settings { table_columns: columns.into(), table_quantities: quantities.into(), ..Settings::default() };
            Columns::of_scene(&settings).unwrap().0.iter().map(|column| column.quantity).collect::<Vec<_>>()
        };
        assert_eq!(quantities("Masa;Mass;Periodo;Period", "mass; ; period"), [Some(Mass), None, Some(Period), None]);
        assert_eq!(quantities("Masa;Mass", ""), [None, Some(Mass)]);
    }

    #[test]
    fn stored_columns_are_inferred_only_if_they_have_no_quantities() {
        let reload = |stored| json!(serde_json::from_value::<Columns>(stored).unwrap());
        let headings = ["Mass (kg)", "Notes"];
        assert_eq!(reload(json!({"columns": headings})), json!({"columns": headings, "quantities": ["mass", null]}));
        let typed = json!({"columns": headings, "quantities": [null, "period"]});
        assert_eq!(reload(typed.clone()), typed);
    }
}
