//! What a measured step did to masses and links by other means than forces.

use std::collections::BTreeMap;

use springroom_protocol::Id;

use crate::bodies::Vectors;

/// These cannot be worked out from the state afterwards, so they are noted during the step.
#[derive(Debug, Clone, Default)]
pub struct Reactions {
    /// The tension in each link that is a constraint.
    pub tensions: BTreeMap<Id, f64>,
    /// The velocity that constraints, drag, drivers and contacts gave each mass.
    pub velocity_changes: Vectors,
}

impl Reactions {
    /// Zero for a link that has not been through a measured step.
    pub fn tension(&self, link: Id) -> f64 {
        self.tensions.get(&link).copied().unwrap_or(0.0)
    }
}
