//! A connection over plain HTTP, for networks that block WebSockets: server-sent events one way, and POSTs the other.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Bytes;
use futures_util::{Stream, stream};
use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::{CloseReason, Connection, Incoming, SendQueue};
use crate::security::secret;

/// A client's message, or `None` for a keep-alive.
type Post = Option<Utf8Bytes>;

/// The open event streams, by the secret that their POSTs carry. Clones share them.
#[derive(Clone, Default)]
pub struct EventStreams(Arc<Mutex<HashMap<String, PostSender>>>);

impl EventStreams {
    /// Opens a connection whose first incoming message is `hello`. Also returns the body of the HTTP response.
    pub fn open(
        &self,
        hello: String,
    ) -> (Connection<PostReceiver>, impl Stream<Item = Result<Bytes, Infallible>> + use<>) {
        let (sender, posts) = mpsc::channel(16);
        sender.try_send(Some(hello.into())).expect("a new channel has room");
        let secret = secret::key();
        self.0.lock().insert(secret.clone(), PostSender(sender));

        let queue = Arc::<SendQueue>::default();
        queue.send_raw(format!("event: line\ndata: {secret}\n\n").into());
        let body =
            stream::unfold(BodyGuard(queue.clone()), async |guard| Some((Ok(guard.0.next_chunk().await?), guard)));
        (Connection { incoming: PostReceiver { posts, streams: self.clone(), secret }, queue }, body)
    }

    /// Finds the connection that has this `secret`.
    pub fn sender(&self, secret: &str) -> Result<PostSender, Refusal> {
        self.0.lock().get(secret).cloned().ok_or_else(closed)
    }
}

fn closed() -> Refusal {
    Code::NotFound.because("that line has closed; open another")
}

/// Owned by the response body, which hyper drops when the client disconnects.
struct BodyGuard(Arc<SendQueue>);

impl Drop for BodyGuard {
    fn drop(&mut self) {
        self.0.abandon();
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
        self.streams.0.lock().remove(&self.secret);
    }
}
