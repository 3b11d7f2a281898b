//! A room's history: its timeline, replays of moments on it, and its named versions.

use std::sync::Arc;

use springroom_protocol::{Code, Refusal, RoomHistory, Timeline, Version, When, one_line};
use springroom_room::{Moment, Person, Room};

use super::codec::{self, LoadError};
use super::{Rooms, no_such_room};
use crate::runtime::read_queue::{ReadQueue, ReadTurn};
use crate::runtime::{at_low_priority, off_thread};
use crate::store::{Addition, Blob, Payer};

const LONGEST_NAME: usize = 100;

fn no_such_version(number: i64) -> Refusal {
    Code::NotFound.because(format!("this room has no version {number}"))
}

pub(super) fn forgotten() -> Refusal {
    Code::NotFound.because("that moment is no longer kept (--history, --history-bytes)")
}

impl Rooms {
    /// The timeline, and for each of its edits who made it, if they are in a class.
    pub async fn timeline(self: &Arc<Self>, room: &str) -> Result<(RoomHistory, Vec<Option<Person>>), Refusal> {
        let start = self.store.earliest(room).await?.cast_unsigned();
        let ((end, edits), authors, reverted) =
            self.handle(room).inspect(|room| (room.past(), room.past_authors(), room.reverted())).await?;
        let timeline = Timeline { start: start.min(end), end, edits, versions: self.store.versions(room).await? };
        Ok((RoomHistory::new(timeline, reverted), authors))
    }

    pub fn reads(&self) -> &ReadQueue {
        &self.workers.reads
    }

    /// Waits until a request may copy a moment of the room.
    pub async fn read_turn(&self, room: &str) -> ReadTurn {
        // A loaded room can be downloaded while the store is down, and it may be a large one.
        let stored_bytes = self.store.longest_of_room(room).await.unwrap_or(u64::MAX);
        self.workers.reads.turn(format!("rooms/{room}"), stored_bytes).await
    }

    /// As [`Self::moment`], after waiting for a turn. Keep the turn for as long as the moment.
    pub async fn read_moment(self: &Arc<Self>, room: &str, when: When) -> Result<(Moment, ReadTurn), Refusal> {
        let turn = self.read_turn(room).await;
        let (rooms, room) = (self.clone(), room.to_owned());
        Ok((turn.cover(async move { rooms.moment(&room, when).await }).await?, turn))
    }

    /// The present, a point on the timeline or a named version, of a room that runs on this node.
    pub async fn moment(self: &Arc<Self>, room: &str, when: When) -> Result<Moment, Refusal> {
        match (when.at, when.version) {
            (None, None) => self.handle(room).inspect(Room::moment).await,
            (Some(at), None) => self.replay(room, at).await,
            (None, Some(number)) => self.version(room, number).await,
            _ => Err(Code::BadRequest.because("give `at` or `version`, not both")),
        }
    }

    /// A named version. It comes from the store, so the room may be running on any node.
    pub async fn version(&self, room: &str, number: i64) -> Result<Moment, Refusal> {
        let blob = self.store.version(room, number).await?.ok_or_else(|| no_such_version(number))?;
        Ok(at_low_priority(move || blob.decode()).await?)
    }

    /// Rebuilds a moment from the store, outside the room's task. One room's replays run one at a time, and wait for no
    /// other room's.
    async fn replay(self: &Arc<Self>, room: &str, at: u64) -> Result<Moment, Refusal> {
        let handle = self.handle(room);
        let room_lock = handle.shared.replay_lock.clone().lock_owned().await;
        let rows = self.store.rows(room, at.try_into().unwrap_or(i64::MAX)).await?.ok_or_else(forgotten)?;
        let moment = at_low_priority(move || {
            // The replay keeps running if the caller disconnects, so it must own the handle and the lock.
            let _held = (handle, room_lock);
            Ok::<_, LoadError>(codec::decode(&rows)?.into_moment(at)?)
        });
        moment.await.map_err(|error| error.refusal(room))
    }

    /// Refuses if the room has so many named versions that only a host may add more.
    pub async fn check_version_count(&self, room: &str) -> Result<(), Refusal> {
        let most = self.config.most_versions;
        let message = format!("a room may have at most {most} named versions (--max-versions); a host can delete some");
        if self.store.versions(room).await?.len() < most { Ok(()) } else { Err(Code::Limit.because(message)) }
    }

    pub async fn name_version(&self, room: &str, name: &str, moment: Moment, payer: Payer) -> Result<Version, Refusal> {
        let name = one_line(name);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(Code::BadValue.because(format!("a version needs a name of 1 to {LONGEST_NAME} characters")));
        }
        let blob = off_thread(move || Blob::encode(&moment)).await;
        let _grant = self.quota.grant(payer, Addition::VersionOf(room), blob.data.len()).await?;
        self.store.add_version(room, &name, &blob).await?.ok_or_else(no_such_room)
    }

    pub async fn delete_version(&self, room: &str, number: i64) -> Result<(), Refusal> {
        self.store.delete_version(room, number).await?.then_some(()).ok_or_else(|| no_such_version(number))
    }
}
