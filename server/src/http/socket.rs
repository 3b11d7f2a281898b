//! Carries messages between one WebSocket and its room. The rules are the room's; only the line is looked after here.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use futures_util::SinkExt;
use serde::Deserialize;
use springroom_protocol::{ClientMessage, Code, Event, PROTOCOL, Refusal};
use springroom_room::{Arrival, ConnectionId};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};
use tokio_tungstenite::tungstenite;

use super::App;
use super::problem::{Path, Problem, unreadable};
use crate::rooms::{CommandRate, Handle, Letter, Outgoing, Pickup, outbox};
use crate::{off_thread, secret};

/// With so many commands unanswered, a socket is not read until the room catches up.
const MOST_UNANSWERED: usize = 512;
/// A message up to this many times the limit is refused with an answer. A longer one ends the connection.
const OVERSIZE_TOLERANCE: usize = 2;
/// Longer messages are parsed off the I/O threads.
const LONGEST_INLINE: usize = 32 << 10;
/// The slowest line, in bytes a second, on which a large message still gets through.
const SLOWEST_LINE: f64 = 20_000.0;
const SILENT_PINGS: u32 = 2;
/// How long a closing socket waits for the other side, so that its last message is not lost to a reset.
const FAREWELL: Duration = Duration::from_secs(1);

static CONNECTIONS: AtomicU64 = AtomicU64::new(0);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Path(room): Path<String>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Problem> {
    let longest = app.config.limits.message_bytes.saturating_mul(OVERSIZE_TOLERANCE);
    // The default buffer of 128 KiB would be most of what an idle member costs.
    let upgrade = upgrade?.max_message_size(longest).max_frame_size(longest).read_buffer_size(4 << 10);
    let tasks = app.rooms.tasks.clone();
    Ok(upgrade.on_upgrade(move |socket| tasks.track_future(Line { socket, app }.run(room))))
}

/// Why a line ends: with something to tell the client, or without.
type Ending = Option<Refusal>;

struct Line {
    socket: WebSocket,
    app: Arc<App>,
}

impl Line {
    async fn run(mut self, room: String) {
        let ending = match self.greet(&room).await {
            Ok(arrival) => {
                let (handle, (outbox, pickup)) = (self.app.rooms.handle(&room), outbox());
                let connection = ConnectionId(CONNECTIONS.fetch_add(1, Relaxed));
                handle.send(Letter::Join(connection, arrival, outbox)).await;
                let Err(ending) = self.relay(connection, &handle, pickup).await;
                handle.send(Letter::Leave(connection)).await;
                ending
            }
            Err(ending) => ending,
        };
        _ = timeout(FAREWELL, self.close(ending)).await;
    }

    async fn greet(&mut self, room: &str) -> Result<Arrival, Ending> {
        let (patience, stopping) = (self.app.config.ping_every, self.app.rooms.stopping());
        let first_text = async {
            loop {
                if let Some(text) = self.receive().await? {
                    return Ok::<_, Ending>(text);
                }
            }
        };
        let no_hello =
            || Code::BadRequest.because(r#"the first message must be {"type": "hello", "protocol": 1, "key": "..."}"#);
        let text = tokio::select! {
            text = timeout(patience, first_text) => text.map_err(|_| no_hello())??,
            () = stopping => return Err(None),
        };
        let ClientMessage::Hello(hello) = self.parse(text).await.map_err(|(_, refusal)| refusal)? else {
            return Err(Some(no_hello()));
        };
        if hello.protocol != PROTOCOL {
            let message = format!("this server speaks protocol {PROTOCOL}, not {}; reload the page", hello.protocol);
            return Err(Some(Code::BadProtocol.because(message)));
        }
        let (role, _) = self.app.rooms.admit(room, &hello.key).await?;
        Ok(Arrival { role, name: hello.name, token: secret::token(hello.token)?, frames: hello.frames })
    }

    async fn relay(
        &mut self,
        connection: ConnectionId,
        room: &Handle,
        mut pickup: Pickup,
    ) -> Result<Infallible, Ending> {
        let (every, per_second) = (self.app.config.ping_every, self.app.config.limits.command_rate);
        let mut pings = interval_at(Instant::now() + every, every);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (command_rate, message_rate) = (CommandRate::new(per_second), CommandRate::new(per_second.max(1000)));
        let (mut unanswered, mut silent_pings) = (0_usize, 0);
        loop {
            tokio::select! {
                outgoing = pickup.next() => {
                    let outgoing = outgoing.ok_or(None)?;
                    unanswered = unanswered.saturating_sub(usize::from(outgoing.is_answer));
                    self.write(outgoing.message, outgoing.bytes, pickup.is_empty()).await?;
                }
                text = self.receive(), if unanswered < MOST_UNANSWERED => {
                    silent_pings = 0;
                    let parsed = match text? {
                        Some(text) => Some(self.parse(text).await),
                        None => None,
                    };
                    let taken = match parsed {
                        Some(Ok(message @ ClientMessage::Command { seq, .. })) => {
                            Some(command_rate.check().map(|()| message).map_err(|refusal| (Some(seq), refusal)))
                        }
                        // What is not answered cannot be refused either. A flood of it is read slowly instead.
                        other => {
                            if message_rate.check().is_err() {
                                sleep(Duration::from_millis(5)).await;
                            }
                            other
                        }
                    };
                    match taken {
                        Some(Ok(message)) => {
                            unanswered += usize::from(matches!(message, ClientMessage::Command { .. }));
                            room.send(Letter::Message(connection, message)).await;
                        }
                        Some(Err((seq, refusal))) => self.tell(Event::error(seq, refusal)).await?,
                        None => {}
                    }
                }
                _ = pings.tick() => {
                    // A client that is not being read cannot be heard.
                    silent_pings += u32::from(unanswered < MOST_UNANSWERED);
                    if silent_pings > SILENT_PINGS {
                        return Err(None);
                    }
                    self.write(Message::Ping(Default::default()), 0, true).await?;
                }
            }
        }
    }

    /// The next text message, or `None` for a ping or a pong.
    async fn receive(&mut self) -> Result<Option<Utf8Bytes>, Ending> {
        match self.socket.recv().await.ok_or(None)? {
            Ok(Message::Text(text)) => Ok(Some(text)),
            Ok(Message::Ping(_) | Message::Pong(_)) => Ok(None),
            Ok(Message::Close(_)) => Err(None),
            Ok(Message::Binary(_)) => {
                Err(Some(Code::BadRequest.because("send JSON as text messages, not as binary ones")))
            }
            Err(error) => {
                let too_long = matches!(error.into_inner().downcast_ref(), Some(tungstenite::Error::Capacity(_)));
                Err(too_long.then(|| self.app.config.limits.message_too_long()))
            }
        }
    }

    /// A refusal comes with the message's `seq`, if that much can be made out.
    fn parse(&self, text: Utf8Bytes) -> impl Future<Output = Result<ClientMessage, (Option<u64>, Refusal)>> + use<> {
        #[derive(Deserialize)]
        struct Numbered {
            seq: u64,
        }
        let (limits, short) = (self.app.config.limits, text.len() <= LONGEST_INLINE);
        let parse = move || {
            let parsed = if text.len() > limits.message_bytes {
                Err(limits.message_too_long())
            } else {
                serde_json::from_str(&text).map_err(|error| unreadable("the message is not understood", &error))
            };
            parsed.map_err(|refusal| (serde_json::from_str(&text).ok().map(|Numbered { seq }| seq), refusal))
        };
        async move { if short { parse() } else { off_thread(parse).await } }
    }

    async fn tell(&mut self, event: Event) -> Result<(), Ending> {
        let Outgoing { message, bytes, .. } = event.into();
        self.write(message, bytes, true).await
    }

    /// Gives up on a client that has stopped reading, after as long as one that has stopped answering.
    async fn write(&mut self, message: Message, bytes: usize, flush: bool) -> Result<(), Ending> {
        let patience =
            self.app.config.ping_every * (SILENT_PINGS + 1) + Duration::from_secs_f64(bytes as f64 / SLOWEST_LINE);
        // A long message is flushed under its own time limit, not under that of the short one behind it.
        let flush = flush || bytes > LONGEST_INLINE;
        let writing = async { if flush { self.socket.send(message).await } else { self.socket.feed(message).await } };
        timeout(patience, writing).await.ok().and_then(Result::ok).ok_or(None)
    }

    async fn close(&mut self, ending: Ending) -> Result<(), Ending> {
        let code = if ending.is_some() { close_code::POLICY } else { close_code::AWAY };
        if let Some(refusal) = ending {
            self.tell(Event::error(None, refusal)).await?;
        }
        // This fails if the client closed first. Reading on then sends the reply that it is waiting for.
        _ = self.write(Message::Close(Some(CloseFrame { code, reason: "".into() })), 0, true).await;
        while let Some(Ok(_)) = self.socket.recv().await {}
        Ok(())
    }
}
