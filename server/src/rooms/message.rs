//! The messages that a room's task receives.

use springroom_protocol::{ClientMessage, Event, Outcome, Refusal};
use springroom_room::{ConnectionId, Input, JoinRequest, Request, Room};
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use crate::connections::Outbox;

pub type Reply<T> = oneshot::Sender<Result<T, Refusal>>;
pub type Inspector = Box<dyn FnOnce(Result<&Room, Refusal>) + Send>;

/// What sockets and requests send to a room.
pub enum RoomMessage {
    /// The permit keeps further joiners waiting.
    Join(ConnectionId, JoinRequest, Outbox, OwnedSemaphorePermit),
    /// An input that is passed to the room unchanged.
    Input(Input),
    Leave(ConnectionId),
    Request(Request, Reply<Outcome>),
    Inspect(Inspector),
    /// This node has lost the room. It is ignored if the room has since been loaded in another epoch.
    Disown(i64),
}

impl RoomMessage {
    /// Whether an unloaded room must be loaded to handle it.
    pub fn needs_room(&self) -> bool {
        matches!(self, Self::Join(..) | Self::Request(..) | Self::Inspect(_))
    }

    /// Whether it only moves a pointer or holds keys, which does nothing before the next tick.
    pub fn can_wait_for_tick(&self) -> bool {
        matches!(
            self,
            Self::Input(Input::Message(
                _,
                ClientMessage::Drag { .. } | ClientMessage::Keys { .. } | ClientMessage::Presence(_)
            ))
        )
    }

    /// Refuses the message, for a room that could not be loaded.
    pub fn refuse(self, why: &Refusal) {
        match self {
            Self::Join(_, _, outbox, _) => outbox.0.push(&Event::error(None, why.clone()).into()),
            Self::Request(_, reply) => _ = reply.send(Err(why.clone())),
            Self::Inspect(inspector) => inspector(Err(why.clone())),
            Self::Input(_) | Self::Leave(_) | Self::Disown(_) => {}
        }
    }
}
