//! What instruments ask for, and what they are told. Values are in the scene's own units, whatever its `scale`.

use serde::{Deserialize, Serialize};

use crate::{Code, Id, ObjectKind, Refusal};

/// Something that can be measured: of a mass, of a link, or of the whole scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Quantity {
    X,
    Y,
    Vx,
    Vy,
    Ax,
    Ay,
    /// The net force on a mass, to the right.
    Fx,
    /// The net force on a mass, upwards.
    Fy,
    /// The distance between a link's ends.
    Length,
    /// A link's pull, with its damping. Below zero it pushes.
    Force,
    Kinetic,
    /// The energy in links and soft walls.
    Elastic,
    /// The energy in gravity and the other fields.
    Potential,
    /// The energy lost to damping, drag, bounces and snapped links since the accounts were opened.
    Dissipated,
    /// The work done by dragging, throwing and editing since then.
    Hands,
    /// The work done by drivers, muscles, kicks and one-way links since then.
    Drivers,
    /// The kinetic, elastic and potential energy when the accounts were opened.
    Initial,
    /// A hinge's angle, in degrees.
    Angle,
    /// The torque of a hinge's spring, damper and motor, which turns `b` anticlockwise.
    Torque,
    /// The area inside a skin.
    Area,
    /// The push of a skin's gas on each unit of its outline. Below zero it pulls.
    Pressure,
    /// The normal force of all that a mass touches under solid contacts, to the right.
    NormalX,
    /// The same, upwards.
    NormalY,
    /// The friction of all that it touches, to the right.
    FrictionX,
    /// The same, upwards.
    FrictionY,
    /// The centre of mass of the free masses.
    CentreX,
    CentreY,
    /// Its velocity.
    CentreVx,
    CentreVy,
}

impl Quantity {
    /// Whether it is of the whole scene, rather than of one object.
    pub fn is_of_scene(self) -> bool {
        self.is_energy() || matches!(self, Self::CentreX | Self::CentreY | Self::CentreVx | Self::CentreVy)
    }

    /// Whether it is one of the energy accounts.
    pub fn is_energy(self) -> bool {
        use Quantity::*;
        matches!(self, Kinetic | Elastic | Potential | Dissipated | Hands | Drivers | Initial)
    }

    /// Whether it would hand over a hidden value. Forces, energies and the centre of mass do; what a camera could see
    /// does not.
    pub fn is_telling(self) -> bool {
        use Quantity::*;
        self.is_of_scene()
            || matches!(self, Fx | Fy | Force | Torque | Pressure | NormalX | NormalY | FrictionX | FrictionY)
    }

    /// The kind of object that has it. One of the whole scene has none.
    pub fn object_kind(self) -> Option<ObjectKind> {
        match self {
            Self::Length | Self::Force => Some(ObjectKind::Spring),
            Self::Angle | Self::Torque => Some(ObjectKind::Hinge),
            Self::Area | Self::Pressure => Some(ObjectKind::Skin),
            _ => (!self.is_of_scene()).then_some(ObjectKind::Mass),
        }
    }
}

/// One thing to measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub quantity: Quantity,
    /// The mass or link. An energy has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub id: Option<Id>,
}

impl Probe {
    /// A quantity of the mass or link `id`.
    pub fn of(id: Id, quantity: Quantity) -> Self {
        Self { quantity, id: Some(id) }
    }

    /// One of the scene's energy accounts.
    pub fn energy(quantity: Quantity) -> Self {
        Self { quantity, id: None }
    }

    /// Refuses a quantity of the whole scene with an id, and anything else without one.
    pub fn check(&self) -> Result<(), Refusal> {
        let fault = match (self.quantity.is_of_scene(), self.id) {
            (true, Some(_)) => "is of the whole scene, and takes no id",
            (false, None) => "needs the id of a mass or link",
            _ => return Ok(()),
        };
        Err(Code::BadRequest.because(format!("the quantity {} {fault}", serde_json::json!(self.quantity))))
    }
}

/// All that a connection wants measured. With nothing in it, readings stop.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Measure {
    /// At most 16.
    pub probes: Vec<Probe>,
    /// The masses whose velocity and net force are wanted with each message. At most 200.
    pub arrows: Vec<Id>,
    /// Readings are wanted even if they hold nothing but the time.
    pub clock: bool,
}

/// The probes' values at one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sample {
    /// It changes whenever the clock is set back, as by `back_to_start` or a blow-up.
    pub run: u64,
    /// Simulated time since the start.
    pub time: f64,
    /// One for each probe. Null where its object is gone, or the value is withheld.
    pub values: Vec<Option<f64>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Arrow {
    pub id: Id,
    pub velocity: [f64; 2],
    /// The net force. Null if it is withheld.
    pub force: Option<[f64; 2]>,
}

/// The forces on one mass from all that it touches.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ContactForce {
    pub id: Id,
    pub normal: [f64; 2],
    pub friction: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Readings {
    /// What was asked for, in the order of the values.
    pub probes: Vec<Probe>,
    /// Those taken since the last message, oldest first.
    pub samples: Vec<Sample>,
    /// Whether samples before these were dropped, because the connection was behind.
    pub skipped: bool,
    /// The present values. They also change by edits while the room is paused.
    pub now: Sample,
    pub arrows: Vec<Arrow>,
    /// Whether forces and energies are kept from this member, because the scene hides a value.
    pub withheld: bool,
}
