//! Carries messages between one client and its room. The rules are the room's; only the line is looked after here.

mod events;
mod socket;

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use events::EventLines;
use serde::Deserialize;
pub use socket::serve_socket;
use springroom_protocol::json::unreadable;
use springroom_protocol::{ClientMessage, Code, Event, Hello, Limits, PROTOCOL, Refusal};
use springroom_room::{Arrival, ConnectionId, Input, Standing};
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::admission::wrong_key;
use crate::app::App;
use crate::classes::Enrolment;
use crate::rooms::{Handle, Letter, Outbox, Outgoing, Queue, no_such_room};
use crate::throttle::CommandRate;
use crate::{off_thread, secret};

/// With so many commands unanswered, a client is not read until the room catches up.
const MOST_UNANSWERED: usize = 512;
/// Likewise with so many messages waiting for it, until it has read them.
const MOST_UNREAD: usize = 4096;
/// Longer messages are parsed off the I/O threads.
const LONGEST_INLINE: usize = 32 << 10;
/// A client is dropped once it has been silent, or has read nothing, through so many pings.
const MISSED_PINGS: u32 = 2;

static CONNECTIONS: AtomicU64 = AtomicU64::new(0);

/// Why a line ends: with something to tell the client, or without.
type Ending = Option<Refusal>;

/// Where a client's messages come from.
trait Incoming {
    /// The next message, or `None` for a mere sign of life.
    fn receive(&mut self) -> impl Future<Output = Result<Option<Utf8Bytes>, Ending>> + Send;
}

struct Line<I> {
    app: Arc<App>,
    incoming: I,
    queue: Arc<Queue>,
}

/// A client that has been let in.
struct Seat {
    room: String,
    handle: Handle,
    connection: ConnectionId,
    key: String,
    /// For a key of the room's class, with the standing that the room was last told.
    class: Option<(Enrolment, Standing)>,
}

impl<I: Incoming> Line<I> {
    /// Returns once the queue is closed.
    async fn run(&mut self, room: String) {
        let (ending, seat) = match self.enter(room).await {
            Ok(mut seat) => {
                let Err(ending) = self.relay(&mut seat).await;
                (ending, Some(seat))
            }
            Err(ending) => (ending, None),
        };
        ending.into_iter().for_each(|refusal| self.queue.push(&Event::error(None, refusal).into()));
        self.queue.close();
        if let Some(Seat { handle, connection, .. }) = seat {
            handle.send(Letter::Leave(connection)).await;
        }
    }

    async fn hello(&mut self) -> Result<Hello, Ending> {
        let (patience, stopping) = (self.app.config.ping_every, self.app.lifetime.stopping());
        let first_text = async {
            while self.queue.progress().backlog.messages < MOST_UNREAD {
                if let Some(text) = self.incoming.receive().await? {
                    return Ok(text);
                }
            }
            Err(None)
        };
        let no_hello =
            || Code::BadRequest.because(r#"the first message must be {"type": "hello", "protocol": 1, "key": "..."}"#);
        let text = tokio::select! {
            text = timeout(patience, first_text) => text.map_err(|_| no_hello())??,
            () = stopping => return Err(None),
        };
        let ClientMessage::Hello(hello) = parse(text, self.app.config.limits).await.map_err(|(_, why)| why)? else {
            return Err(Some(no_hello()));
        };
        if hello.protocol != PROTOCOL {
            let message = format!("this server speaks protocol {PROTOCOL}, not {}; reload the page", hello.protocol);
            return Err(Some(Code::BadProtocol.because(message)));
        }
        Ok(hello)
    }

    async fn enter(&mut self, room: String) -> Result<Seat, Ending> {
        let Hello { key, name, token, frames, .. } = self.hello().await?;
        let admission = self.app.admit(&room, &key).await?;
        let class = match admission.enrolment {
            Some(enrolment) => Some((enrolment.standing(&room)?, enrolment)),
            None => None,
        };
        let name = class.as_ref().and_then(|(standing, _)| standing.name.clone()).unwrap_or(name);
        let arrival = Arrival { role: admission.role, name, token: secret::token(token)?, frames };
        let (handle, connection) = (self.app.rooms.handle(&room), ConnectionId(CONNECTIONS.fetch_add(1, Relaxed)));
        handle.send(Letter::Join(connection, arrival, Outbox(self.queue.clone()))).await;
        if let Some((standing, _)) = &class {
            handle.send(Letter::Input(Input::Standing(connection, standing.clone()))).await;
        }
        Ok(Seat { room, handle, connection, key, class: class.map(|(standing, enrolment)| (enrolment, standing)) })
    }

    async fn relay(&mut self, seat: &mut Seat) -> Result<Infallible, Ending> {
        let (every, limits) = (self.app.config.ping_every, self.app.config.limits);
        let mut pings = interval_at(Instant::now() + every, every);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (command_rate, message_rate) =
            (CommandRate::new(limits.command_rate), CommandRate::new(limits.command_rate.max(1000)));
        let mut keys = seat.handle.key_changes();
        // The key may have been replaced since it was checked.
        if keys.borrow().is_some() {
            keys.mark_changed();
        }
        let (mut commands, mut heard, mut missed, mut at_last_ping) = (0_usize, true, 0, self.queue.progress());
        loop {
            let progress = self.queue.progress();
            if progress.closed && progress.backlog.messages == 0 {
                return Err(None);
            }
            let unanswered = commands.saturating_sub(progress.answers_sent);
            let listening = unanswered < MOST_UNANSWERED && progress.backlog.messages < MOST_UNREAD;
            let class_changed = async { seat.class.as_mut()?.0.changed().await };
            tokio::select! {
                // Rights come before commands: nothing more is taken from a pupil once their class is frozen.
                biased;
                Some(()) = class_changed => seat.follow_class().await?,
                Ok(()) = keys.changed() => {
                    let record = keys.borrow().clone().ok_or_else(no_such_room)?;
                    if seat.class.is_none() {
                        secret::role(&record.keys, &seat.key).ok_or_else(wrong_key)?;
                    }
                }
                _ = pings.tick() => {
                    let now = self.queue.progress();
                    let before = std::mem::replace(&mut at_last_ping, now);
                    // A client that is working off a backlog has not come to the ping yet.
                    let is_alive = match before.backlog.messages {
                        0 => heard || !listening,
                        _ => now.bytes_sent > before.bytes_sent,
                    };
                    (heard, missed) = (false, if is_alive { 0 } else { missed + 1 });
                    if missed >= MISSED_PINGS {
                        return Err(None);
                    }
                    self.queue.send(&Outgoing::ping());
                }
                text = self.incoming.receive(), if listening => {
                    heard = true;
                    let parsed = match text? {
                        Some(text) => Some(parse(text, limits).await),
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
                    commands += usize::from(matches!(taken, Some(Ok(ClientMessage::Command { .. }) | Err((Some(_), _)))));
                    match taken {
                        Some(Ok(message)) => seat.handle.send(Letter::Input(Input::Message(seat.connection, message))).await,
                        Some(Err((seq, refusal))) => {
                            self.queue.send(&Event::error(seq, refusal).into());
                            // A flood of commands is refused as slowly.
                            if seq.is_some() && message_rate.check().is_err() {
                                sleep(Duration::from_millis(1)).await;
                            }
                        }
                        None => {}
                    }
                }
                () = self.queue.tend() => {}
            }
        }
    }
}

impl Seat {
    async fn follow_class(&mut self) -> Result<(), Refusal> {
        let Some((enrolment, told)) = &mut self.class else { return Ok(()) };
        let standing = enrolment.standing(&self.room)?;
        if std::mem::replace(told, standing.clone()) != standing {
            self.handle.send(Letter::Input(Input::Standing(self.connection, standing))).await;
        }
        Ok(())
    }
}

/// A refusal comes with the message's `seq`, if that much can be made out.
async fn parse(text: Utf8Bytes, limits: Limits) -> Result<ClientMessage, (Option<u64>, Refusal)> {
    #[derive(Deserialize)]
    struct Numbered {
        seq: u64,
    }
    let is_short = text.len() <= LONGEST_INLINE;
    let parse = move || {
        let parsed = if text.len() > limits.message_bytes {
            Err(limits.message_too_long())
        } else {
            serde_json::from_str(&text).map_err(|error| unreadable("the message is not understood", &error))
        };
        parsed.map_err(|refusal| (serde_json::from_str(&text).ok().map(|Numbered { seq }| seq), refusal))
    };
    if is_short { parse() } else { off_thread(parse).await }
}
