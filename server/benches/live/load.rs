//! The load generator: clients that read all that they are sent, and count it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{SinkExt, Stream, StreamExt};
use serde_json::json;
use springroom_protocol::http::NewRoom;
use springroom_protocol::{Change, Event};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use crate::process::Process;

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub async fn timed<T>(work: impl Future<Output = T>) -> (Duration, T) {
    let began = Instant::now();
    let result = work.await;
    (began.elapsed(), result)
}

pub fn config() -> Option<WebSocketConfig> {
    Some(WebSocketConfig::default().read_buffer_size(4 << 10).max_message_size(None).max_frame_size(None))
}

pub async fn connect(url: &str) -> Socket {
    tokio_tungstenite::connect_async_with_config(url, config(), true).await.unwrap().0
}

/// Joins a room, and returns after the welcome with its length.
pub async fn join(server: &Process, room: &NewRoom) -> (Socket, usize) {
    let mut socket = connect(&server.url("ws", room, "/ws")).await;
    socket
        .send(Message::text(json!({"type": "hello", "protocol": 1, "key": room.keys.edit}).to_string()))
        .await
        .unwrap();
    let welcome = socket.next().await.unwrap().unwrap().into_text().unwrap();
    assert!(welcome.starts_with(r#"{"type":"welcome""#), "{welcome}");
    (socket, welcome.len())
}

pub struct LoadGenerator {
    began: Instant,
    frames: AtomicU64,
    bytes: AtomicU64,
    /// For each edit and each client that saw it, how long it was on its way.
    pub delays: Mutex<Vec<Duration>>,
}

/// What the clients received while a server was timed.
#[derive(Clone, Copy, Default)]
pub struct Measurement {
    pub length: Duration,
    pub frames: u64,
    pub bytes: u64,
    pub server_time: Duration,
}

impl Measurement {
    pub fn micros_a_frame(&self) -> f64 {
        self.server_time.as_secs_f64() * 1e6 / self.frames as f64
    }
}

impl LoadGenerator {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { began: Instant::now(), frames: 0.into(), bytes: 0.into(), delays: Mutex::default() })
    }

    /// Reads `messages` until the server has gone.
    pub fn listen(self: &Arc<Self>, mut messages: impl Stream<Item = Result<Message, Error>> + Unpin + Send + 'static) {
        let generator = self.clone();
        tokio::spawn(async move {
            while let Some(Ok(message)) = messages.next().await {
                match message {
                    Message::Binary(frame) => {
                        generator.frames.fetch_add(1, Relaxed);
                        generator.bytes.fetch_add(frame.len() as u64, Relaxed);
                    }
                    Message::Text(text) if text.starts_with(r#"{"type":"changed","by":""#) => {
                        generator.note_edit(&text)
                    }
                    _ => {}
                }
            }
        });
    }

    /// An edit that carries the time at which it was made, as the x of a new nail.
    pub fn edit(&self, seq: u64) -> Message {
        let command = json!({"type": "add_mass", "x": self.began.elapsed().as_secs_f64(), "y": 10, "fixed": true});
        Message::text(json!({"type": "command", "seq": seq, "command": command}).to_string())
    }

    fn note_edit(&self, text: &str) {
        if let Event::Changed { changes, .. } = serde_json::from_str(text).unwrap()
            && let [Change::Add { masses, .. }] = &changes[..]
        {
            self.delays.lock().unwrap().push(self.began.elapsed() - Duration::from_secs_f64(masses[0].x));
        }
    }

    /// Lets things settle for a second, and then counts for `length`.
    pub async fn watch(&self, length: Duration, server_time: impl Fn() -> Duration) -> Measurement {
        tokio::time::sleep(Duration::from_secs(1)).await;
        self.delays.lock().unwrap().clear();
        [&self.frames, &self.bytes].iter().for_each(|count| count.store(0, Relaxed));
        let began = Instant::now();
        let before = server_time();
        tokio::time::sleep(length).await;
        let frames = self.frames.load(Relaxed);
        let bytes = self.bytes.load(Relaxed);
        Measurement { length: began.elapsed(), frames, bytes, server_time: server_time() - before }
    }
}
