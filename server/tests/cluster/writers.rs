//! Clients that edit a room without end, through whichever node they are given, and send again what was not answered.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use reqwest::Method;
use serde_json::{Value, json};
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Code, Event};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::harness::{Balancer, request};

/// How long a writer waits for an answer before it tries another node.
const PATIENCE: Duration = Duration::from_secs(2);
/// Between two edits, and two tries.
const PAUSE: Duration = Duration::from_millis(40);

type Trouble = Box<dyn Error + Send + Sync>;

/// Its edit number `n` adds a nail at (`n`, `lane`).
pub struct Writer {
    pub room: NewRoom,
    pub lane: u64,
    pub acknowledged: AtomicU64,
    /// Edits that were refused with `unavailable`, and sent again.
    pub refused: AtomicU64,
    pub done: AtomicBool,
}

impl Writer {
    /// Lane 0 uses requests, and the others sockets.
    pub fn start(room: &NewRoom, lane: u64, balancer: Arc<Balancer>) -> (Arc<Self>, JoinHandle<()>) {
        let (acknowledged, refused, done) = Default::default();
        let writer = Arc::new(Self { room: room.clone(), lane, acknowledged, refused, done });
        let this = writer.clone();
        let writing = async move {
            loop {
                let address = balancer.next();
                let ended = if lane == 0 { this.by_request(&address).await } else { this.by_socket(&address).await };
                // It stops only after an acknowledgement, so that nothing is left in doubt.
                if ended.is_ok() && this.done.load(SeqCst) {
                    return;
                }
                sleep(PAUSE).await;
            }
        };
        (writer, tokio::spawn(writing))
    }

    fn next_edit(&self) -> (u64, Value) {
        let number = self.acknowledged.load(SeqCst) + 1;
        (number, json!({"type": "add_mass", "x": number, "y": self.lane, "fixed": true}))
    }

    fn refusal(&self, code: Code) -> Trouble {
        assert_eq!(code, Code::Unavailable);
        self.refused.fetch_add(1, SeqCst);
        "refused".into()
    }

    async fn by_request(&self, address: &str) -> Result<(), Trouble> {
        let (number, edit) = self.next_edit();
        let post = request(address, Method::POST, &format!("/rooms/{}/commands", self.room.id)).timeout(PATIENCE);
        let response =
            post.bearer_auth(&self.room.keys.edit).header("idempotency-key", number).json(&[edit]).send().await?;
        if !response.status().is_success() {
            return Err(self.refusal(response.json::<springroom_protocol::http::Problem>().await?.code));
        }
        self.acknowledged.store(number, SeqCst);
        Ok(())
    }

    async fn by_socket(&self, address: &str) -> Result<(), Trouble> {
        let url = format!("ws://{address}/api/v1/rooms/{}/ws", self.room.id);
        let (mut socket, _) = timeout(PATIENCE, tokio_tungstenite::connect_async(url)).await??;
        let token = format!("the writer in lane {}", self.lane);
        let hello =
            json!({"type": "hello", "protocol": 1, "key": self.room.keys.edit, "token": token, "frames": "none"});
        socket.send(Message::text(hello.to_string())).await?;
        loop {
            let (seq, edit) = self.next_edit();
            socket.send(Message::text(json!({"type": "command", "seq": seq, "command": edit}).to_string())).await?;
            let answered = async {
                loop {
                    let Message::Text(text) = socket.next().await.ok_or("closed")?? else { continue };
                    match serde_json::from_str(&text).unwrap() {
                        Event::Ack { .. } => return Ok::<_, Trouble>(()),
                        // A paused node may wake with an earlier connection of this writer's still to pass on.
                        Event::Error { code: Code::Replaced, .. } => return Err("replaced".into()),
                        Event::Error { code, .. } => return Err(self.refusal(code)),
                        _ => {}
                    }
                }
            };
            timeout(PATIENCE, answered).await??;
            self.acknowledged.store(seq, SeqCst);
            if self.done.load(SeqCst) {
                return Ok(());
            }
            sleep(PAUSE).await;
        }
    }
}
