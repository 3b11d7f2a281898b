//! Who is connected, how far behind each is, and so who gets which message.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use springroom_protocol::{
    Code, Event, FrameFormat, LessonNews, Limits, Member, MemberId, Point, Presence, Refusal, Role, Undoable, compact,
};

use crate::audience::{Audience, Roster, Takers};
use crate::io::{ConnectionId, Delivery, Environment, JoinRequest, Lane, Payload, Person};
use crate::presence::Presences;
use crate::receipts::digest;

/// A client with more messages than this waiting in the frames' lane skips frames.
const MOST_FRAMES: usize = 6;
/// A client with more bytes of events than this waiting gets a snapshot in place of further ones.
const MOST_EVENT_BYTES: usize = 4 << 20;
/// More bytes of events than this in one turn take any client a while, and so are no sign that it is slow.
const LARGE_TURN: usize = 1 << 20;
/// How many turns of that size may wait for a client, on top of [`MOST_EVENT_BYTES`].
const MOST_LARGE_TURNS: usize = 3;

/// The member whose secret `token` is.
pub fn member_id(token: &str) -> MemberId {
    MemberId(digest(token))
}

/// Whose `seq` numbers a connection goes on with. Each of a member's tabs counts by itself.
pub fn sender_id(JoinRequest { token, tab, .. }: &JoinRequest) -> MemberId {
    tab.as_ref().map_or_else(|| member_id(token), |tab| member_id(&format!("{token} {tab}")))
}

/// What a member is being sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyncState {
    Live,
    /// Gets events, but no frames or presence until it has had a key frame.
    NeedsKeyFrame,
    /// Gets only answers until it has had a snapshot.
    NeedsSnapshot,
}

/// Follows the bytes of events that wait for one client.
#[derive(Debug, Default)]
struct EventBacklog {
    bytes: usize,
    /// The most that one large turn has added since nothing was waiting.
    largest_turn: usize,
}

impl EventBacklog {
    /// Takes the `bytes` that wait at the start of a turn, and returns whether they are too many.
    fn overflows_at(&mut self, bytes: usize) -> bool {
        let added = bytes.saturating_sub(std::mem::replace(&mut self.bytes, bytes));
        if bytes == 0 {
            self.largest_turn = 0;
        } else if added > LARGE_TURN {
            self.largest_turn = self.largest_turn.max(added);
        }
        bytes > MOST_EVENT_BYTES + MOST_LARGE_TURNS * self.largest_turn
    }
}

/// One connection. A member has one for each tab.
#[derive(Debug)]
pub struct Client {
    pub member: Member,
    /// See [`sender_id`].
    pub sender: MemberId,
    /// Whether the member's latest drag began here.
    began_drag: bool,
    /// Who they are, if the room is a class's.
    pub person: Option<Person>,
    pub frames: FrameFormat,
    pub compact: bool,
    pub sync: SyncState,
    event_backlog: EventBacklog,
    /// Whether their class sets their name, so that they cannot change it.
    has_fixed_name: bool,
    /// What they were last told that they can undo.
    undoable: Option<Undoable>,
    /// What they were last told of their class's lesson.
    lesson: Option<LessonNews>,
    /// What this tab shows.
    presence: Presence,
}

impl Client {
    /// Whether they get the events for hosts, or those for the others.
    pub fn gets_events(&self, as_host: bool) -> bool {
        self.sync != SyncState::NeedsSnapshot && (self.member.role == Role::Host) == as_host
    }
}

#[derive(Debug, Default)]
pub struct Connections {
    all: BTreeMap<ConnectionId, Client>,
    /// Emptied whenever a client comes, goes or changes its [`SyncState`].
    roster: OnceCell<Roster>,
    /// Whether any client may have had a backlog in the last turn.
    was_anyone_behind: bool,
    presences: Presences,
    deliveries: Vec<Delivery>,
}

impl Connections {
    pub fn get(&self, connection: ConnectionId) -> Option<&Client> {
        self.all.get(&connection)
    }

    pub fn all(&self) -> impl Iterator<Item = &Client> {
        self.all.values()
    }

    pub fn member(&self, id: &MemberId) -> Option<&Member> {
        self.all().map(|client| &client.member).find(|member| member.id == *id)
    }

    /// Each member once, however many connections they have.
    pub fn members(&self) -> Vec<Member> {
        let mut seen = BTreeSet::new();
        self.all().filter(|client| seen.insert(client.member.colour)).map(|client| client.member.clone()).collect()
    }

    fn tabs_of<'a>(&'a mut self, member: &'a MemberId) -> impl Iterator<Item = (&'a ConnectionId, &'a mut Client)> {
        self.all.iter_mut().filter(|(_, client)| client.member.id == *member)
    }

    pub fn note_drag(&mut self, member: &MemberId, began_on: ConnectionId) {
        self.tabs_of(member).for_each(|(&connection, client)| client.began_drag = connection == began_on);
    }

    pub fn connection_of(&self, member: &MemberId) -> Option<ConnectionId> {
        self.all.iter().find(|(_, client)| client.member.id == *member).map(|(&connection, _)| connection)
    }

    /// The connections that pass `test`.
    pub fn matching(&self, test: impl Fn(ConnectionId, &Client) -> bool) -> Arc<[ConnectionId]> {
        self.all
            .iter()
            .filter(|&(&connection, client)| test(connection, client))
            .map(|(&connection, _)| connection)
            .collect()
    }

    /// Adds a member and tells the others. The welcome is the caller's to send.
    pub fn join(
        &mut self,
        connection: ConnectionId,
        request: &JoinRequest,
        limits: &Limits,
    ) -> Result<Member, Refusal> {
        if self.all.len() >= limits.members {
            return Err(
                Code::Limit.because(format!("the room is full, with {} members (--max-members)", limits.members))
            );
        }
        let id = member_id(&request.token);
        let colour = self.member(&id).map_or_else(|| self.presences.free_colour(), |member| member.colour);
        let name = tidy_name(&request.name, colour, limits)?;
        let member = Member { id, name, role: request.role, colour };
        self.tabs_of(&member.id).for_each(|(_, client)| client.member.name.clone_from(&member.name));
        self.broadcast(Event::Member { member: member.clone() });
        let client = Client {
            member: member.clone(),
            sender: sender_id(request),
            began_drag: false,
            person: None,
            frames: request.frames,
            compact: request.compact,
            event_backlog: EventBacklog::default(),
            sync: SyncState::NeedsKeyFrame,
            has_fixed_name: false,
            undoable: None,
            lesson: None,
            presence: Presence::default(),
        };
        self.all.insert(connection, client);
        self.roster.take();
        self.presences.join(&member);
        Ok(member)
    }

    /// Returns whether to let go of what the member holds: not if they are dragging in another tab.
    pub fn leave(&mut self, connection: ConnectionId) -> bool {
        let Some(Client { member, began_drag, .. }) = self.all.remove(&connection) else { return false };
        self.roster.take();
        self.presences.disconnect(connection);
        if let Some(other) = self.all.values().find(|other| other.member.colour == member.colour) {
            // The others must not be left with the cursor and the selection of the tab that has gone.
            let mut left = Presence { cursor: Some(None), draft: Some(None), selection: Some(Vec::new()), view: None };
            left.update(&other.presence);
            self.presences.show(&other.member, &left);
            return began_drag;
        }
        self.presences.leave(member.colour);
        self.broadcast(Event::Left { member: member.id });
        true
    }

    pub fn rename(&mut self, connection: ConnectionId, name: &str, limits: &Limits) -> Result<(), Refusal> {
        if let Some(Client { member, has_fixed_name, .. }) = self.all.get_mut(&connection) {
            if *has_fixed_name {
                return Err(Code::Forbidden.because("in a class, only the teacher can change your name"));
            }
            member.name = tidy_name(name, member.colour, limits)?;
            let member = member.clone();
            self.tabs_of(&member.id).for_each(|(_, client)| client.member.name.clone_from(&member.name));
            self.broadcast(Event::Member { member });
        }
        Ok(())
    }

    /// Gives a member the role and the name that their class says.
    pub fn set_membership(&mut self, connection: ConnectionId, person: Person, role: Role, name: Option<String>) {
        let Some(client) = self.all.get_mut(&connection) else { return };
        client.person = Some(person);
        client.has_fixed_name = name.is_some();
        let member = Member { role, name: name.unwrap_or_else(|| client.member.name.clone()), ..client.member.clone() };
        if std::mem::replace(&mut client.member, member.clone()) != member {
            self.broadcast(Event::Member { member });
        }
    }

    pub fn show(&mut self, connection: ConnectionId, presence: &Presence) {
        if let Some(client) = self.all.get_mut(&connection) {
            client.presence.update(presence);
            self.presences.show(&client.member, presence);
        }
    }

    /// Sends this frame's share of the changes in presence to those who were `live`, and all of it to `newcomers`.
    pub fn pass_on_presence(&mut self, live: [Takers; 2], newcomers: Option<[Takers; 2]>) {
        let is_compact = |id| self.all.get(&id).filter(|it| it.sync == SyncState::Live).map(|it| it.compact);
        for (to, payload) in self.presences.frame(live, newcomers, is_compact) {
            self.deliver(to, Lane::Frames, payload);
        }
    }

    /// The cursors of those who may play, one for each member.
    pub fn cursors(&self) -> impl Iterator<Item = (&MemberId, Point)> {
        let players = self.all().filter(|client| client.member.role >= Role::Play);
        let cursors = players.filter_map(|client| Some((&client.member.id, client.presence.cursor??)));
        let mut seen = BTreeSet::new();
        cursors.filter(move |&(member, _)| seen.insert(member))
    }

    pub fn roster(&self) -> &Roster {
        self.roster.get_or_init(|| Roster::of(&self.all))
    }

    /// Those who wait for a key frame and have worked off their backlog, if there are any. They are live from now on.
    pub fn admit_newcomers(&mut self, environment: &dyn Environment) -> Option<Audience> {
        let mut ready = self.roster().needs_key_frame.clone();
        ready.retain(|&connection| environment.backlog(connection).frames == 0);
        self.set_sync(&ready, SyncState::Live);
        (!ready.is_empty()).then(|| Audience::of(ready.iter().filter_map(|id| self.all.get_key_value(id))))
    }

    /// Whether anyone needs the next frame, even if nothing has moved.
    pub fn needs_frame(&self) -> bool {
        let Roster { needs_key_frame, needs_snapshot, .. } = self.roster();
        !needs_key_frame.is_empty() || !needs_snapshot.is_empty() || self.presences.is_due()
    }

    /// Stops sending to those who are not keeping up.
    pub fn note_backlogs(&mut self, environment: &dyn Environment) {
        let is_anyone_behind = environment.is_anyone_behind();
        if !std::mem::replace(&mut self.was_anyone_behind, is_anyone_behind) && !is_anyone_behind {
            return;
        }
        for (&connection, client) in &mut self.all {
            let (backlog, before) = (environment.backlog(connection), client.sync);
            if client.event_backlog.overflows_at(backlog.event_bytes) {
                client.sync = SyncState::NeedsSnapshot;
            } else if backlog.frames > MOST_FRAMES && client.sync == SyncState::Live {
                client.sync = SyncState::NeedsKeyFrame;
            }
            if client.sync != before {
                self.roster.take();
            }
        }
    }

    pub fn set_sync(&mut self, connections: &[ConnectionId], sync: SyncState) {
        for connection in connections {
            self.all.entry(*connection).and_modify(|client| client.sync = sync);
            self.roster.take();
        }
    }

    /// Tells each member what they can undo, if that has changed.
    pub fn tell_undoable(&mut self, undoable: impl Fn(&MemberId) -> Undoable) {
        for (&connection, client) in self.all.iter_mut().filter(|(_, client)| client.sync != SyncState::NeedsSnapshot) {
            let now = undoable(&client.member.id);
            if client.undoable.replace(now.clone()).as_ref() != Some(&now) {
                let payload = Payload::Event(Event::Undoable(now));
                self.deliveries.push(Delivery { to: [connection].into(), lane: Lane::Events, payload });
            }
        }
    }

    /// Tells one connection of its class's lesson, if that is news.
    pub fn tell_lesson(&mut self, connection: ConnectionId, news: LessonNews) {
        if self.all.get_mut(&connection).is_some_and(|client| client.lesson.replace(news) != Some(news)) {
            self.send(connection, Event::Lesson(news));
        }
    }

    /// Tells those who know of the lesson that the room is on `page`.
    pub fn tell_page(&mut self, page: Option<usize>) {
        let told = self.all.iter().filter_map(|(&connection, client)| Some((connection, client.lesson?)));
        for (connection, mut news) in told.collect::<Vec<_>>() {
            news.page = page;
            self.tell_lesson(connection, news);
        }
    }

    /// Sends `payload`. Compact clients get a long event in the compact form.
    pub fn deliver(&mut self, mut to: Arc<[ConnectionId]>, lane: Lane, payload: Payload) {
        if let Payload::Event(event) | Payload::Censored(event) = &payload
            && compact::is_long(event)
        {
            let takers;
            [takers, to] = self.compact_and_others(&to);
            if !takers.is_empty() {
                let bytes = compact::encode(event, matches!(payload, Payload::Censored(_)));
                self.deliveries.push(Delivery { to: takers, lane, payload: Payload::Compact(bytes.into()) });
            }
        }
        if !to.is_empty() {
            self.deliveries.push(Delivery { to, lane, payload });
        }
    }

    /// Sends a frame, with its kind in front for compact clients.
    pub fn deliver_frame(&mut self, [others, takers]: [Takers; 2], frame: Vec<u8>) {
        if !takers.is_empty() {
            self.deliver(takers, Lane::Frames, Payload::Binary(compact::FRAME, frame.clone()));
        }
        self.deliver(others, Lane::Frames, Payload::Frame(frame));
    }

    fn compact_and_others(&self, connections: &[ConnectionId]) -> [Arc<[ConnectionId]>; 2] {
        let is_compact = |&connection: &ConnectionId| self.get(connection).is_some_and(|client| client.compact);
        let (takers, others): (Vec<_>, Vec<_>) = connections.iter().copied().partition(is_compact);
        [takers.into(), others.into()]
    }

    /// Sends `event` to everyone but those who will get a snapshot instead.
    pub fn broadcast(&mut self, event: Event) {
        self.deliver(
            self.matching(|_, client| client.sync != SyncState::NeedsSnapshot),
            Lane::Events,
            Payload::Event(event),
        );
    }

    /// Sends `event` to each of a member's connections, unless it is too far behind to care.
    pub fn notify(&mut self, member: &MemberId, event: Event) {
        let tabs = self.matching(|_, client| client.member.id == *member && client.sync != SyncState::NeedsSnapshot);
        self.deliver(tabs, Lane::Events, Payload::Event(event));
    }

    /// Sends `event` to one connection, however far behind it is.
    pub fn send(&mut self, connection: ConnectionId, event: Event) {
        self.deliver([connection].into(), Lane::Events, Payload::Event(event));
    }

    pub fn take_deliveries(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.deliveries)
    }
}

fn tidy_name(name: &str, colour: usize, limits: &Limits) -> Result<String, Refusal> {
    limits.tidy_name(name).map(|name| if name.is_empty() { format!("Guest {}", colour + 1) } else { name })
}
