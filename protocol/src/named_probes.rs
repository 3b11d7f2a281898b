//! Probes that may give an object's name in place of its id.

use serde::{Deserialize, Serialize};

use crate::{ClientMessage, Measure, Names, ObjectKind, Probe, Quantity, Refusal, Scene, Target};

/// A [`Probe`] whose object is given by id or by name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NamedProbe {
    pub quantity: Quantity,
    #[serde(default, alias = "name", skip_serializing_if = "Option::is_none")]
    pub id: Option<Target>,
}

impl NamedProbe {
    pub fn new(quantity: Quantity, id: Option<Target>) -> Self {
        Self { quantity, id }
    }

    /// As [`Probe::check`].
    pub fn check(&self) -> Result<(), Refusal> {
        Probe { quantity: self.quantity, id: self.id.as_ref().map(|_| Default::default()) }.check()
    }

    pub fn resolve(&self, names: &Names) -> Result<Probe, Refusal> {
        self.check()?;
        let id = self.quantity.object_kind().zip(self.id.as_ref()).map(|(kind, id)| names.find(kind, id));
        Ok(Probe { quantity: self.quantity, id: id.transpose()? })
    }
}

/// A [`Measure`] whose objects are given by id or by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NamedMeasure {
    pub probes: Vec<NamedProbe>,
    pub arrows: Vec<Target>,
    pub clock: bool,
}

impl NamedMeasure {
    pub fn resolve(&self, scene: &Scene) -> Result<Measure, Refusal> {
        let names = Names::of(scene);
        Ok(Measure {
            probes: self.probes.iter().map(|probe| probe.resolve(&names)).collect::<Result<_, _>>()?,
            arrows: self.arrows.iter().map(|mass| names.find(ObjectKind::Mass, mass)).collect::<Result<_, _>>()?,
            clock: self.clock,
        })
    }
}

impl ClientMessage {
    /// Reads a message as the server does. Unlike `serde_json`, it takes a `measure` that has names in it.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        enum WithNames {
            Measure(NamedMeasure),
        }
        serde_json::from_str(text).or_else(|error| match serde_json::from_str(text) {
            Ok(WithNames::Measure(measure)) => Ok(Self::MeasureNamed(measure)),
            Err(_) => Err(error),
        })
    }
}
