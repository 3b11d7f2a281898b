//! Sends motion and presence, thirty times a second.

use std::time::Duration;

use springroom_protocol::frame::Encoder;
use springroom_protocol::{Event, JsonFrame, MassMotion};

use crate::connections::Connections;
use crate::io::{ConnectionId, Environment, Lane, Payload};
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
        environment: &dyn Environment,
    ) {
        if self.last_at.is_some_and(|last| now < last + LEAST_GAP) {
            return;
        }
        self.last_at = Some(now);
        let live = connections.roster().live.clone();
        let newcomers = connections.admit_newcomers(environment);
        if !std::mem::replace(&mut self.current, true) || newcomers.is_some() {
            let new_binary = newcomers.as_ref().filter(|newcomers| newcomers.takes_binary_frames());
            if live.takes_binary_frames() || new_binary.is_some() {
                let time = state.simulation().time() - pace.time_ahead();
                let (ids, positions) = state.positions(pace.lead());
                if let Some(frame) = self.encoder.frame(now.as_millis() as u64, time, ids, positions) {
                    connections.deliver_frame(live.binary_frames, frame);
                }
            }
            if let Some(newcomers) = new_binary {
                connections.deliver_frame(newcomers.binary_frames.clone(), self.encoder.key_frame());
            }
            let new_json = newcomers.as_ref().map_or(&[][..], |newcomers| &newcomers.json_frames);
            self.send_json(state, &live.json_frames, new_json, connections);
        }
        connections.pass_on_presence(live.presence, newcomers.map(|newcomers| newcomers.presence));
    }

    fn send_json(&mut self, state: &State, live: &[ConnectionId], new: &[ConnectionId], connections: &mut Connections) {
        if live.is_empty() && new.is_empty() {
            return;
        }
        let masses = state.scene().masses().map(|m| MassMotion { id: m.id, x: m.x, y: m.y, vx: m.vx, vy: m.vy });
        let frame = JsonFrame { time: state.simulation().time(), masses: masses.collect() };
        let to = if frame.masses == self.last_json { new.into() } else { [live, new].concat().into() };
        self.last_json.clone_from(&frame.masses);
        connections.deliver(to, Lane::Frames, Payload::Event(Event::Frame(frame)));
    }
}
