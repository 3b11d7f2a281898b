//! A WebSocket client that mirrors its room.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use springroom_protocol::{Outcome, Refusal};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::Mirror;

/// Only there so that a test that would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub mirror: Mirror,
    pub socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub pings: usize,
    /// Every text message so far, as it came.
    pub transcript: String,
    seq: u64,
}

impl Client {
    pub async fn connect(url: &str) -> Self {
        let (socket, _) = tokio_tungstenite::connect_async_with_config(url, None, true).await.unwrap();
        Self { mirror: Mirror::default(), socket, pings: 0, transcript: String::new(), seq: 0 }
    }

    pub async fn say(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    /// Sends a command, and returns its `seq`.
    pub async fn send(&mut self, command: Value) -> u64 {
        self.seq += 1;
        self.say(json!({"type": "command", "seq": self.seq, "command": command})).await;
        self.seq
    }

    pub async fn answer(&mut self, seq: u64) -> Result<Outcome, Refusal> {
        self.until(|mirror| mirror.answers.contains_key(&seq)).await;
        self.mirror.answers[&seq].clone()
    }

    pub async fn command(&mut self, command: Value) -> Result<Outcome, Refusal> {
        let seq = self.send(command).await;
        self.answer(seq).await
    }

    /// Takes in one message. Returns false once the socket has closed.
    pub async fn receive(&mut self) -> bool {
        match tokio::time::timeout(PATIENCE, self.socket.next()).await.expect("the server has gone quiet") {
            Some(Ok(Message::Text(text))) => {
                self.transcript.push_str(&text);
                self.mirror.text(&text);
            }
            Some(Ok(Message::Binary(message))) => self.mirror.binary(&message),
            Some(Ok(Message::Ping(_))) => self.pings += 1,
            Some(Ok(_)) => {}
            None | Some(Err(_)) => return false,
        }
        true
    }

    pub async fn until(&mut self, condition: impl Fn(&Mirror) -> bool) {
        let waiting = async {
            while !condition(&self.mirror) {
                assert!(self.receive().await, "the socket closed: {:?}", self.mirror.complaints);
            }
        };
        tokio::time::timeout(PATIENCE, waiting).await.expect("the condition never came true");
    }

    /// Reads until the server closes the socket, and returns the reason that it gave.
    pub async fn closed(&mut self) -> Option<Refusal> {
        tokio::time::timeout(PATIENCE, async { while self.receive().await {} }).await.expect("the socket stayed open");
        self.mirror.complaints.last().cloned()
    }
}
