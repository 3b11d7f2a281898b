//! What members have asked to have measured.

use std::time::Duration;

use springroom_protocol::{Code, Measure, Refusal};

use crate::audience::Audience;
use crate::io::{ConnectionId, Surroundings};
use crate::state::State;

#[derive(Debug, Default)]
pub struct Instruments {}

impl Instruments {
    pub fn measure(&mut self, _: ConnectionId, _: Measure, state: &mut State, _: &Audience) -> Result<(), Refusal> {
        state.instrumented();
        Err(Code::BadRequest.because("this room has no instruments"))
    }

    /// Runs at the end of every turn, after the turn's events and frames.
    pub fn turn(&mut self, _tick: Option<Duration>, _: &mut State, _: &mut Audience, _: &impl Surroundings) {}

    /// Whether something waits for a tick to be sent.
    pub fn is_due(&self) -> bool {
        false
    }
}
