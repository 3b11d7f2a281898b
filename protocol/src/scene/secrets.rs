//! Values that only a host is told.
//!
//! Keeping one back takes two steps. Masking puts the property's default in its place, so that a scene stays valid and
//! can be drawn. [`censor`] then leaves even that out of the JSON.

use serde::Serialize;

use super::groups::HIDEABLE;
use super::{Change, Id, Mass, MassPatch, Patch, Scene, Settings, SettingsPatch, Spring, SpringPatch, Value};

/// One hidden value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Secret {
    /// The mass or the spring, or `None` for a setting.
    pub object: Option<Id>,
    pub property: &'static str,
    /// The name of the flag that hides it.
    pub flag: &'static str,
    pub value: f64,
}

fn value_of<P: Patch>(patch: &P, name: &str) -> Option<Value> {
    patch.get(P::index_of(name)?)
}

fn secrets_of<P: Patch>(object: Option<Id>, target: &P::Target) -> impl Iterator<Item = Secret> + use<P> {
    let all = P::of(target);
    HIDEABLE.into_iter().filter_map(move |(property, flag)| match (value_of(&all, property)?, value_of(&all, flag)?) {
        (Value::Number(value), Value::Flag(true)) => Some(Secret { object, property, flag, value }),
        _ => None,
    })
}

/// Masks what `target` hides, after making it hide the properties in `also`.
fn masked<P: Patch<Target: Default>>(target: &P::Target, also: &[&str]) -> P::Target {
    let (all, defaults, mut patch) = (P::of(target), P::of(&P::Target::default()), P::default());
    for (property, flag) in HIDEABLE {
        let Some((index, flag)) = P::index_of(property).zip(P::index_of(flag)) else { continue };
        if also.contains(&property) || all.get(flag) == Some(Value::Flag(true)) {
            patch.set(index, defaults.get(index));
            patch.set(flag, Some(Value::Flag(true)));
        }
    }
    let mut target = target.clone();
    patch.apply(&mut target);
    target
}

/// Takes out of `patch` what `target` hides. Nothing is known of a target that has gone, so it hides all that it could.
fn without_secrets<P: Patch>(patch: &P, target: Option<&P::Target>) -> P {
    let hidden: Vec<_> = match target {
        Some(target) => secrets_of::<P>(None, target).map(|secret| secret.property).collect(),
        None => HIDEABLE.map(|(property, _)| property).into(),
    };
    let mut patch = patch.clone();
    patch.retain(|index, _| !hidden.contains(&P::PROPERTIES[index].name));
    patch
}

fn sets_a_flag<P: Patch>(patch: &P) -> bool {
    HIDEABLE.iter().any(|(_, flag)| value_of(patch, flag).is_some())
}

impl Mass {
    pub fn hides_anything(&self) -> bool {
        self.parts.hide_mass
    }
}

impl Spring {
    pub fn hides_anything(&self) -> bool {
        self.parts.hide_stiffness || self.parts.hide_damping
    }
}

impl Settings {
    pub fn hides_anything(&self) -> bool {
        self.hide_gravity || self.hide_viscosity
    }
}

impl Scene {
    /// Whether any value is hidden. Forces and energies would then give it away.
    pub fn hides_anything(&self) -> bool {
        self.settings().hides_anything()
            || self.masses_with_parts().any(Mass::hides_anything)
            || self.springs_with_parts().any(Spring::hides_anything)
    }

    /// The hidden values: those of the masses, of the springs, and of the settings.
    pub fn secrets(&self) -> Vec<Secret> {
        let masses = self.masses_with_parts().flat_map(|mass| secrets_of::<MassPatch>(Some(mass.id), mass));
        let springs = self.springs_with_parts().flat_map(|link| secrets_of::<SpringPatch>(Some(link.id), link));
        masses.chain(springs).chain(secrets_of::<SettingsPatch>(None, self.settings())).collect()
    }

    /// This scene with its hidden values masked, and with them every value of the properties in `also`.
    pub fn masked(&self, also: &[&str]) -> Self {
        let mut scene = self.clone();
        scene.settings = masked::<SettingsPatch>(self.settings(), also);
        for mass in scene.masses.values_mut().filter(|mass| mass.hides_anything() || !also.is_empty()) {
            *mass = masked::<MassPatch>(mass, also);
            scene.with_parts.extend(mass.hides_anything().then_some(mass.id));
        }
        for spring in scene.springs.values_mut().filter(|spring| spring.hides_anything() || !also.is_empty()) {
            *spring = masked::<SpringPatch>(spring, also);
            scene.with_parts.extend(spring.hides_anything().then_some(spring.id));
        }
        scene
    }
}

impl Change {
    /// This change without the values that `scene` hides, where `scene` is what it led to. It is `None` if the change
    /// may hide or reveal a value, since only a whole scene can then bring a mirror up to date.
    pub fn masked(&self, scene: &Scene) -> Option<Self> {
        match self {
            Self::Add { masses, springs } => Some(Self::Add {
                masses: masses.iter().map(|mass| masked::<MassPatch>(mass, &[])).collect(),
                springs: springs.iter().map(|spring| masked::<SpringPatch>(spring, &[])).collect(),
            }),
            Self::Remove { .. } => Some(self.clone()),
            Self::SetMasses { masses } => masses
                .iter()
                .map(|edit| {
                    (!sets_a_flag(&edit.patch)).then(|| (edit.id, without_secrets(&edit.patch, scene.mass(edit.id))))
                })
                .collect(),
            Self::SetSprings { springs } => springs
                .iter()
                .map(|edit| {
                    (!sets_a_flag(&edit.patch)).then(|| (edit.id, without_secrets(&edit.patch, scene.spring(edit.id))))
                })
                .collect(),
            Self::SetSettings { settings } => {
                (!sets_a_flag(&**settings)).then(|| without_secrets(&**settings, Some(scene.settings())).into())
            }
        }
    }
}

/// `value` as JSON, without the properties that the objects in it hide.
#[doc(hidden)]
pub fn censor(value: &impl Serialize) -> serde_json::Value {
    fn strip(json: &mut serde_json::Value) {
        match json {
            serde_json::Value::Array(items) => items.iter_mut().for_each(strip),
            serde_json::Value::Object(fields) => {
                for (property, flag) in HIDEABLE {
                    if fields.get(flag).is_some_and(|hidden| *hidden == true) {
                        fields.remove(property);
                    }
                }
                fields.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut json = serde_json::json!(value);
    strip(&mut json);
    json
}
