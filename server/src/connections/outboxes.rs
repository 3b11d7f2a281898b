//! The send queues of all of one room's clients.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use springroom_protocol::{Code, Event, Refusal};
use springroom_room::{Backlog, ConnectionId, Delivery, Payload};

use super::{EncodedMessage, SendQueue};
use crate::runtime::spool::Spool;

/// A room's reference to one client's send queue. Dropping it closes the queue.
pub struct Outbox(pub Arc<SendQueue>);

impl Drop for Outbox {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[derive(Default)]
pub struct Outboxes {
    all: BTreeMap<ConnectionId, Outbox>,
    /// The clients whose last write did not complete. The others have no backlog, and reading each of their queues to
    /// find that out would cost a cache miss.
    behind: BTreeSet<ConnectionId>,
}

impl Outboxes {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn insert(&mut self, connection: ConnectionId, outbox: Outbox) {
        self.all.insert(connection, outbox);
    }

    pub fn remove(&mut self, connection: ConnectionId) {
        self.all.remove(&connection);
        self.behind.remove(&connection);
    }

    pub fn backlog(&self, connection: ConnectionId) -> Backlog {
        let outbox = self.behind.get(&connection).and_then(|connection| self.all.get(connection));
        outbox.map(|outbox| outbox.0.status().backlog).unwrap_or_default()
    }

    /// Sends a turn's messages, with one write for each client.
    pub fn post(&mut self, deliveries: Vec<Delivery>, spool: &Spool) {
        let is_lone = deliveries.len() == 1;
        let mut pushed = Vec::new();
        for Delivery { to, lane, payload } in deliveries {
            let (message, closes) = match EncodedMessage::new(lane, &payload, spool) {
                Ok(message) => (message, matches!(payload, Payload::Close(_))),
                // A client cannot go on without the message, so it must connect again.
                Err(why) => (Event::error(None, Code::Unavailable.because(why.message)).into(), true),
            };
            for &connection in to.iter() {
                let Some(Outbox(queue)) = self.all.get(&connection) else { continue };
                if !queue.offer(&message, is_lone) {
                    pushed.push(connection);
                }
                if closes {
                    self.remove(connection);
                }
            }
        }
        pushed.sort_unstable();
        pushed.dedup();
        for connection in pushed {
            let is_behind = self.all.get(&connection).is_some_and(|outbox| !outbox.0.flush());
            if is_behind {
                self.behind.insert(connection);
            } else {
                self.behind.remove(&connection);
            }
        }
    }

    pub fn disconnect_all(self, why: &Refusal) {
        let message = EncodedMessage::from(Event::error(None, why.clone()));
        self.all.into_values().for_each(|outbox| outbox.0.push(&message));
    }
}
