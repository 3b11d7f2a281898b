//! The columns of a class's table, as they are read from a scene, a request or the store.

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, ColumnQuantity, ColumnsUpdate, Conversion, Refusal, Settings, one_line};

use super::headings::{conversion, quantity_from_legacy_heading};

const MOST_COLUMNS: usize = 12;
const LONGEST_HEADING: usize = 60;

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub heading: String,
    /// `None` for a column that is only typed into.
    pub quantity: Option<ColumnQuantity>,
    /// `None` if the heading asks for something that cannot be worked out from the quantity.
    pub conversion: Option<Conversion>,
}

impl Column {
    fn stated((heading, quantity): (String, Option<ColumnQuantity>)) -> Self {
        Self { conversion: quantity.and_then(|quantity| conversion(&heading, quantity, false)), heading, quantity }
    }

    fn inferred(heading: String) -> Self {
        let quantity = quantity_from_legacy_heading(&heading);
        Self { conversion: quantity.and_then(|quantity| conversion(&heading, quantity, true)), heading, quantity }
    }

    /// What goes in this column for a measured `value` of its quantity.
    pub fn convert(&self, value: f64, is_in_si: bool) -> Option<f64> {
        self.conversion?.apply(value, is_in_si)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredColumns", into = "StoredColumns")]
pub struct Columns(pub Vec<Column>);

impl Columns {
    /// Pairs headings with their quantities, which are inferred if none are given.
    fn new(headings: Vec<String>, quantities: Option<Vec<Option<ColumnQuantity>>>) -> Self {
        Self(match quantities {
            Some(quantities) => headings.into_iter().zip(quantities).map(Column::stated).collect(),
            None => headings.into_iter().map(Column::inferred).collect(),
        })
    }

    pub fn headings(&self) -> Vec<String> {
        self.0.iter().map(|column| column.heading.clone()).collect()
    }

    /// Whether results under the `other` columns belong in the same table.
    pub fn are_same(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|columns| columns.0.iter().map(|it| (&it.heading, it.quantity)));
        own.eq(other)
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
        Self(["x", "y"].map(|heading| Column::stated((heading.into(), None))).into())
    }
}

#[derive(Serialize, Deserialize)]
struct StoredColumns {
    columns: Vec<String>,
    /// Missing from the classes that the first release stored.
    quantities: Option<Vec<Option<ColumnQuantity>>>,
    #[serde(default)]
    conversions: Vec<Option<Conversion>>,
}

impl From<StoredColumns> for Columns {
    fn from(StoredColumns { columns, quantities, conversions }: StoredColumns) -> Self {
        let Self(mut columns) = Self::new(columns, quantities);
        for (index, column) in columns.iter_mut().enumerate() {
            match conversions.get(index) {
                Some(&conversion) => column.conversion = conversion,
                // Whether its quantity was stated is not recorded, so it counts as inferred if it could have been.
                None if column.quantity == quantity_from_legacy_heading(&column.heading) => {
                    *column = Column::inferred(column.heading.clone());
                }
                None => {}
            }
        }
        Self(columns)
    }
}

impl From<Columns> for StoredColumns {
    fn from(columns: Columns) -> Self {
        let (quantities, conversions) = columns.0.iter().map(|column| (column.quantity, column.conversion)).unzip();
        Self { columns: columns.headings(), quantities: Some(quantities), conversions }
    }
}

#[cfg(test)]
mod tests {
    use ColumnQuantity::*;
    use serde_json::json;

    use super::*;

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
        let headings = ["Mass (g)", "Period error"];
        let inferred = reload(json!({"columns": headings}));
        assert_eq!(inferred["quantities"], json!(["mass", "period"]));
        assert_eq!(inferred["conversions"], json!([{"power": 1, "factor": 1000.0}, null]));
        assert_eq!(reload(json!({"columns": headings, "quantities": ["mass", "period"]})), inferred);
        let conversions = json!([null, {"power": 1, "factor": 1.0}]);
        let stated = json!({"columns": headings, "quantities": [null, "period"], "conversions": conversions});
        assert_eq!(reload(stated.clone()), stated);
    }
}
