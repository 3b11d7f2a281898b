//! Links that pull by a force but are not plain springs: ropes, struts, muscles, one-way and seeking links. Also
//! the breaking of any of these, and of plain springs.

use std::f64::consts::TAU;

use springroom_protocol::{Id, LinkKind, Spring};

use super::wave::Wave;
use super::{Built, Happening, Part, Stage, Step, Survey, gather};
use crate::bodies::{Phase, Vectors};
use crate::forces::spring_force;

/// Whether the vector kernel moves this link. It leaves the others out.
pub fn is_plain(spring: &Spring) -> bool {
    let parts = &*spring.parts;
    parts.kind == LinkKind::Spring && !parts.one_way && parts.muscle == 0.0 && !parts.broken
}

#[derive(Debug)]
struct Link {
    id: Id,
    ends: [usize; 2],
    kind: LinkKind,
    /// If so, it is here only to be watched for breaking.
    plain: bool,
    one_way: bool,
    stiffness: f64,
    damping: f64,
    rest_length: f64,
    muscle: f64,
    muscle_phase: f64,
    breaks_at: Option<f64>,
}

#[derive(Debug)]
struct Links {
    links: Vec<Link>,
    wave: Wave,
}

pub fn build(survey: &Survey) -> Built {
    let acts = |spring: &&Spring| spring.parts.kind != LinkKind::Stick && !spring.parts.broken;
    let springs = survey.scene.springs_with_parts().filter(acts);
    let links = springs.filter(|spring| !is_plain(spring) || spring.parts.breaks_at.is_some()).map(|spring| Link {
        id: spring.id,
        ends: [spring.a, spring.b].map(|end| survey.index(end)),
        kind: spring.parts.kind,
        plain: is_plain(spring),
        one_way: spring.parts.one_way || spring.parts.kind == LinkKind::Seek,
        stiffness: spring.stiffness,
        damping: spring.damping,
        rest_length: spring.rest_length,
        muscle: spring.parts.muscle,
        muscle_phase: spring.parts.muscle_phase,
        breaks_at: spring.parts.breaks_at,
    });
    gather(links, |links| Links { links, wave: Wave::of(survey.scene.settings()) })
}

/// `L (1 + A a sin(2π(φ - w)))`, for a link's `muscle` and `muscle_phase`.
pub fn flexed(rest_length: f64, [muscle, phase]: [f64; 2], wave: Wave, wave_phase: f64) -> f64 {
    if muscle == 0.0 {
        rest_length
    } else {
        rest_length * (1.0 + wave.amplitude * muscle * libm::sin(TAU * (phase - wave_phase)))
    }
}

impl Links {
    /// `a`'s motion relative to `b`'s, the distance between them, and the length at which the link rests just now.
    fn measure(&self, link: &Link, at: &Stage) -> ([f64; 4], f64, f64) {
        let [a, b] = link.ends.map(|end| at.state.get(end));
        let relative: [f64; 4] = std::array::from_fn(|n| a[n] - b[n]);
        let wave_phase = at.memory.wave_phase + self.wave.speed * at.time;
        let rest = flexed(link.rest_length, [link.muscle, link.muscle_phase], self.wave, wave_phase);
        (relative, (relative[0] * relative[0] + relative[1] * relative[1]).sqrt(), rest)
    }

    /// The force on end `a`. That on `b` is its opposite.
    fn force(&self, link: &Link, at: &Stage) -> [f64; 2] {
        let (relative @ [dx, dy, ..], length, rest) = self.measure(link, at);
        if link.kind == LinkKind::Seek {
            let per_length = if length == 0.0 { 0.0 } else { -link.stiffness * rest / length };
            return [per_length * dx, per_length * dy];
        }
        let [fx, fy] = spring_force(relative, link.stiffness, link.damping, rest);
        // Damping must not make a rope push, or a strut pull, either.
        let idle = link.is_slack(length - rest) || link.is_slack(-(fx * dx + fy * dy));
        if idle { [0.0; 2] } else { [fx, fy] }
    }
}

impl Link {
    /// Whether it gives way to a stretch, or a tension, of this sign.
    fn is_slack(&self, stretch: f64) -> bool {
        (self.kind == LinkKind::Rope && stretch <= 0.0) || (self.kind == LinkKind::Strut && stretch >= 0.0)
    }
}

impl Part for Links {
    fn add_forces(&self, at: &Stage, [out_x, out_y]: &mut Vectors) -> f64 {
        let mut drive = 0.0;
        for link in self.links.iter().filter(|link| !link.plain) {
            let ([fx, fy], [a, b]) = (self.force(link, at), link.ends);
            (out_x[b], out_y[b]) = (out_x[b] - fx, out_y[b] - fy);
            if !link.one_way {
                (out_x[a], out_y[a]) = (out_x[a] + fx, out_y[a] + fy);
            } else if link.kind == LinkKind::Seek {
                drive += (0.5 * (fx * fx + fy * fy) * at.bodies.inverse_mass[b]).sqrt();
            }
        }
        drive
    }

    fn finish(&self, _: &Phase, step: &mut Step) {
        let at = Stage { state: step.state, time: step.h, bodies: step.bodies, memory: step.memory };
        let overloaded = |link: &&Link| {
            link.breaks_at.is_some_and(|limit| {
                let [fx, fy] = self.force(link, &at);
                (fx * fx + fy * fy).sqrt() > limit
            })
        };
        step.happenings.extend(self.links.iter().filter(overloaded).map(|link| Happening::Snapped(link.id)));
    }

    fn energy(&self, at: &Stage) -> f64 {
        let stored = |link: &Link| {
            let (_, length, rest) = self.measure(link, at);
            if link.is_slack(length - rest) { 0.0 } else { 0.5 * link.stiffness * (length - rest) * (length - rest) }
        };
        let moves = |link: &&Link| link.ends.iter().any(|&end| at.bodies.is_free(end));
        self.links.iter().filter(moves).filter(|link| !link.plain && link.kind != LinkKind::Seek).map(stored).sum()
    }

    fn feeds(&self) -> bool {
        self.links.iter().any(|link| link.muscle > 0.0 || (link.one_way && link.kind != LinkKind::Seek))
    }
}
