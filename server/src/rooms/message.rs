//! The messages that a room's task receives.

use springroom_protocol::{ClientMessage, Event, Outcome, Refusal};
use springroom_room::{Arrival, ConnectionId, Input, Request, Room};
use tokio::sync::oneshot;

use crate::connections::Outbox;

pub type Reply<T> = oneshot::Sender<Result<T, Refusal>>;
pub type Inspector = Box<dyn FnOnce(Result<&Room, Refusal>) + Send>;

/// What sockets and requests send to a room.
pub enum RoomMessage {
    Join(ConnectionId, Arrival, Outbox),
    /// What goes to the room as it is.
    Input(Input),
    Leave(ConnectionId),
    Request(Request, Reply<Outcome>),
    Inspect(Inspector),
    /// The room is no longer this node's, if it is still in this epoch.
    Disown(i64),
}

impl RoomMessage {
    /// Whether it is worth loading the room for.
    pub fn needs_room(&self) -> bool {
        matches!(self, Self::Join(..) | Self::Request(..) | Self::Inspect(_))
    }

    /// Whether it only moves a pointer, which does nothing before the next tick.
    pub fn can_wait_for_tick(&self) -> bool {
        matches!(self, Self::Input(Input::Message(_, ClientMessage::Drag { .. } | ClientMessage::Presence(_))))
    }

    /// Answers on behalf of a room that is not there.
    pub fn refuse(self, why: &Refusal) {
        match self {
            Self::Join(_, _, outbox) => outbox.0.push(&Event::error(None, why.clone()).into()),
            Self::Request(_, reply) => _ = reply.send(Err(why.clone())),
            Self::Inspect(inspector) => inspector(Err(why.clone())),
            Self::Input(_) | Self::Leave(_) | Self::Disown(_) => {}
        }
    }
}
