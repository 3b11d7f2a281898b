//! Asking a room for something without waiting on one that is overloaded.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use springroom_protocol::{Glance, GlanceReport, Refusal, Role, Scene};
use springroom_room::{Room, pick_machine};
use tokio::time::sleep;

use super::codec::{self, LoadError};
use super::{RoomHandle, Rooms};
use crate::formats::picture;
use crate::runtime::off_thread;

/// A room is overloaded while one turn, or its loading, has taken this long.
const LONG_WORK: Duration = Duration::from_millis(300);

/// What can be known of a room without asking it.
#[derive(Default)]
pub struct Activity {
    working_since: Mutex<Option<Instant>>,
    /// Each request for a glance that waits in the room's queue holds a clone.
    last_glance: Arc<Mutex<Option<Glance>>>,
}

impl Activity {
    /// Awaits `work`, during which the room answers nobody.
    pub async fn during<T>(&self, work: impl Future<Output = T>) -> T {
        *self.working_since.lock() = Some(Instant::now());
        let result = work.await;
        *self.working_since.lock() = None;
        result
    }

    /// The soonest that the room could be overloaded, or `None` if it is.
    fn time_to_overload(&self) -> Option<Duration> {
        LONG_WORK.checked_sub(self.working_since.lock().map_or(Duration::ZERO, |since| since.elapsed()))
    }
}

impl RoomHandle {
    /// The room's answer to `question`, or `None` as soon as the room is overloaded. The question then stays in its
    /// queue, unless that is full.
    pub async fn unless_overloaded<T>(&self, question: impl Future<Output = T>) -> Option<T> {
        let overloaded = async {
            while let Some(time) = self.shared.activity.time_to_overload() {
                sleep(time).await;
            }
        };
        tokio::select! {
            biased;
            answer = question => Some(answer),
            () = overloaded => None,
        }
    }
}

impl Rooms {
    /// The room's card on the teacher's dashboard.
    pub async fn glance(self: &Arc<Self>, id: &str) -> Result<GlanceReport, Refusal> {
        let handle = self.handle(id);
        let activity = &handle.shared.activity;
        let is_asked_in_vain = activity.time_to_overload().is_none() && Arc::strong_count(&activity.last_glance) > 1;
        if !is_asked_in_vain {
            let (id, last) = (id.to_owned(), activity.last_glance.clone());
            let look = move |room: &Room| {
                let thumbnail = Some(picture::thumbnail(room.scene()));
                let glance =
                    Glance { id, members: room.members(), running: room.status(Role::Host).running, thumbnail };
                last.lock().insert(glance).clone()
            };
            if let Some(glance) = handle.unless_overloaded(handle.inspect(look)).await {
                return Ok(GlanceReport::new(glance?, false));
            }
        }
        let blank = || {
            let thumbnail = Some(picture::thumbnail(&Scene::default()));
            Glance { id: id.into(), members: Vec::new(), running: false, thumbnail }
        };
        let last = activity.last_glance.lock().clone();
        Ok(GlanceReport::new(last.unwrap_or_else(blank), true))
    }

    /// The machine that the room would enter for a race, as it was built. It may have `most_masses`.
    pub async fn machine(self: &Arc<Self>, id: &str, most_masses: usize) -> Result<Scene, Refusal> {
        let (handle, limits, _turn) = (self.handle(id), self.config.limits, self.read_turn(id).await);
        let moment = match handle.unless_overloaded(handle.inspect(Room::moment)).await {
            Some(moment) => moment?,
            None => self.latest_scene(id).await?.into(),
        };
        off_thread(move || pick_machine(&moment.into_start(limits), most_masses)).await
    }

    /// The room's scene with every acknowledged edit. That of an overloaded room comes from the store, and may be at
    /// its start.
    pub async fn latest_scene(self: &Arc<Self>, id: &str) -> Result<Scene, Refusal> {
        let handle = self.handle(id);
        if let Some(scene) = handle.unless_overloaded(handle.inspect(|room| room.scene().clone())).await {
            return scene;
        }
        let (rows, limits) = (self.store.rows(id, i64::MAX).await?, self.config.limits);
        let read = move || {
            let stored = codec::decode(&rows.ok_or(LoadError::NoCheckpoint)?)?;
            Ok::<_, LoadError>(stored.scene_without_stepping(limits)?)
        };
        off_thread(read).await.map_err(|error| error.refusal(id))
    }
}
