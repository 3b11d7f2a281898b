//! The client's copy of the protocol is generated from the Rust types, and must not drift from them.

use std::fs;
use std::path::Path;

use springroom_protocol::typescript;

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
    holds("../client-web/public/protocol/tables.js", &typescript::tables());
}
