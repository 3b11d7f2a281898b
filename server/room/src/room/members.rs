//! Members coming, talking and going.

use springroom_protocol::{ClientMessage, Code, Event, Holding, MemberId, PROTOCOL, Point, Refusal, Role, Welcome};

use super::Room;
use super::dispatch::{Author, ReplyTo, Submission};
use crate::connections::sender_id;
use crate::io::{ConnectionId, JoinRequest, Lane, Membership, Operation, Payload};
use crate::receipts::CommandKey;

impl Room {
    pub(super) fn join(&mut self, connection: ConnectionId, request: JoinRequest) {
        let sender = sender_id(&request);
        if let Some(&old) = self.connections.matching(|_, client| client.sender == sender).first() {
            self.leave(old);
            self.disconnect(old, Code::Replaced.because("you have joined this room again from somewhere else"));
        }
        match self.connections.join(connection, &request, &self.limits) {
            Ok(you) => {
                let last_seq = self.state.receipts().last_seq(&sender).unwrap_or(0);
                let (token, limits, redacted) = (request.token, self.limits, self.is_redacted_for(you.role));
                self.send_snapshot([connection].into(), redacted, request.compact, |room| {
                    Event::Welcome(Box::new(Welcome { protocol: PROTOCOL, you, token, last_seq, limits, room }))
                });
            }
            Err(refusal) => self.disconnect(connection, refusal),
        }
    }

    fn disconnect(&mut self, connection: ConnectionId, why: Refusal) {
        self.connections.deliver([connection].into(), Lane::Events, Payload::Close(why));
    }

    pub(super) fn leave(&mut self, connection: ConnectionId) {
        let Some(member) = self.connections.get(connection).map(Author::from) else { return };
        self.driving.let_go(connection);
        if self.connections.leave(connection) {
            self.release_for(&member);
        }
    }

    pub(super) fn set_membership(
        &mut self,
        connection: ConnectionId,
        Membership { person, role, name, news, lesson }: Membership,
    ) {
        let Some(member) = self.connections.get(connection).map(Author::from) else { return };
        self.connections.set_membership(connection, person, role, name);
        if role < member.role {
            self.driving.let_go(connection);
            self.release_for(&member);
        }
        self.connections.send(connection, Event::Class(news));
        if let Some(mut lesson) = lesson {
            lesson.page = self.page();
            self.connections.tell_lesson(connection, lesson);
        }
    }

    #[deny(clippy::wildcard_enum_match_arm, reason = "the last arm is only for the compiler")]
    pub(super) fn message(&mut self, connection: ConnectionId, message: ClientMessage) {
        let Some(client) = self.connections.get(connection) else { return };
        let member = client.member.id.clone();
        let mut result = Ok(());
        match message {
            ClientMessage::Command { seq, command, gesture } => {
                let (author, command_key) = (Author::from(client), Some(CommandKey::Seq(client.sender.clone(), seq)));
                let was_holding = self.state.hands().contains_key(&member);
                self.submit(
                    ReplyTo::Socket(connection, seq),
                    Submission { author, command_key, gesture, operation: Operation::Command(command) },
                );
                if !was_holding && self.state.hands().contains_key(&member) {
                    self.connections.note_drag(&member, connection);
                }
            }
            // A drag with nothing in hand is no fault: what it held may just have been deleted.
            ClientMessage::Drag { x, y } => _ = self.drags.insert(member, Point { x, y }),
            // Keys may be on their way when a class is frozen, so a viewer's are no fault either.
            ClientMessage::Keys { .. } if client.member.role < Role::Play => {}
            ClientMessage::Keys { held } => self.driving.set_keys(connection, &held),
            ClientMessage::Presence(presence) => self.connections.show(connection, &presence),
            ClientMessage::Measure(measure) => result = self.instruments.measure(connection, measure, &mut self.state),
            ClientMessage::MeasureNamed(named) => {
                let measure = named.resolve(self.state.scene());
                result = measure.and_then(|measure| self.instruments.measure(connection, measure, &mut self.state));
            }
            ClientMessage::Rename { name } => result = self.connections.rename(connection, &name, &self.limits),
            ClientMessage::Ping => self.connections.send(connection, Event::Pong),
            // It is for the session, which follows the class.
            ClientMessage::FollowTable { .. } => {}
            ClientMessage::Hello(_) => result = Err(Code::BadRequest.because("hello comes only once")),
            _ => result = Err(Code::BadRequest.because("this server does not know that message")),
        }
        if let Err(refusal) = result {
            self.connections.send(connection, Event::error(None, refusal));
        }
    }

    pub(super) fn holding(&self, member: &MemberId) -> Holding {
        let (ids, tug) = self.state.hands().get(member).map(|hand| (hand.masses(), hand.is_tug())).unwrap_or_default();
        Holding { member: member.clone(), ids, tug }
    }
}
