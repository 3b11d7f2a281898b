//! The link law: what ropes, struts, muscles, one-way and seeking links make of the [`SpringLaw`], and when a link
//! breaks. Sticks and rods are constraints and exert no force here.
//!
//! The vector kernels have the same law, for all but seeking links.

use std::ops::Range;

use springroom_protocol::{DriveKey, Id, LinkKind, Spring};

use super::dense_link::{exerts_force, is_plain};
use super::law::{SpringLaw, Strain};
use crate::bodies::Bodies;
use crate::energy::Flows;
use crate::forces::force::forcing;
use crate::forces::muscle::{Muscle, Wave};
use crate::step::Stage;
use crate::vec2::Vec2;

/// One link of any kind.
#[derive(Debug, Clone)]
pub struct Link {
    pub id: Id,
    /// The indices of the masses `a` and `b`.
    pub ends: [usize; 2],
    kind: LinkKind,
    exerts_force: bool,
    pub is_plain: bool,
    /// Whether it leaves `a` alone.
    pub one_way: bool,
    pub has_key: bool,
    stiffness: f64,
    damping: f64,
    pub muscle: Muscle,
    pub breaks_at: Option<f64>,
}

impl Link {
    pub fn new(spring: &Spring, bodies: &Bodies, wave: Wave) -> Self {
        Self {
            id: spring.id,
            ends: bodies.ends_of(spring),
            kind: spring.parts.kind,
            exerts_force: exerts_force(spring),
            is_plain: is_plain(spring),
            has_key: spring.parts.pull_key != DriveKey::None,
            breaks_at: spring.parts.breaks_at,
            one_way: spring.parts.one_way || spring.parts.kind == LinkKind::Seek,
            stiffness: spring.stiffness,
            damping: spring.damping,
            muscle: Muscle::of(spring, wave),
        }
    }

    pub fn is_rope(&self) -> bool {
        self.kind == LinkKind::Rope
    }

    pub fn is_strut(&self) -> bool {
        self.kind == LinkKind::Strut
    }

    pub fn seeks(&self) -> bool {
        self.kind == LinkKind::Seek
    }

    /// Whether a wave or a key changes its rest length.
    pub fn is_muscle(&self) -> bool {
        self.muscle.share > 0.0 || self.has_key
    }

    /// See `Force::is_energy_source`.
    pub fn is_energy_source(&self) -> bool {
        self.is_muscle() || (self.one_way && !self.seeks())
    }

    #[inline]
    fn law(&self, at: &Stage) -> SpringLaw {
        let rest_length = self.muscle.rest_length(&at.auxiliary.waves, at.time);
        let rest_length = at.auxiliary.strokes.shorten(self.id, rest_length, at.time);
        SpringLaw { stiffness: self.stiffness, damping: self.damping, rest_length }
    }

    /// Whether it gives way to a stretch, or a tension, of this sign: a rope only pulls, and a strut only pushes.
    fn is_slack(&self, stretch: f64) -> bool {
        (self.is_rope() && stretch <= 0.0) || (self.is_strut() && stretch >= 0.0)
    }

    /// The force on end `a`. That on `b` is its opposite.
    #[inline]
    fn force(&self, at: &Stage) -> Vec2 {
        let law = self.law(at);
        let relative = at.state.motion_of(self.ends[0]) - at.state.motion_of(self.ends[1]);
        let length = relative.position.length();
        if self.seeks() {
            return relative.position * if length == 0.0 { 0.0 } else { -seek_tension(law) / length };
        }
        let force = law.force(relative);
        // Damping must not make a rope push, or a strut pull, either.
        let is_slack = self.is_slack(length - law.rest_length) || self.is_slack(-force.dot(relative.position));
        if is_slack { Vec2::ZERO } else { force }
    }

    /// Adds its force to those of its ends that are among the masses `own`, which `out` covers. Returns its forcing.
    #[inline]
    pub fn apply(&self, at: &Stage, own: &Range<usize>, out: &mut [&mut [f64]; 2]) -> f64 {
        let ([a, b], force) = (self.ends, self.force(at));
        for (end, force, moves) in [(b, -force, true), (a, force, !self.one_way)] {
            if moves && own.contains(&end) {
                out[0][end - own.start] += force.x;
                out[1][end - own.start] += force.y;
            }
        }
        if self.seeks() && own.contains(&b) { forcing(force, at.bodies.inverse_mass[b]) } else { 0.0 }
    }

    pub fn breaks(&self, at: &Stage) -> bool {
        self.breaks_at.is_some_and(|limit| self.force(at).length() > limit)
    }

    /// The same force as a tension, with the length and the stored energy.
    pub fn strain(&self, at: &Stage) -> Strain {
        let law = self.law(at);
        let strain = law.strain(at.state, self.ends);
        if !self.exerts_force || self.is_slack(strain.stretch) {
            Strain { tension: 0.0, elastic_tension: 0.0, ..strain }
        } else if self.seeks() {
            Strain { tension: seek_tension(law), elastic_tension: 0.0, ..strain }
        } else if self.is_slack(strain.tension) {
            Strain { tension: 0.0, ..strain }
        } else {
            strain
        }
    }

    pub fn power(&self, at: &Stage) -> Flows {
        let strain = self.strain(at);
        let moves = [at.bodies.is_free(self.ends[0]) && !self.one_way, at.bodies.is_free(self.ends[1])];
        if self.seeks() {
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
