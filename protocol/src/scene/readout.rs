//! Readouts: a measurement that a scene's author has pinned. The browser works its value out.

use super::Kind::{Flag, Text};
use super::declare::{Field, choices, properties};
use super::object::check_chosen;
use super::parts::NAME;
use super::{Geometry, Id, ObjectKind, SceneObject};

choices! {
    /// What a readout shows.
    ReadoutQuantity {
        Time = "time",
        X = "x",
        Y = "y",
        Vx = "vx",
        Vy = "vy",
        Speed = "speed",
        Acceleration = "acceleration",
        /// Along x, summed over its masses.
        Momentum = "momentum",
        /// Kinetic energy, summed over its masses.
        Kinetic = "kinetic",
        Period = "period",
        Frequency = "frequency",
        Amplitude = "amplitude",
        /// Summed over its links.
        Length = "length",
        /// Summed over its links.
        Extension = "extension",
        Force = "force",
        /// A hinge's, or a link's from straight down.
        Angle = "angle",
        /// A link's angle from level.
        Incline = "incline",
        Area = "area",
        Pressure = "pressure",
    }
}

properties! {
    /// A quantity of some objects, which everyone in the room is shown. It goes when one of its objects does.
    Readout / ReadoutPatch [
        id,
        masses: Vec<Id> = any Mass,
        springs: Vec<Id> = any Spring,
        hinges: Vec<Id> = any Hinge,
        skins: Vec<Id> = any Skin
    ] {
        /// Its label.
        name: String = String::new(), "Name", NAME;
        /// What it shows.
        quantity: ReadoutQuantity = ReadoutQuantity::Time, "Quantity", ReadoutQuantity::KIND;
        /// The unit that it is shown in, such as `cm`. Empty means the SI unit.
        unit: String = String::new(), "Unit", Text { longest: 20 };
        /// Only a host can change or delete it.
        locked: bool = false, "Locked", Flag, host_only;
    }
}

impl ReadoutQuantity {
    /// The kinds of object that have it. The time is no object's.
    fn kinds(self) -> &'static [ObjectKind] {
        use ObjectKind::{Hinge, Mass, Skin, Spring};
        match self {
            Self::Time => &[],
            Self::X | Self::Y | Self::Vx | Self::Vy | Self::Speed | Self::Acceleration => &[Mass],
            Self::Momentum | Self::Kinetic => &[Mass],
            Self::Period | Self::Frequency | Self::Amplitude => &[Mass, Spring, Hinge, Skin],
            Self::Length | Self::Extension | Self::Incline => &[Spring],
            Self::Force => &[Spring, Mass],
            Self::Angle => &[Spring, Hinge],
            Self::Area | Self::Pressure => &[Skin],
        }
    }
}

impl Geometry for Readout {
    fn check_references(&self) -> Result<(), String> {
        check_chosen(self)
    }

    fn check_together(&self) -> Result<(), String> {
        let (wanted, object) = (self.quantity.kinds(), self as &dyn SceneObject);
        let mut kinds = object.referred_kinds().peekable();
        if wanted.is_empty() || (kinds.peek().is_some() && kinds.all(|kind| wanted.contains(&kind))) {
            return Ok(());
        }
        let lists: Vec<_> = wanted.iter().map(|kind| format!("`{}`", kind.list())).collect();
        let quantity = String::from_value(self.quantity.to_value()).unwrap_or_default();
        Err(format!("a readout of `{quantity}` needs {}, and no other objects", lists.join(" or ")))
    }
}
