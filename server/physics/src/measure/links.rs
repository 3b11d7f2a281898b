//! A link's length, tension and energy, and the power that goes through it.

use std::f64::consts::TAU;

use springroom_protocol::{Id, LinkKind, Scene};

use super::accounts::Flows;
use super::model::{dot, pair};
use crate::bodies::Bodies;
use crate::parts::{Stage, Wave};

#[derive(Debug, Clone)]
pub struct Link {
    id: Id,
    ends: [usize; 2],
    /// `None` once it has snapped.
    kind: Option<LinkKind>,
    /// Whether its force moves each end. An end that moves by other means does work through it.
    moves: [bool; 2],
    stiffness: f64,
    damping: f64,
    rest_length: f64,
    /// The share of the rest length by which the wave stretches it, and its place on the wave.
    muscle: [f64; 2],
    /// A stick's tension in the last step.
    pull: f64,
}

/// In the order of their ids.
#[derive(Debug, Clone, Default)]
pub struct Links {
    links: Vec<Link>,
    wave_speed: f64,
}

/// A link at one moment.
pub struct Strain {
    pub length: f64,
    pub tension: f64,
    /// The part of the tension that stores energy.
    elastic: f64,
    stretch: f64,
    /// How fast each end moves away from the other.
    parting: [f64; 2],
    /// How fast the rest length grows.
    flexing: f64,
}

impl Links {
    pub fn new(scene: &Scene, bodies: &Bodies) -> Self {
        let wave = Wave::of(scene.settings());
        let links = scene.springs().filter_map(|spring| {
            let (ends, parts) = ([bodies.index_of(spring.a)?, bodies.index_of(spring.b)?], &*spring.parts);
            let one_way = parts.one_way || parts.kind == LinkKind::Seek;
            Some(Link {
                id: spring.id,
                ends,
                kind: (!parts.broken).then_some(parts.kind),
                moves: [bodies.is_free(ends[0]) && !one_way, bodies.is_free(ends[1])],
                stiffness: spring.stiffness,
                damping: spring.damping,
                rest_length: spring.rest_length,
                muscle: [wave.amplitude * parts.muscle, parts.muscle_phase],
                pull: 0.0,
            })
        });
        Self { links: links.collect(), wave_speed: wave.speed }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    fn place(&self, id: Id) -> Option<usize> {
        self.links.binary_search_by_key(&id, |link| link.id).ok()
    }

    /// Notes a stick's tension, which only the solver knows.
    pub fn set_pull(&mut self, id: Id, pull: f64) {
        self.place(id).inspect(|&place| self.links[place].pull = pull);
    }

    /// Takes over the sticks' tensions from before an edit.
    pub fn keep_pulls(&mut self, earlier: &Self) {
        earlier.links.iter().filter(|link| link.pull != 0.0).for_each(|link| self.set_pull(link.id, link.pull));
    }

    pub fn strain_of(&self, id: Id, at: &Stage) -> Option<Strain> {
        Some(self.strain(&self.links[self.place(id)?], at))
    }

    fn strain(&self, link: &Link, at: &Stage) -> Strain {
        let [a, b] = link.ends.map(|end| pair(&at.state.position, end));
        let offset = [a[0] - b[0], a[1] - b[1]];
        let length = dot(offset, offset).sqrt();
        let along = |end| if length == 0.0 { 0.0 } else { dot(offset, pair(&at.state.velocity, end)) / length };
        let parting = [along(link.ends[0]), -along(link.ends[1])];

        let ([reach, phase], mut rest, mut flexing) = (link.muscle, link.rest_length, 0.0);
        if reach != 0.0 {
            let (sin, cos) = libm::sincos(TAU * (phase - at.memory.wave_phase - self.wave_speed * at.time));
            (rest, flexing) = (rest * (1.0 + reach * sin), -rest * reach * cos * TAU * self.wave_speed);
        }
        let stretch = length - rest;
        let hooke = link.stiffness * stretch;
        let damped = hooke + link.damping * (parting[0] + parting[1]);
        let (elastic, tension) = match link.kind {
            Some(LinkKind::Spring) => (hooke, damped),
            Some(LinkKind::Rope) if stretch > 0.0 => (hooke, damped.max(0.0)),
            Some(LinkKind::Strut) if stretch < 0.0 => (hooke, damped.min(0.0)),
            Some(LinkKind::Stick) => (0.0, link.pull),
            Some(LinkKind::Seek) => (0.0, link.stiffness * rest),
            _ => (0.0, 0.0),
        };
        Strain { length, tension, elastic, stretch, parting, flexing }
    }

    pub fn elastic(&self, at: &Stage) -> f64 {
        self.links.iter().fold(0.0, |sum, link| sum + self.strain(link, at).energy())
    }

    /// With tension `T`, of which `S` is elastic, damping takes `(T - S) dl/dt`. A muscle gives `-S dr/dt`, and an end
    /// that the link does not move gives `T` times the speed at which it draws away.
    pub fn rates(&self, at: &Stage) -> Flows {
        let mut rates = Flows::default();
        for link in &self.links {
            let Strain { tension, elastic, parting, flexing, .. } = self.strain(link, at);
            let imposed = (0..2).filter(|&end| !link.moves[end]).map(|end| parting[end]).sum::<f64>();
            match link.kind {
                Some(LinkKind::Seek) => rates.drivers -= if link.moves[1] { tension * parting[1] } else { 0.0 },
                Some(LinkKind::Stick) => rates.drivers += tension * (imposed - flexing),
                _ => {
                    rates.dissipated += (tension - elastic) * (parting[0] + parting[1]);
                    rates.drivers += tension * imposed - elastic * flexing;
                }
            }
        }
        rates
    }
}

impl Strain {
    pub fn energy(&self) -> f64 {
        0.5 * self.elastic * self.stretch
    }
}
