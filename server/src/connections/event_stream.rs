//! A connection over plain HTTP, for networks that block WebSockets: server-sent events one way, and POSTs the other.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::stream;
use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::{CloseReason, Connection, Incoming, SendQueue};
use crate::security::secret;

/// How long a poll waits for an event. It is short, because a browser's other tabs may be waiting for the connection.
const LONGEST_POLL: Duration = Duration::from_millis(250);

/// A client's message, or `None` for a keep-alive.
type Post = Option<Utf8Bytes>;

#[derive(Clone)]
struct Line {
    sender: PostSender,
    /// Set if the client polls for its events.
    polled: Option<Arc<SendQueue>>,
}

/// The open event streams, by the secret that their POSTs carry. Clones share them.
#[derive(Clone, Default)]
pub struct EventStreams {
    lines: Arc<Mutex<HashMap<String, Line>>>,
    /// What each secret starts with.
    prefix: Arc<str>,
}

impl EventStreams {
    /// In a cluster, each secret names the `node` that has its line. Nothing else says where a visitor's copy runs.
    pub fn on_node(node: &str) -> Self {
        Self { lines: Arc::default(), prefix: format!("{node}.").into() }
    }

    /// The node that a line's `secret` names.
    pub fn node_of(secret: &str) -> Option<&str> {
        Some(secret.split_once('.')?.0)
    }

    /// Opens a connection whose first incoming message is `hello`. Also returns the body of the HTTP response.
    pub fn open(&self, hello: String, polls: bool) -> (Connection<PostReceiver>, Body) {
        let (sender, posts) = mpsc::channel(16);
        sender.try_send(Some(hello.into())).expect("a new channel has room");
        let secret = format!("{}{}", self.prefix, secret::key());
        let queue = Arc::<SendQueue>::default();
        self.lines
            .lock()
            .insert(secret.clone(), Line { sender: PostSender(sender), polled: polls.then(|| queue.clone()) });

        queue.send_raw(format!("event: line\ndata: {secret}\n\n").into());
        // The answer to `hello` may be a refusal, after which there is no line to poll.
        let body = EventBody::of(queue.clone(), if polls { 2 } else { usize::MAX }, None);
        (Connection { incoming: PostReceiver { posts, streams: self.clone(), secret }, queue }, body)
    }

    fn line(&self, secret: &str) -> Result<Line, Refusal> {
        self.lines.lock().get(secret).cloned().ok_or_else(closed)
    }

    /// Finds the connection that has this `secret`.
    pub fn sender(&self, secret: &str) -> Result<PostSender, Refusal> {
        Ok(self.line(secret)?.sender)
    }

    /// The body of the response to a poll.
    pub fn poll(&self, secret: &str) -> Result<Body, Refusal> {
        let streams = || Code::BadRequest.because("that line has a stream of its own; open one with `?poll=true`");
        Ok(EventBody::of(self.line(secret)?.polled.ok_or_else(streams)?, 1, Some(LONGEST_POLL)))
    }
}

fn closed() -> Refusal {
    Code::NotFound.because("that line has closed; open another")
}

/// A response that carries events. If hyper drops it before its end, the client has disconnected.
struct EventBody {
    queue: Arc<SendQueue>,
    /// How many more chunks to wait for. After those, it ends as soon as the queue is empty.
    awaited: usize,
    longest_wait: Option<Duration>,
    has_ended: bool,
}

impl EventBody {
    fn of(queue: Arc<SendQueue>, awaited: usize, longest_wait: Option<Duration>) -> Body {
        let events = Self { queue, awaited, longest_wait, has_ended: false };
        Body::from_stream(stream::unfold(events, async |mut events| {
            let chunk = events.next_chunk().await;
            events.has_ended = chunk.is_none();
            Some((Ok::<_, Infallible>(chunk?), events))
        }))
    }

    async fn next_chunk(&mut self) -> Option<Bytes> {
        if self.awaited == 0 && self.queue.status().backlog.messages == 0 {
            return None;
        }
        self.awaited = self.awaited.saturating_sub(1);
        match self.longest_wait {
            Some(wait) => timeout(wait, self.queue.next_chunk()).await.ok()?,
            None => self.queue.next_chunk().await,
        }
    }
}

impl Drop for EventBody {
    fn drop(&mut self) {
        if !self.has_ended {
            self.queue.abandon();
        }
    }
}

#[derive(Clone)]
pub struct PostSender(mpsc::Sender<Post>);

impl PostSender {
    /// Passes on the messages of one POST. An empty POST is a keep-alive.
    pub async fn send(&self, messages: Vec<String>) -> Result<(), Refusal> {
        let keep_alive = messages.is_empty().then_some(None);
        for post in messages.into_iter().map(|text| Some(text.into())).chain(keep_alive) {
            self.0.send(post).await.map_err(|_| closed())?;
        }
        Ok(())
    }
}

/// Dropping it unregisters the connection's secret.
pub struct PostReceiver {
    posts: mpsc::Receiver<Post>,
    streams: EventStreams,
    secret: String,
}

impl Incoming for PostReceiver {
    async fn receive(&mut self) -> Result<Post, CloseReason> {
        self.posts.recv().await.ok_or(None)
    }
}

impl Drop for PostReceiver {
    fn drop(&mut self) {
        self.streams.lines.lock().remove(&self.secret);
    }
}
