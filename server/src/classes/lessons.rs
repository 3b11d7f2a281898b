//! Moving a class from one scene or hidden value to the next, so that no table mixes results for two values.

use springroom_protocol::{Code, Driver, HiddenChange, HiddenValue, Mass, MassPatch, Refusal, Scene, SpringPatch};
use springroom_room::telling_templates;

use super::course::{no_lesson, scene_in_force};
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
        if let Some(course) = self.course.as_mut().filter(|course| !course.set_aside) {
            course.set_aside = true;
            let has_first_table = self.table.leave_lesson();
            self.hidden = course.hidden.get(&0).filter(|_| has_first_table).cloned().unwrap_or_default();
        }
        self.put_hidden_aside();
        self.hidden = HiddenValues::of(scene);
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

    /// Remembers the hidden values of the scene that was handed out, as those of the table in use.
    pub(super) fn put_hidden_aside(&mut self) {
        let last = std::mem::take(&mut self.hidden);
        if !last.is_empty() {
            let table = self.table.number_in_use();
            self.earlier_hidden.retain(|&(number, _)| number != table);
            self.earlier_hidden.push((table, last));
            self.earlier_hidden.drain(..self.earlier_hidden.len().saturating_sub(MOST_REMEMBERED));
        }
    }

    /// With `new_table`, the results for a new value go in a table of their own.
    pub(super) fn change_hidden(&mut self, change: &HiddenChange, new_table: bool) -> Result<(), Refusal> {
        let number = self.next_directive();
        if self.is_lesson_running() {
            return self.change_hidden_in_lesson(change, number, new_table);
        }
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

    /// An index counts through the hidden values of every page's scene.
    fn change_hidden_in_lesson(&mut self, change: &HiddenChange, number: u64, new_table: bool) -> Result<(), Refusal> {
        let mut change = change.clone();
        let (HiddenChange::Set { index, .. } | HiddenChange::Draw { index, .. }) = &mut change else {
            return self.reveal_in_lesson(number);
        };
        let course = self.course.as_mut().ok_or_else(no_lesson)?;
        let last = course.last_listed_page();
        let mut scenes = course.hidden.range_mut(..=last);
        let missing = Code::NotFound.because(format!("the class has no hidden value {index}"));
        let has_it = |(_, hidden): &(&usize, &mut HiddenValues)| {
            let count = hidden.list().len();
            let is_here = *index < count;
            *index -= if is_here { 0 } else { count };
            is_here
        };
        let (&page, hidden) = scenes.find(has_it).ok_or(missing)?;
        hidden.change(&change, number)?;
        if new_table {
            self.table.start_afresh_on(page);
        }
        Ok(())
    }

    /// Reveals the scenes up to the last open page, with whatever has been hidden in them by hand. A later page's value
    /// is still to be found.
    fn reveal_in_lesson(&mut self, number: u64) -> Result<(), Refusal> {
        let last = self.last_open_page();
        let (course, lesson) = self.course.as_mut().zip(self.lesson.as_ref()).ok_or_else(no_lesson)?;
        let last = last.min(course.last_listed_page());
        let mut scenes = (0..lesson.pages.len()).filter(|&page| page <= last && scene_in_force(lesson, page) == page);
        scenes.try_for_each(|page| course.hidden.entry(page).or_default().change(&HiddenChange::Reveal, number))
    }

    /// The hidden values of the lesson's scenes, or else of the one that was handed out.
    pub fn hidden_list(&self) -> Vec<HiddenValue> {
        let Some(course) = self.running_course() else { return self.hidden.list() };
        let on_page =
            |page: usize, it: HiddenValue| HiddenValue { label: format!("{} (page {})", it.label, page + 1), ..it };
        let has_more_scenes = self.lesson().is_some_and(|it| it.pages.iter().skip(1).any(|page| page.has_scene));
        let is_one_scene = course.is_incidental || !has_more_scenes;
        let all = course.listed_hidden().flat_map(|(page, hidden)| hidden.list().into_iter().map(move |it| (page, it)));
        all.map(|(page, value)| if is_one_scene { value } else { on_page(page, value) }).collect()
    }

    /// Whether a scene still has the hidden values that it came with.
    pub fn has_original_hidden_values(&self) -> bool {
        match self.running_course() {
            Some(course) => course.listed_hidden().any(|(_, hidden)| hidden.are_original()),
            None => self.hidden.are_original(),
        }
    }
}
