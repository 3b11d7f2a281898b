//! How far through its cycle each wave is.

use springroom_protocol::{Id, Scene};

/// In cycles, from 0 to 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WavePhases {
    pub scene: f64,
    /// For each link that has a wave of its own, in the order of their ids.
    pub own: Vec<(Id, f64)>,
    /// It rises whenever a step changes any of those.
    pub revision: u64,
}

impl WavePhases {
    pub fn of(scene: &Scene) -> Self {
        let links = scene.special_links().filter(|link| link.has_own_wave());
        let own = links.map(|link| (link.id, link.parts.own_phase)).collect();
        Self { scene: scene.settings().wave_phase, own, revision: 0 }
    }

    /// Reuses this one's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.scene = other.scene;
        self.revision = other.revision;
        self.own.clone_from(&other.own);
    }

    pub fn place_of(&self, link: Id) -> Option<usize> {
        self.own.binary_search_by_key(&link, |&(id, _)| id).ok()
    }

    /// That of a link's own wave or, with none, the scene's.
    pub fn get(&self, link: Option<Id>) -> f64 {
        link.and_then(|link| self.place_of(link)).map_or(self.scene, |place| self.own[place].1)
    }
}
