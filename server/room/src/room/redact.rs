//! Takes hidden values out of what is sent to everyone but hosts.

use springroom_protocol::{BlowUp, Delta, Event, MemberId, Outcome, Role, Status};

use super::Room;
use crate::connections::SyncState;
use crate::io::{Lane, Payload};
use crate::secrecy::{PastRedaction, hidden_properties};

pub fn payload(event: Event, redacted: bool) -> Payload {
    if redacted { Payload::Censored(event) } else { Payload::Event(event) }
}

/// A blow-up's message quotes the value to blame, and its stable step follows from that.
fn redact_blow_up(blow_up: &BlowUp) -> BlowUp {
    let message = "The motion blew up, and was taken back. Make the forces weaker or the masses heavier.".into();
    BlowUp { culprit: blow_up.culprit, message, stable_step: None }
}

pub fn redact_status(status: &Status) -> Status {
    Status { blow_up: status.blow_up.as_ref().map(redact_blow_up), ..*status }
}

fn redact_outcome(outcome: Outcome) -> Outcome {
    let results = outcome.results.map(|results| results.into_iter().map(redact_outcome).collect());
    Outcome { blow_up: outcome.blow_up.as_ref().map(redact_blow_up), results, ..outcome }
}

impl Room {
    pub fn past_redaction(&self) -> PastRedaction {
        let lesson = self.state.lesson();
        let (secrecy, put_aside) = (lesson.secrecy.clone(), lesson.put_aside.clone());
        PastRedaction { hidden_now: hidden_properties(self.scene()), secrecy, put_aside }
    }

    /// Sees to the hidden values of a state that has just come from the store.
    pub(super) fn begin_redacting(&mut self) {
        self.redacted = self.scene().hides_anything();
        self.run_internal(|transaction| {
            transaction.check_new_templates();
            Ok(())
        });
    }

    pub(super) fn is_redacted_for(&self, role: Role) -> bool {
        self.redacted && !role.sees_hidden()
    }

    pub(super) fn outcome_for(&self, role: Role, outcome: Outcome) -> Outcome {
        if self.is_redacted_for(role) { redact_outcome(outcome) } else { outcome }
    }

    pub(super) fn tell_status(&mut self) {
        for is_host in [true, false] {
            let to = self.connections.matching(|_, client| client.gets_events(is_host));
            let status = self.status(if is_host { Role::Host } else { Role::View });
            self.connections.deliver(to, Lane::Events, Payload::Event(Event::Status(status)));
        }
    }

    /// Tells of `changes`, which the scene already has.
    pub(super) fn tell_changes(&mut self, by: Option<&MemberId>, changes: Vec<Delta>) {
        self.compact_scenes.forget();
        let was_redacted = std::mem::replace(&mut self.redacted, self.state.scene().hides_anything());
        // A batch may add a hidden value and delete it again.
        let adds_secret = |change: &Delta| matches!(change, Delta::Add(objects) if objects.iter().any(|it| it.has_parts() && it.hides_any()));
        if !was_redacted && !self.redacted && !changes.iter().any(adds_secret) {
            return Event::for_deltas(by, changes).into_iter().for_each(|event| self.connections.broadcast(event));
        }
        let [hosts, others] =
            [true, false].map(|is_host| self.connections.matching(|_, client| client.gets_events(is_host)));
        match changes.iter().map(|change| change.masked(self.state.scene())).collect() {
            Some(masked) => {
                for event in Event::for_deltas(by, masked) {
                    self.connections.deliver(others.clone(), Lane::Events, Payload::Censored(event));
                }
            }
            None => self.connections.set_sync(&others, SyncState::NeedsSnapshot),
        }
        for event in Event::for_deltas(by, changes) {
            self.connections.deliver(hosts.clone(), Lane::Events, Payload::Event(event));
        }
    }
}
