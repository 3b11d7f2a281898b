//! This server as one of several equal nodes that share a PostgreSQL database.
//!
//! The database says which node owns a room ([`Leases`]), and [`RoomLocator`] looks that up. A client's request for a
//! room on another node is relayed there whole (`relay`). A class reaches its rooms on other nodes by `rpc`.

mod auth;
mod heartbeat;
mod location;
mod peer;
mod relay;
pub mod rpc;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use auth::NodeAuth;
pub use location::{LocalRoom, Location, RemoteNode, RoomLocator};
use parking_lot::Mutex;
pub use peer::{AUTH_HEADER, GREETING_PATH};
use peer::{Peer, PeerConnection};
use springroom_protocol::{Code, Refusal};
use tokio::time::{Instant, sleep};

use crate::config::Origin;
use crate::store::{Leases, Node, Owner};

/// How long to wait before looking a room up again when its owner does not answer.
const RETRY: Duration = Duration::from_millis(100);

pub struct Cluster {
    pub leases: Arc<Leases>,
    /// Where the other nodes reach this one.
    url: String,
    pub auth: NodeAuth,
    /// Whether it is about to stop.
    draining: AtomicBool,
    /// The live nodes that this one has connected to.
    peers: Mutex<HashMap<String, Arc<Peer>>>,
}

impl Cluster {
    pub fn new(leases: Arc<Leases>, url: &Origin) -> Self {
        let auth = NodeAuth::new(&leases.secret, &leases.node);
        Self { leases, url: url.to_string(), auth, draining: AtomicBool::new(false), peers: Mutex::default() }
    }

    /// An authenticated connection to the owner of `room`, or `None` if this node owns it or it does not exist. If the
    /// owner is dead or stopping, this retries until the room is reassigned, so the caller sees a delay and not an
    /// error.
    async fn connect_to_owner(&self, room: &str) -> Result<Option<PeerConnection>, Refusal> {
        let deadline = Instant::now() + self.leases.length * 2;
        loop {
            let cause = match self.leases.owner(room).await? {
                Owner::NoSuchRoom => return Ok(None),
                Owner::Node(node) if node.id == self.leases.node => return Ok(None),
                Owner::Node(node) => match self.peer(&node).connect(&self.auth, self.leases.length).await {
                    Ok(connection) => return Ok(Some(connection)),
                    Err(error) => format!("{}: {error}", node.url),
                },
                Owner::Nobody if self.leases.assign(room).await? => continue,
                Owner::Nobody => "no node is taking rooms".into(),
            };
            if Instant::now() > deadline {
                tracing::error!(room, cause, "cannot reach the room's node; check its --advertise");
                return Err(Code::Unavailable.because("the server that runs this room cannot be reached; try again"));
            }
            sleep(RETRY).await;
        }
    }

    /// An authenticated connection to the node `id`, or `None` if that is this one, or is gone.
    async fn connect_to_node(&self, id: &str) -> Result<Option<PeerConnection>, Refusal> {
        if id == self.leases.node {
            return Ok(None);
        }
        let known = self.peers.lock().get(id).cloned();
        let peer = match known {
            Some(peer) => peer,
            None => {
                let Some(node) = self.leases.live_node(id).await? else { return Ok(None) };
                self.peer(&node)
            }
        };
        let unreachable =
            |_| Code::Unavailable.because("the server that has this line cannot be reached; open another");
        Ok(Some(peer.connect(&self.auth, self.leases.length).await.map_err(unreachable)?))
    }

    fn peer(&self, node: &Node) -> Arc<Peer> {
        self.peers.lock().entry(node.id.clone()).or_insert_with(|| Arc::new(Peer::new(node.clone()))).clone()
    }
}
