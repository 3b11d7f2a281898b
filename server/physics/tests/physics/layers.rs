//! The crate's modules have one order, that of `src/lib.rs`, and each imports only from those before it.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");

fn files_under(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    fs::read_dir(path).unwrap().flat_map(|entry| files_under(&entry.unwrap().path())).collect()
}

/// The paths in `code` that lead anywhere but to one of the `allowed` modules. `depth` is how many `super`s stay
/// within the file's own top-level module. `crate::{..}` and the root's re-exports hide a module, so they are forbidden.
fn forbidden_paths(code: &str, allowed: &[&str], depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for rest in line.split("crate::").skip(1) {
            let module = rest.split(|c: char| !(c.is_alphanumeric() || c == '_')).next().unwrap_or_default();
            if !allowed.contains(&module) {
                found.push(line.trim().to_owned());
            }
        }
        if line.contains(&"super::".repeat(depth + 1)) {
            found.push(line.trim().to_owned());
        }
    }
    found
}

#[test]
fn each_module_imports_only_from_those_before_it() {
    let root = fs::read_to_string(Path::new(SOURCE).join("lib.rs")).unwrap();
    let order: Vec<_> = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    let mut faults = Vec::new();
    for file in files_under(Path::new(SOURCE)) {
        let path = file.strip_prefix(SOURCE).unwrap().with_extension("");
        let names: Vec<_> = path.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
        if names == ["lib"] {
            continue;
        }
        let place = order.iter().position(|&module| module == names[0]).expect("every file is in a listed module");
        let paths = forbidden_paths(&fs::read_to_string(&file).unwrap(), &order[..=place], names.len() - 1);
        faults.extend(paths.iter().map(|line| format!("{}: {line}", file.display())));
    }
    assert!(faults.is_empty(), "these import from a later module:\n{}", faults.join("\n"));
}

#[test]
fn every_way_of_reaching_a_later_module_is_seen() {
    for code in
        ["use crate::late::A;", "use crate::{early, late};", "use crate::Simulation;", "super::super::late::f()"]
    {
        assert_eq!(forbidden_paths(code, &["early"], 1), [code]);
    }
    assert!(forbidden_paths("use crate::early::A;\nuse super::B;\n/// See [crate::late].", &["early"], 1).is_empty());
}
