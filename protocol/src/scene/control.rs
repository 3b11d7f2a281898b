//! Controls: a slider, switch, choice or button that a scene's author has bound to a property.
//!
//! A control has no value of its own. It shows the property of its first object, and using it is an ordinary edit of
//! that property, so undo, history and files need nothing more.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Kind::{Flag, Number, Text};
use super::declare::{choices, properties};
use super::object::check_chosen;
use super::parts::NAME;
use super::{
    Exact, Geometry, Id, Kind, ObjectKind, Patch, Property, PropertyValues, Range, Scene, SceneObject, SettingsPatch,
    Value, excerpt,
};

const MOST_OPTIONS: usize = 20;
/// A value may miss a slider's end or one of its steps by this share of the range or the step, as decimals do in binary.
const ROUNDING: f64 = 1e-6;

choices! {
    /// How a control is worked.
    ControlStyle {
        /// From `min` to `max`.
        Slider = "slider",
        /// Sets a flag, or a number to `min` when off and `max` when on.
        Switch = "switch",
        /// One of its `options`.
        Choice = "choice",
        /// Sets `min`.
        Button = "button",
    }
}

properties! {
    /// Lets anyone with Play rights set one property of its objects, or with none, a setting. It goes when one of its
    /// objects does.
    Control / ControlPatch [
        id,
        masses: Vec<Id> = any Mass,
        springs: Vec<Id> = any Spring,
        hinges: Vec<Id> = any Hinge,
        skins: Vec<Id> = any Skin
    ] {
        /// Its label.
        name: String = String::new(), "Name", NAME;
        /// The name of the property that it sets.
        property: String = String::new(), "Property", Text { longest: 40 };
        /// How it is worked.
        style: ControlStyle = ControlStyle::Slider, "Style", ControlStyle::KIND;
        /// A slider's lowest value, a switch's value when off, or the value that a button sets.
        min: f64 = 0.0, "From", Number(Range::ANY);
        /// A slider's highest value, or a switch's value when on.
        max: f64 = 1.0, "To", Number(Range::ANY);
        /// The distance between a slider's values. Unset, it takes any.
        step: Option<f64> = None, "Step", Number(Range::POSITIVE.optional());
        /// The unit shown after its numbers. With none and no factor, it is the property's own.
        unit: String = String::new(), "Unit", Text { longest: 20 };
        /// The scene's value is the shown value times this. Unset, its numbers are in SI units by the scene's scale.
        factor: Option<f64> = None, "Factor", Number(Range::ANY.optional());
        /// A choice's labels and values, as in `Earth=9.81;Moon=1.62`.
        options: String = String::new(), "Options", Text { longest: 400 };
        /// Using it also goes back to the start, and the value becomes part of the start.
        restarts: bool = false, "Restarts", Flag;
        /// Only a host can change or delete it. Anyone may still use it.
        locked: bool = false, "Locked", Flag, host_only;
    }
}

/// What a control is set to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged, expecting = "a control's value must be a number, or true or false")]
#[non_exhaustive]
pub enum ControlValue {
    /// A slider's value in its own unit, or the index of a choice's option, from 0.
    Number(f64),
    /// A switch's.
    Flag(bool),
}

impl Geometry for Control {
    fn check_references(&self) -> Result<(), String> {
        check_chosen(self)
    }

    /// A scene's scale may change under a control, so this checks only what holds at any scale.
    fn check_together(&self) -> Result<(), String> {
        let property = self.target()?;
        match property.kind {
            Number(range) if self.factor.is_none() && range.si.is_some_and(|si| si.lengths != 0) => {
                let signs = Range { min: range.min.filter(|&min| min == 0.0), max: None, whole: false, ..range };
                self.check_values_for(&Property { kind: Number(signs), ..*property }, None)
            }
            _ => self.check_values_for(property, None),
        }
    }
}

impl Control {
    /// The property that it sets.
    pub fn target(&self) -> Result<&'static Property, String> {
        let name = excerpt(&self.property);
        if name.is_empty() {
            return Err("a control needs the `property` that it sets".into());
        }
        let find = |table: &'static [Property]| table.iter().find(|property| property.name == self.property);
        let of_kind = |kind: ObjectKind| {
            find(kind.properties()).ok_or_else(|| format!("a {} has no property `{name}`", kind.name()))
        };
        let found = (self as &dyn SceneObject).referred_kinds().map(of_kind).collect::<Result<Vec<_>, _>>()?;
        let property = found
            .first()
            .copied()
            .or_else(|| find(SettingsPatch::PROPERTIES))
            .ok_or_else(|| format!("a control with no objects sets a setting, and there is no setting `{name}`"))?;
        if found.iter().any(|other| other.kind != property.kind) {
            Err(format!("`{name}` means different things for these kinds of object, so give each its own control"))
        } else if property.host_only {
            Err(format!("only a host can set `{name}`, so no control can"))
        } else if !matches!(property.kind, Number(_) | Flag | Kind::Choice { .. }) {
            Err(format!("a control sets a number, a flag or a choice, and `{name}` is none of those"))
        } else {
            Ok(property)
        }
    }

    /// Checks that its property takes every value that it offers, in a scene of this `scale`.
    pub fn check_at(&self, scale: Option<f64>) -> Result<(), String> {
        self.check_values_for(self.target()?, scale)
    }

    fn check_values_for(&self, property: &Property, scale: Option<f64>) -> Result<(), String> {
        let Self { min, max, .. } = *self;
        let (name, kind) = (property.name, property.kind);
        let check =
            |what: &str, shown| self.number(property, shown, scale).map(drop).map_err(|it| format!("{what}: {it}"));
        if self.factor == Some(0.0) {
            return Err("a control's factor cannot be 0".into());
        }
        match (self.style, kind) {
            (ControlStyle::Choice, _) => self.option_values(property, scale).map(drop),
            (ControlStyle::Switch | ControlStyle::Button, Flag) => Ok(()),
            (ControlStyle::Button, Number(_)) => check("min", min),
            (ControlStyle::Slider, Number(_)) if min >= max || !(max - min).is_finite() => {
                Err(format!("a slider's min must be below its max, but they are {} and {}", Exact(min), Exact(max)))
            }
            (ControlStyle::Slider, Number(_))
                if self.step.is_some_and(|step| step > (max - min) * (1.0 + ROUNDING)) =>
            {
                Err("a slider's step cannot be longer than its range".into())
            }
            (_, Number(_)) => check("min", min).and_then(|()| check("max", max)),
            (_, Flag) => Err(format!("`{name}` is {kind}, so it needs a switch, a choice or a button")),
            _ => Err(format!("`{name}` is {kind}, so it needs a control of the style `choice`")),
        }
    }

    /// The scene's value for a number that is `shown`.
    fn number(&self, property: &Property, shown: f64, scale: Option<f64>) -> Result<Value, String> {
        let Number(range) = property.kind else { return Ok(Value::Flag(shown != 0.0)) };
        let by_scale = || range.si.zip(scale).map_or(1.0, |(si, scale)| libm::pow(scale, si.lengths.into()));
        // Adding zero turns -0 into 0.
        let number = shown * self.factor.unwrap_or_else(by_scale) + 0.0;
        let number = if range.whole { number.round() } else { number };
        if range.holds(number) {
            return Ok(Value::Number(number));
        }
        Err(format!("{} must be {}, not {}", property.name, property.kind, Exact(number)))
    }

    /// The scene's value for each of its options.
    fn option_values(&self, property: &Property, scale: Option<f64>) -> Result<Vec<Value>, String> {
        let read = |option: &str| {
            let parts = option.rsplit_once('=').filter(|(label, _)| !label.trim().is_empty());
            let word = parts.ok_or("it must be a label, `=` and a value, as in `Moon=1.62`")?.1.trim();
            let unfit = || format!("{} must be {}, not `{}`", property.name, property.kind, excerpt(word));
            match property.kind {
                Flag => word.parse().map(Value::Flag).map_err(|_| unfit()),
                Kind::Choice { options } => options.contains(&word).then(|| Value::Text(word.into())).ok_or_else(unfit),
                _ => self.number(property, word.parse().map_err(|_| unfit())?, scale),
            }
        };
        let options: Vec<_> = self.options.split(';').map(str::trim).filter(|option| !option.is_empty()).collect();
        if !(1..=MOST_OPTIONS).contains(&options.len()) {
            return Err(format!("a choice needs 1 to {MOST_OPTIONS} `options`, as in `Earth=9.81;Moon=1.62`"));
        }
        let placed = |option| read(option).map_err(|cause: String| format!("option `{}`: {cause}", excerpt(option)));
        options.into_iter().map(placed).collect()
    }

    /// The value that its property takes when it is set to `given`, in a scene of this `scale`.
    pub fn value_for(&self, given: Option<ControlValue>, scale: Option<f64>) -> Result<Value, String> {
        let property = self.target()?;
        match (self.style, given) {
            (ControlStyle::Slider, Some(ControlValue::Number(shown))) => {
                self.number(property, self.slid_to(shown)?, scale)
            }
            (ControlStyle::Slider, _) => Err(format!("it takes a number from {}", self.span())),
            (ControlStyle::Switch, Some(ControlValue::Flag(on))) if property.kind == Flag => Ok(Value::Flag(on)),
            (ControlStyle::Switch, Some(ControlValue::Flag(on))) => {
                self.number(property, if on { self.max } else { self.min }, scale)
            }
            (ControlStyle::Switch, _) => Err("it takes true or false".into()),
            (ControlStyle::Button, None) => self.number(property, self.min, scale),
            (ControlStyle::Button, Some(_)) => Err("it is a button, and takes no value".into()),
            (ControlStyle::Choice, _) => {
                let values = self.option_values(property, scale)?;
                let last = values.len() - 1;
                let chosen =
                    (0_u32..).zip(values).find(|&(index, _)| given == Some(ControlValue::Number(index.into())));
                chosen
                    .map(|(_, value)| value)
                    .ok_or_else(|| format!("it takes the number of an option, from 0 to {last}"))
            }
        }
    }

    /// `shown`, if a slider can stand there. Its `max` is always a stop, even between two steps.
    fn slid_to(&self, shown: f64) -> Result<f64, String> {
        let within = shown.max(self.min).min(self.max);
        if !shown.is_finite() || (shown - within).abs() > ROUNDING * (self.max - self.min) {
            return Err(format!("it takes a number from {}, not {}", self.span(), Exact(shown)));
        }
        let is_missed = |&step: &f64| {
            let steps = (within - self.min) / step;
            within != self.max && (steps - steps.round()).abs() > ROUNDING
        };
        match self.step.filter(is_missed) {
            Some(step) => {
                Err(format!("it goes from {} in steps of {}, and misses {}", self.span(), Exact(step), Exact(shown)))
            }
            None => Ok(within),
        }
    }

    fn span(&self) -> String {
        format!("{} to {} {}", Exact(self.min), Exact(self.max), self.unit).trim_end().to_owned()
    }
}

impl Scene {
    /// Whether the value that `control` sets is hidden. Nothing is known of an object that has gone, so it hides all
    /// that it could.
    pub fn hides_value_of(&self, control: &Control) -> bool {
        let Some(flag) = control.target().ok().and_then(|property| property.hidden_by) else { return false };
        let mut ids = (control as &dyn SceneObject).references().peekable();
        match ids.peek() {
            None => self.settings().is_on(flag),
            Some(_) => ids.any(|id| self.object(id).is_none_or(|object| object.is_on(flag))),
        }
    }
}
