//! The keys that drive a machine, and the objects that are bound to them.

use super::declare::choices;
use super::{Hinge, Id, Scene, Spring, SpringPartsPatch, SpringPatch};

choices! {
    /// A key on a keyboard, or a button on a touch screen.
    DriveKey {
        None = "none",
        Left = "left",
        Right = "right",
        Up = "up",
        Down = "down",
        Action = "action",
    }

    /// What a motor that has keys does while neither is held.
    Idle {
        /// It turns freely.
        Coast = "coast",
        /// It holds still, as far as its torque allows.
        Brake = "brake",
    }
}

impl DriveKey {
    /// Those that can be held.
    pub const ALL: &[Self] = &[Self::Left, Self::Right, Self::Up, Self::Down, Self::Action];
}

impl Hinge {
    /// Whether it is a motor that is bound to a key.
    pub fn has_keys(&self) -> bool {
        self.motor_speed.is_some() && [self.forwards_key, self.backwards_key] != [DriveKey::None; 2]
    }
}

impl Spring {
    /// Whether a key pulls it or lets it go.
    pub fn has_keys(&self) -> bool {
        [self.parts.pull_key, self.parts.release_key] != [DriveKey::None; 2]
    }

    /// Whether running the scene can break it.
    pub fn can_break(&self) -> bool {
        self.parts.breaks_at.is_some() || self.parts.release_key != DriveKey::None
    }
}

impl SpringPatch {
    pub fn contraction(contraction: f64) -> Self {
        let parts = SpringPartsPatch { contraction: Some(contraction), ..SpringPartsPatch::default() }.into();
        Self { parts, ..Self::default() }
    }
}

impl Scene {
    /// The keys that a motor or a link is bound to, if it has any. Some of them may be [`DriveKey::None`].
    #[doc(hidden)]
    pub fn keys_of(&self, id: Id) -> Option<[DriveKey; 3]> {
        let of_link = |it: &Spring| [it.parts.pull_key, it.parts.relax_key, it.parts.release_key];
        let of_motor = |it: &Hinge| [it.forwards_key, it.backwards_key, DriveKey::None];
        let link = self.spring(id).filter(|it| it.has_keys()).map(of_link);
        link.or_else(|| self.hinge(id).filter(|it| it.has_keys()).map(of_motor))
    }
}
