//! New objects, as a scene's `new_*` settings make them.

use super::{Mass, MassParts, Settings, Spring, SpringParts};

impl Settings {
    pub fn new_mass(&self) -> Mass {
        let (radius, velocity_kept, wall_grip) = (self.new_radius, self.new_velocity_kept, self.new_wall_grip);
        let parts = MassParts { radius, velocity_kept, wall_grip, ..MassParts::default() }.into();
        Mass { mass: self.new_mass, elasticity: self.new_elasticity, fixed: self.new_fixed, parts, ..Mass::default() }
    }

    pub fn new_spring(&self) -> Spring {
        let parts = SpringParts { breaks_at: self.new_breaks_at, ..SpringParts::default() }.into();
        Spring { stiffness: self.new_stiffness, damping: self.new_damping, parts, ..Spring::default() }
    }
}
