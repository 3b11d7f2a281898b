//! Changing links, which may make muscles of them.

use std::collections::BTreeSet;

use springroom_protocol::{ChangeSprings, Id, Refusal, Scene, Spring, SpringPatch};

use super::Transaction;

impl Transaction<'_> {
    /// A new muscle takes the wave of its creature, if that has one of its own. It would be out of step otherwise.
    pub(super) fn change_springs(&mut self, ChangeSprings { ids, values }: &ChangeSprings) -> Result<(), Refusal> {
        let makes_muscles = values.parts.muscle.is_some_and(|it| it > 0.0) && values.parts.own_speed.is_none();
        if makes_muscles {
            let waves = waves_to_join(self.state().scene(), &self.resolve_all(ids)?);
            if !waves.is_empty() {
                self.change(waves.into_iter().collect())?;
            }
        }
        self.change_each(ids, values)
    }
}

fn waves_to_join(scene: &Scene, links: &BTreeSet<Id>) -> Vec<(Id, SpringPatch)> {
    let is_joining = |link: &&Spring| links.contains(&link.id) && link.parts.muscle == 0.0 && !link.has_own_wave();
    let (mut patches, mut seen) = (Vec::new(), BTreeSet::new());
    // Dragging a muscle's dot on the wave comes this way many times a second.
    if !links.iter().filter_map(|&id| scene.spring(id)).any(|link| is_joining(&link)) {
        return patches;
    }
    for leader in scene.springs_with_parts().filter(|link| link.has_own_wave() && link.parts.muscle > 0.0) {
        if !seen.contains(&leader.a) && !seen.contains(&leader.b) {
            let creature = scene.creature_of([leader.a, leader.b]);
            let joining = scene.springs_of(&creature).filter(is_joining);
            patches.extend(joining.map(|link| (link.id, SpringPatch::whole_wave_of(leader))));
            seen.extend(creature);
        }
    }
    patches
}
