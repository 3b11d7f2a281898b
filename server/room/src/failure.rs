//! The load at which a structure fails.

use springroom_protocol::{Delta, Driver, Id, Mass, Scene};

use crate::locks::spent;
use crate::state::State;

/// The first link has broken under a rising load.
#[derive(Debug, Clone, PartialEq)]
pub struct Failure {
    /// What all load drivers together were pushing with, in newtons if the scene has a scale.
    pub load: f64,
    /// The length of the links that count against a budget, in metres if so.
    pub length: f64,
    /// The clock of each load driver, which no frame carries.
    pub clocks: Vec<(Id, f64)>,
}

/// Whether a run from here would start with no load on the structure.
pub fn is_unloaded(state: &State) -> bool {
    let is_loaded = |mass: &Mass| mass.parts.driver == Driver::Load && mass.parts.clock != 0.0;
    state.start().is_empty() && !state.scene().masses_with_parts().any(is_loaded)
}

impl Failure {
    /// The failure that `change` is, if it is about to happen to `scene` by itself.
    pub(crate) fn of(scene: &Scene, change: &Delta) -> Option<Self> {
        let Delta::SetSprings { springs } = change else { return None };
        let snaps = springs.iter().any(|edit| edit.patch.parts.broken == Some(true));
        let is_first = snaps && !scene.springs_with_parts().any(|link| link.parts.broken);
        let loaded = scene.masses_with_parts().filter(|mass| is_first && mass.parts.driver == Driver::Load);
        let load = loaded.clone().map(|mass| mass.parts.load_rate * mass.parts.clock).reduce(|a, b| a + b)?;
        let clocks = loaded.map(|mass| (mass.id, mass.parts.clock)).collect();
        Some(Self { load: scene.settings().to_si(load), length: scene.settings().to_si(spent(scene)), clocks })
    }
}
