//! What running has done to a scene besides moving its masses, so that `back_to_start` can take it back.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use springroom_protocol::{Change, Id, Mass, Scene, SettingsPatch, Spring};

use crate::state::State;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// The scene's own clocks before it ran, and its time step if that is adaptive.
    pub clocks: SettingsPatch,
    /// The masses that came by themselves: food, and new segments.
    pub born: BTreeSet<Id>,
    /// What people had built and was eaten or starved, as it was at the start.
    pub lost_masses: Vec<Mass>,
    pub lost_springs: Vec<Spring>,
    /// Food with a later id than this was put down in play, and is no part of the design.
    last_id: Id,
}

impl Origin {
    pub fn new(scene: &Scene) -> Self {
        let time_step = scene.settings().is_adaptive().then_some(scene.settings().time_step);
        let (born, lost_masses, lost_springs) = Default::default();
        Self {
            clocks: SettingsPatch { time_step, ..SettingsPatch::clocks_of(scene.settings()) },
            born,
            lost_masses,
            lost_springs,
            last_id: scene.last_id(),
        }
    }

    /// The ids that it refers to, which may no longer be in the scene.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let lost = self.lost_masses.iter().map(|mass| mass.id).chain(self.lost_springs.iter().map(|link| link.id));
        lost.chain(self.born.iter().copied()).chain([self.last_id])
    }

    /// Takes note of a change that is about to happen by itself.
    pub fn note(&mut self, change: &Change, state: &State) {
        let scene = state.scene();
        match change {
            Change::Add { masses, .. } => {
                self.born.retain(|&id| scene.contains(id));
                self.born.extend(masses.iter().map(|mass| mass.id));
            }
            Change::Remove { masses, springs } => {
                let built =
                    |mass: &&Mass| !self.born.contains(&mass.id) && (!mass.parts.food || mass.id <= self.last_id);
                let at_start = |mass: &Mass| {
                    let mut mass = mass.clone();
                    if let Some(&[x, y, vx, vy, _]) = state.start().get(&mass.id) {
                        (mass.x, mass.y, mass.vx, mass.vy) = (x, y, vx, vy);
                    }
                    mass
                };
                let lost: Vec<_> = masses.iter().filter_map(|&id| scene.mass(id)).filter(built).map(at_start).collect();
                if !lost.is_empty() {
                    self.lost_masses.extend(lost);
                    self.lost_springs.extend(springs.iter().filter_map(|&id| scene.spring(id)).cloned());
                }
            }
            _ => {}
        }
    }
}
