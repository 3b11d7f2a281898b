//! The keys that drivers hold. The engine follows them in place, without being prepared again.

use std::collections::BTreeMap;

use springroom_protocol::{DriveKey, Id, Scene, Spring};

use super::Engine;

/// For each motor and link that is bound to keys and has a driver: those of its keys that are held.
pub type HeldKeys = BTreeMap<Id, Vec<DriveKey>>;

impl Engine {
    pub fn press(&mut self, scene: &Scene, keys: &HeldKeys) {
        let is_held = |id, key| keys.get(&id).is_some_and(|held| held.contains(&key));
        let held = |link: &Spring| [link.parts.pull_key, link.parts.relax_key].map(|key| is_held(link.id, key));
        self.auxiliary.strokes.press(|id| scene.spring(id).map(held).unwrap_or_default());
        let links = keys.keys().filter_map(|&id| scene.spring(id)).filter(|link| !link.parts.broken);
        self.releases.clear();
        self.releases.extend(links.filter(|link| is_held(link.id, link.parts.release_key)).map(|link| link.id));
        if let Some(stepper) = &mut self.solid {
            stepper.solid.drive_motors(scene, |id| keys.get(&id).map(Vec::as_slice));
        }
        self.is_at_rest = false;
    }
}
