//! A client's session in a room: the `hello`, the key check, and then forwarding its messages until it ends.
//!
//! The room applies the rules. This layer adds rate limits, back-pressure and pings, and ends a session whose key has
//! stopped being valid.

mod copies;
mod forwarding;
mod parse;

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub use copies::Original;
use parse::{parse, parse_hello};
use springroom_protocol::{ClientMessage, Code, Event, FullHello, Hello, PROTOCOL, Refusal, Role};
use springroom_room::{ConnectionId, Input, JoinRequest, Membership};
use tokio::time::timeout;

use crate::access::Authorizer;
use crate::classes::{AnswerFeed, Classes, Enrolment};
use crate::config::Config;
use crate::connections::{CloseReason, Connection, Incoming, Outbox};
use crate::gallery::Gallery;
use crate::library::Library;
use crate::rooms::{RoomHandle, RoomMessage, Rooms};
use crate::runtime::TaskGroup;
use crate::security::secret;

/// With this many messages queued for a client, it is not read from until it has received some.
const MOST_UNREAD: usize = 4096;

static NEXT_CONNECTION_ID: AtomicU64 = AtomicU64::new(0);

pub struct Sessions {
    config: Arc<Config>,
    rooms: Arc<Rooms>,
    classes: Arc<Classes>,
    authorizer: Arc<Authorizer>,
    gallery: Arc<Gallery>,
    library: Arc<Library>,
    tasks: TaskGroup,
}

/// What a client is connecting to.
pub enum Destination {
    Room {
        id: String,
        tab: Option<String>,
    },
    /// A new copy, for a visitor at this address.
    Copy {
        original: Original,
        visitor: IpAddr,
    },
}

/// A client that has joined a room.
struct Session {
    room: String,
    handle: RoomHandle,
    connection: ConnectionId,
    key: String,
    /// Set if the key belongs to the room's class rather than to the room.
    class: Option<ClassMember>,
    /// Set for a pupil.
    answers: Option<AnswerFeed>,
}

struct ClassMember {
    enrolment: Enrolment,
    /// What the room was last told of this member.
    membership: Membership,
    /// Whether the client is told of each change to the table.
    follows_table: bool,
}

impl Sessions {
    pub fn new(
        config: Arc<Config>,
        rooms: Arc<Rooms>,
        classes: Arc<Classes>,
        authorizer: Arc<Authorizer>,
        gallery: Arc<Gallery>,
        library: Arc<Library>,
        tasks: TaskGroup,
    ) -> Self {
        Self { config, rooms, classes, authorizer, gallery, library, tasks }
    }

    /// Runs one client's session. Returns once the connection's queue is closed.
    pub async fn serve(&self, connection: &mut Connection<impl Incoming>, destination: Destination) {
        let joined = match destination {
            Destination::Room { id, tab } => self.join(connection, id, tab).await,
            Destination::Copy { original, visitor } => self.join_copy(connection, original, visitor).await,
        };
        let (reason, session) = match joined {
            Ok(mut session) => {
                let Err(reason) = session.forward(connection, &self.config).await;
                (reason, Some(session))
            }
            Err(reason) => (reason, None),
        };
        if let Some(refusal) = reason {
            connection.queue.push(&Event::error(None, refusal).into());
        }
        connection.queue.close();
        if let Some(Session { handle, connection, .. }) = session {
            handle.send(RoomMessage::Leave(connection)).await;
        }
    }

    async fn read_hello(&self, connection: &mut Connection<impl Incoming>) -> Result<FullHello, CloseReason> {
        let first_text = async {
            while connection.queue.status().backlog.messages < MOST_UNREAD {
                if let Some(text) = connection.incoming.receive().await? {
                    return Ok(text);
                }
            }
            Err(None)
        };
        let no_hello =
            || Code::BadRequest.because(r#"the first message must be {"type": "hello", "protocol": 1, "key": "..."}"#);
        let text = tokio::select! {
            text = timeout(self.config.ping_every, first_text) => text.map_err(|_| no_hello())??,
            () = self.tasks.stopping() => return Err(None),
        };
        let message = parse(text.clone(), self.config.limits).await.map_err(|rejected| rejected.refusal)?;
        let ClientMessage::Hello(hello) = message else { return Err(Some(no_hello())) };
        if hello.protocol != PROTOCOL {
            let message = format!("this server speaks protocol {PROTOCOL}, not {}; reload the page", hello.protocol);
            return Err(Some(Code::BadProtocol.because(message)));
        }
        Ok(parse_hello(text).await?)
    }

    async fn join(
        &self,
        connection: &mut Connection<impl Incoming>,
        room: String,
        tab: Option<String>,
    ) -> Result<Session, CloseReason> {
        let FullHello { hello: Hello { key, name, token, frames, .. }, compact, .. } =
            self.read_hello(connection).await?;
        let admission = self.authorizer.admit_to_room(&room, &key).await?;
        let answers = match &admission.enrolment {
            Some(enrolment) => self.classes.follow_answers(enrolment).await,
            None => None,
        };
        let class = match admission.enrolment {
            Some(enrolment) => {
                Some(ClassMember { membership: enrolment.membership(&room)?, enrolment, follows_table: true })
            }
            None => None,
        };
        let name = class.as_ref().and_then(|member| member.membership.name.clone()).unwrap_or(name);
        let join = JoinRequest { role: admission.role, name, token: secret::token(token)?, tab, frames, compact };
        let handle = self.rooms.handle(&room);
        let id = ConnectionId(NEXT_CONNECTION_ID.fetch_add(1, Relaxed));
        handle.join(id, join, Outbox(connection.queue.clone())).await;
        if let Some(member) = &class {
            handle.send(RoomMessage::Input(Input::Membership(id, member.membership.clone()))).await;
        }
        Ok(Session { room, handle, connection: id, key, class, answers })
    }

    /// A visitor has a player's role, so the room keeps its locks and its hidden values from them.
    async fn join_copy(
        &self,
        connection: &mut Connection<impl Incoming>,
        original: Original,
        visitor: IpAddr,
    ) -> Result<Session, CloseReason> {
        let FullHello { hello: Hello { key, name, frames, .. }, compact, .. } = self.read_hello(connection).await?;
        let handle = self.start_copy(original, &key, visitor).await?;
        let join = JoinRequest { role: Role::Play, name, token: secret::key(), tab: None, frames, compact };
        let id = ConnectionId(NEXT_CONNECTION_ID.fetch_add(1, Relaxed));
        handle.join(id, join, Outbox(connection.queue.clone())).await;
        Ok(Session { room: String::new(), handle, connection: id, key, class: None, answers: None })
    }
}

impl Session {
    /// Tells the room if a change to the class has altered this member's role, name or class details.
    async fn update_membership(&mut self) -> Result<(), Refusal> {
        let Some(member) = &mut self.class else { return Ok(()) };
        let membership = member.enrolment.membership(&self.room)?;
        if membership != member.membership {
            member.membership = membership.clone();
            self.handle.send(RoomMessage::Input(Input::Membership(self.connection, membership))).await;
        }
        Ok(())
    }
}
