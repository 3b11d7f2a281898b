//! The teacher's choices for the hidden values in one scene.

use serde::{Deserialize, Serialize};
use springroom_protocol::{Code, HiddenChange, HiddenValue, Property, Refusal, Scene, Secret, Value};
use springroom_room::{Directive, digest};

use super::pages::RoomSecret;
use crate::security::secret;

/// The most hidden values that the dashboard lists. Any others keep the scene's values until they are revealed.
const MOST_LISTED: usize = 50;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct HiddenValues {
    values: Vec<HiddenRange>,
    revealed: bool,
    /// The number of the directive that revealed them.
    #[serde(default)]
    revealed_by: u64,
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
    /// The value that the scene came with. The first release did not keep it.
    #[serde(default)]
    original: Option<f64>,
    /// The number of the directive that set the range, or 0.
    #[serde(default)]
    set_by: u64,
}

/// The value at `fraction` of the range, to three significant figures, like one printed on lab equipment.
fn pick((min, max): (f64, f64), fraction: f64) -> f64 {
    let exact = min + (max - min) * fraction;
    format!("{exact:.2e}").parse().unwrap_or(exact).clamp(min, max)
}

impl HiddenRange {
    /// A room's draw follows from `seed`, so that it is the same each time that the room is told it.
    fn value_for(&self, seed: &str) -> f64 {
        let bits = digest(format!("{seed} {} {} {}", self.property, self.ordinal, self.set_by));
        pick(self.range, u64::from_str_radix(&bits, 16).expect("a digest has 64 bits") as f64 / u64::MAX as f64)
    }

    /// Whether this can stand in for `new`, and give each room the value that it had.
    fn carries_over_to(&self, new: &Self) -> bool {
        let is_repeatable = self.range.0 == self.range.1 || self.set_by > 0;
        let is_same = self.property == new.property && self.original.is_none_or(|value| Some(value) == new.original);
        is_repeatable && is_same
    }
}

impl HiddenValues {
    pub fn of(scene: &Scene) -> Self {
        let mut values: Vec<HiddenRange> = Vec::new();
        for Secret { object, property, value, .. } in scene.secrets().into_iter().take(MOST_LISTED) {
            let ordinal = values.iter().filter(|earlier| earlier.property == property).count();
            let label = match object.map(|id| scene.object(id).and_then(|object| object.value_of("name"))) {
                Some(Some(Value::Text(name))) if !name.is_empty() => {
                    format!("{}{} of {name}", property[..1].to_uppercase(), property[1..].replace('_', " "))
                }
                Some(_) => format!("Hidden {property} {}", ordinal + 1),
                None => format!("Hidden {}", property.replace('_', " ")),
            };
            let (range, original) = ((value, value), Some(value));
            values.push(HiddenRange { property: property.into(), ordinal, label, range, original, set_by: 0 });
        }
        Self { values, revealed: false, revealed_by: 0, scale: scene.settings().scale }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Takes over the choices in `earlier`, if that was of a scene with the same hidden values. Returns whether it was.
    pub fn inherit(&mut self, earlier: &Self) -> bool {
        let is_same = self.values.len() == earlier.values.len()
            && earlier.values.iter().zip(&self.values).all(|(old, new)| old.carries_over_to(new));
        for (new, old) in self.values.iter_mut().zip(&earlier.values).filter(|_| is_same) {
            (new.range, new.set_by) = (old.range, old.set_by);
        }
        is_same
    }

    /// Whether there are hidden values, and they are still those that the scene came with.
    pub fn are_original(&self) -> bool {
        let is_original =
            |it: &HiddenRange| it.set_by == 0 && it.original.is_some_and(|value| it.range == (value, value));
        !self.revealed && !self.is_empty() && self.values.iter().all(is_original)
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

    /// Makes `change`, as the directive `number`.
    pub fn change(&mut self, change: &HiddenChange, number: u64) -> Result<(), Refusal> {
        let (index, range, each_room) = match *change {
            HiddenChange::Reveal => {
                (self.revealed, self.revealed_by) = (true, number);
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
        hidden.range = if each_room { range } else { [pick(range, secret::fraction()); 2].into() };
        hidden.set_by = number;
        Ok(())
    }

    /// Draws each value from between half and one and a half times the scene's own, as the directive `number`. One
    /// that cannot rise so far is drawn from below it.
    pub fn draw_all(&mut self, each_room: bool, number: u64) {
        for index in 0..self.values.len() {
            let (value, _) = self.values[index].range;
            for [one, other] in [[0.5 * value, 1.5 * value], [0.5 * value, value]] {
                let draw = HiddenChange::Draw { index, min: one.min(other), max: one.max(other), each_room };
                if self.change(&draw, number).is_ok() {
                    break;
                }
            }
        }
    }

    /// The value `index`, as it is given to the room that `seed` stands for.
    pub fn in_room(&self, index: usize, seed: &str) -> Option<RoomSecret> {
        let hidden = self.values.get(index)?;
        let property = Property::all().find(|it| it.name == hidden.property && it.hidden_by.is_some())?;
        let secret =
            Secret { object: None, property: property.name, flag: property.hidden_by?, value: hidden.value_for(seed) };
        Some(RoomSecret { secret, scale: self.scale, is_revealed: self.revealed })
    }

    /// The value `index` in a room's `scene`, unless that has gained or lost one of the same property.
    pub fn find_in(&self, scene: &Scene, index: usize) -> Option<f64> {
        let HiddenRange { property, ordinal, .. } = self.values.get(index)?;
        let alike: Vec<_> = scene.secrets().into_iter().filter(|secret| secret.property == property).collect();
        let listed = self.values.iter().filter(|other| other.property == *property).count();
        (alike.len() == listed).then(|| alike[*ordinal].value)
    }

    /// The numbered directives that bring these choices to a room, whose scene came with the directive `handed_out_by`.
    /// `seed` is a secret that stands for the room.
    pub fn directives(&self, handed_out_by: u64, seed: &str) -> Vec<(u64, Directive)> {
        let set = |hidden: &HiddenRange| {
            let (property, ordinal, value) = (hidden.property.clone(), hidden.ordinal, hidden.value_for(seed));
            (hidden.set_by.max(handed_out_by), Directive::SetHidden { property, ordinal, value })
        };
        self.values.iter().map(set).chain(self.revealed.then_some((self.revealed_by, Directive::Reveal))).collect()
    }
}
