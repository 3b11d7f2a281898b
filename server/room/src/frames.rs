//! Sends motion and presence, thirty times a second.

use std::time::Duration;

use springroom_protocol::frame::Encoder;
use springroom_protocol::{Event, FrameFormat, JsonFrame, MassMotion};

use crate::connections::{Connections, SyncState};
use crate::io::{Environment, Lane, Payload};
use crate::pace::Pace;
use crate::state::State;

/// More than one tick and less than two, so that every second tick has a frame.
const LEAST_GAP: Duration = Duration::from_millis(25);

#[derive(Debug, Default)]
pub struct Frames {
    encoder: Encoder,
    last_at: Option<Duration>,
    /// Whether the masses are as the last frame had them.
    current: bool,
    /// The masses in the last JSON frame, while anyone takes those.
    last_json: Vec<MassMotion>,
}

impl Frames {
    /// Notes that masses may have moved, come or gone.
    pub fn mark_stale(&mut self) {
        self.current = false;
    }

    pub fn is_current(&self) -> bool {
        self.current
    }

    /// Whether a frame was due in the tick at `now`.
    pub fn was_due(&self, now: Duration) -> bool {
        self.last_at == Some(now)
    }

    /// Sends what is due at the tick `now`.
    pub fn tick(
        &mut self,
        now: Duration,
        state: &mut State,
        pace: &Pace,
        connections: &mut Connections,
        environment: &impl Environment,
    ) {
        if self.last_at.is_some_and(|last| now < last + LEAST_GAP) {
            return;
        }
        self.last_at = Some(now);
        let rejoining = connections
            .matching(|id, client| client.sync == SyncState::NeedsKeyFrame && environment.backlog(id).frames == 0);
        let disturbed = !std::mem::replace(&mut self.current, true) || !rejoining.is_empty();
        let takers = |format| {
            let live = connections.matching(|_, client| client.frames == format && client.sync == SyncState::Live);
            (live, connections.matching(|id, client| client.frames == format && rejoining.binary_search(&id).is_ok()))
        };
        let ((binary, new_binary), (json, new_json)) = (takers(FrameFormat::Binary), takers(FrameFormat::Json));

        if disturbed && binary.len() + new_binary.len() > 0 {
            let time = state.simulation().time() - pace.time_ahead();
            let (ids, positions) = state.positions(pace.lead());
            if let Some(frame) = self.encoder.frame(now.as_millis() as u64, time, ids, positions) {
                connections.deliver_frame(&binary, frame);
            }
            if !new_binary.is_empty() {
                connections.deliver_frame(&new_binary, self.encoder.key_frame());
            }
        }
        if disturbed && json.len() + new_json.len() > 0 {
            let masses = state.scene().masses().map(|m| MassMotion { id: m.id, x: m.x, y: m.y, vx: m.vx, vy: m.vy });
            let frame = JsonFrame { time: state.simulation().time(), masses: masses.collect() };
            let to = if frame.masses == self.last_json { new_json } else { [json, new_json].concat().into() };
            self.last_json.clone_from(&frame.masses);
            connections.deliver(to, Lane::Frames, Payload::Event(Event::Frame(frame)));
        }

        if let Some(news) = connections.take_presence_changes() {
            connections.deliver(
                connections.matching(|_, client| client.sync == SyncState::Live),
                Lane::Frames,
                Payload::Event(news),
            );
        }
        if !rejoining.is_empty() {
            connections.set_sync(&rejoining, SyncState::Live);
            if let Some(presence) = connections.whole_presence() {
                connections.deliver(rejoining, Lane::Frames, Payload::Event(presence));
            }
        }
    }
}
