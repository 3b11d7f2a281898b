//! Using a scene's controls.

use std::collections::BTreeMap;

use springroom_protocol::{
    Code, Control, ControlStyle, Delta, Driver, Id, Mass, MassPatch, ObjectKind, Point, PropertyValues, Refusal,
    SceneError, SceneObject, SetControl, SettingsPatch, Value,
};

use super::{Transaction, as_set};
use crate::fitting::{self, Moves};
use crate::record::Record;

/// The deltas that give `value` to the objects of `control`, or to its setting.
fn deltas(control: &Control, value: &Value) -> Vec<Delta> {
    let object: &dyn SceneObject = control;
    let lists =
        object.reference_fields().iter().enumerate().map(|(index, field)| (field.kind, object.reference(index)));
    let mut lists = lists.filter(|(_, ids)| !ids.is_empty()).map(Some).peekable();
    let setting = lists.peek().is_none().then_some(None);
    lists.chain(setting).map(|objects| Delta::setting(objects, &control.property, value)).collect()
}

fn is_in_mid_pulse(Mass { parts, .. }: &Mass) -> bool {
    let cycles = parts.clock * parts.sine_frequency;
    parts.driver == Driver::Pulse && cycles > 0.0 && cycles < 1.0
}

impl Transaction<'_> {
    pub(super) fn set_control(&mut self, set: &SetControl) -> Result<(), Refusal> {
        let id = self.resolve(&set.id)?;
        if self.usable_control(id)?.restarts {
            self.restart()?;
        }
        // Going back to the start may have taken it away, with an object that came during the run.
        let control = self.usable_control(id)?.clone();
        let value = control.value_for(set.value, self.state().scene().settings().scale);
        let value = value
            .map_err(|cause| Code::BadValue.because(format!("{}: {cause}", <dyn SceneObject>::label(&control))))?;
        // A button is an event in a run, such as a kick. Any other control's value is part of the design.
        let is_design = control.style != ControlStyle::Button || control.restarts;

        let state = self.state();
        let fit =
            |place: &dyn Fn(&Mass) -> _, is_start| fitting::moves(state.scene(), &control, &value, place, is_start);
        let (present, work) = fit(&|mass| [mass.x, mass.y], state.start().is_empty());
        let start_place = |mass: &Mass| [0, 1].map(|axis| state.start_of(mass)[axis]);
        let (start, more_work) = (!state.start().is_empty()).then(|| fit(&start_place, true)).unzip();
        self.count_touches(work + more_work.unwrap_or(0));
        self.through_control(id, |this| {
            deltas(&control, &value).into_iter().try_for_each(|delta| this.set_values(delta, is_design))?;
            this.follow(present, start)
        })
    }

    fn usable_control(&self, id: Id) -> Result<&Control, Refusal> {
        let scene = self.state().scene();
        let control = scene.control(id).ok_or(SceneError::missing(ObjectKind::Control, id))?;
        // Its name is not given, since those who are not told the value are not told of the control either.
        if scene.hides_value_of(control) {
            return Err(Code::Locked.because(format!("the value of control {id} is hidden, so it cannot be used")));
        }
        Ok(control)
    }

    fn set_values(&mut self, delta: Delta, is_design: bool) -> Result<(), Refusal> {
        match delta {
            Delta::SetSettings { settings } => {
                if is_design {
                    self.start_clocks_at(&settings)?;
                }
                self.change_settings(&settings)
            }
            Delta::SetMasses { masses } => {
                let edits = masses.into_iter().map(|edit| Ok((edit.id, self.completed(edit.id, edit.patch)?)));
                let mut edits: Vec<_> = edits.collect::<Result<_, Refusal>>()?;
                // A driver moves by increments, so a pulse that began again part-way would never get back to its place.
                edits.retain(|(id, patch)| patch.parts.clock.is_none() || !self.mass(*id).is_ok_and(is_in_mid_pulse));
                if is_design {
                    return self.set_masses(edits, as_set);
                }
                // A kick is no part of the start, even before the first step. A new place is, as if set by hand.
                let is_kick = |patch: &MassPatch| patch.vx.or(patch.vy).or(patch.parts.clock).is_some();
                self.pin_starts(edits.iter().filter(|(_, patch)| is_kick(patch)).map(|&(id, _)| id))?;
                self.set_masses(edits, |mass, patch, start| as_set(mass, patch, start).filter(|_| !is_kick(patch)))
            }
            other => self.change(other),
        }
    }

    /// A mass that is nailed during a run goes to its start, as a string's end does to its clamp.
    fn completed(&self, id: Id, mut patch: MassPatch) -> Result<MassPatch, Refusal> {
        let is_nailed = patch.fixed == Some(true) && !self.mass(id)?.fixed;
        if let Some(&[x, y, ..]) = self.state().start().get(&id).filter(|_| is_nailed) {
            (patch.x, patch.y) = (Some(x), Some(y));
        }
        if patch.sets_motion() {
            self.unheld_mass(id)?;
        }
        Ok(patch)
    }

    /// Has the start take the values in `settings` that going back to it would otherwise replace.
    fn start_clocks_at(&mut self, settings: &SettingsPatch) -> Result<(), Refusal> {
        let Some(old) = self.state().baseline() else { return Ok(()) };
        let mut new = old.clone();
        for (index, _, value) in settings.entries().into_iter().filter(|(index, ..)| old.clocks.value(*index).is_some())
        {
            new.clocks.set_value(index, Some(value));
        }
        if new == *old { Ok(()) } else { self.edit(Record::Baseline(Some(new.into()))) }
    }

    /// Moves masses to fit a control's new value. Once the scene has run, their `start` has moves of its own.
    fn follow(&mut self, mut present: Moves, start: Option<Moves>) -> Result<(), Refusal> {
        if let Some(start) = start {
            let moved = |(id, [x, y]): (Id, [f64; 2])| {
                let [_, _, vx, vy, clock] = self.state().start_of(self.mass(id)?);
                Ok((id, [x, y, vx, vy, clock]))
            };
            let starts = start.into_iter().map(moved).collect::<Result<_, Refusal>>()?;
            self.set_starts(starts)?;
            // What is in someone's hand is left to the physics.
            if present.keys().any(|&id| self.state().holder(id).is_some()) {
                present = BTreeMap::new();
            }
            self.pin_starts(present.keys().copied())?;
        }
        present.keys().try_for_each(|&id| self.unheld_mass(id).map(drop))?;
        let edits = present.into_iter().map(|(id, [x, y])| (id, MassPatch::position(Point { x, y })));
        self.set_masses(edits.collect(), |_, _, start| Some(start))
    }
}
