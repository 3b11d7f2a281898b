//! Finding the node that runs a room.

use std::sync::Arc;

use springroom_protocol::{GlanceReport, Outcome, Refusal, Scene};
use springroom_room::{PageWork, Request};

use super::Cluster;
use super::peer::PeerConnection;
use super::rpc::Call;
use crate::rooms::{RoomHandle, Rooms};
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

/// An authenticated connection to another node.
pub struct RemoteNode {
    pub(super) cluster: Arc<Cluster>,
    pub(super) connection: PeerConnection,
}

impl RemoteRoom {
    pub fn into_node(self) -> RemoteNode {
        RemoteNode { cluster: self.cluster, connection: self.connection }
    }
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

    /// Connects to the node `id`, unless that is this one, or is gone.
    pub async fn other_node(&self, id: &str) -> Result<Option<RemoteNode>, Refusal> {
        let Some(cluster) = &self.cluster else { return Ok(None) };
        Ok(cluster.connect_to_node(id).await?.map(|connection| RemoteNode { cluster: cluster.clone(), connection }))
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
        self.confirmed_handle()?.request(request).await
    }

    /// As [`Self::request`], but if the room is overloaded it leaves the request in its queue and returns `None`.
    pub async fn request_or_queue(&self, request: Request) -> Result<Option<Outcome>, Refusal> {
        let handle = self.confirmed_handle()?;
        handle.unless_overloaded(handle.request(request)).await.transpose()
    }

    fn confirmed_handle(&self) -> Result<RoomHandle, Refusal> {
        self.unconfirmed.clone().map_or_else(|| Ok(self.rooms.handle(&self.id)), Err)
    }

    pub async fn latest_scene(&self) -> Result<Scene, Refusal> {
        self.rooms.latest_scene(&self.id).await
    }

    pub async fn latest_work(&self, scene: usize) -> Result<Option<PageWork>, Refusal> {
        self.rooms.latest_work(&self.id, scene).await
    }

    pub async fn machine(&self, most_masses: usize) -> Result<Scene, Refusal> {
        self.rooms.machine(&self.id, most_masses).await
    }

    pub async fn glance(&self) -> Result<GlanceReport, Refusal> {
        self.rooms.glance(&self.id).await
    }
}

impl Location {
    pub async fn request(self, request: Request) -> Result<Outcome, Refusal> {
        match self {
            Self::Local(room) => room.request(request).await,
            Self::Remote(room) => room.call(Call::Request(request.into())).await,
        }
    }

    /// See [`LocalRoom::request_or_queue`].
    pub async fn request_or_queue(self, request: Request) -> Result<Option<Outcome>, Refusal> {
        match self {
            Self::Local(room) => room.request_or_queue(request).await,
            Self::Remote(room) => room.call(Call::RequestOrQueue(request.into())).await,
        }
    }

    /// See [`Rooms::latest_scene`].
    pub async fn latest_scene(self) -> Result<Scene, Refusal> {
        match self {
            Self::Local(room) => room.latest_scene().await,
            Self::Remote(room) => room.call(Call::LatestScene).await,
        }
    }

    /// See [`Rooms::latest_work`].
    pub async fn latest_work(self, scene: usize) -> Result<Option<PageWork>, Refusal> {
        match self {
            Self::Local(room) => room.latest_work(scene).await,
            Self::Remote(room) => room.call(Call::LatestWork(scene)).await,
        }
    }

    /// See [`Rooms::machine`].
    pub async fn machine(self, most_masses: usize) -> Result<Scene, Refusal> {
        match self {
            Self::Local(room) => room.machine(most_masses).await,
            Self::Remote(room) => room.call(Call::Machine(most_masses)).await,
        }
    }

    /// The room's card on the teacher's dashboard.
    pub async fn glance(self) -> Result<GlanceReport, Refusal> {
        match self {
            Self::Local(room) => room.glance().await,
            Self::Remote(room) => room.call(Call::Glance).await,
        }
    }
}
