//! Who takes which form of the frames and of presence.

use std::collections::BTreeMap;
use std::sync::Arc;

use springroom_protocol::FrameFormat;

use crate::connections::{Client, SyncState};
use crate::io::ConnectionId;

pub type Takers = Arc<[ConnectionId]>;

/// Some of a room's connections. Each pair has those that are not compact, and then those that are.
#[derive(Debug, Clone)]
pub struct Audience {
    pub binary_frames: [Takers; 2],
    pub json_frames: Takers,
    pub presence: [Takers; 2],
}

impl Audience {
    pub fn of<'a>(clients: impl Iterator<Item = (&'a ConnectionId, &'a Client)>) -> Self {
        let (mut binary_frames, mut json_frames, mut presence) = ([vec![], vec![]], vec![], [vec![], vec![]]);
        for (&connection, client) in clients {
            presence[usize::from(client.compact)].push(connection);
            match client.frames {
                FrameFormat::Binary => binary_frames[usize::from(client.compact)].push(connection),
                FrameFormat::Json => json_frames.push(connection),
                _ => {}
            }
        }
        Self {
            binary_frames: binary_frames.map(Arc::from),
            json_frames: json_frames.into(),
            presence: presence.map(Arc::from),
        }
    }

    pub fn takes_binary_frames(&self) -> bool {
        self.binary_frames.iter().any(|takers| !takers.is_empty())
    }
}

/// All of a room's connections, by how far behind they are. It seldom changes, so it is kept from frame to frame, and a
/// frame need not look at each client.
#[derive(Debug)]
pub struct Roster {
    pub live: Audience,
    pub needs_key_frame: Vec<ConnectionId>,
    pub needs_snapshot: Vec<ConnectionId>,
}

impl Roster {
    pub fn of(clients: &BTreeMap<ConnectionId, Client>) -> Self {
        let in_state = |sync| clients.iter().filter(move |(_, client)| client.sync == sync);
        let ids = |sync| in_state(sync).map(|(&connection, _)| connection).collect();
        Self {
            live: Audience::of(in_state(SyncState::Live)),
            needs_key_frame: ids(SyncState::NeedsKeyFrame),
            needs_snapshot: ids(SyncState::NeedsSnapshot),
        }
    }
}
