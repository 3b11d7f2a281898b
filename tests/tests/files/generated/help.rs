//! The properties' help texts, as a module of their own that a page fetches only when it shows a tooltip.

use serde_json::json;
use springroom_protocol::{ObjectKind, Patch, Property, SettingsPatch};

/// Each property, with the name of its table in the client.
fn properties() -> impl Iterator<Item = (String, &'static Property)> {
    let of_objects =
        ObjectKind::ALL.iter().map(|kind| (format!("KINDS.{}.properties", kind.name()), kind.properties()));
    let tables = of_objects.chain([("SETTINGS_PROPERTIES".to_owned(), SettingsPatch::PROPERTIES)]);
    tables.flat_map(|(name, rows)| rows.iter().map(move |row| (name.clone(), row)))
}

pub fn left_out_of(tables: String) -> String {
    properties().fold(tables, |text, (_, row)| text.replace(&format!(r#""help":{}"#, json!(row.help)), r#""help":"""#))
}

pub fn module() -> String {
    let rows: String =
        properties().map(|(table, row)| format!("  [{table}.{}, {}],\n", row.name, json!(row.help))).collect();
    format!(
        "// Generated from the protocol crate. To renew: UPDATE=1 cargo test -p springroom-tests generated\n\n\
         import \"./annotation-tables.js\";\n\
         import {{ KINDS, SETTINGS_PROPERTIES }} from \"./tables.js\";\n\n\
         /** What each property means, for tooltips. The tables leave it blank, to keep a page's first load small. */\n\
         export const HELP = new Map([\n{rows}]);\n"
    )
}
