//! Finding the node that runs a room.

use std::sync::Arc;

use springroom_protocol::{Glance, Outcome, Refusal, Role};
use springroom_room::{Moment, Request, Room};

use super::Cluster;
use super::peer::PeerConnection;
use super::rpc::Call;
use crate::formats::picture;
use crate::rooms::Rooms;
use crate::security::secret;

pub struct RoomLocator {
    rooms: Arc<Rooms>,
    /// `None` for a server on its own, where every room is local.
    cluster: Option<Arc<Cluster>>,
}

/// Where a room runs. It is good for one request, since rooms move between nodes.
pub enum Location {
    Local(LocalRoom),
    Remote(RemoteRoom),
}

/// A room that this node answers for. It may not exist, and is not loaded until it is used.
#[derive(Clone)]
pub struct LocalRoom {
    rooms: Arc<Rooms>,
    id: String,
    /// Why this node could not confirm that it still owns the room, if it could not.
    unconfirmed: Option<Refusal>,
}

/// A room on another node, with an authenticated connection to that node.
pub struct RemoteRoom {
    pub(super) cluster: Arc<Cluster>,
    pub(super) connection: PeerConnection,
    pub(super) id: String,
}

impl RoomLocator {
    pub fn new(rooms: Arc<Rooms>, cluster: Option<Arc<Cluster>>) -> Self {
        Self { rooms, cluster }
    }

    /// Looks up the room's owner. If that fails, a room that is running here stays readable, so that people can still
    /// watch and download their work while the database is down.
    pub async fn locate(&self, room: &str) -> Result<Location, Refusal> {
        let local = self.local(room);
        let Some(cluster) = self.cluster.as_ref().filter(|_| secret::is_id(room)) else {
            return Ok(Location::Local(local));
        };
        match cluster.connect_to_owner(room).await {
            Ok(Some(connection)) => {
                Ok(Location::Remote(RemoteRoom { cluster: cluster.clone(), connection, id: local.id }))
            }
            Ok(None) => Ok(Location::Local(local)),
            Err(why) if self.rooms.is_registered(room) => {
                Ok(Location::Local(LocalRoom { unconfirmed: Some(why), ..local }))
            }
            Err(why) => Err(why),
        }
    }

    /// Skips the lookup, for a request from another node that has just found this one to be the owner.
    pub fn local(&self, room: &str) -> LocalRoom {
        LocalRoom { rooms: self.rooms.clone(), id: room.into(), unconfirmed: None }
    }
}

impl LocalRoom {
    /// Has the room carry out `request`, and waits until the result is stored.
    ///
    /// The store rejects a replaced node's writes, but a request that changes nothing in this node's stale copy writes
    /// nothing, and would be reported as done. So no request is taken unless ownership was confirmed.
    pub async fn request(&self, request: Request) -> Result<Outcome, Refusal> {
        if let Some(why) = &self.unconfirmed {
            return Err(why.clone());
        }
        self.rooms.handle(&self.id).request(request).await
    }

    pub async fn present(&self) -> Result<Moment, Refusal> {
        self.rooms.handle(&self.id).inspect(Room::moment).await
    }

    pub async fn glance(&self) -> Result<Glance, Refusal> {
        let id = self.id.clone();
        let glance = |room: &Room| Glance {
            id,
            members: room.members(),
            running: room.status(Role::Host).running,
            thumbnail: Some(picture::thumbnail(room.scene())),
        };
        self.rooms.handle(&self.id).inspect(glance).await
    }
}

impl Location {
    pub async fn request(self, request: Request) -> Result<Outcome, Refusal> {
        match self {
            Self::Local(room) => room.request(request).await,
            Self::Remote(room) => room.call(Call::Request(request.into())).await,
        }
    }

    /// The room's current state.
    pub async fn present(self) -> Result<Moment, Refusal> {
        match self {
            Self::Local(room) => room.present().await,
            Self::Remote(room) => room.call(Call::Present).await,
        }
    }

    /// The room's card on the teacher's dashboard.
    pub async fn glance(self) -> Result<Glance, Refusal> {
        match self {
            Self::Local(room) => room.glance().await,
            Self::Remote(room) => room.call(Call::Glance).await,
        }
    }
}
