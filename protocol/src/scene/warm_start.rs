//! The forces that the solver of solid contacts found in the last step, from which it starts the next.
//!
//! They are part of a scene's state: without them a saved scene would go on with slightly different bits. But they are
//! only a first guess, so any list is valid, and an entry that names nothing is ignored.

use serde::{Deserialize, Serialize};

use super::{Id, Scene};

/// The force of one rod, motor or contact.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[doc(hidden)]
pub struct WarmStart {
    /// The rod, the motor's hinge, or the mass that touches something.
    pub object: Id,
    /// The mass or link that it touches. It is 0 for a wall, a rod and a motor.
    pub other: Id,
    /// Which wall, or which part of a link.
    pub feature: u8,
    pub normal: f64,
    pub friction: f64,
}

/// Clients are never sent these, so they take no part in comparing a mirror with its scene.
#[derive(Debug, Clone, Default)]
pub(super) struct WarmStarts(pub Vec<WarmStart>);

impl PartialEq for WarmStarts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[doc(hidden)]
impl Scene {
    pub fn warm_starts(&self) -> &[WarmStart] {
        &self.warm_starts.0
    }

    /// Returns those that it had.
    pub fn set_warm_starts(&mut self, mut warm_starts: Vec<WarmStart>) -> Vec<WarmStart> {
        warm_starts.retain(|start| start.normal.is_finite() && start.friction.is_finite());
        std::mem::replace(&mut self.warm_starts.0, warm_starts)
    }

    /// Its warm starts for a copy of it, in which each object has the id that `new_id` gives.
    pub fn renumbered_warm_starts(&self, new_id: impl Fn(Id) -> Option<Id>) -> Vec<WarmStart> {
        let renumber = |start: &WarmStart| {
            let other = if start.other == Id(0) { Id(0) } else { new_id(start.other)? };
            Some(WarmStart { object: new_id(start.object)?, other, ..*start })
        };
        self.warm_starts().iter().filter_map(renumber).collect()
    }
}
