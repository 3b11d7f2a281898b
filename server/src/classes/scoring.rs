//! Entering the load at which a room's structure failed in its class's table.

use std::sync::Arc;

use springroom_protocol::Refusal;
use springroom_room::Outputs;
use tokio::sync::mpsc;

use super::Classes;
use crate::rooms::RoomObserver;

/// Scores that may wait to be stored. Only a flood fills the channel, and further ones are then dropped.
const CHANNEL_CAPACITY: usize = 1024;

/// The result of loading a structure until it failed.
pub struct Score {
    pub room: String,
    pub failure_load: f64,
    /// The total length of the links that count against the budget.
    pub length: f64,
}

/// Picks scores out of the rooms' outputs, and queues them for [`Classes::record_scores`].
pub struct ScoreObserver(mpsc::Sender<Score>);

impl ScoreObserver {
    pub fn channel() -> (Self, mpsc::Receiver<Score>) {
        let (sender, receiver) = mpsc::channel(CHANNEL_CAPACITY);
        (Self(sender), receiver)
    }
}

impl RoomObserver for ScoreObserver {
    fn observe(&self, room: &str, outputs: &Outputs) {
        for failure in &outputs.failures {
            _ = self.0.try_send(Score { room: room.into(), failure_load: failure.load, length: failure.length });
        }
    }
}

impl Classes {
    pub async fn record_scores(self: Arc<Self>, mut scores: mpsc::Receiver<Score>) {
        while let Some(score) = scores.recv().await {
            if let Err(error) = self.record_score(&score).await {
                tracing::warn!(%error, "a failure load is missing from its class's table");
            }
        }
    }

    /// Does nothing unless the room is in a class whose table has a column for the failure load.
    async fn record_score(&self, score: &Score) -> Result<(), Refusal> {
        let Some(class) = self.rooms.find(&score.room).await?.class else { return Ok(()) };
        let cached = self.find(&class).await?;
        let Some(values) = cached.class()?.table.row_for(score) else { return Ok(()) };
        self.change(&cached, None, |class| class.table.add(Some(score.room.clone()), values.clone(), true)).await?;
        Ok(())
    }
}
