//! The teacher's choices for the hidden values in the scene that was handed out.

use serde::{Deserialize, Serialize};
use springroom_protocol::{
    Change, ChangeMasses, ChangeSprings, Code, Command, HiddenChange, HiddenValue, Id, MassPatch, Patch, Property,
    Refusal, Scene, Secret, SettingsPatch, SpringPatch, Value,
};

use crate::security::secret;

/// The most hidden values that the dashboard lists. Any others keep the scene's values until they are revealed.
const MOST_LISTED: usize = 50;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct HiddenValues {
    values: Vec<HiddenRange>,
    revealed: bool,
    #[serde(default)]
    scale: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct HiddenRange {
    property: String,
    /// Which of the scene's hidden values of that property it is. Ids differ from room to room, but order does not.
    ordinal: usize,
    label: String,
    /// Each room draws from this range, unless its ends are equal.
    range: (f64, f64),
}

/// A random value in the range, to three significant figures, like one printed on lab equipment.
fn draw((min, max): (f64, f64)) -> f64 {
    let exact = min + (max - min) * secret::fraction();
    format!("{exact:.2e}").parse().unwrap_or(exact).clamp(min, max)
}

/// One property of one object, or of the settings, with a new value.
pub struct Assignment {
    /// `None` for the settings.
    object: Option<Id>,
    property: &'static str,
    value: Value,
}

impl Assignment {
    fn patch<P: Patch>(&self) -> P {
        let mut patch = P::default();
        if let Some(index) = P::index_of(self.property) {
            patch.set(index, Some(self.value.clone()));
        }
        patch
    }

    pub fn change(&self) -> Change {
        match self.object {
            Some(id) if MassPatch::index_of(self.property).is_some() => {
                Change::from_iter([(id, self.patch::<MassPatch>())])
            }
            Some(id) => Change::from_iter([(id, self.patch::<SpringPatch>())]),
            None => self.patch::<SettingsPatch>().into(),
        }
    }

    pub fn command(&self) -> Command {
        let ids = self.object.into_iter().map(Into::into).collect();
        match self.change() {
            Change::SetMasses { .. } => Command::ChangeMasses(ChangeMasses { ids, values: self.patch() }),
            Change::SetSprings { .. } => Command::ChangeSprings(ChangeSprings { ids, values: self.patch() }),
            _ => Command::ChangeSettings(self.patch::<SettingsPatch>().into()),
        }
    }
}

impl HiddenValues {
    pub fn of(scene: &Scene) -> Self {
        let mut values: Vec<HiddenRange> = Vec::new();
        for Secret { object, property, value, .. } in scene.secrets().into_iter().take(MOST_LISTED) {
            let ordinal = values.iter().filter(|earlier| earlier.property == property).count();
            let label = match object {
                Some(_) => format!("Hidden {property} {}", ordinal + 1),
                None => format!("Hidden {}", property.replace('_', " ")),
            };
            values.push(HiddenRange { property: property.into(), ordinal, label, range: (value, value) });
        }
        Self { values, revealed: false, scale: scene.settings().scale }
    }

    pub fn list(&self) -> Vec<HiddenValue> {
        let listed = |HiddenRange { property, label, range: (min, max), .. }: &HiddenRange| HiddenValue {
            property: property.clone(),
            label: label.clone(),
            value: (min == max).then_some(*min),
            scale: self.scale,
        };
        self.values.iter().filter(|_| !self.revealed).map(listed).collect()
    }

    pub fn change(&mut self, change: &HiddenChange) -> Result<(), Refusal> {
        let (index, range, each_room) = match *change {
            HiddenChange::Reveal => {
                self.revealed = true;
                return Ok(());
            }
            HiddenChange::Set { index, value } => (index, (value, value), false),
            HiddenChange::Draw { index, min, max, each_room } => (index, (min, max), each_room),
        };
        let hidden = self.values.get_mut(index).filter(|_| !self.revealed);
        let hidden = hidden.ok_or_else(|| Code::NotFound.because(format!("the class has no hidden value {index}")))?;
        for end in [range.0, range.1] {
            let checked =
                Property::named(&hidden.property).map_or(Ok(()), |property| property.check(&Value::Number(end)));
            checked.map_err(|error| Code::BadValue.because(error.to_string()))?;
        }
        if range.0 > range.1 || !(range.1 - range.0).is_finite() {
            return Err(Code::BadValue.because("`min` must not be above `max`, nor infinitely far below it"));
        }
        hidden.range = if each_room { range } else { [draw(range); 2].into() };
        Ok(())
    }

    /// The assignments that set the hidden value `index` in `scene`, or all of them for `None`. If the values have been
    /// revealed, the assignments also unhide them.
    pub fn assignments(&self, scene: &Scene, index: Option<usize>) -> Vec<Assignment> {
        let secrets = scene.secrets();
        let wanted = self.values.iter().enumerate().filter(|&(own, _)| index.is_none_or(|index| index == own));
        let set = |(_, hidden): (usize, &HiddenRange)| {
            let secret = *secrets.iter().filter(|secret| secret.property == hidden.property).nth(hidden.ordinal)?;
            Some(Assignment {
                object: secret.object,
                property: secret.property,
                value: Value::Number(draw(hidden.range)),
            })
        };
        wanted.filter_map(set).chain(if self.revealed { Self::reveal(scene) } else { Vec::new() }).collect()
    }

    pub fn reveal(scene: &Scene) -> Vec<Assignment> {
        scene
            .secrets()
            .into_iter()
            .map(|secret| Assignment { object: secret.object, property: secret.flag, value: Value::Flag(false) })
            .collect()
    }
}
