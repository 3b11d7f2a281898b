//! A span of a room's past, as footage for a clip.

use std::ops::Range;
use std::sync::Arc;

use springroom_protocol::Refusal;
use springroom_room::{PastRedaction, Replay, Room, StoredRoom};

use super::Rooms;
use super::codec::{self, LoadError};
use super::history::forgotten;
use crate::runs::clip::{ClipError, Footage, Meter, Show, frame_times};
use crate::store::Rows;

/// The unit of a room's timeline is the microsecond.
pub const SECOND: f64 = 1e6;

/// What a room has in memory of its past: all since its last checkpoint, up to this instant.
pub struct RecentPast {
    latest: StoredRoom,
    redaction: PastRedaction,
    /// The moments that are kept.
    pub kept: Range<u64>,
}

impl RecentPast {
    pub fn has_run(&self) -> bool {
        self.latest.entries.last().map_or(self.latest.checkpoint.steps(), |entry| entry.step) > 0
    }
}

pub struct PastFootage {
    room: String,
    span: Range<u64>,
    /// Each older checkpoint that the span needs, by its moment, with its journal. One is decoded at a time.
    older: Vec<(u64, Rows)>,
    recent: RecentPast,
}

impl Rooms {
    pub async fn recent_past(self: &Arc<Self>, room: &str) -> Result<RecentPast, Refusal> {
        let start = self.store.earliest(room).await?.cast_unsigned();
        let read = |room: &Room| (room.recent_past(), room.past_redaction());
        let (latest, redaction) = self.handle(room).inspect(read).await?;
        Ok(RecentPast { kept: start.min(latest.end())..latest.end(), latest, redaction })
    }

    pub async fn footage(&self, room: &str, recent: RecentPast, span: Range<u64>) -> Result<PastFootage, Refusal> {
        let mut older = Vec::new();
        let newest = recent.latest.checkpoint.at();
        if span.start < newest {
            let until = span.end.min(newest - 1);
            for at in self.store.checkpoints_over(room, span.start.cast_signed(), until.cast_signed()).await? {
                older.extend(self.store.rows(room, at).await?.map(|rows| (at.cast_unsigned(), rows)));
            }
            // The oldest moments drop out as the room runs, and may have done so while this waited in the queue.
            if older.is_empty() && span.end < newest {
                return Err(forgotten());
            }
        }
        let first = older.first().map_or(newest, |&(at, _)| at);
        Ok(PastFootage { room: room.into(), span: span.start.max(first)..span.end, older, recent })
    }
}

impl PastFootage {
    /// Which checkpoint `at` follows from: an index in `older`, or its length for the latest.
    fn checkpoint_for(&self, at: u64) -> usize {
        let in_store = self.older.partition_point(|&(start, _)| start <= at).saturating_sub(1);
        if at < self.recent.latest.checkpoint.at() { in_store } else { self.older.len() }
    }

    fn open(&self, checkpoint: usize) -> Result<Replay, LoadError> {
        let stored = match self.older.get(checkpoint) {
            Some((_, rows)) => codec::decode(rows)?,
            None => self.recent.latest.clone(),
        };
        Ok(Replay::new(stored)?)
    }
}

impl Footage for PastFootage {
    fn seconds(&self) -> f64 {
        (self.span.end - self.span.start) as f64 / SECOND
    }

    fn play(&self, meter: &mut Meter, show: &mut Show) -> Result<(), ClipError> {
        let unloadable = |error: LoadError| error.refusal(&self.room);
        // Counted back from the end, so that the last frame has the last edit.
        let last = frame_times(self.seconds()).last().unwrap_or_default();
        let moments =
            frame_times(self.seconds()).map(|time| self.span.end.saturating_sub(((last - time) * SECOND) as u64));
        let moments = Vec::from_iter(moments);
        for moments in moments.chunk_by(|&a, &b| self.checkpoint_for(a) == self.checkpoint_for(b)) {
            let mut replay = self.open(self.checkpoint_for(moments[0])).map_err(unloadable)?;
            for &at in moments {
                let moment = replay.moment(at, |work| meter.spend(work)).map_err(|error| unloadable(error.into()))?;
                meter.check(0)?;
                let moment = moment.ok_or(ClipError::Abandoned)?;
                meter.check_frame(&moment.scene)?;
                // A clip is made to be passed on, so even a host's has no hidden value.
                show(self.recent.redaction.mask(&moment).as_ref().unwrap_or(&moment.scene))?;
            }
        }
        Ok(())
    }
}
