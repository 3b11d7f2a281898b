//! A room's scene as it was built, without what running has done to it.

use springroom_protocol::{Command, Limits, Scene};

use super::Room;
use crate::state::{RebuildError, State};
use crate::stored::{Moment, StoredRoom};

impl Moment {
    /// The scene as `back_to_start` would leave it.
    pub fn into_start(self, limits: Limits) -> Scene {
        if self.start.is_empty() && self.baseline.is_none() {
            return self.scene;
        }
        let room = Room::load(StoredRoom::new(self), Vec::new(), limits, Vec::new());
        let mut room = room.expect("there is no journal that could fail to fit");
        room.run_internal(|transaction| transaction.command(&Command::BackToStart));
        room.scene().clone()
    }
}

impl StoredRoom {
    /// The scene with every stored edit, found without taking a solver step. If the room has run since its checkpoint,
    /// that motion is unknown, and so this is the scene at its start.
    pub fn scene_without_stepping(&self, limits: Limits) -> Result<Scene, RebuildError> {
        let mut state = State::rebuild(&self.checkpoint, [])?;
        for record in self.entries.iter().flat_map(|entry| &entry.records) {
            state.apply(record)?;
        }
        let has_run = self.entries.last().is_some_and(|entry| entry.step != self.checkpoint.steps());
        Ok(if has_run { state.moment().into_start(limits) } else { state.moment().scene })
    }
}
