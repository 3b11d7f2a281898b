//! This server as one of several equal nodes on a database.
//!
//! The database says who runs a room ([`Leases`]). A request for someone else's is relayed there ([`route`]).

mod calls;
mod heartbeat;
mod link;
mod proof;
mod relay;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use calls::{Call, Remote};
pub use heartbeat::{follow_classes, keep_lease};
use link::{Link, Peer};
use parking_lot::Mutex;
use proof::Proofs;
pub use relay::route;
use springroom_protocol::{Code, Refusal};
use tokio::time::{Instant, sleep};

use crate::Origin;
use crate::store::{Leases, Node, Owner};

/// How soon a room whose owner does not answer is looked up again.
const RETRY: Duration = Duration::from_millis(100);

pub struct Cluster {
    pub leases: Arc<Leases>,
    /// Where the other nodes reach this one.
    url: String,
    proofs: Proofs,
    /// Whether it is about to stop.
    draining: AtomicBool,
    /// The live nodes that this one has dealt with.
    peers: Mutex<HashMap<String, Arc<Peer>>>,
}

impl Cluster {
    pub fn new(leases: Arc<Leases>, url: &Origin) -> Self {
        let (proofs, (draining, peers)) = (Proofs::new(&leases.secret, &leases.node), Default::default());
        Self { leases, url: url.to_string(), proofs, draining, peers }
    }

    /// A link to the owner of `room`, who has just answered on it, or `None` if the room is this node's to deal with.
    ///
    /// An owner that is dead or stopping is waited out, so that a caller sees a delay and not an error.
    async fn reach(&self, room: &str) -> Result<Option<Link>, Refusal> {
        let deadline = Instant::now() + self.leases.length * 2;
        loop {
            let trouble = match self.leases.owner(room).await? {
                Owner::NoSuchRoom => return Ok(None),
                Owner::Node(node) if node.id == self.leases.node => return Ok(None),
                Owner::Node(node) => match self.peer(&node).link(&self.proofs, self.leases.length).await {
                    Ok(link) => return Ok(Some(link)),
                    Err(error) => format!("{}: {error}", node.url),
                },
                Owner::Nobody if self.leases.assign(room).await? => continue,
                Owner::Nobody => "no node is taking rooms".into(),
            };
            if Instant::now() > deadline {
                tracing::error!(room, trouble, "cannot reach the room's node; check its --advertise");
                return Err(Code::Unavailable.because("the server that runs this room cannot be reached; try again"));
            }
            sleep(RETRY).await;
        }
    }

    fn peer(&self, node: &Node) -> Arc<Peer> {
        self.peers.lock().entry(node.id.clone()).or_insert_with(|| Arc::new(Peer::new(node.clone()))).clone()
    }
}
