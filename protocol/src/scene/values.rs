//! Reading and writing properties through their table, without knowing the Rust type that holds them.

use super::{BadValue, Property, Value};

/// An object, the settings, or a patch of either. A property is addressed by its index in [`Self::properties`].
pub trait PropertyValues {
    fn properties(&self) -> &'static [Property];

    /// `None` only where a patch leaves the property out.
    fn value(&self, index: usize) -> Option<Value>;

    /// With `None`, a patch leaves the property out and an object goes back to its default.
    fn set_value(&mut self, index: usize, value: Option<Value>);

    /// Whether any property in its table of parts is set.
    fn sets_parts(&self) -> bool;

    /// Checks every value against its range.
    fn check_values(&self) -> Result<(), BadValue>;

    fn position_of(&self, name: &str) -> Option<usize> {
        self.properties().iter().position(|property| property.name == name)
    }

    fn value_of(&self, name: &str) -> Option<Value> {
        self.value(self.position_of(name)?)
    }

    /// Whether it has a flag of this name, and that is true.
    fn is_on(&self, flag: &str) -> bool {
        self.value_of(flag) == Some(Value::Flag(true))
    }

    /// The properties that have a value, each with its index.
    fn entries(&self) -> Vec<(usize, &'static Property, Value)> {
        let rows = self.properties().iter().enumerate();
        rows.filter_map(|(index, property)| Some((index, property, self.value(index)?))).collect()
    }

    /// Unsets the properties that `keep` turns down, and returns whether it kept any.
    fn retain_values(&mut self, keep: &mut dyn FnMut(&'static Property, &Value) -> bool) -> bool {
        let mut kept_any = false;
        for (index, property, value) in self.entries() {
            if keep(property, &value) { kept_any = true } else { self.set_value(index, None) }
        }
        kept_any
    }

    /// Whether the flag that hides `property` is on.
    fn hides(&self, property: &Property) -> bool {
        property.hidden_by.is_some_and(|flag| self.is_on(flag))
    }

    fn hides_any(&self) -> bool {
        self.properties().iter().any(|property| self.hides(property))
    }
}
