//! Using a scene's controls.

use springroom_protocol::{Code, Delta, ObjectKind, Refusal, SceneError, SetControl};

use super::{Transaction, as_set};

impl Transaction<'_> {
    pub(super) fn set_control(&mut self, set: &SetControl) -> Result<(), Refusal> {
        let (id, scene) = (self.resolve(&set.id)?, self.state().scene());
        let control = scene.control(id).ok_or(SceneError::missing(ObjectKind::Control, id))?.clone();
        if scene.hides_value_of(&control) {
            return Err(Code::Locked.because(format!("the value of control {id} is hidden, so it cannot be used")));
        }
        let value = control.value_for(set.value, scene.settings().scale).map_err(|it| Code::BadValue.because(it))?;
        if control.restarts {
            self.back_to_start()?;
        }
        let lists = [
            (ObjectKind::Mass, &control.masses[..]),
            (ObjectKind::Spring, &control.springs),
            (ObjectKind::Hinge, &control.hinges),
            (ObjectKind::Skin, &control.skins),
        ];
        let lists: Vec<_> = lists.into_iter().filter(|(_, ids)| !ids.is_empty()).map(Some).collect();
        self.unguarded(|this| {
            let mut lists = if lists.is_empty() { vec![None] } else { lists }.into_iter();
            lists.try_for_each(|objects| match Delta::setting(objects, &control.property, &value) {
                Delta::SetSettings { settings } => this.change_settings(&settings),
                Delta::SetMasses { masses } => {
                    this.set_masses(masses.into_iter().map(|it| (it.id, it.patch)).collect(), as_set)
                }
                other => this.change(other),
            })
        })
    }
}
