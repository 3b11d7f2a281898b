//! Who is connected, how far behind each is, and so who gets which message.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use springroom_protocol::{
    Code, Event, FrameFormat, Limits, Member, MemberId, MemberPresence, Point, Presence, Refusal, Role, Undoable,
};

use crate::io::{Arrival, ConnectionId, Delivery, Lane, Payload, Surroundings};
use crate::ledger::digest;

/// A client with more messages than this waiting in the frames' lane skips frames.
const MOST_FRAMES: usize = 6;
/// A client with more bytes of events than this waiting gets a snapshot in place of further ones.
const MOST_EVENT_BYTES: usize = 4 << 20;

/// The member whose secret `token` is.
pub fn member_id(token: &str) -> MemberId {
    MemberId(digest(token))
}

/// What a member is being sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    Live,
    /// Gets events, but no frames or presence until it has had a key frame.
    NeedsKeyFrame,
    /// Gets only answers until it has had a snapshot.
    NeedsSnapshot,
}

#[derive(Debug)]
pub struct Seat {
    pub member: Member,
    pub frames: FrameFormat,
    pub feed: Feed,
    /// Whether their name is their class's to give.
    named: bool,
    /// What they were last told that they can undo.
    undoable: Option<Undoable>,
    presence: Presence,
    /// The part of `presence` that the others have not been told.
    news: Presence,
}

impl Seat {
    /// Whether they get the events for hosts, or those for the others.
    pub fn is_told(&self, as_host: bool) -> bool {
        self.feed != Feed::NeedsSnapshot && (self.member.role == Role::Host) == as_host
    }
}

#[derive(Debug, Default)]
pub struct Audience {
    seats: BTreeMap<ConnectionId, Seat>,
    deliveries: Vec<Delivery>,
}

impl Audience {
    pub fn seat(&self, connection: ConnectionId) -> Option<&Seat> {
        self.seats.get(&connection)
    }

    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.seats.values()
    }

    pub fn member(&self, id: &MemberId) -> Option<&Member> {
        self.seats().map(|seat| &seat.member).find(|member| member.id == *id)
    }

    pub fn connection_of(&self, member: &MemberId) -> Option<ConnectionId> {
        self.seats.iter().find(|(_, seat)| seat.member.id == *member).map(|(&connection, _)| connection)
    }

    /// The connections whose seats pass `test`.
    pub fn those(&self, test: impl Fn(ConnectionId, &Seat) -> bool) -> Arc<[ConnectionId]> {
        self.seats
            .iter()
            .filter(|&(&connection, seat)| test(connection, seat))
            .map(|(&connection, _)| connection)
            .collect()
    }

    /// Seats an arrival and tells the others. The welcome is the caller's to send.
    pub fn join(&mut self, connection: ConnectionId, arrival: &Arrival, limits: &Limits) -> Result<Member, Refusal> {
        if self.seats.len() >= limits.members {
            return Err(
                Code::Limit.because(format!("the room is full, with {} members (--max-members)", limits.members))
            );
        }
        let taken: BTreeSet<_> = self.seats().map(|seat| seat.member.colour).collect();
        let colour = (0..).find(|colour| !taken.contains(colour)).unwrap_or_default();
        let name = tidy_name(&arrival.name, colour, limits)?;
        let member = Member { id: member_id(&arrival.token), name, role: arrival.role, colour };
        self.broadcast(Event::Member { member: member.clone() });
        let (named, undoable, presence, news) = Default::default();
        let seat = Seat {
            member: member.clone(),
            frames: arrival.frames,
            feed: Feed::NeedsKeyFrame,
            named,
            undoable,
            presence,
            news,
        };
        self.seats.insert(connection, seat);
        Ok(member)
    }

    pub fn leave(&mut self, connection: ConnectionId) {
        if let Some(seat) = self.seats.remove(&connection) {
            self.broadcast(Event::Left { member: seat.member.id });
        }
    }

    pub fn rename(&mut self, connection: ConnectionId, name: &str, limits: &Limits) -> Result<(), Refusal> {
        if let Some(Seat { member, named, .. }) = self.seats.get_mut(&connection) {
            if *named {
                return Err(Code::Forbidden.because("in a class, only the teacher can change your name"));
            }
            member.name = tidy_name(name, member.colour, limits)?;
            let member = member.clone();
            self.broadcast(Event::Member { member });
        }
        Ok(())
    }

    /// Gives a member the role and the name that their class says.
    pub fn appoint(&mut self, connection: ConnectionId, role: Role, name: Option<String>) {
        let Some(seat) = self.seats.get_mut(&connection) else { return };
        seat.named = name.is_some();
        let member = Member { role, name: name.unwrap_or_else(|| seat.member.name.clone()), ..seat.member.clone() };
        if std::mem::replace(&mut seat.member, member.clone()) != member {
            self.broadcast(Event::Member { member });
        }
    }

    pub fn show(&mut self, connection: ConnectionId, presence: &Presence) {
        if let Some(seat) = self.seats.get_mut(&connection) {
            seat.presence.update(presence);
            seat.news.update(presence);
        }
    }

    /// The presence that has changed since this was last called.
    pub fn take_news(&mut self) -> Option<Event> {
        presence_event(self.seats.values_mut().map(|seat| (&seat.member.id, std::mem::take(&mut seat.news))))
    }

    /// The cursors of those who may play.
    pub fn cursors(&self) -> impl Iterator<Item = (&MemberId, Point)> {
        let players = self.seats().filter(|seat| seat.member.role >= Role::Play);
        players.filter_map(|seat| Some((&seat.member.id, seat.presence.cursor??)))
    }

    pub fn whole_presence(&self) -> Option<Event> {
        presence_event(self.seats().map(|seat| (&seat.member.id, seat.presence.clone())))
    }

    /// Whether anyone is waiting for the next frame's turn.
    pub fn needs_frame(&self) -> bool {
        self.seats().any(|seat| seat.feed != Feed::Live || seat.news != Presence::default())
    }

    /// Stops sending to those who are not keeping up.
    pub fn note_backlogs(&mut self, surroundings: &impl Surroundings) {
        for (&connection, seat) in &mut self.seats {
            let backlog = surroundings.backlog(connection);
            if backlog.event_bytes > MOST_EVENT_BYTES {
                seat.feed = Feed::NeedsSnapshot;
            } else if backlog.frames > MOST_FRAMES && seat.feed == Feed::Live {
                seat.feed = Feed::NeedsKeyFrame;
            }
        }
    }

    pub fn set_feed(&mut self, connections: &[ConnectionId], feed: Feed) {
        for connection in connections {
            self.seats.entry(*connection).and_modify(|seat| seat.feed = feed);
        }
    }

    /// Tells each member what they can undo, if that has changed.
    pub fn tell_undoable(&mut self, undoable: impl Fn(&MemberId) -> Undoable) {
        for (&connection, seat) in self.seats.iter_mut().filter(|(_, seat)| seat.feed != Feed::NeedsSnapshot) {
            let now = undoable(&seat.member.id);
            if seat.undoable.replace(now.clone()).as_ref() != Some(&now) {
                let payload = Payload::Event(Event::Undoable(now));
                self.deliveries.push(Delivery { to: [connection].into(), lane: Lane::Events, payload });
            }
        }
    }

    pub fn deliver(&mut self, to: Arc<[ConnectionId]>, lane: Lane, payload: Payload) {
        if !to.is_empty() {
            self.deliveries.push(Delivery { to, lane, payload });
        }
    }

    /// Sends `event` to everyone but those who will get a snapshot instead.
    pub fn broadcast(&mut self, event: Event) {
        self.deliver(self.those(|_, seat| seat.feed != Feed::NeedsSnapshot), Lane::Events, Payload::Event(event));
    }

    /// Sends `event` to one connection, unless it is too far behind to care.
    pub fn notify(&mut self, connection: ConnectionId, event: Event) {
        if self.seat(connection).is_some_and(|seat| seat.feed != Feed::NeedsSnapshot) {
            self.send(connection, event);
        }
    }

    /// Sends `event` to one connection, however far behind it is.
    pub fn send(&mut self, connection: ConnectionId, event: Event) {
        self.deliver([connection].into(), Lane::Events, Payload::Event(event));
    }

    pub fn take_deliveries(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.deliveries)
    }
}

fn presence_event<'a>(members: impl Iterator<Item = (&'a MemberId, Presence)>) -> Option<Event> {
    let shown = members.filter(|(_, presence)| *presence != Presence::default());
    let members: Vec<_> = shown.map(|(member, presence)| MemberPresence { member: member.clone(), presence }).collect();
    (!members.is_empty()).then_some(Event::Presence { members })
}

fn tidy_name(name: &str, colour: usize, limits: &Limits) -> Result<String, Refusal> {
    limits.tidy_name(name).map(|name| if name.is_empty() { format!("Guest {}", colour + 1) } else { name })
}
