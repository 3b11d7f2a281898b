//! The link law: what ropes, struts, muscles, one-way and seeking links make of the [`SpringLaw`], and when a link
//! breaks. Sticks and rods are constraints and exert no force here.
//!
//! The stiffness bound of these links is in [`Springs`](super::Springs), since it depends on all the links that meet at
//! a mass, plain or not.

use springroom_protocol::{DriveKey, Id, LinkKind, Spring};

use super::force::{Force, forcing};
use super::muscle::{Muscle, Wave};
use super::springs::{SpringLaw, Strain, is_plain};
use crate::bodies::{Bodies, Vectors};
use crate::energy::Flows;
use crate::step::{Build, BuildContext, Stage, Step, StepEvent};
use crate::vec2::Vec2;

/// One link of any kind.
#[derive(Debug)]
pub struct Link {
    id: Id,
    /// The indices of the masses `a` and `b`.
    ends: [usize; 2],
    kind: LinkKind,
    /// False for a stick, and for a link that has snapped.
    exerts_force: bool,
    /// Whether it leaves `a` alone.
    one_way: bool,
    stiffness: f64,
    damping: f64,
    muscle: Muscle,
}

fn exerts_force(spring: &Spring) -> bool {
    !matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Rod) && !spring.parts.broken
}

impl Link {
    pub fn new(spring: &Spring, bodies: &Bodies, wave: Wave) -> Self {
        Self {
            id: spring.id,
            ends: bodies.ends_of(spring),
            kind: spring.parts.kind,
            exerts_force: exerts_force(spring),
            one_way: spring.parts.one_way || spring.parts.kind == LinkKind::Seek,
            stiffness: spring.stiffness,
            damping: spring.damping,
            muscle: Muscle::of(spring, wave),
        }
    }

    #[inline]
    fn law(&self, at: &Stage) -> SpringLaw {
        let rest_length = self.muscle.rest_length(&at.auxiliary.waves, at.time);
        let rest_length = at.auxiliary.strokes.shorten(self.id, rest_length, at.time);
        SpringLaw { stiffness: self.stiffness, damping: self.damping, rest_length }
    }

    /// Whether it gives way to a stretch, or a tension, of this sign: a rope only pulls, and a strut only pushes.
    fn is_slack(&self, stretch: f64) -> bool {
        (self.kind == LinkKind::Rope && stretch <= 0.0) || (self.kind == LinkKind::Strut && stretch >= 0.0)
    }

    /// The force on end `a`. That on `b` is its opposite.
    #[inline]
    fn force(&self, at: &Stage) -> Vec2 {
        let law = self.law(at);
        let relative = at.state.motion_of(self.ends[0]) - at.state.motion_of(self.ends[1]);
        let length = relative.position.length();
        if self.kind == LinkKind::Seek {
            return relative.position * if length == 0.0 { 0.0 } else { -seek_tension(law) / length };
        }
        let force = law.force(relative);
        // Damping must not make a rope push, or a strut pull, either.
        let is_slack = self.is_slack(length - law.rest_length) || self.is_slack(-force.dot(relative.position));
        if is_slack { Vec2::ZERO } else { force }
    }

    /// The same force as a tension, with the length and the stored energy.
    pub fn strain(&self, at: &Stage) -> Strain {
        let law = self.law(at);
        let strain = law.strain(at.state, self.ends);
        if !self.exerts_force || self.is_slack(strain.stretch) {
            Strain { tension: 0.0, elastic_tension: 0.0, ..strain }
        } else if self.kind == LinkKind::Seek {
            Strain { tension: seek_tension(law), elastic_tension: 0.0, ..strain }
        } else if self.is_slack(strain.tension) {
            Strain { tension: 0.0, ..strain }
        } else {
            strain
        }
    }

    fn power(&self, at: &Stage) -> Flows {
        let strain = self.strain(at);
        let moves = [at.bodies.is_free(self.ends[0]) && !self.one_way, at.bodies.is_free(self.ends[1])];
        if self.kind == LinkKind::Seek {
            // It stores nothing, so all its work on the follower is a driver's.
            let drivers = if moves[1] { -strain.tension * strain.end_speeds[1] } else { 0.0 };
            return Flows { drivers, ..Flows::default() };
        }
        let (length, rate) = (
            || self.muscle.rest_length(&at.auxiliary.waves, at.time),
            self.muscle.rest_length_rate(&at.auxiliary.waves, at.time),
        );
        strain.power(moves, at.auxiliary.strokes.rate(self.id, length, rate, at.time))
    }
}

/// A seeking link pulls as hard at any distance.
fn seek_tension(law: SpringLaw) -> f64 {
    law.stiffness * law.rest_length
}

#[derive(Debug)]
pub struct Links {
    /// The links that exert a force and are not plain springs.
    links: Vec<Link>,
    /// The links that can break, plain springs included, each with the force at which it does.
    breakable: Vec<(Link, f64)>,
    is_energy_source: bool,
}

impl Build for Links {
    fn build(context: &BuildContext) -> Option<Self> {
        let wave = Wave::of(context.settings());
        let link = |spring| Link::new(spring, context.bodies, wave);
        let springs = context.scene.springs_with_parts().filter(|spring| exerts_force(spring));
        let links: Vec<_> = springs.clone().filter(|spring| !is_plain(spring)).map(link).collect();
        let breakable = springs.clone().filter_map(|spring| spring.parts.breaks_at.map(|limit| (link(spring), limit)));
        let breakable: Vec<_> = breakable.collect();
        let is_energy_source = springs.map(|spring| &spring.parts).any(|parts| {
            parts.muscle > 0.0 || parts.pull_key != DriveKey::None || (parts.one_way && parts.kind != LinkKind::Seek)
        });
        (!links.is_empty() || !breakable.is_empty()).then_some(Self { links, breakable, is_energy_source })
    }
}

impl Force for Links {
    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let mut total = 0.0;
        for link in &self.links {
            let [a, b] = link.ends;
            let force = link.force(at);
            (-force).add_to(out, b);
            if !link.one_way {
                force.add_to(out, a);
            } else if link.kind == LinkKind::Seek {
                total += forcing(force, at.bodies.inverse_mass[b]);
            }
        }
        total
    }

    fn elastic_energy(&self, at: &Stage) -> f64 {
        self.links.iter().map(|link| link.strain(at).energy()).sum()
    }

    fn power(&self, at: &Stage) -> Flows {
        self.links.iter().map(|link| link.power(at)).sum()
    }

    fn releasable_energy(&self, at: &Stage) -> f64 {
        let has_free_end = |link: &&Link| link.ends.iter().any(|&end| at.bodies.is_free(end));
        self.links.iter().filter(has_free_end).map(|link| link.strain(at).energy()).sum()
    }

    fn is_energy_source(&self) -> bool {
        self.is_energy_source
    }

    fn finish(&self, step: &mut Step) {
        for (link, limit) in &self.breakable {
            if link.force(&step.end()).length() > *limit {
                step.events.push(StepEvent::Snapped(link.id));
            }
        }
    }
}
