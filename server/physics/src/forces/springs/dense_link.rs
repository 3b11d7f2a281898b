//! One link, as the partitions keep it.

use std::ops::Range;

use springroom_protocol::{DriveKey, Id, LinkKind, Spring};

use super::law::SpringLaw;
use super::link::Link;
use crate::bodies::Bodies;

/// Whether a link is a plain spring. The others are summed apart from those.
pub fn is_plain(spring: &Spring) -> bool {
    let parts = &*spring.parts;
    parts.kind == LinkKind::Spring
        && !parts.one_way
        && parts.muscle == 0.0
        && parts.pull_key == DriveKey::None
        && !parts.broken
}

/// False for a stick, a rod, and a link that has snapped.
pub fn exerts_force(spring: &Spring) -> bool {
    !matches!(spring.parts.kind, LinkKind::Stick | LinkKind::Rod) && !spring.parts.broken
}

#[derive(Debug, Clone, Copy)]
pub struct DenseLink {
    pub id: Id,
    /// The indices of the masses `a` and `b`.
    pub ends: [u32; 2],
    pub law: SpringLaw,
    /// See [`is_plain`].
    pub plain: bool,
    /// Whether it exerts a force, and there is more to that than `law` says. Its partition then keeps a [`Link`] too.
    pub has_parts: bool,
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
            has_parts: exerts_force(spring) && (!is_plain(spring) || spring.parts.breaks_at.is_some()),
            elastic: exerts_force(spring) && spring.parts.kind != LinkKind::Seek,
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

/// A link as a kernel takes it. Its *low* end, the one with the lower id, comes first.
#[derive(Clone, Copy)]
pub struct OrientedSpring<'a> {
    pub ends: [u32; 2],
    pub ids: [Id; 2],
    pub link: &'a DenseLink,
    pub parts: Option<&'a Link>,
    /// Whether this is the partition of its end `a`. A link between two spans is counted only there.
    pub is_owned: bool,
}

impl OrientedSpring<'_> {
    /// Whether it moves its low end, and its high end.
    pub fn moves(&self) -> [bool; 2] {
        let one_way = self.parts.is_some_and(|link| link.one_way);
        self.ends.map(|end| !one_way || end == self.link.ends[1])
    }
}

/// The masses outside `own` that `springs` end on, in order.
pub fn halo(springs: &[OrientedSpring], own: &Range<usize>) -> Vec<u32> {
    let ends = springs.iter().flat_map(|spring| spring.ends);
    let mut halo: Vec<_> = ends.filter(|&end| !own.contains(&(end as usize))).collect();
    halo.sort_unstable();
    halo.dedup();
    halo
}
