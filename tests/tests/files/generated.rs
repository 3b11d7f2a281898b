//! The client's copy of the protocol and its limits, the test vectors that it shares with the server, and the manual's
//! list of properties are generated from the Rust code, and must not drift from it.

mod compact;
mod help;
mod limits;
mod vectors;

use std::fs;
use std::path::Path;

use springroom_protocol::{
    ControlPatch, CoursePatch, EntrantPatch, Mass, MassPartsPatch, MassPatch, NotePatch, Patch, ReadoutPatch,
    SettingsPatch, Spring, SpringPartsPatch, SpringPatch, typescript,
};

fn holds(path: &str, expected: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, expected).unwrap();
    }
    let stale = format!("{} is stale; renew it with UPDATE=1 cargo test -p springroom-tests generated", path.display());
    assert!(fs::read_to_string(&path).unwrap() == expected, "{stale}");
}

#[test]
fn generated_types_match_the_protocol() {
    holds("../client-web/public/protocol/types.d.ts", &typescript::types());
}

#[test]
fn generated_tables_match_the_protocol() {
    holds("../client-web/public/protocol/tables.js", &help::left_out_of(typescript::tables()));
    holds("../client-web/public/protocol/annotation-tables.js", &help::left_out_of(typescript::annotation_tables()));
    holds("../client-web/public/protocol/help.js", &help::module());
}

#[tokio::test]
async fn generated_limits_match_the_server() {
    holds("../client-web/public/protocol/limits.js", &limits::module().await);
}

#[tokio::test]
async fn generated_vectors_match_the_server() {
    holds("vectors/shared-rules.json", &vectors::file().await);
}

#[test]
fn generated_compact_events_match_the_encoder() {
    holds("vectors/compact-events.json", &compact::file());
}

fn section<P: Patch>(heading: &str, defaults: &P) -> String {
    let mut text = format!("\n## {heading}\n\n| name | default | takes | meaning |\n|---|---|---|---|\n");
    for (index, default) in defaults.values() {
        let (property, default) = (P::PROPERTIES[index], serde_json::json!(default).to_string());
        text += &format!(
            "| `{}` | `{}` | {} | {} |\n",
            property.name,
            default.trim_end_matches(".0"),
            property.kind,
            property.help
        );
    }
    text
}

#[test]
fn generated_manual_matches_the_protocol() {
    let head = "# Properties\n\nA property has the same name in commands, events and files. One whose default is `null` can be unset again \
                with `null`.\nThis page is generated from the tables that the server checks values against.\n";
    let mass = MassPatch { parts: MassPartsPatch::of(&Default::default()).into(), ..Patch::of(&Mass::default()) };
    let spring =
        SpringPatch { parts: SpringPartsPatch::of(&Default::default()).into(), ..Patch::of(&Spring::default()) };
    let settings = SettingsPatch::of(&Default::default());
    let sections = [
        section("Masses", &mass),
        section("Springs and other links", &spring),
        section("The scene", &settings),
        section("Notes", &NotePatch::of(&Default::default())),
        section("Controls", &ControlPatch::of(&Default::default())),
        section("Readouts", &ReadoutPatch::of(&Default::default())),
        section("The course", &CoursePatch::of(&Default::default())),
        section("Entrants", &EntrantPatch::of(&Default::default())),
    ];
    holds("../docs/properties.md", &(head.to_owned() + &sections.concat()));
}
