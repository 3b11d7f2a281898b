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

/// What running changes. No lock keeps these from going back, except on a nail.
pub const MOTION: [&str; 11] =
    ["x", "y", "vx", "vy", "clock", "broken", "wave_phase", "wave_backwards", "wave_wall", "food_clock", "draws"];

/// Where a new mass goes is up to whoever adds it, and so is a link's length.
pub const PLACE: [&str; 3] = ["x", "y", "rest_length"];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Property;

    #[test]
    fn each_name_is_a_property() {
        let hideable = HIDEABLE.map(<[_; 2]>::from).concat();
        for name in [&hideable[..], &HOST_ONLY, &LOOKS, &MOTION, &PLACE].concat() {
            assert!(Property::named(name).is_some(), "{name}");
        }
    }
}
