//! Values that only a host is told.
//!
//! Keeping one back takes two steps. Masking puts the property's default in its place, so that a scene stays valid and
//! can be drawn. [`censor`] then leaves even that out of the JSON.

use serde::Serialize;

use super::{Change, Control, Delta, Id, Mass, ObjectIds, Property, PropertyValues, Scene, Settings, Spring, Value};

/// One hidden value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Secret {
    /// The object, or `None` for a setting.
    pub object: Option<Id>,
    pub property: &'static str,
    /// The name of the flag that hides it.
    pub flag: &'static str,
    pub value: f64,
}

#[doc(hidden)]
impl Secret {
    /// The delta that gives this secret of `scene` another value.
    pub fn setting_to(&self, scene: &Scene, value: f64) -> Delta {
        self.delta(scene, self.property, Value::Number(value))
    }

    /// The delta that stops hiding this secret of `scene`.
    pub fn revealing(&self, scene: &Scene) -> Delta {
        self.delta(scene, self.flag, Value::Flag(false))
    }

    fn delta(&self, scene: &Scene, property: &str, value: Value) -> Delta {
        let object = self.object.and_then(|id| scene.object(id));
        Delta::setting(object.map(|object| (object.kind(), self.object.as_slice())), property, &value)
    }
}

/// In the order of the flags that hide them. A class's routes address a hidden value by its place in this order.
fn secrets_of(object: Option<Id>, values: &dyn PropertyValues) -> impl Iterator<Item = Secret> {
    let mut hidden: Vec<_> = values.properties().iter().filter(|property| values.hides(property)).collect();
    hidden.sort_by_key(|property| values.position_of(property.hidden_by?));
    hidden.into_iter().filter_map(move |property| match values.value_of(property.name)? {
        Value::Number(value) => Some(Secret { object, property: property.name, flag: property.hidden_by?, value }),
        _ => None,
    })
}

/// Masks what `target` hides, after making it hide the properties in `also`.
fn mask(target: &mut dyn PropertyValues, also: &[&str]) {
    for (index, property) in target.properties().iter().enumerate() {
        if property.template_for.is_some_and(|template| also.contains(&template.property)) {
            target.set_value(index, None);
        }
        let Some(flag) = property.hidden_by.and_then(|flag| target.position_of(flag)) else { continue };
        if also.contains(&property.name) || target.hides(property) {
            target.set_value(index, None);
            target.set_value(flag, Some(Value::Flag(true)));
        }
    }
}

/// Takes out of `patch` what `target` hides. Nothing is known of a target that has gone, so it hides all that it could.
/// A template that has been set again since may have held a hidden value.
fn remove_secrets(patch: &mut dyn PropertyValues, target: Option<&dyn PropertyValues>) {
    patch.retain_values(&mut |property, value| match property.template_for {
        Some(_) => target.is_some_and(|target| target.value_of(property.name).as_ref() == Some(value)),
        None => property.hidden_by.is_none() || target.is_some_and(|target| !target.hides(property)),
    });
}

fn sets_a_hiding_flag(patch: &dyn PropertyValues) -> bool {
    patch.properties().iter().filter_map(|property| property.hidden_by).any(|flag| patch.value_of(flag).is_some())
}

impl Mass {
    pub fn hides_anything(&self) -> bool {
        self.hides_any()
    }
}

impl Spring {
    pub fn hides_anything(&self) -> bool {
        self.hides_any()
    }
}

impl Settings {
    pub fn hides_anything(&self) -> bool {
        self.hides_any()
    }
}

impl Scene {
    /// Whether any value is hidden. Forces and energies would then give it away.
    pub fn hides_anything(&self) -> bool {
        self.settings().hides_any() || !self.hiding.is_empty()
    }

    /// The hidden values: those of the objects, kind after kind, and then those of the settings.
    pub fn secrets(&self) -> Vec<Secret> {
        let mut hiding: Vec<_> = self.objects_by_id(self.hiding.iter().copied()).collect();
        hiding.sort_by_key(|object| object.kind());
        let of_objects = hiding.into_iter().flat_map(|object| secrets_of(Some(object.id()), object));
        of_objects.chain(secrets_of(None, self.settings())).collect()
    }

    /// This scene with its hidden values masked, and with them every value of the properties in `also`. That includes
    /// the values that new objects start with. A control of such a value is left out, since its range or its options
    /// would narrow the value down.
    pub fn masked(&self, also: &[&str]) -> Self {
        let mut scene = self.clone();
        // A contact's force would give a hidden weight away.
        scene.set_warm_starts(Vec::new());
        mask(&mut scene.settings, also);
        let mut hiding = Vec::new();
        for object in scene.objects.iter_mut().filter(|object| self.hiding.contains(&object.id()) || !also.is_empty()) {
            mask(object, also);
            if object.hides_any() {
                hiding.push(object.id());
            }
        }
        hiding.into_iter().for_each(|id| scene.reindex(id));
        let tells = |control: &&Control| scene.hides_value_of(control);
        let controls = scene.controls().filter(tells).map(|control| control.id).collect();
        scene
            .apply_delta(&Delta::Remove(ObjectIds { controls, ..ObjectIds::default() }))
            .expect("nothing refers to a control");
        scene
    }
}

impl Delta {
    /// This delta without the values that `scene` hides, where `scene` is what it led to. It is `None` if the delta
    /// may hide or reveal a value or its control, since only a whole scene can then bring a mirror up to date.
    pub fn masked(&self, scene: &Scene) -> Option<Self> {
        let mut masked = self.clone();
        match &mut masked {
            Self::Add(objects) if objects.controls.iter().any(|control| scene.hides_value_of(control)) => return None,
            Self::Remove(ids) if !ids.controls.is_empty() => return None,
            Self::SetControls { .. } => return None,
            Self::Add(objects) => objects.iter_mut().for_each(|object| mask(object, &[])),
            Self::SetSettings { settings } if sets_a_hiding_flag(&**settings) => return None,
            Self::SetSettings { settings } => remove_secrets(&mut **settings, Some(scene.settings())),
            _ if self.patches().any(|(_, patch)| sets_a_hiding_flag(patch)) => return None,
            other => other.retain_patches(|id, patch| {
                remove_secrets(patch, scene.object(id).map(|object| object as &dyn PropertyValues));
                true
            }),
        }
        Some(masked)
    }
}

impl Change {
    /// As [`Delta::masked`].
    pub fn masked(&self, scene: &Scene) -> Option<Self> {
        Delta::from(self.clone()).masked(scene)?.split().0
    }
}

/// `value` as JSON, without the properties that the objects in it hide.
#[doc(hidden)]
pub fn censor(value: &impl Serialize) -> serde_json::Value {
    fn strip(json: &mut serde_json::Value, hideable: &[(&str, &str)]) {
        match json {
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| strip(item, hideable)),
            serde_json::Value::Object(fields) => {
                for &(property, flag) in hideable {
                    if fields.get(flag).is_some_and(|hidden| *hidden == true) {
                        fields.remove(property);
                    }
                }
                fields.values_mut().for_each(|field| strip(field, hideable));
            }
            _ => {}
        }
    }
    let hideable: Vec<_> = Property::all().filter_map(|property| Some((property.name, property.hidden_by?))).collect();
    let mut json = serde_json::json!(value);
    strip(&mut json, &hideable);
    json
}
