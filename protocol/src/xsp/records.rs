//! Which record holds which values. The reader and the writer share these tables.

use crate::{Patch, SettingsPatch};

/// A line that holds settings.
pub struct Record {
    pub keyword: &'static str,
    /// The number that follows `frce`.
    pub force: Option<i64>,
    /// The settings in its values, in order. [`UNUSED`] stands for a value that means nothing.
    pub properties: &'static [&'static str],
}

pub const UNUSED: &str = "unused parameter";

const fn record(keyword: &'static str, properties: &'static [&'static str]) -> Record {
    Record { keyword, force: None, properties }
}

const fn force(number: i64, properties: &'static [&'static str]) -> Record {
    Record { keyword: "frce", force: Some(number), properties }
}

/// In the order in which XSpringies writes them.
pub const SETTINGS: [Record; 19] = [
    record("cmas", &["new_mass"]),
    record("elas", &["new_elasticity"]),
    record("kspr", &["new_stiffness"]),
    record("kdmp", &["new_damping"]),
    record("fixm", &["new_fixed"]),
    record("shws", &["show_springs"]),
    record("cent", &["centre"]),
    force(0, &["gravity", "gravity_strength", "gravity_direction"]),
    force(1, &["centring", "centring_strength", "centring_damping"]),
    force(2, &["attraction", "attraction_strength", "attraction_exponent"]),
    force(3, &["repulsion", "repulsion_strength", "repulsion_exponent"]),
    force(4, &["collisions", UNUSED, UNUSED]),
    record("visc", &["viscosity"]),
    record("stck", &["stickiness"]),
    record("step", &["time_step"]),
    record("prec", &["precision"]),
    record("adpt", &["adaptive"]),
    record("gsnp", &["grid_size", "grid_snap"]),
    record("wall", &["wall_top", "wall_left", "wall_right", "wall_bottom"]),
];

pub const MASS: [&str; 7] = ["id", "x", "y", "vx", "vy", "mass", "elasticity"];
pub const SPRING: [&str; 6] = ["id", "a", "b", "stiffness", "damping", "rest_length"];

/// Starts the line that gives the version of Springroom's own lines.
pub const FORMAT_LINE: &str = "+format";
/// Starts a line with one setting that XSpringies does not have.
pub const SCENE_LINE: &str = "+scene";
/// Starts a line with a mass's id, and then the names and values of its parts.
pub const MASS_LINE: &str = "+mass";
/// The same for a spring.
pub const SPRING_LINE: &str = "+spng";
/// Starts a line with one of the solver's warm starts. Its objects are numbered in one series, kind after kind.
pub const WARM_LINE: &str = "+warm";
pub const WARM: [&str; 5] = ["object", "other", "feature", "normal", "friction"];
/// Stands for an optional value that is not set.
pub const UNSET: &str = "unset";

/// Whether `word` is one of XSpringies' keywords, in any case.
pub fn is_keyword(word: &str) -> bool {
    let mut keywords = ["mass", "spng"].into_iter().chain(SETTINGS.iter().map(|record| record.keyword));
    keywords.any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Whether the setting at `index` has no record in XSpringies, and so goes on a [`SCENE_LINE`].
pub fn is_extra(index: usize) -> bool {
    !SETTINGS.iter().any(|record| record.properties.contains(&SettingsPatch::PROPERTIES[index].name))
}
