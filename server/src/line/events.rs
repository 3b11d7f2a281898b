//! A line over plain HTTP, for networks that block WebSockets: server-sent events one way, and POSTs the other.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Bytes;
use futures_util::{Stream, stream};
use parking_lot::Mutex;
use springroom_protocol::{Code, Refusal};
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use super::{Ending, Incoming, Line};
use crate::app::App;
use crate::rooms::Queue;
use crate::secret;

type Post = Option<Utf8Bytes>;

/// The open lines, by their secrets.
#[derive(Default)]
pub struct EventLines(Mutex<HashMap<String, mpsc::Sender<Post>>>);

/// Stands for the client's connection, which is gone when this is dropped.
struct Listener(Arc<Queue>);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

impl Incoming for mpsc::Receiver<Post> {
    async fn receive(&mut self) -> Result<Post, Ending> {
        self.recv().await.ok_or(None)
    }
}

fn gone() -> Refusal {
    Code::NotFound.because("that line has closed; open another")
}

impl EventLines {
    /// Starts a line whose first message is `hello`, and returns its events.
    pub fn open(app: Arc<App>, room: String, hello: String) -> impl Stream<Item = Result<Bytes, Infallible>> {
        let ((posts, incoming), queue, secret) = (mpsc::channel(16), Arc::<Queue>::default(), secret::key());
        posts.try_send(Some(hello.into())).expect("a new channel has room");
        app.lines.0.lock().insert(secret.clone(), posts);
        queue.send_raw(format!("event: line\ndata: {secret}\n\n").into());
        let mut line = Line { app: app.clone(), incoming, queue: queue.clone() };
        app.lifetime.spawn(async move {
            line.run(room).await;
            line.app.lines.0.lock().remove(&secret);
        });
        stream::unfold(Listener(queue), async |listener| Some((Ok(listener.0.next_piece().await?), listener)))
    }

    /// What takes the messages of the line that has this `secret`.
    pub fn inlet(&self, secret: &str) -> Result<Inlet, Refusal> {
        self.0.lock().get(secret).cloned().map(Inlet).ok_or_else(gone)
    }
}

pub struct Inlet(mpsc::Sender<Post>);

impl Inlet {
    /// Hands the line `messages`. With none, it is only a sign of life.
    pub async fn post(&self, messages: Vec<String>) -> Result<(), Refusal> {
        let sign_of_life = messages.is_empty().then_some(None);
        for post in messages.into_iter().map(|text| Some(text.into())).chain(sign_of_life) {
            self.0.send(post).await.map_err(|_| gone())?;
        }
        Ok(())
    }
}
