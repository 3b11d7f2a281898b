//! The queue from a room to one socket.
//!
//! The channel itself has no bound. The room reads the backlog before each turn and stops sending to a socket that is
//! behind, so the queue holds at most the room's threshold and one turn's messages.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use axum::extract::ws::Message;
use springroom_protocol::Event;
use springroom_room::{Backlog, Lane, Payload};
use tokio::sync::mpsc;

/// An encoded message. Its clones share their bytes.
#[derive(Debug, Clone)]
pub struct Outgoing {
    pub message: Message,
    pub bytes: usize,
    /// Whether it answers a command.
    pub is_answer: bool,
    lane: Lane,
}

impl Outgoing {
    pub fn new(lane: Lane, payload: Payload) -> Self {
        let event = match payload {
            Payload::Frame(frame) => return Self { bytes: frame.len(), message: frame.into(), is_answer: false, lane },
            Payload::Event(event) => event,
            Payload::Close(refusal) => Event::error(None, refusal),
        };
        let text = serde_json::to_string(&event).expect("an event is plain JSON");
        let is_answer = matches!(event, Event::Ack { .. } | Event::Error { seq: Some(_), .. });
        Self { bytes: text.len(), message: text.into(), is_answer, lane }
    }
}

impl From<Event> for Outgoing {
    fn from(event: Event) -> Self {
        Self::new(Lane::Events, Payload::Event(event))
    }
}

#[derive(Debug, Default)]
struct Counts {
    event_bytes: AtomicUsize,
    frames: AtomicUsize,
    messages: AtomicUsize,
}

impl Counts {
    /// The counters that `outgoing` adds to, and how much.
    fn of(&self, outgoing: &Outgoing) -> [(&AtomicUsize, usize); 3] {
        [
            (&self.messages, 1),
            (&self.frames, usize::from(outgoing.lane == Lane::Frames)),
            (&self.event_bytes, if outgoing.lane == Lane::Events { outgoing.bytes } else { 0 }),
        ]
    }
}

/// The room's end. Dropping it closes the socket, once all that is queued has been sent.
pub struct Outbox(mpsc::UnboundedSender<Outgoing>, Arc<Counts>);

/// The socket's end.
pub struct Pickup(mpsc::UnboundedReceiver<Outgoing>, Arc<Counts>);

pub fn outbox() -> (Outbox, Pickup) {
    let ((sender, receiver), counts) = (mpsc::unbounded_channel(), Arc::<Counts>::default());
    (Outbox(sender, counts.clone()), Pickup(receiver, counts))
}

impl Outbox {
    pub fn push(&self, outgoing: Outgoing) {
        self.1.of(&outgoing).into_iter().for_each(|(count, amount)| _ = count.fetch_add(amount, Relaxed));
        // If the socket has gone, word of that is on its way to the room.
        _ = self.0.send(outgoing);
    }

    pub fn backlog(&self) -> Backlog {
        let Counts { event_bytes, frames, messages } = &*self.1;
        Backlog {
            event_bytes: event_bytes.load(Relaxed),
            frames: frames.load(Relaxed),
            messages: messages.load(Relaxed),
        }
    }
}

impl Pickup {
    pub async fn next(&mut self) -> Option<Outgoing> {
        let outgoing = self.0.recv().await?;
        self.1.of(&outgoing).into_iter().for_each(|(count, amount)| _ = count.fetch_sub(amount, Relaxed));
        Some(outgoing)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
