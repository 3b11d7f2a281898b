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

    pub fn is_anyone_behind(&self) -> bool {
        !self.behind.is_empty()
    }

    /// Sends a turn's messages, with one write for each client.
    pub fn post(&mut self, deliveries: Vec<Delivery>, spool: &Spool) {
        let mut messages = Vec::with_capacity(deliveries.len());
        let mut postings = Vec::with_capacity(deliveries.iter().map(|delivery| delivery.to.len()).sum());
        for (index, Delivery { to, lane, payload }) in deliveries.into_iter().enumerate() {
            messages.push(match EncodedMessage::new(lane, &payload, spool) {
                Ok(message) => (message, matches!(payload, Payload::Close(_))),
                // A client cannot go on without the message, so it must connect again.
                Err(why) => (Event::error(None, Code::Unavailable.because(why.message)).into(), true),
            });
            postings.extend(to.iter().map(|&connection| (connection, index)));
        }
        // Each delivery's connections are already in order, and this sort only merges such runs.
        postings.sort();
        let mut batch = Vec::new();
        for own in postings.chunk_by(|a, b| a.0 == b.0) {
            let (connection, mut is_closed) = (own[0].0, false);
            let Some(Outbox(queue)) = self.all.get(&connection) else { continue };
            batch.clear();
            for (message, closes) in own.iter().map(|&(_, index)| &messages[index]) {
                batch.push(message);
                is_closed = *closes;
                if is_closed {
                    break;
                }
            }
            let is_sent = queue.send_all(&batch);
            if is_closed {
                self.remove(connection);
            } else if is_sent {
                self.behind.remove(&connection);
            } else {
                self.behind.insert(connection);
            }
        }
    }

    pub fn disconnect_all(self, why: &Refusal) {
        let message = EncodedMessage::from(Event::error(None, why.clone()));
        self.all.into_values().for_each(|outbox| outbox.0.push(&message));
    }
}
