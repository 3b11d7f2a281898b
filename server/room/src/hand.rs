//! What a member's pointer has hold of.

use serde::{Deserialize, Serialize};
use springroom_physics::Tether;
use springroom_protocol::{Id, MassPatch, Point};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    /// Where the pointer was when it took hold.
    pub from: Point,
    /// Where it is now.
    pub to: Point,
    pub grip: Grip,
    /// Whether the drag leaves the start of masses that have run alone, even if it ends in a paused room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_design: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grip {
    /// Masses, and where each was when it was picked up.
    Carry(Vec<(Id, Point)>),
    Tug {
        mass: Id,
        stiffness: f64,
        damping: f64,
    },
}

impl Hand {
    pub fn is_tug(&self) -> bool {
        matches!(self.grip, Grip::Tug { .. })
    }

    pub fn masses(&self) -> Vec<Id> {
        match &self.grip {
            Grip::Carry(masses) => masses.iter().map(|&(id, _)| id).collect(),
            Grip::Tug { mass, .. } => vec![*mass],
        }
    }

    /// The carried masses, and where each was picked up.
    pub fn pick_ups(&self) -> &[(Id, Point)] {
        if let Grip::Carry(masses) = &self.grip { masses } else { &[] }
    }

    /// Where the carried masses are with the pointer at `to`.
    pub fn carried(&self, to: Point) -> impl Iterator<Item = (Id, MassPatch)> {
        let (dx, dy) = (to.x - self.from.x, to.y - self.from.y);
        self.pick_ups().iter().map(move |&(id, at)| (id, MassPatch::position(Point { x: at.x + dx, y: at.y + dy })))
    }

    pub fn tether(&self) -> Option<Tether> {
        let Grip::Tug { mass, stiffness, damping } = self.grip else { return None };
        Some(Tether { mass, anchor: self.to, stiffness, damping })
    }

    /// This hand with only the masses that `keep` passes, unless that is none.
    pub fn keeping(mut self, keep: impl Fn(Id) -> bool) -> Option<Self> {
        if let Grip::Carry(masses) = &mut self.grip {
            masses.retain(|&(id, _)| keep(id));
        }
        self.masses().into_iter().any(keep).then_some(self)
    }
}
