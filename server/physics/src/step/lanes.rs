//! Lanes keep a race's entrants from touching each other.

use springroom_protocol::Scene;

use crate::bodies::Bodies;

/// Each entrant has a lane of its own. What is in no entrant is in [`Lane::SHARED`], and touches them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane(u32);

impl Lane {
    pub const SHARED: Self = Self(0);

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self == other) | (self == Self::SHARED) | (other == Self::SHARED)
    }
}

/// Each mass's lane, by its index. It is empty where all are in the shared one.
#[derive(Debug, Clone, Default)]
pub struct Lanes(Vec<Lane>);

impl Lanes {
    pub fn of(scene: &Scene, bodies: &Bodies) -> Self {
        if scene.entrants().len() < 2 || scene.courses().any(|course| course.contact) {
            return Self::default();
        }
        let mut lanes = vec![Lane::SHARED; bodies.len()];
        for (lane, (_, machine)) in (1..).map(Lane).zip(scene.entrant_machines()) {
            machine.into_iter().filter_map(|id| bodies.index_of(id)).for_each(|index| lanes[index] = lane);
        }
        Self(lanes)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Lane {
        self.0.get(index).copied().unwrap_or_default()
    }
}
