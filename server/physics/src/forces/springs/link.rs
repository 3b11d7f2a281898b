//! One link, as the solver keeps it.

use springroom_protocol::{Id, LinkKind, Spring};

use crate::bodies::Bodies;
use crate::parts::is_plain;

#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub id: Id,
    /// The indices of the masses `a` and `b`.
    pub ends: [u32; 2],
    pub stiffness: f64,
    pub damping: f64,
    pub rest_length: f64,
    /// Whether the kernels move it. If not, a part does, or nothing.
    pub plain: bool,
    /// Whether its stiffness and damping bear on stability.
    springy: bool,
}

impl Link {
    pub fn new(spring: &Spring, bodies: &Bodies) -> Self {
        let &Spring { id, a, b, stiffness, damping, rest_length, .. } = spring;
        let ends = [a, b].map(|end| bodies.index_of(end).expect("a scene's springs end on masses") as u32);
        let springy = !spring.parts.broken && !matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Seek);
        Self { id, ends, stiffness, damping, rest_length, plain: is_plain(spring), springy }
    }

    #[inline(always)]
    pub fn ends(&self) -> [usize; 2] {
        [self.ends[0] as usize, self.ends[1] as usize]
    }

    /// The stiffness and damping that bear on stability.
    pub fn nominal(&self) -> [f64; 2] {
        if self.springy { [self.stiffness, self.damping] } else { [0.0; 2] }
    }

    /// The energy that it stores as a plain spring, given the offset between its ends.
    pub fn energy(&self, [dx, dy]: [f64; 2]) -> f64 {
        let stretch = (dx * dx + dy * dy).sqrt() - self.rest_length;
        if self.plain { 0.5 * self.stiffness * stretch * stretch } else { 0.0 }
    }
}
