//! Properties that rooms and the editor treat alike, by name. No name is in two tables.

/// Each property that can be hidden, and the flag that hides it.
pub const HIDEABLE: [(&str, &str); 5] = [
    ("mass", "hide_mass"),
    ("stiffness", "hide_stiffness"),
    ("damping", "hide_damping"),
    ("gravity_strength", "hide_gravity"),
    ("viscosity", "hide_viscosity"),
];

/// With the flags that hide values, these are a host's alone to set.
pub const HOST_ONLY: [&str; 5] = ["locked", "lock_settings", "locked_properties", "budget", "table_columns"];

/// The settings that change nothing in the motion, and so stay free under `lock_settings`.
pub const LOOKS: [&str; 6] = ["speed", "grid_snap", "grid_size", "show_springs", "colouring", "backdrop"];
