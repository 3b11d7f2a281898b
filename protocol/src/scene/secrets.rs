//! Values that only a host is told.

use super::Scene;

impl Scene {
    /// Whether any value is hidden. Forces and energies would then give it away.
    pub fn hides_anything(&self) -> bool {
        let settings = self.settings();
        settings.hide_gravity
            || settings.hide_viscosity
            || self.masses_with_parts().any(|mass| mass.parts.hide_mass)
            || self.springs_with_parts().any(|link| link.parts.hide_stiffness || link.parts.hide_damping)
    }
}
