//! What can be asked of a room whichever node runs it.

use std::sync::Arc;

use springroom_protocol::{Glance, Outcome, Refusal, Role};
use springroom_room::{Moment, Request, Room};

use super::Rooms;
use crate::cluster::{Call, Remote};
use crate::picture;

pub fn glance(id: &str) -> impl FnOnce(&Room) -> Glance + use<> {
    let id = id.to_owned();
    |room| {
        let (running, thumbnail) = (room.status(Role::Host).running, Some(picture::thumbnail(room.scene())));
        Glance { id, members: room.members(), running, thumbnail }
    }
}

impl Rooms {
    async fn remote(&self, room: &str) -> Result<Option<Remote<'_>>, Refusal> {
        match &self.cluster {
            Some(cluster) => cluster.remote(room).await,
            None => Ok(None),
        }
    }

    /// Without the database, a room that is running here can still be looked at. It takes no requests then: it may have
    /// been given away, and one that happens to change nothing here would pass for done.
    async fn remote_to_look_at(&self, room: &str) -> Result<Option<Remote<'_>>, Refusal> {
        self.remote(room).await.or_else(|why| if self.is_wanted(room) { Ok(None) } else { Err(why) })
    }

    pub async fn request(self: &Arc<Self>, room: &str, request: Request) -> Result<Outcome, Refusal> {
        match self.remote(room).await? {
            Some(remote) => remote.call(Call::Request(request.into())).await,
            None => self.handle(room).request(request).await,
        }
    }

    pub async fn present(self: &Arc<Self>, room: &str) -> Result<Moment, Refusal> {
        match self.remote_to_look_at(room).await? {
            Some(remote) => remote.call(Call::Present).await,
            None => self.handle(room).inspect(Room::moment).await,
        }
    }

    pub async fn glance(self: &Arc<Self>, room: &str) -> Result<Glance, Refusal> {
        match self.remote_to_look_at(room).await? {
            Some(remote) => remote.call(Call::Glance).await,
            None => self.handle(room).inspect(glance(room)).await,
        }
    }
}
