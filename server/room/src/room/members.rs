//! Members coming, talking, falling behind and going.

use springroom_protocol::{ClientMessage, Code, Event, Holding, MemberId, PROTOCOL, Point, Refusal, Snapshot, Welcome};

use super::Room;
use super::orders::{Author, Caller, Order};
use super::veil::{payload, veil_status};
use crate::audience::{Feed, member_id};
use crate::io::{Arrival, ConnectionId, Lane, Payload, Standing, Surroundings, Task};
use crate::ledger::Ticket;

impl Room {
    pub(super) fn join(&mut self, connection: ConnectionId, arrival: Arrival) {
        if let Some(old) = self.audience.connection_of(&member_id(&arrival.token)) {
            self.leave(old);
            self.hang_up(old, Code::Replaced.because("you have joined this room again from somewhere else"));
        }
        match self.audience.join(connection, &arrival, &self.limits) {
            Ok(you) => {
                let last_seq = self.state.ledger().last_seq(&you.id).unwrap_or(0);
                let (token, limits, veiled) = (arrival.token, self.limits, self.is_veiled_from(you.role));
                let room = self.snapshot(veiled);
                let welcome = Box::new(Welcome { protocol: PROTOCOL, you, token, last_seq, limits, room });
                self.audience.deliver([connection].into(), Lane::Snapshots, payload(Event::Welcome(welcome), veiled));
                self.undoable_changed = true;
            }
            Err(refusal) => self.hang_up(connection, refusal),
        }
    }

    fn hang_up(&mut self, connection: ConnectionId, why: Refusal) {
        self.audience.deliver([connection].into(), Lane::Events, Payload::Close(why));
    }

    pub(super) fn leave(&mut self, connection: ConnectionId) {
        let Some(member) = self.audience.seat(connection).map(|seat| Author::from(&seat.member)) else { return };
        self.audience.leave(connection);
        self.drop_everything(&member);
    }

    pub(super) fn set_standing(&mut self, connection: ConnectionId, Standing { role, name, news }: Standing) {
        let Some(member) = self.audience.seat(connection).map(|seat| Author::from(&seat.member)) else { return };
        self.audience.appoint(connection, role, name);
        if role < member.role {
            self.drop_everything(&member);
        }
        self.audience.send(connection, Event::Class(news));
    }

    #[deny(clippy::wildcard_enum_match_arm, reason = "the last arm is only for the compiler")]
    pub(super) fn message(&mut self, connection: ConnectionId, message: ClientMessage) {
        let Some(seat) = self.audience.seat(connection) else { return };
        let member = seat.member.id.clone();
        let mut result = Ok(());
        match message {
            ClientMessage::Command { seq, command, gesture } => {
                let (author, ticket) = (Author::from(&seat.member), Some(Ticket::Seq(member, seq)));
                self.order(
                    Caller::Socket(connection, seq),
                    Order { author, ticket, gesture, task: Task::Command(command) },
                );
            }
            // A drag with nothing in hand is no fault: what it held may just have been deleted.
            ClientMessage::Drag { x, y } => _ = self.drags.insert(member, Point { x, y }),
            ClientMessage::Presence(presence) => self.audience.show(connection, &presence),
            ClientMessage::Measure(measure) => result = self.instruments.measure(connection, measure, &mut self.state),
            ClientMessage::Rename { name } => result = self.audience.rename(connection, &name, &self.limits),
            ClientMessage::Ping => self.audience.send(connection, Event::Pong),
            ClientMessage::Hello(_) => result = Err(Code::BadRequest.because("hello comes only once")),
            _ => result = Err(Code::BadRequest.because("this server does not know that message")),
        }
        if let Err(refusal) = result {
            self.audience.send(connection, Event::error(None, refusal));
        }
    }

    /// Makes everyone wait for a snapshot.
    pub(super) fn lose_everyone(&mut self) {
        self.audience.set_feed(&self.audience.those(|_, _| true), Feed::NeedsSnapshot);
        self.frames.disturb();
    }

    /// Sends a snapshot to those who need one and have worked off their backlog.
    pub(super) fn resynchronise(&mut self, around: &impl Surroundings) {
        for veiled in [false, true] {
            let ready = self.audience.those(|id, seat| {
                let waits = seat.feed == Feed::NeedsSnapshot && around.backlog(id).messages == 0;
                waits && self.is_veiled_from(seat.member.role) == veiled
            });
            if !ready.is_empty() {
                self.audience.set_feed(&ready, Feed::NeedsKeyFrame);
                let snapshot = Event::Snapshot(Box::new(self.snapshot(veiled)));
                self.audience.deliver(ready, Lane::Snapshots, payload(snapshot, veiled));
                self.undoable_changed = true;
            }
        }
    }

    fn snapshot(&self, veiled: bool) -> Snapshot {
        Snapshot {
            scene: if veiled { self.scene().masked(&[]) } else { self.scene().clone() },
            status: if veiled { veil_status(&self.status) } else { self.status.clone() },
            members: self.members(),
            holdings: self.state.hands().keys().map(|member| self.holding(member)).collect(),
        }
    }

    pub(super) fn holding(&self, member: &MemberId) -> Holding {
        let (ids, tug) = self.state.hands().get(member).map(|hand| (hand.masses(), hand.is_tug())).unwrap_or_default();
        Holding { member: member.clone(), ids, tug }
    }
}
