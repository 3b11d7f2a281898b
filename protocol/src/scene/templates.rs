//! New objects, as a scene's settings make them. A setting's row names the property that it is the template for.

use super::{Mass, ObjectKind, PropertyValues, SceneObject, Settings, Spring};

impl Settings {
    /// An object of `kind` with the values that this scene gives new ones.
    pub fn new_object(&self, kind: ObjectKind) -> Box<dyn SceneObject> {
        let mut object = kind.default_object();
        self.fill_in(&mut *object);
        object
    }

    pub fn new_mass(&self) -> Mass {
        let mut mass = Mass::default();
        self.fill_in(&mut mass);
        mass
    }

    pub fn new_spring(&self) -> Spring {
        let mut spring = Spring::default();
        self.fill_in(&mut spring);
        spring
    }

    fn fill_in(&self, object: &mut dyn SceneObject) {
        for (index, setting) in self.properties().iter().enumerate() {
            let template = setting.template_for.filter(|template| template.kind == object.kind());
            if let Some(target) = template.and_then(|template| object.position_of(template.property)) {
                object.set_value(target, self.value(index));
            }
        }
    }
}
