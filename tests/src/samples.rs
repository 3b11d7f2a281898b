//! The sample files under `tests/scenes`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The files in one folder, by name.
pub fn samples(folder: &str) -> BTreeMap<String, PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes").join(folder)).unwrap();
    entries.map(Result::unwrap).map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).collect()
}

/// Each file to refuse, with what the refusal must say.
pub fn refused_samples() -> Vec<(Vec<u8>, String)> {
    let files = samples("refused");
    let table = fs::read_to_string(&files["expected.csv"]).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split_once(',').unwrap());
    let refused: Vec<_> = rows.map(|(name, reason)| (fs::read(&files[name]).unwrap(), reason.to_owned())).collect();
    assert_eq!(refused.len(), files.len() - 1, "a reason for each file");
    refused
}

/// A scene of loose masses whose numbers have every digit, so that each takes some tens of bytes even gzipped.
pub fn scattered(masses: usize) -> String {
    let mass = |id: usize| {
        let [x, y, vx, vy] = [1.1, 2.3, 3.7, 5.9].map(|turn: f64| 200.0 + 100.0 * (turn * id as f64).sin());
        format!("mass {id} {x} {y} {vx} {vy} 1 1\n")
    };
    (1..=masses).map(mass).collect()
}
