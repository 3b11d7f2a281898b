//! One link, as the partitions keep it.

use springroom_protocol::{DriveKey, Id, LinkKind, Spring};

use super::law::SpringLaw;
use crate::bodies::Bodies;

/// Whether a link is a plain spring, which the kernels work out. They leave the others out.
pub fn is_plain(spring: &Spring) -> bool {
    let parts = &*spring.parts;
    parts.kind == LinkKind::Spring
        && !parts.one_way
        && parts.muscle == 0.0
        && parts.pull_key == DriveKey::None
        && !parts.broken
}

#[derive(Debug, Clone, Copy)]
pub struct DenseLink {
    pub id: Id,
    /// The indices of the masses `a` and `b`.
    pub ends: [u32; 2],
    pub law: SpringLaw,
    /// See [`is_plain`].
    pub plain: bool,
    /// Whether it can follow its law. Sticks, seeking links and broken links never do.
    elastic: bool,
}

impl DenseLink {
    pub fn new(spring: &Spring, bodies: &Bodies) -> Self {
        let &Spring { id, stiffness, damping, rest_length, .. } = spring;
        Self {
            id,
            ends: bodies.ends_of(spring).map(|end| end as u32),
            law: SpringLaw { stiffness, damping, rest_length },
            plain: is_plain(spring),
            elastic: !spring.parts.broken
                && !matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Rod | LinkKind::Seek),
        }
    }

    #[inline(always)]
    pub fn ends(&self) -> [usize; 2] {
        [self.ends[0] as usize, self.ends[1] as usize]
    }

    /// The stiffness and damping that bear on stability.
    pub fn nominal(&self) -> [f64; 2] {
        if self.elastic { [self.law.stiffness, self.law.damping] } else { [0.0; 2] }
    }
}

/// A plain spring as a kernel takes it. Its *low* end, the one with the lower id, comes first.
pub struct OrientedSpring<'a> {
    pub ends: [u32; 2],
    pub ids: [Id; 2],
    pub link: &'a DenseLink,
}
