//! The queue of outgoing messages for one client.
//!
//! Each message is encoded once for the whole room, and the room's task writes it straight to every socket, because
//! waking one task per client would cost more than the write. The client's own task is woken only when the socket's
//! buffer is full and the rest must be written later.
//!
//! The queue is unbounded. The room reads the backlog before each turn and stops sending to a client that is behind, so
//! the queue holds at most the room's threshold plus one turn's messages.

use std::collections::VecDeque;
use std::io::{ErrorKind, IoSlice};
use std::sync::Arc;

use axum::body::Bytes;
use parking_lot::Mutex;
use socket2::SockRef;
use springroom_room::{Backlog, Lane};
use tokio::net::tcp::OwnedWriteHalf;
use tokio::sync::Notify;

use super::encoded::{EncodedMessage, Rest};

/// The most messages in one write.
const MOST_SLICES: usize = 16;
/// The longest chunk of an event stream. Short chunks let the liveness check see a slow client make progress.
const LONGEST_CHUNK: usize = 32 << 10;

/// The most bytes in one flush, so that a fast reader of a large scene does not keep a thread to itself.
const LONGEST_FLUSH: u64 = 1 << 20;

/// A snapshot of a queue's counters.
#[derive(Debug, Clone, Copy, Default)]
pub struct QueueStatus {
    pub backlog: Backlog,
    pub bytes_sent: u64,
    pub answers_sent: usize,
    /// Whether no more messages are taken.
    pub closed: bool,
}

struct Queued {
    /// What is still to be sent of the message, or of its current chunk.
    bytes: Bytes,
    rest: Option<Rest>,
    lane: Lane,
    is_answer: bool,
}

#[derive(Default)]
struct Buffer {
    messages: VecDeque<Queued>,
    status: QueueStatus,
}

impl Buffer {
    fn add(&mut self, bytes: Bytes, rest: Option<Rest>, lane: Lane, is_answer: bool) {
        let backlog = &mut self.status.backlog;
        backlog.messages += 1;
        backlog.frames += usize::from(lane == Lane::Frames);
        backlog.event_bytes +=
            if lane == Lane::Events { bytes.len() + rest.as_ref().map_or(0, |rest| rest.length) } else { 0 };
        self.messages.push_back(Queued { bytes, rest, lane, is_answer });
    }

    /// Takes `count` bytes off the front. They end no later than a long message's current chunk.
    fn advance(&mut self, mut count: usize) {
        let QueueStatus { backlog, bytes_sent, answers_sent, .. } = &mut self.status;
        *bytes_sent += count as u64;
        while let Some(Queued { bytes, rest, lane, is_answer }) = self.messages.front_mut() {
            backlog.event_bytes -= if *lane == Lane::Events { count.min(bytes.len()) } else { 0 };
            if count < bytes.len() {
                *bytes = bytes.slice(count..);
                return;
            }
            count -= bytes.len();
            match rest.as_mut().and_then(|rest| rest.chunks.next()) {
                Some(Ok(chunk)) => return *bytes = chunk,
                Some(Err(_)) => return self.abandon(),
                None => {}
            }
            backlog.messages -= 1;
            backlog.frames -= usize::from(*lane == Lane::Frames);
            *answers_sent += usize::from(*is_answer);
            self.messages.pop_front();
        }
    }

    fn abandon(&mut self) {
        self.messages.clear();
        self.status.backlog = Backlog::default();
        self.status.closed = true;
    }
}

/// What waits to be sent on a WebSocket, or as server-sent events.
#[derive(Default)]
pub struct SendQueue {
    buffer: Mutex<Buffer>,
    socket: Option<OwnedWriteHalf>,
    /// Wakes the session's task.
    status_changed: Notify,
    /// Wakes the response body of an event stream.
    data_ready: Notify,
}

impl SendQueue {
    pub fn for_socket(socket: OwnedWriteHalf) -> Arc<Self> {
        Arc::new(Self { socket: Some(socket), ..Self::default() })
    }

    pub fn status(&self) -> QueueStatus {
        self.buffer.lock().status
    }

    /// Queues a message. Nothing is sent until [`Self::flush`].
    pub fn push(&self, message: &EncodedMessage) {
        let rest = message.rest(self.socket.is_some());
        let bytes = if self.socket.is_some() { message.bytes.clone() } else { message.as_sse() };
        let mut buffer = self.buffer.lock();
        if !buffer.status.closed {
            buffer.add(bytes, rest, message.lane, message.is_answer);
        }
    }

    pub fn send(&self, message: &EncodedMessage) {
        self.push(message);
        self.flush();
    }

    /// Sends `messages` in one write if it can, and returns whether nothing is left waiting.
    pub fn send_all(&self, messages: &[&EncodedMessage]) -> bool {
        match self.write_through(messages) {
            Some(true) => return true,
            Some(false) => {}
            None => messages.iter().for_each(|message| self.push(message)),
        }
        self.flush()
    }

    /// Writes `messages` without queueing them first, as nearly every frame can be. Queues what the socket does not
    /// take, and returns whether it took all. Does nothing, and returns `None`, if they must go through the queue.
    fn write_through(&self, messages: &[&EncodedMessage]) -> Option<bool> {
        let is_plain = |message: &&EncodedMessage| !message.is_answer && !message.has_rest();
        let socket = self.socket.as_ref().filter(|_| messages.len() <= MOST_SLICES && messages.iter().all(is_plain))?;
        let mut buffer = self.buffer.lock();
        if buffer.status.closed || !buffer.messages.is_empty() {
            return None;
        }
        // Write to the socket directly, since reading tokio's readiness state costs a cache miss.
        let socket = SockRef::from(socket.as_ref());
        let written = if let [message] = messages {
            socket.send(&message.bytes)
        } else {
            let mut slices = [IoSlice::new(&[]); MOST_SLICES];
            slices.iter_mut().zip(messages).for_each(|(slice, message)| *slice = IoSlice::new(&message.bytes));
            socket.send_vectored(&slices[..messages.len()])
        };
        // An error is ignored here because the flush meets it again.
        let mut written = written.unwrap_or(0);
        buffer.status.bytes_sent += written as u64;
        for message in messages {
            if written < message.bytes.len() {
                buffer.add(message.bytes.slice(written..), None, message.lane, false);
            }
            written = written.saturating_sub(message.bytes.len());
        }
        Some(buffer.messages.is_empty())
    }

    /// Sends `bytes` as they are, even after [`Self::close`].
    pub fn send_raw(&self, bytes: Bytes) {
        self.buffer.lock().add(bytes, None, Lane::Events, false);
        self.flush();
    }

    /// Writes as much as the socket takes without waiting, and returns whether that was all.
    pub fn flush(&self) -> bool {
        let mut buffer = self.buffer.lock();
        let Some(socket) = &self.socket else {
            if !buffer.messages.is_empty() {
                self.data_ready.notify_one();
            }
            return buffer.messages.is_empty();
        };
        let before = buffer.status;
        while let Some(Queued { bytes: first, .. }) = buffer.messages.front() {
            let written = if buffer.messages.len() == 1 {
                socket.try_write(first)
            } else {
                let next = || buffer.messages.iter().take(MOST_SLICES);
                let count = next().position(|queued| queued.rest.is_some()).map_or(MOST_SLICES, |long| long + 1);
                let slices: Vec<_> = next().take(count).map(|Queued { bytes, .. }| IoSlice::new(bytes)).collect();
                socket.try_write_vectored(&slices)
            };
            match written {
                Ok(count) => buffer.advance(count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => buffer.abandon(),
            }
            if buffer.status.bytes_sent - before.bytes_sent > LONGEST_FLUSH {
                break;
            }
        }
        let now = buffer.status;
        let has_changed = now.backlog.messages > 0 || now.closed || now.answers_sent > before.answers_sent;
        if has_changed && before.backlog.messages > 0 {
            self.status_changed.notify_one();
        }
        buffer.messages.is_empty()
    }

    /// Writes the backlog when the socket becomes writable. Returns whenever the session should read [`Self::status`]
    /// again.
    pub async fn drive(&self) {
        match self.socket.as_ref().filter(|_| self.status().backlog.messages > 0) {
            Some(socket) => {
                tokio::task::yield_now().await;
                _ = socket.writable().await;
                self.flush();
            }
            None => self.status_changed.notified().await,
        }
    }

    /// The next chunk of an event stream, or `None` at its end.
    pub async fn next_chunk(&self) -> Option<Bytes> {
        loop {
            {
                let mut buffer = self.buffer.lock();
                match buffer.messages.front().map(|Queued { bytes, .. }| bytes.slice(..bytes.len().min(LONGEST_CHUNK)))
                {
                    Some(chunk) => {
                        buffer.advance(chunk.len());
                        self.status_changed.notify_one();
                        return Some(chunk);
                    }
                    None if buffer.status.closed => return None,
                    None => {}
                }
            }
            self.data_ready.notified().await;
        }
    }

    /// Stops taking messages. The connection ends once those already queued are sent.
    pub fn close(&self) {
        self.buffer.lock().status.closed = true;
        self.flush();
        self.status_changed.notify_one();
        self.data_ready.notify_one();
    }

    /// As [`Self::close`], but discards the queued messages, for a client that has disconnected.
    pub fn abandon(&self) {
        self.buffer.lock().abandon();
        self.close();
    }
}
