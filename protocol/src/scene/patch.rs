//! Patches: new values for some of an object's properties.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::PropertyValues;
use super::property::{BadValue, Property, Value, excerpt};

/// New values for some of an object's properties. A property is addressed by its index in [`Self::PROPERTIES`].
pub trait Patch: Default + Clone {
    /// What this is a patch of.
    type Target: Clone;
    const PROPERTIES: &'static [Property];

    fn get(&self, index: usize) -> Option<Value>;

    /// Sets a property, or leaves it out when `value` is `None` or of another kind.
    fn set(&mut self, index: usize, value: Option<Value>);

    /// The patch that sets every property as `target` has it, leaving out parts if it has none.
    fn of(target: &Self::Target) -> Self;

    /// Changes `target`, and returns the patch that changes it back.
    fn apply(&self, target: &mut Self::Target) -> Self;

    /// Checks every value against its range.
    fn check(&self) -> Result<(), BadValue> {
        self.values().try_for_each(|(index, value)| Self::PROPERTIES[index].check(&value))
    }

    /// The properties that this patch sets.
    fn values(&self) -> impl Iterator<Item = (usize, Value)> {
        (0..Self::PROPERTIES.len()).filter_map(|index| Some((index, self.get(index)?)))
    }

    fn is_empty(&self) -> bool {
        self.values().next().is_none()
    }

    /// Leaves out the properties that `keep` turns down.
    fn retain(&mut self, mut keep: impl FnMut(usize, &Value) -> bool) {
        for index in 0..Self::PROPERTIES.len() {
            if self.get(index).is_some_and(|value| !keep(index, &value)) {
                self.set(index, None);
            }
        }
    }

    /// The patch that turns `from` into `to`.
    fn between(from: &Self::Target, to: &Self::Target) -> Self {
        // `of` leaves out parts that have their defaults, and those that `from` has set must go back to them.
        let mut patch = Self::of(from).apply(&mut to.clone());
        Self::of(to).values().for_each(|(index, value)| patch.set(index, Some(value)));
        let old = patch.apply(&mut from.clone());
        patch.retain(|index, value| old.get(index).as_ref() != Some(value));
        patch
    }

    fn index_of(name: &str) -> Option<usize> {
        Self::PROPERTIES.iter().position(|property| property.name == name)
    }
}

/// Sets `fields` in `target` through its table, so that an error names the property.
pub(crate) fn read_values(
    fields: serde_json::Map<String, serde_json::Value>,
    target: &mut dyn PropertyValues,
) -> Result<(), String> {
    for (name, json) in fields {
        let index = target.position_of(&name).ok_or_else(|| {
            let known: Vec<_> = target.properties().iter().map(|property| property.name).collect();
            format!("there is no property `{}`; there are {}", excerpt(&name), known.join(", "))
        })?;
        let value = target.properties()[index].read_json(&json).map_err(|bad| bad.to_string())?;
        target.set_value(index, Some(value));
    }
    Ok(())
}

pub(super) fn read_patch<'de, P: PropertyValues + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<P, D::Error> {
    let mut patch = P::default();
    read_values(serde_json::Map::deserialize(deserializer)?, &mut patch).map_err(D::Error::custom)?;
    Ok(patch)
}
