//! Hinges: a torsion spring, a damper and a motor on the angle between two arms.

use super::Kind::{Flag, Number};
use super::declare::properties;
use super::parts::NAME;
use super::{Colour, DriveKey, Geometry, Id, Idle, Kind, Mass, Range};

properties! {
    /// The angle at `pivot`, anticlockwise from mass `a` to mass `b`. Its torque acts on all three masses.
    Hinge / HingePatch [id, a: Id, pivot: Id, b: Id] {
        /// Torque for each radian away from the rest angle.
        stiffness: f64 = 0.0, "Stiffness", Number(Range::NOT_NEGATIVE.usually(100.0, 1e6).si("N·m/rad", 2));
        /// Torque for each radian that the angle turns in a time unit.
        damping: f64 = 0.0, "Damping", Number(Range::NOT_NEGATIVE.usually(0.0, 1e4).si("N·m·s/rad", 2));
        /// The angle at which it has no torque.
        rest_angle: f64 = 180.0, "Rest angle", Number(Range::between(-1e6, 1e6).usually(0.0, 360.0).unit("°")), placement;
        /// With it, a motor turns the angle by so many degrees in a time unit. It needs solid contacts.
        motor_speed: Option<f64> = None, "Motor speed", Number(Range::between(-1e6, 1e6).usually(-360.0, 360.0).optional().si("°/s", 0));
        /// The most torque that the motor has. Unset, it has no limit.
        max_torque: Option<f64> = None, "Most torque", Number(Range::NOT_NEGATIVE.usually(100.0, 1e6).optional().si("N·m", 2));
        /// About how many half turns it is wound from its rest angle. It changes as the scene runs.
        winding: f64 = 0.0, "Winding", Number(Range::between(-1e15, 1e15).whole()), motion;
        /// Unset, it takes the theme's.
        colour: Option<Colour> = None, "Colour", Kind::Colour;
        /// Only a host can change or delete it.
        locked: bool = false, "Locked", Flag, host_only;
        /// What it is called. It is drawn beside it, and stands for it in lists and probes.
        name: String = String::new(), "Name", NAME;
        /// With a key, its motor turns only while that is held.
        forwards_key: DriveKey = DriveKey::None, "Forwards key", DriveKey::KIND;
        /// The key that turns its motor the other way.
        backwards_key: DriveKey = DriveKey::None, "Backwards key", DriveKey::KIND;
        /// What its motor does while neither of its keys is held.
        idle: Idle = Idle::Coast, "With no key", Idle::KIND;
        /// While nobody drives its machine, its motor turns as if it had no keys.
        runs_alone: bool = false, "Runs by itself", Flag;
    }
}

impl Geometry for Hinge {
    fn relax(&mut self, masses: &[&Mass]) {
        if let [a, pivot, b] = masses {
            let ([ax, ay], [bx, by]) = ([a.x - pivot.x, a.y - pivot.y], [b.x - pivot.x, b.y - pivot.y]);
            let angle = libm::atan2(ax * by - ay * bx, ax * bx + ay * by).to_degrees();
            self.rest_angle = if angle < 0.0 { angle + 360.0 } else { angle };
            self.winding = 0.0;
        }
    }

    fn check_references(&self) -> Result<(), String> {
        let is_distinct = self.a != self.pivot && self.b != self.pivot && self.a != self.b;
        is_distinct.then_some(()).ok_or_else(|| "a hinge needs three different masses as a, pivot and b".into())
    }
}

impl HingePatch {
    pub fn winding(winding: f64) -> Self {
        Self { winding: Some(winding), ..Self::default() }
    }
}
