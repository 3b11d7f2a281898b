//! The copies of a hidden value that its flag does not cover: the setting that new objects start from, and the moments
//! before it was hidden.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use springroom_protocol::{Patch, Property, PropertyValues, Scene, Settings, SettingsPatch, Value};

use crate::pages::PutAside;
use crate::stored::Moment;

/// Beyond this many buried values of one property, any value of it counts as one.
const MOST_BURIED: usize = 256;

/// A value is *buried* when it leaves the scene without having been revealed. Each burial begins a new *era*, and a
/// moment from an earlier one may show the value as it was before it was hidden.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Secrecy {
    pub era: u64,
    /// The era of the room's saved state.
    pub saved_in: u64,
    /// Whether [`telling_templates`] have been looked for. A new room's scene may have some.
    pub templates_checked: bool,
    /// By the name of the property.
    buried: BTreeMap<String, Buried>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Buried {
    /// The era that began with the last of them.
    era: u64,
    /// The bits of each.
    values: BTreeSet<u64>,
}

impl Buried {
    fn has(&self, value: Option<Value>) -> bool {
        matches!(value, Some(Value::Number(it)) if self.values.len() > MOST_BURIED || self.values.contains(&it.to_bits()))
    }
}

/// The values that `holder` hides, each with the name of its property.
pub fn hidden_in(holder: &dyn PropertyValues) -> impl Iterator<Item = (&'static str, f64)> {
    let hidden = holder.properties().iter().filter(|property| holder.hides(property));
    hidden.filter_map(|property| match holder.value_of(property.name)? {
        Value::Number(value) => Some((property.name, value)),
        _ => None,
    })
}

/// The names of the properties of which `scene` hides a value.
pub fn hidden_properties(scene: &Scene) -> BTreeSet<&'static str> {
    scene.secrets().iter().map(|secret| secret.property).collect()
}

/// The settings that new objects take a property from, each with its index and the name of that property.
fn templates() -> impl Iterator<Item = (usize, &'static str)> {
    let settings = SettingsPatch::PROPERTIES.iter().enumerate();
    settings.filter_map(|(index, setting)| Some((index, setting.template_for?.property)))
}

/// The patch that gives the templates for `properties` the values that they have in `settings`.
pub fn templates_for(properties: &BTreeSet<&str>, settings: &Settings) -> SettingsPatch {
    let mut patch = SettingsPatch::default();
    templates().filter(|(_, name)| properties.contains(name)).for_each(|(at, _)| patch.set(at, settings.value(at)));
    patch
}

/// The patch that puts back to its default each template that holds a hidden value. One does if the object was made
/// with it.
pub fn telling_templates(scene: &Scene) -> SettingsPatch {
    let (secrets, usual) = (scene.secrets(), Settings::default());
    let tells = |&(index, name): &(usize, &str)| {
        let value = scene.settings().value(index);
        value != usual.value(index)
            && secrets.iter().any(|secret| secret.property == name && value == Some(Value::Number(secret.value)))
    };
    templates_for(&templates().filter(tells).map(|(_, name)| name).collect(), &usual)
}

impl Secrecy {
    pub fn bury(&mut self, values: Vec<(&str, f64)>) {
        self.era += u64::from(!values.is_empty());
        for (property, value) in values {
            let buried = self.buried.entry(property.into()).or_default();
            buried.era = self.era;
            buried.values.extend((buried.values.len() <= MOST_BURIED).then_some(value.to_bits()));
        }
    }

    /// The properties in which `moment` shows a value that has since been buried.
    pub fn exposed_by(&self, Moment { scene, era, .. }: &Moment) -> BTreeSet<&'static str> {
        let exposed = |(name, buried): (&String, &Buried)| {
            let property = Property::all().find(|property| property.name == name && property.hidden_by.is_some())?;
            let shows = |holder: &dyn PropertyValues| buried.has(holder.value_of(name)) && !holder.hides(property);
            let is_made_with = |(index, of): (usize, &str)| of == name && buried.has(scene.settings().value(index));
            // Where the value is hidden already, only the template can tell, and that is dealt with apart.
            let is_only_planned = !scene.hides_anything() && templates().any(is_made_with);
            (is_only_planned || shows(scene.settings()) || scene.objects().any(|object| shows(object)))
                .then_some(property.name)
        };
        self.buried.iter().filter(|(_, buried)| *era < buried.era).filter_map(exposed).collect()
    }
}

/// What a room keeps, in its past, from those who are not told hidden values.
pub struct PastRedaction {
    pub(crate) hidden_now: BTreeSet<&'static str>,
    pub(crate) secrecy: Secrecy,
    pub(crate) put_aside: BTreeMap<usize, PutAside>,
}

impl PastRedaction {
    /// The scene of `moment` with values masked, or `None` if it has nothing to keep back. The moment may be from before
    /// a value was hidden, when its object may have had another id, so every value of such a property is masked.
    pub fn mask(&self, moment: &Moment) -> Option<Scene> {
        let put_aside = moment.scene_page.and_then(|page| self.put_aside.get(&page));
        let mut properties = Vec::from_iter(&self.hidden_now | &self.secrecy.exposed_by(moment));
        properties.extend(put_aside.iter().flat_map(|it| &it.hidden).map(String::as_str));
        (!properties.is_empty() || moment.hides_anything()).then(|| {
            let mut scene = moment.scene.masked(&properties);
            scene.apply_delta(&telling_templates(&moment.scene).into()).expect("a default is in range");
            scene
        })
    }
}
