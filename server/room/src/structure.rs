//! Which masses hang together, by springs, hinges or skins.

use std::collections::BTreeSet;

use springroom_protocol::{Id, Scene};

#[derive(Debug, Default)]
pub struct Structure {
    pub masses: BTreeSet<Id>,
    /// The masses that it is joined to, and that were not taken in.
    pub border: BTreeSet<Id>,
}

impl Structure {
    /// The machine that `mass` is in. It includes what a broken link held, so that it stays the same as it runs.
    pub fn machine(scene: &Scene, mass: Id) -> Self {
        Self::around(scene, [mass], |_| true, |id| scene.mass(id).is_some_and(|mass| !mass.fixed))
    }

    /// Spreads from `seeds` along the objects that `follows` passes, to the masses that `takes` passes.
    pub fn around(
        scene: &Scene,
        seeds: impl IntoIterator<Item = Id>,
        follows: impl Fn(Id) -> bool,
        takes: impl Fn(Id) -> bool,
    ) -> Self {
        let (mut structure, mut followed) = (Self::default(), BTreeSet::new());
        let mut reached: Vec<_> = seeds.into_iter().collect();
        while let Some(mass) = reached.pop() {
            if !takes(mass) {
                structure.border.insert(mass);
            } else if structure.masses.insert(mass) {
                let onward = scene.joins_on(mass).filter(|&object| follows(object) && followed.insert(object));
                reached.extend(scene.objects_by_id(onward).flat_map(|object| object.references()));
            }
        }
        structure
    }
}
