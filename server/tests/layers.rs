//! The folders of `src/` are layers, and each imports only from those below it.

use std::fs;
use std::path::Path;

/// Lowest first.
const LAYERS: [&str; 17] = [
    "runtime",
    "security",
    "store",
    "config",
    "formats",
    "runs",
    "gallery",
    "library",
    "connections",
    "rooms",
    "cluster",
    "classes",
    "access",
    "sessions",
    "http",
    "server",
    "cli",
];

/// The only files that may name the router's whole state: those that declare it, build it, and give it to the router.
const MAY_NAME_APP_STATE: [&str; 5] =
    ["http/state.rs", "http/mod.rs", "http/routes/mod.rs", "server/mod.rs", "server/services.rs"];

/// The first segment of each path in `tree`, the text that follows a `crate::`. In `{a::{b, c}, d}` they are `a` and `d`.
fn first_segments(tree: &str) -> Vec<&str> {
    fn name(text: &str) -> &str {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && !"_*".contains(c)).next().unwrap()
    }
    if !tree.starts_with('{') {
        return vec![name(tree)];
    }
    let mut names = Vec::new();
    let mut depth = 0;
    for (index, character) in tree.char_indices() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match (character, depth) {
            (_, 0) => break,
            ('{' | ',', 1) => names.push(name(&tree[index + 1..])),
            _ => {}
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What is wrong with the file at `path`, which is relative to `src/`.
fn violations(path: &str, source: &str) -> Vec<String> {
    if ["lib.rs", "main.rs"].contains(&path) {
        return Vec::new();
    }
    let rank = |layer: &str| LAYERS.iter().position(|&known| known == layer);
    let Some(own_rank) = path.split_once('/').and_then(|(folder, _)| rank(folder)) else {
        return vec![format!("{path} is in no layer; move it, or add its folder to LAYERS")];
    };
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    // As many `super::` as the module is deep lead to the crate's root. A file's closing `mod tests` is one deeper.
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let (main, tests) = code.split_once("\nmod tests {").unwrap_or((&code, ""));
    let code =
        main.replace(&"super::".repeat(depth), "crate::") + &tests.replace(&"super::".repeat(depth + 1), "crate::");

    let mut found = Vec::new();
    for imported in code.split("crate::").skip(1).flat_map(first_segments) {
        match rank(imported) {
            Some(rank) if rank <= own_rank => {}
            Some(_) => found.push(format!("{path} imports `{imported}`, which is above it")),
            None => found.push(format!("{path} imports `{imported}` from the crate's root; import it from its layer")),
        }
    }
    if code.contains("AppState") && !MAY_NAME_APP_STATE.contains(&path) {
        found.push(format!("{path} names `AppState`; take only the services that it needs"));
    }
    found
}

fn files_under(root: &Path, folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root.join(folder)).unwrap().map(Result::unwrap) {
        let path = format!("{folder}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_under(root, &format!("{path}/")));
        } else if path.ends_with(".rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn every_module_is_in_a_layer_and_imports_only_from_below() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = files_under(&root, "");
    for layer in LAYERS {
        assert!(files.contains(&format!("{layer}/mod.rs")), "LAYERS lists `{layer}`, which does not exist");
    }
    let check = |path: &String| violations(path, &fs::read_to_string(root.join(path)).unwrap());
    let found: Vec<_> = files.iter().flat_map(check).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn the_check_finds_each_kind_of_violation() {
    for (path, source, expected) in [
        ("rooms/driver.rs", "use crate::classes::Classes;", "`classes`, which is above"),
        ("rooms/driver.rs", "use crate::{\n    store::{Blob, Store},\n    http,\n};", "`http`, which is above"),
        ("rooms/driver.rs", "fn run() { crate::cluster::join() }", "`cluster`, which is above"),
        ("rooms/driver.rs", "use super::super::classes;", "`classes`, which is above"),
        ("rooms/mod.rs", "use super::classes;", "`classes`, which is above"),
        ("rooms/mod.rs", "\nmod tests {\n    use super::super::classes;\n}", "`classes`, which is above"),
        ("rooms/driver.rs", "use crate::Server;", "`Server` from the crate's root"),
        ("rooms/driver.rs", "use crate::*;", "`*` from the crate's root"),
        ("http/routes/rooms.rs", "use crate::http::AppState;", "names `AppState`"),
        ("lessons/mod.rs", "", "is in no layer"),
        ("loose.rs", "", "is in no layer"),
    ] {
        let found = violations(path, source);
        assert!(found.len() == 1 && found[0].contains(expected), "{path}, {source:?}: {found:?}");
    }
    let allowed = "// crate::http\nuse crate::{config::Config, store};\nmod tests {\n    use super::*;\n}";
    assert_eq!(violations("rooms/mod.rs", allowed), [""; 0]);
}
