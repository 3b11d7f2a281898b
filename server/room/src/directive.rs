//! What a class tells each of its rooms to do. Directives are numbered, and a room carries each out once however often
//! it is told.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Delta, OpenPages, Scene};

use crate::pages::Turn;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Directive {
    /// Keeps what the room has as a named version, and replaces it.
    HandOut {
        scene: Arc<Scene>,
        version_name: String,
    },
    /// Sets a hidden value. Ids differ from room to room, so it goes by its place among those of its property.
    SetHidden {
        property: String,
        ordinal: usize,
        value: f64,
    },
    Reveal,
    Pause,
    /// Brings the room to the nearest open page, by `turn` if it is not there.
    Pace {
        open: OpenPages,
        turn: Turn,
        /// For the room's scene, if that is not one of the lesson's.
        version_name: String,
    },
    /// A directive about the hidden values of one page's scene. A room that has another gets it with the next [`Turn`].
    InScene(usize, Box<Directive>),
}

impl Directive {
    pub(crate) fn only_reveals(&self) -> bool {
        if let Self::InScene(_, directive) = self { directive.only_reveals() } else { matches!(self, Self::Reveal) }
    }

    /// What it does to the hidden values of `scene`.
    pub fn changes_to_secrets(&self, scene: &Scene) -> Vec<Delta> {
        match self {
            Self::SetHidden { property, ordinal, value } => {
                let secret = scene.secrets().into_iter().filter(|secret| secret.property == property).nth(*ordinal);
                secret.iter().map(|secret| secret.setting_to(scene, *value)).collect()
            }
            Self::Reveal => scene.secrets().iter().map(|secret| secret.revealing(scene)).collect(),
            Self::InScene(_, directive) => directive.changes_to_secrets(scene),
            Self::HandOut { .. } | Self::Pause | Self::Pace { .. } => Vec::new(),
        }
    }
}
