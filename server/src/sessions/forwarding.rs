//! A session's main loop: forwards the client's messages to its room, within the rate limits, and pings the client.

use std::convert::Infallible;
use std::time::Duration;

use springroom_protocol::{ClientMessage, Event};
use springroom_room::Input;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep};

use super::parse::{Rejected, parse};
use super::{MOST_UNREAD, Session};
use crate::access::wrong_key;
use crate::config::Config;
use crate::connections::{CloseReason, Connection, EncodedMessage, Incoming, QueueStatus};
use crate::rooms::{RoomMessage, no_such_room};
use crate::security::rate_limit::CommandRate;
use crate::security::secret;

/// With this many commands unanswered, a client is not read from until the room catches up.
const MOST_UNANSWERED: usize = 512;
/// A client is dropped once it has been silent, or has received nothing, for this many pings in a row.
const MISSED_PINGS: u32 = 2;

/// Detects a client that has gone without closing its connection.
struct Liveness {
    /// Whether anything has come from the client since the last ping.
    heard: bool,
    missed_pings: u32,
    at_last_ping: QueueStatus,
}

impl Liveness {
    /// Call it at each ping. Returns whether to keep the connection.
    fn check(&mut self, now: QueueStatus, reading: bool) -> bool {
        // A client with a backlog has not reached the last ping yet, so receiving anything counts as an answer.
        let responded = match self.at_last_ping.backlog.messages {
            0 => self.heard || !reading,
            _ => now.bytes_sent > self.at_last_ping.bytes_sent,
        };
        self.missed_pings = if responded { 0 } else { self.missed_pings + 1 };
        self.heard = false;
        self.at_last_ping = now;
        self.missed_pings < MISSED_PINGS
    }
}

struct RateLimits {
    commands: CommandRate,
    /// For all else that a client sends, refused commands included.
    others: CommandRate,
}

impl RateLimits {
    /// Refuses a command that is over the rate. Other messages get no answer and so cannot be refused; a flood of them
    /// is slowed down instead.
    async fn apply(&self, parsed: Result<ClientMessage, Rejected>) -> Result<ClientMessage, Rejected> {
        if let Ok(ClientMessage::Command { seq, .. }) = parsed {
            self.commands.check().map_err(|refusal| Rejected { seq: Some(seq), refusal })?;
        } else {
            self.slow_down(Duration::from_millis(5)).await;
        }
        parsed
    }

    async fn slow_down(&self, pause: Duration) {
        if self.others.check().is_err() {
            sleep(pause).await;
        }
    }
}

impl Session {
    pub(super) async fn forward(
        &mut self,
        Connection { incoming, queue }: &mut Connection<impl Incoming>,
        config: &Config,
    ) -> Result<Infallible, CloseReason> {
        let mut pings = interval_at(Instant::now() + config.ping_every, config.ping_every);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut liveness = Liveness { heard: true, missed_pings: 0, at_last_ping: queue.status() };
        let rate = config.limits.command_rate;
        let rates = RateLimits { commands: CommandRate::new(rate), others: CommandRate::new(rate.max(1000)) };
        let mut keys = self.handle.key_changes();
        // The key may have been replaced since it was checked.
        if keys.borrow().is_some() {
            keys.mark_changed();
        }
        let mut commands_read = 0_usize;
        loop {
            let status = queue.status();
            if status.closed && status.backlog.messages == 0 {
                return Err(None);
            }
            let unanswered = commands_read.saturating_sub(status.answers_sent);
            let reading = unanswered < MOST_UNANSWERED && status.backlog.messages < MOST_UNREAD;
            let class_changed = async {
                let member = self.class.as_mut()?;
                member.enrolment.changed(member.follows_table).await
            };
            let answer_news = async { self.answers.as_mut()?.next().await };
            tokio::select! {
                // Changes of rights come first, so that no command is taken from a pupil whose class is frozen.
                biased;
                Some(()) = class_changed => self.update_membership().await?,
                Some(news) = answer_news => {
                    self.handle.send(RoomMessage::Input(Input::Tell(self.connection, Event::Answers(news).into()))).await;
                }
                Ok(()) = keys.changed() => {
                    let record = keys.borrow().clone().ok_or_else(no_such_room)?;
                    if self.class.is_none() {
                        secret::role(&record.keys, &self.key).ok_or_else(wrong_key)?;
                    }
                }
                _ = pings.tick() => {
                    if !liveness.check(queue.status(), reading) {
                        return Err(None);
                    }
                    queue.send(&EncodedMessage::ping());
                }
                received = incoming.receive(), if reading => {
                    liveness.heard = true;
                    let Some(text) = received? else {
                        rates.slow_down(Duration::from_millis(5)).await;
                        continue;
                    };
                    match rates.apply(parse(text, config.limits).await).await {
                        Ok(ClientMessage::FollowTable { follow }) => {
                            if let Some(member) = &mut self.class {
                                member.follows_table = follow;
                            }
                        }
                        Ok(message) => {
                            commands_read += usize::from(matches!(message, ClientMessage::Command { .. }));
                            self.handle.send(RoomMessage::Input(Input::Message(self.connection, message))).await;
                        }
                        Err(Rejected { seq, refusal }) => {
                            queue.send(&Event::error(seq, refusal).into());
                            if seq.is_some() {
                                commands_read += 1;
                                rates.slow_down(Duration::from_millis(1)).await;
                            }
                        }
                    }
                }
                () = queue.drive() => {}
            }
        }
    }
}
