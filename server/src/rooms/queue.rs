//! The queue from a room to one client.
//!
//! A message is framed once for the whole room, and the room's own turn writes it to each socket. Waking a task for
//! each client would cost more than the write does. That task is woken only for what the socket would not take at once.
//!
//! The queue itself has no bound. The room reads the backlog before each turn and stops sending to a client that is
//! behind, so the queue holds at most the room's threshold and one turn's messages.

use std::collections::VecDeque;
use std::io::{ErrorKind, IoSlice};
use std::sync::Arc;

use axum::body::Bytes;
use parking_lot::Mutex;
use socket2::SockRef;
use springroom_room::{Backlog, Lane};
use tokio::net::tcp::OwnedWriteHalf;
use tokio::sync::Notify;

use super::Outgoing;

/// The most messages in one write.
const GATHER: usize = 16;
/// An event stream is handed on in pieces no longer than this, so that a slow client is seen to make progress.
const PIECE: usize = 32 << 10;

/// How a queue is getting on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Progress {
    pub backlog: Backlog,
    pub bytes_sent: u64,
    pub answers_sent: usize,
    /// Whether no more messages are taken.
    pub closed: bool,
}

#[derive(Default)]
struct Waiting {
    /// What is left to send of each message, its lane, and whether it is an answer.
    messages: VecDeque<(Bytes, Lane, bool)>,
    progress: Progress,
}

impl Waiting {
    fn add(&mut self, bytes: Bytes, lane: Lane, is_answer: bool) {
        let backlog = &mut self.progress.backlog;
        backlog.messages += 1;
        backlog.frames += usize::from(lane == Lane::Frames);
        backlog.event_bytes += if lane == Lane::Events { bytes.len() } else { 0 };
        self.messages.push_back((bytes, lane, is_answer));
    }

    /// Takes `count` bytes off the front.
    fn advance(&mut self, mut count: usize) {
        let Progress { backlog, bytes_sent, answers_sent, .. } = &mut self.progress;
        *bytes_sent += count as u64;
        while let Some((bytes, lane, is_answer)) = self.messages.front_mut() {
            backlog.event_bytes -= if *lane == Lane::Events { count.min(bytes.len()) } else { 0 };
            if count < bytes.len() {
                *bytes = bytes.slice(count..);
                return;
            }
            count -= bytes.len();
            backlog.messages -= 1;
            backlog.frames -= usize::from(*lane == Lane::Frames);
            *answers_sent += usize::from(*is_answer);
            self.messages.pop_front();
        }
    }

    fn abandon(&mut self) {
        self.messages.clear();
        (self.progress.backlog, self.progress.closed) = (Backlog::default(), true);
    }
}

/// What waits to be sent on a WebSocket, or as server-sent events.
#[derive(Default)]
pub struct Queue {
    waiting: Mutex<Waiting>,
    socket: Option<OwnedWriteHalf>,
    /// Wakes the line's task.
    stirred: Notify,
    /// Wakes an event stream.
    filled: Notify,
}

impl Queue {
    pub fn for_socket(socket: OwnedWriteHalf) -> Arc<Self> {
        Arc::new(Self { socket: Some(socket), ..Self::default() })
    }

    pub fn progress(&self) -> Progress {
        self.waiting.lock().progress
    }

    /// Nothing is sent until [`Self::flush`].
    pub fn push(&self, outgoing: &Outgoing) {
        self.offer(outgoing, false);
    }

    /// As [`Self::push`], but a message that is `alone` goes straight to a socket that has nothing waiting. Returns
    /// whether nothing is left of it to flush.
    pub fn offer(&self, outgoing: &Outgoing, alone: bool) -> bool {
        let mut waiting = self.waiting.lock();
        let bytes = match &self.socket {
            _ if waiting.progress.closed => return true,
            Some(socket) if alone && !outgoing.is_answer && waiting.messages.is_empty() => {
                // Past tokio, whose record of the socket is another cache miss. A failure comes again at the flush.
                let sent = SockRef::from(socket.as_ref()).send(&outgoing.bytes).unwrap_or(0);
                waiting.progress.bytes_sent += sent as u64;
                if sent == outgoing.bytes.len() {
                    return true;
                }
                outgoing.bytes.slice(sent..)
            }
            Some(_) => outgoing.bytes.clone(),
            None => outgoing.server_sent(),
        };
        waiting.add(bytes, outgoing.lane, outgoing.is_answer);
        false
    }

    pub fn send(&self, outgoing: &Outgoing) {
        self.push(outgoing);
        self.flush();
    }

    /// Sends `bytes` as they are, even after [`Self::close`].
    pub fn send_raw(&self, bytes: Bytes) {
        self.waiting.lock().add(bytes, Lane::Events, false);
        self.flush();
    }

    /// Writes as much as the socket takes without waiting, and returns whether that was all.
    pub fn flush(&self) -> bool {
        let mut waiting = self.waiting.lock();
        let Some(socket) = &self.socket else {
            if !waiting.messages.is_empty() {
                self.filled.notify_one();
            }
            return waiting.messages.is_empty();
        };
        let before = waiting.progress;
        while let Some((first, ..)) = waiting.messages.front() {
            let written = if waiting.messages.len() == 1 {
                socket.try_write(first)
            } else {
                let slices: Vec<_> =
                    waiting.messages.iter().take(GATHER).map(|(bytes, ..)| IoSlice::new(bytes)).collect();
                socket.try_write_vectored(&slices)
            };
            match written {
                Ok(count) => waiting.advance(count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => waiting.abandon(),
            }
        }
        let now = waiting.progress;
        let is_news = now.backlog.messages > 0 || now.closed || now.answers_sent > before.answers_sent;
        if is_news && before.backlog.messages > 0 {
            self.stirred.notify_one();
        }
        waiting.messages.is_empty()
    }

    /// Helps the messages along, and returns when [`Self::progress`] may have changed in a way that matters.
    pub async fn tend(&self) {
        match self.socket.as_ref().filter(|_| self.progress().backlog.messages > 0) {
            Some(socket) => {
                _ = socket.writable().await;
                self.flush();
            }
            None => self.stirred.notified().await,
        }
    }

    /// The next piece of an event stream, or `None` at its end.
    pub async fn next_piece(&self) -> Option<Bytes> {
        loop {
            {
                let mut waiting = self.waiting.lock();
                match waiting.messages.front().map(|(bytes, ..)| bytes.slice(..bytes.len().min(PIECE))) {
                    Some(piece) => {
                        waiting.advance(piece.len());
                        self.stirred.notify_one();
                        return Some(piece);
                    }
                    None if waiting.progress.closed => return None,
                    None => {}
                }
            }
            self.filled.notified().await;
        }
    }

    /// Takes no more messages. The line ends once those that wait are sent.
    pub fn close(&self) {
        self.waiting.lock().progress.closed = true;
        self.flush();
        self.stirred.notify_one();
        self.filled.notify_one();
    }

    /// As [`Self::close`], for a client that is gone.
    pub fn abandon(&self) {
        self.waiting.lock().abandon();
        self.close();
    }
}
