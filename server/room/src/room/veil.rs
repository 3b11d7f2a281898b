//! Keeps hidden values from everyone but hosts.

use springroom_protocol::{BlowUp, Delta, Event, MemberId, Outcome, Role, Status};

use super::Room;
use crate::audience::Feed;
use crate::io::{Lane, Payload};

pub fn payload(event: Event, veiled: bool) -> Payload {
    if veiled { Payload::Censored(event) } else { Payload::Event(event) }
}

/// A blow-up's message quotes the value to blame, and its stable step follows from that.
fn veil_blow_up(blow_up: &BlowUp) -> BlowUp {
    let message = "The motion blew up, and was taken back. Make the forces weaker or the masses heavier.".into();
    BlowUp { culprit: blow_up.culprit, message, stable_step: None }
}

pub fn veil_status(status: &Status) -> Status {
    Status { blow_up: status.blow_up.as_ref().map(veil_blow_up), ..*status }
}

fn veil_outcome(outcome: Outcome) -> Outcome {
    let results = outcome.results.map(|results| results.into_iter().map(veil_outcome).collect());
    Outcome { blow_up: outcome.blow_up.as_ref().map(veil_blow_up), results, ..outcome }
}

impl Room {
    pub(super) fn is_veiled_from(&self, role: Role) -> bool {
        self.veiled && !role.sees_hidden()
    }

    pub(super) fn outcome_for(&self, role: Role, outcome: Outcome) -> Outcome {
        if self.is_veiled_from(role) { veil_outcome(outcome) } else { outcome }
    }

    pub(super) fn tell_status(&mut self) {
        for is_host in [true, false] {
            let to = self.audience.those(|_, seat| seat.is_told(is_host));
            let status = self.status(if is_host { Role::Host } else { Role::View });
            self.audience.deliver(to, Lane::Events, Payload::Event(Event::Status(status)));
        }
    }

    /// Tells of `changes`, which the scene already has.
    pub(super) fn tell_changes(&mut self, by: Option<&MemberId>, changes: Vec<Delta>) {
        let was_veiled = std::mem::replace(&mut self.veiled, self.state.scene().hides_anything());
        if !was_veiled && !self.veiled {
            return Event::for_deltas(by, changes).into_iter().for_each(|event| self.audience.broadcast(event));
        }
        let [hosts, others] = [true, false].map(|is_host| self.audience.those(|_, seat| seat.is_told(is_host)));
        match changes.iter().map(|change| change.masked(self.state.scene())).collect() {
            Some(masked) => {
                for event in Event::for_deltas(by, masked) {
                    self.audience.deliver(others.clone(), Lane::Events, Payload::Censored(event));
                }
            }
            None => self.audience.set_feed(&others, Feed::NeedsSnapshot),
        }
        for event in Event::for_deltas(by, changes) {
            self.audience.deliver(hosts.clone(), Lane::Events, Payload::Event(event));
        }
    }
}
