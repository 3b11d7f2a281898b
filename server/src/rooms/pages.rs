//! A room's work on the scenes of its class's lesson.

use std::sync::Arc;

use springroom_protocol::Refusal;
use springroom_room::{Bookmark, PageWork};

use super::Rooms;
use crate::runtime::off_thread;
use crate::runtime::read_queue::ReadTurn;
use crate::store::StoredBookmark;

impl From<Bookmark> for StoredBookmark {
    fn from(Bookmark { page, scene, since }: Bookmark) -> Self {
        Self { page: page as i64, scene: scene.map(|scene| scene as i64), since }
    }
}

impl From<StoredBookmark> for Bookmark {
    fn from(StoredBookmark { page, scene, since }: StoredBookmark) -> Self {
        Self { page: page as usize, scene: scene.map(|scene| scene as usize), since }
    }
}

impl Rooms {
    /// Where a room is, by its last commit. It may be running on any node, or on none.
    pub async fn bookmark(&self, room: &str) -> Result<Option<Bookmark>, Refusal> {
        Ok(self.store.bookmark(room).await?.map(Bookmark::from))
    }

    /// Waits until a request may copy the scene of the page `scene`, or the room's work on it.
    pub async fn read_turn_for(&self, room: &str, scene: usize) -> Result<ReadTurn, Refusal> {
        let stored_bytes = self.store.longest_of_page(room, scene).await?;
        Ok(self.workers.reads.turn(format!("rooms/{room}"), stored_bytes).await)
    }

    /// A room's work on the scene of the page `scene`, as it last put it aside. It may be running on any node.
    pub async fn work_put_aside(&self, room: &str, scene: usize) -> Result<Option<PageWork>, Refusal> {
        let Some(work) = self.store.room_page(room, scene as i64).await? else { return Ok(None) };
        Ok(Some(off_thread(move || work.decode()).await?))
    }

    /// A room's latest work on the scene of the page `scene`, or `None` if it has never had that scene.
    pub async fn latest_work(self: &Arc<Self>, room: &str, scene: usize) -> Result<Option<PageWork>, Refusal> {
        let handle = self.handle(room);
        let present = match handle.unless_overloaded(handle.inspect(move |room| room.work_on(scene))).await {
            Some(present) => present?,
            None if self.bookmark(room).await?.is_some_and(|bookmark| bookmark.scene == Some(scene)) => {
                Some(self.latest_scene(room).await?.into())
            }
            None => None,
        };
        if present.is_some() { Ok(present) } else { self.work_put_aside(room, scene).await }
    }
}
