//! Springroom's own scenes and lessons: the files under `scenes/` and `lessons/`, embedded.
//!
//! This crate is a piece of the `springroom` server, and has no stable interface of its own.

mod lessons;

pub use lessons::{lesson, lessons};

#[derive(rust_embed::Embed)]
#[folder = "scenes/"]
struct Files;

/// The gallery's headings, in their order. Each scene names one.
pub const GROUPS: &[&str] = &[
    "Start here",
    "Races",
    "Lessons",
    "Machines and toys",
    "Structures",
    "Soft bodies",
    "Pendulums and waves",
    "Orbits and collisions",
    "Creatures",
    "Classic sketches",
];

/// The text of the scene called `name`.
pub fn get(name: &str) -> Option<String> {
    Files::get(&format!("{name}.xsp")).map(|file| String::from_utf8_lossy(&file.data).into_owned())
}

/// Every scene's name and text, in the order of their names.
pub fn all() -> impl Iterator<Item = (String, String)> {
    let mut names: Vec<_> = Files::iter().filter_map(|path| Some(path.strip_suffix(".xsp")?.to_owned())).collect();
    names.sort();
    names.into_iter().filter_map(|name| get(&name).map(|text| (name, text)))
}
