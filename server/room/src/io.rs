//! What goes into a room's turn, and what comes out.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use springroom_protocol::{ClassNews, ClientMessage, Command, Event, FrameFormat, LessonNews, Outcome, Refusal, Role};

use crate::{Commit, Directive, Moment, Turn, UndoEntry};

/// Names a socket. The driver picks it, and never uses it twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub u64);

/// Names a request that has no socket. The driver picks it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RequestId(pub u64);

pub enum Input {
    Join(ConnectionId, JoinRequest),
    Message(ConnectionId, ClientMessage),
    /// What a member's class now says of them.
    Membership(ConnectionId, Membership),
    /// An event that is not the room's own, and must not come before its `welcome`.
    Tell(ConnectionId, Box<Event>),
    Leave(ConnectionId),
    Request(RequestId, Request),
    /// A tick of the 60 Hz loop, with the time at which it was due.
    Tick(Duration),
    /// All the undo entries in the store. A failed commit makes the room forget them, so they come before the next good one.
    UndoEntries(Vec<UndoEntry>),
    /// The last [`Outputs::commit`] is stored.
    Committed,
    /// The last [`Outputs::commit`] could not be stored.
    CommitFailed,
    /// Stop, refuse all further edits, and store what is left.
    Close,
}

/// Someone whose key the driver has checked.
pub struct JoinRequest {
    pub role: Role,
    pub name: String,
    /// The member's lasting secret: the one that they sent, or a new one.
    pub token: String,
    /// Tells this connection from the member's others. It replaces only one that has the same.
    pub tab: Option<String>,
    pub frames: FrameFormat,
    /// Whether they asked for the [compact](springroom_protocol::compact) messages.
    pub compact: bool,
}

/// Who someone is in their class. It is stored with their edits, whatever they are called at the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Person {
    Teacher,
    Pupil(u32),
}

/// The role and name that a class gives one of its members.
#[derive(Debug, Clone, PartialEq)]
pub struct Membership {
    pub person: Person,
    pub role: Role,
    /// A pupil's, which they cannot change.
    pub name: Option<String>,
    pub news: ClassNews,
    /// Set if the class has a lesson. The room fills in the page.
    pub lesson: Option<LessonNews>,
}

/// What someone whose key the driver has checked asks for, without a socket.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub role: Role,
    /// The token of the member whose edit this is.
    pub token: String,
    /// What to call them, unless they are in the room.
    pub name: String,
    #[serde(default)]
    pub person: Option<Person>,
    pub idempotency_key: Option<String>,
    #[serde(rename = "task")]
    pub operation: Operation,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "nearly every operation is a command, so a box would only add work")]
pub enum Operation {
    Command(Command),
    /// Pauses, and brings back a moment of this room's past.
    Restore(Box<Moment>),
    /// Carries out those of its class's numbered directives that the room has not carried out yet.
    Direct(Vec<(u64, Directive)>),
    /// Turns to a page, as the class allowed when its latest directive had this number.
    Turn(Turn, u64),
}

/// What a room may ask of its driver during a turn.
pub trait Environment {
    /// Whether the room's share of the processor allows another solver step.
    fn may_step(&mut self) -> bool;

    /// Milliseconds since 1970.
    fn date(&self) -> i64;

    /// What was handed out for a connection and has not been sent yet.
    fn backlog(&self, connection: ConnectionId) -> Backlog;

    /// False only if no connection has a backlog, which spares asking about each.
    fn is_anyone_behind(&self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Backlog {
    /// Bytes of messages in [`Lane::Events`].
    pub event_bytes: usize,
    /// Messages in [`Lane::Frames`].
    pub frames: usize,
    /// Messages of any kind.
    pub messages: usize,
}

/// Which part of a [`Backlog`] a message counts towards. All lanes share one queue, and keep their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// A client that misses one of these needs a snapshot.
    Events,
    /// Frames and presence, which a client can skip.
    Frames,
    /// A welcome or a snapshot. However large, it is no sign of falling behind.
    Snapshots,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Payload {
    Event(Event),
    /// An event that must be encoded through [`censor`](springroom_protocol::censor).
    Censored(Event),
    /// A frame for clients that are not compact.
    Frame(Vec<u8>),
    /// An event that is already JSON.
    Text(String),
    /// A message for compact clients: its kind, and the rest of it.
    Binary(u8, Vec<u8>),
    /// A compact event, which is sent in pieces if it is long. The same one may come again in later turns.
    Compact(Arc<Vec<u8>>),
    /// An `error` event, after which the socket is closed. The room has already forgotten the connection.
    Close(Refusal),
}

/// One message, to be encoded once for all who get it.
#[derive(Debug, Clone, PartialEq)]
pub struct Delivery {
    pub to: Arc<[ConnectionId]>,
    pub lane: Lane,
    pub payload: Payload,
}

#[derive(Debug, Default)]
pub struct Outputs {
    /// In the order in which they must be sent.
    pub deliveries: Vec<Delivery>,
    pub replies: Vec<(RequestId, Result<Outcome, Refusal>)>,
    /// To be stored, all or nothing. No other comes until this one is reported on.
    pub commit: Option<Commit>,
    /// Whether the room needs [`Input::Tick`].
    pub ticking: bool,
    /// Whether a frame was due in this tick. Frames go out on every second tick, so none is due in the next.
    pub framed: bool,
}
