//! Entering the load at which a room's structure failed in its class's table.

use std::sync::Arc;

use springroom_protocol::Refusal;
use springroom_room::{LoadTest, LoadTestResult};
use tokio::sync::mpsc;

use super::{Class, Classes};
use crate::rooms::MakeObservers;

/// Scores that may wait to be stored. Only a flood fills the channel, and further ones are then dropped.
const CHANNEL_CAPACITY: usize = 1024;

/// A load test's result, and the room that it is from.
pub struct Score {
    room: String,
    result: LoadTestResult,
}

/// Gives every room a [`LoadTest`], whose results queue up for [`Classes::record_scores`].
pub fn observe_load_tests() -> (MakeObservers, mpsc::Receiver<Score>) {
    let (sender, scores) = mpsc::channel(CHANNEL_CAPACITY);
    let make: MakeObservers = Box::new(move |room| {
        let (sender, room) = (sender.clone(), room.to_owned());
        vec![Box::new(LoadTest::new(move |result| _ = sender.try_send(Score { room: room.clone(), result })))]
    });
    (make, scores)
}

impl Classes {
    pub async fn record_scores(self: Arc<Self>, mut scores: mpsc::Receiver<Score>) {
        while let Some(score) = scores.recv().await {
            if let Err(error) = self.record_score(&score).await {
                tracing::warn!(%error, "a failure load is missing from its class's table");
            }
        }
    }

    /// Does nothing unless the room is in a class whose table has a column for the failure load, and lacks this result.
    async fn record_score(&self, Score { room, result }: &Score) -> Result<(), Refusal> {
        let Some(class) = self.rooms.find(room).await?.class else { return Ok(()) };
        let cached = self.find(&class).await?;
        let page = self.page_for_results(&*cached.class()?, Some(room)).await?;
        let record = |class: &mut Class| match class.table.row_for(page, room, *result) {
            Some(values) => class.add_row(page, Some(room.clone()), values, true),
            None => Ok(()),
        };
        self.change_results(&cached, record).await
    }
}
