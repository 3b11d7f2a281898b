//! The links of one span of masses.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use springroom_protocol::Id;

use super::Link;
use super::bands::Bands;
use super::mesh::Mesh;
use crate::array::LANES;
use crate::bodies::{Bodies, Phase};
use crate::stability::Rates;

#[derive(Debug, Clone)]
pub enum Kernel {
    Bands(Bands),
    Mesh(Mesh),
}

/// A spring on its way into a kernel. Its *low* end, the one with the lower id, comes first.
pub struct Tie<'a> {
    pub ends: [u32; 2],
    pub ids: [Id; 2],
    pub link: &'a Link,
}

/// All but the links is worked out from them, and is `None` from an edit until it is next needed.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    /// Every link with an end in the span, in the order of their ids.
    pub links: Vec<Link>,
    pub kernel: Option<Kernel>,
    /// Whether the loads of its masses are up to date.
    pub weighed: bool,
    /// The fastest around any of its links.
    pub rates: Option<Rates>,
}

impl Patch {
    /// The links, to be changed.
    pub fn edit(&mut self) -> &mut Vec<Link> {
        (self.kernel, self.weighed, self.rates) = (None, false, None);
        &mut self.links
    }

    pub fn pack(&mut self, own: Range<usize>, bodies: &Bodies) {
        if self.kernel.is_some() {
            return;
        }
        let pulls = |link: &&Link| link.plain && link.ends[0] != link.ends[1];
        let tie = |link| {
            let &Link { ends: [a, b], .. } = link;
            let ends = if bodies.ids[a as usize] < bodies.ids[b as usize] { [a, b] } else { [b, a] };
            Tie { ends, ids: ends.map(|end| bodies.ids[end as usize]), link }
        };
        let mut ties: Vec<_> = self.links.iter().filter(pulls).map(tie).collect();
        let mut halo: Vec<_> =
            ties.iter().flat_map(|tie| tie.ends).filter(|&end| !own.contains(&(end as usize))).collect();
        halo.sort_unstable();
        halo.dedup();

        let (before, after) = halo.split_at(halo.partition_point(|&index| (index as usize) < own.start));
        let masses = before.iter().copied().chain(own.start as u32..own.end as u32).chain(after.iter().copied());
        let in_order = ties.is_empty() || masses.map(|index| bodies.ids[index as usize]).is_sorted();
        let bands = in_order.then(|| Bands::new(&mut ties, &own)).flatten();
        self.kernel = Some(bands.map_or_else(|| Kernel::Mesh(Mesh::new(&mut ties, own, halo)), Kernel::Bands));
    }

    /// The energy in the plain springs whose low end is among `own`. One with no free end can give it to nothing, and
    /// is left out.
    #[inline(always)]
    pub fn energy<S: Simd>(&self, simd: S, own: Range<usize>, bodies: &Bodies, at: &Phase) -> f64 {
        if let Some(Kernel::Bands(bands)) = &self.kernel {
            return bands.energy(simd, own, bodies, at);
        }
        let ([x, y], ids) = (at.position.each_ref().map(|axis| &**axis), &bodies.ids);
        let mut sums = f64x8::splat(simd, 0.0);
        for links in self.links.chunks(16 * LANES) {
            let [mut squared, mut stiffness, mut rest] = [[0.0; 16 * LANES]; 3];
            for (lane, link) in links.iter().enumerate() {
                let [a, b] = link.ends();
                let counted =
                    (own.contains(&a) && own.contains(&b)) || own.contains(if ids[a] < ids[b] { &a } else { &b });
                if link.plain && a != b && counted && (bodies.is_free(a) || bodies.is_free(b)) {
                    let (dx, dy) = (x[a] - x[b], y[a] - y[b]);
                    (squared[lane], stiffness[lane], rest[lane]) =
                        (dx * dx + dy * dy, link.stiffness, link.rest_length);
                }
            }
            for lanes in (0..links.len()).step_by(LANES).map(|first| first..first + LANES) {
                let length = f64x8::from_slice(simd, &squared[lanes.clone()]).sqrt();
                let stretch = length - f64x8::from_slice(simd, &rest[lanes.clone()]);
                sums += f64x8::from_slice(simd, &stiffness[lanes]) * stretch * stretch;
            }
        }
        0.5 * sums.to_array().iter().sum::<f64>()
    }
}
