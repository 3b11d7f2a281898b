//! Moving a class from one scene or hidden value to the next, so that no table mixes results for two values.

use springroom_protocol::{Driver, HiddenChange, Mass, MassPatch, Refusal, Scene, SpringPatch};
use springroom_room::telling_templates;

use super::hidden_values::HiddenValues;
use super::{Class, Columns};

/// How many earlier tables' hidden values a class remembers.
const MOST_REMEMBERED: usize = 32;

/// `scene` as pupils should get it: with no hidden value as the one that new objects start with, and not in the middle
/// of a load test, since a run that begins under load is never scored.
pub fn as_handout(mut scene: Scene) -> Result<Scene, Refusal> {
    scene.apply_delta(&telling_templates(&scene).into())?;
    let is_loaded = |mass: &&Mass| mass.parts.driver == Driver::Load && mass.parts.clock != 0.0;
    let unloading: Vec<_> =
        scene.masses_with_parts().filter(is_loaded).map(|it| (it.id, MassPatch::clock(0.0))).collect();
    if !unloading.is_empty() {
        let broken = scene.springs_with_parts().filter(|link| link.parts.broken);
        let mending = broken.map(|link| (link.id, SpringPatch::broken(false))).collect();
        scene.apply_delta(&mending)?;
        scene.apply_delta(&unloading.into_iter().collect())?;
    }
    Ok(scene)
}

impl Class {
    /// Records that every room is to get `scene`. If that brings a table back, the hidden values that its results were
    /// measured with come back too. If they are not the scene's, or are not known, the scene gets a new table.
    pub(super) fn hand_out(&mut self, scene: &Scene) {
        let last = std::mem::replace(&mut self.hidden, HiddenValues::of(scene));
        if !last.is_empty() {
            let table = self.table.number_in_use();
            self.earlier_hidden.retain(|&(number, _)| number != table);
            self.earlier_hidden.push((table, last));
            self.earlier_hidden.drain(..self.earlier_hidden.len().saturating_sub(MOST_REMEMBERED));
        }
        self.title.clone_from(&scene.settings().title);
        self.table.select_table(Columns::of_scene(scene.settings()), &self.title);
        let table = self.table.number_in_use();
        let is_legacy = self.legacy_tables.contains(&table);
        self.legacy_tables.retain(|&number| number != table);
        let earlier = self.earlier_hidden.iter().find(|&&(number, _)| number == table);
        if !self.hidden.is_empty() && !earlier.map_or(is_legacy, |(_, earlier)| self.hidden.inherit(earlier)) {
            self.table.start_afresh(&self.title);
        }
        self.directives.hand_out = self.next_directive();
    }

    /// With `new_table`, the results for a new value go in a table of their own.
    pub(super) fn change_hidden(&mut self, change: &HiddenChange, new_table: bool) -> Result<(), Refusal> {
        let number = self.next_directive();
        self.hidden.change(change, number)?;
        if new_table && *change != HiddenChange::Reveal {
            // The values may have changed since they were remembered for the table that is left.
            let table = self.table.number_in_use();
            self.earlier_hidden.retain(|&(number, _)| number != table);
            self.legacy_tables.retain(|&number| number != table);
            self.table.start_afresh(&self.title);
        }
        Ok(())
    }
}
