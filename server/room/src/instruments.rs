//! What members have asked to have measured. The simulation records all their probes together, and each member is sent
//! their own share.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use springroom_physics::{Recording, Simulation};
use springroom_protocol::{Arrow, Code, ContactForce, Event, Id, Measure, Probe, Quantity, Readings, Refusal, Sample};

use crate::connections::{Connections, SyncState};
use crate::io::{ConnectionId, Environment, Lane, Payload};
use crate::state::State;

const MOST_PROBES: usize = 16;
const MOST_ARROWS: usize = 200;
/// Different probes, over all of a room's members.
const MOST_PROBES_IN_ALL: usize = 512;
/// Samples in a second of play. A scene with fewer steps than that has one for each.
const RATE: f64 = 120.0;
/// The samples that wait for a member who is behind: five seconds' worth.
const MOST_WAITING: usize = 600;
/// More than one tick and less than two, as for frames.
const LEAST_GAP: Duration = Duration::from_millis(25);
/// Readings wait while more messages than this do in the frames' lane, so that they never cost a member their frames.
const MOST_BACKLOG: usize = 2;

#[derive(Debug, Default)]
struct Subscription {
    wanted: Measure,
    waiting: VecDeque<Sample>,
    skipped: bool,
    /// Whether they have been told how things stand.
    current: bool,
}

#[derive(Debug, Default)]
pub struct Instruments {
    subscriptions: BTreeMap<ConnectionId, Subscription>,
    /// The simulation's steps and revision at the last look.
    seen: (u64, u64),
    last_at: Option<Duration>,
}

impl Instruments {
    /// Replaces what `connection` wants measured. If that is refused, what they asked for before goes on.
    pub fn measure(&mut self, connection: ConnectionId, wanted: Measure, state: &mut State) -> Result<(), Refusal> {
        wanted.probes.iter().try_for_each(Probe::check)?;
        let others = self.subscriptions.iter().filter(|&(&other, _)| other != connection);
        let in_all: BTreeSet<_> =
            others.flat_map(|(_, subscription)| &subscription.wanted.probes).chain(&wanted.probes).collect();
        for (count, most, what) in [
            (wanted.probes.len(), MOST_PROBES, "probes for one member"),
            (wanted.arrows.len(), MOST_ARROWS, "masses with arrows for one member"),
            (in_all.len(), MOST_PROBES_IN_ALL, "different probes in one room"),
        ] {
            if count > most {
                return Err(Code::Limit.because(format!("there can be at most {most} {what}; measure less at once")));
            }
        }

        self.collect(state.instrumented());
        let same =
            self.subscriptions.remove(&connection).filter(|subscription| subscription.wanted.probes == wanted.probes);
        if wanted != Measure::default() {
            self.subscriptions.insert(connection, Subscription { wanted, current: false, ..same.unwrap_or_default() });
        }
        self.set_up(state.instrumented());
        Ok(())
    }

    /// Runs at the end of every turn, after the turn's events and frames.
    pub fn turn(
        &mut self,
        tick: Option<Duration>,
        state: &mut State,
        connections: &mut Connections,
        environment: &dyn Environment,
    ) {
        let simulation = state.instrumented();
        self.subscriptions.retain(|&connection, _| connections.get(connection).is_some());
        self.collect(simulation);
        self.set_up(simulation);
        if self.is_due() && tick.is_some_and(|now| self.last_at.is_none_or(|last| now >= last + LEAST_GAP)) {
            self.last_at = tick;
            self.send(simulation, connections, environment);
        }
    }

    /// Whether something waits for a tick to be sent.
    pub fn is_due(&self) -> bool {
        self.subscriptions.values().any(|subscription| !subscription.current)
    }

    /// Has the simulation record what is wanted, in order. It may be a new one, after a failed commit.
    fn set_up(&self, simulation: &mut Simulation) {
        let wanted = (!self.subscriptions.is_empty()).then(|| Recording {
            probes: sorted(
                self.subscriptions.values().flat_map(|subscription| subscription.wanted.probes.iter().copied()),
            ),
            every: simulation.scene().settings().speed / RATE,
            most: MOST_WAITING + 1,
        });
        if simulation.recording() != wanted.as_ref() {
            simulation.record(wanted);
        }
    }

    /// Hands new samples to those who asked for them.
    fn collect(&mut self, simulation: &mut Simulation) {
        let (samples, now) = (simulation.take_samples(), (simulation.steps(), simulation.revision()));
        let changed = std::mem::replace(&mut self.seen, now) != now;
        let recorded = simulation.recording().map_or(&[][..], |recording| &recording.probes);
        for subscription in self.subscriptions.values_mut() {
            let wanted = samples.iter().filter(|_| !subscription.wanted.probes.is_empty());
            subscription.waiting.extend(wanted.map(|sample| share(sample, recorded, &subscription.wanted.probes)));
            let excess = subscription.waiting.len().saturating_sub(MOST_WAITING);
            subscription.waiting.drain(..excess);
            subscription.skipped |= excess > 0;
            subscription.current &= !changed;
        }
    }

    fn send(&mut self, simulation: &mut Simulation, connections: &mut Connections, environment: &dyn Environment) {
        let ready = connections.matching(|connection, client| {
            self.subscriptions.get(&connection).is_some_and(|subscription| !subscription.current)
                && client.sync != SyncState::NeedsSnapshot
                && environment.backlog(connection).frames <= MOST_BACKLOG
        });
        if ready.is_empty() {
            return;
        }
        let requests = || ready.iter().map(|connection| &self.subscriptions[connection].wanted);
        let is_solid = simulation.scene().settings().is_solid();
        let of_arrow = |id| arrow_probes(id).into_iter().chain(contact_probes(id).into_iter().filter(|_| is_solid));
        let for_arrows =
            sorted(requests().flat_map(|wanted| wanted.arrows.iter().copied())).into_iter().flat_map(of_arrow);
        let probes = sorted(requests().flat_map(|wanted| wanted.probes.iter().copied()).chain(for_arrows));
        let (now, hiding) = (simulation.read(&probes), simulation.scene().hides_anything());

        // A class that watches one spring is sent one message, encoded once.
        let mut messages: BTreeMap<_, Vec<ConnectionId>> = BTreeMap::new();
        for &connection in ready.iter() {
            let Subscription { wanted, waiting, skipped, .. } = &self.subscriptions[&connection];
            let withheld = hiding && connections.get(connection).is_none_or(|client| !client.member.role.sees_hidden());
            messages.entry((wanted, waiting.len(), *skipped, withheld)).or_default().push(connection);
        }
        for ((.., withheld), to) in messages {
            let subscription = &self.subscriptions[&to[0]];
            if is_solid && !withheld && !subscription.wanted.arrows.is_empty() {
                let forces =
                    subscription.wanted.arrows.iter().filter_map(|&id| contact_force(&now, &probes, id)).collect();
                connections.deliver(to.clone().into(), Lane::Frames, Payload::Event(Event::ContactForces { forces }));
            }
            let readings = subscription.readings(&now, &probes, withheld);
            connections.deliver(to.into(), Lane::Frames, Payload::Event(Event::Readings(readings)));
        }
        for (_, subscription) in
            self.subscriptions.iter_mut().filter(|(connection, _)| ready.binary_search(connection).is_ok())
        {
            (subscription.current, subscription.skipped) = (true, false);
            subscription.waiting.clear();
        }
    }
}

impl Subscription {
    /// `now` has the values of `probes`. What is withheld is left out here, as it goes, and so also from samples that
    /// were taken before the hiding began.
    fn readings(&self, now: &Sample, probes: &[Probe], withheld: bool) -> Readings {
        let censored = |mut sample: Sample| {
            let telling =
                sample.values.iter_mut().zip(&self.wanted.probes).filter(|(_, probe)| probe.quantity.is_telling());
            telling.for_each(|(value, _)| *value = value.filter(|_| !withheld));
            sample
        };
        let arrow = |&id: &Id| {
            let values = share(now, probes, &arrow_probes(id)).values;
            let force = values[2].zip(values[3]).filter(|_| !withheld).map(<[f64; 2]>::from);
            Some(Arrow { id, velocity: [values[0]?, values[1]?], force })
        };
        Readings {
            probes: self.wanted.probes.clone(),
            samples: self.waiting.iter().cloned().map(censored).collect(),
            skipped: self.skipped,
            now: censored(share(now, probes, &self.wanted.probes)),
            arrows: self.wanted.arrows.iter().filter_map(arrow).collect(),
            withheld,
        }
    }
}

fn arrow_probes(id: Id) -> [Probe; 4] {
    [Quantity::Vx, Quantity::Vy, Quantity::Fx, Quantity::Fy].map(|quantity| Probe::of(id, quantity))
}

fn contact_probes(id: Id) -> [Probe; 4] {
    [Quantity::NormalX, Quantity::NormalY, Quantity::FrictionX, Quantity::FrictionY]
        .map(|quantity| Probe::of(id, quantity))
}

fn contact_force(now: &Sample, probes: &[Probe], id: Id) -> Option<ContactForce> {
    let values = share(now, probes, &contact_probes(id)).values;
    Some(ContactForce { id, normal: [values[0]?, values[1]?], friction: [values[2]?, values[3]?] })
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The `wanted` values of a sample that has those of the sorted `probes`.
fn share(sample: &Sample, probes: &[Probe], wanted: &[Probe]) -> Sample {
    let value = |probe| sample.values[probes.binary_search(probe).ok()?];
    Sample { values: wanted.iter().map(value).collect(), ..*sample }
}
