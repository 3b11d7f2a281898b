//! The links of one span of masses.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::bands::Bands;
use super::dense_link::{DenseLink, OrientedSpring};
use super::mesh::Mesh;
use crate::array::LANES;
use crate::bodies::{Bodies, Phase};
use crate::rates::Rates;

#[derive(Debug, Clone)]
pub enum Kernel {
    Bands(Bands),
    Mesh(Mesh),
}

/// All but the links is worked out from them, and is `None` from an edit until it is next needed.
#[derive(Debug, Clone, Default)]
pub struct Partition {
    /// Every link with an end in the span, in the order of their ids.
    pub links: Vec<DenseLink>,
    pub kernel: Option<Kernel>,
    /// Whether the loads of its masses are up to date.
    pub loads_current: bool,
    /// The fastest around any of its links.
    pub rates: Option<Rates>,
}

impl Partition {
    /// Forgets all that was worked out from the links.
    pub fn invalidate(&mut self) {
        self.kernel = None;
        self.loads_current = false;
        self.rates = None;
    }

    /// The links, to be changed.
    pub fn edit(&mut self) -> &mut Vec<DenseLink> {
        self.invalidate();
        &mut self.links
    }

    /// Packs the plain springs for the fastest kernel that can take them.
    pub fn pack(&mut self, own: Range<usize>, bodies: &Bodies) {
        if self.kernel.is_some() {
            return;
        }
        let pulls = |link: &&DenseLink| link.plain && link.ends[0] != link.ends[1];
        let orient = |link| {
            let &DenseLink { ends: [a, b], .. } = link;
            let ends = if bodies.ids[a as usize] < bodies.ids[b as usize] { [a, b] } else { [b, a] };
            OrientedSpring { ends, ids: ends.map(|end| bodies.ids[end as usize]), link }
        };
        let mut springs: Vec<_> = self.links.iter().filter(pulls).map(orient).collect();
        let mut halo: Vec<_> =
            springs.iter().flat_map(|spring| spring.ends).filter(|&end| !own.contains(&(end as usize))).collect();
        halo.sort_unstable();
        halo.dedup();

        let (before, after) = halo.split_at(halo.partition_point(|&index| (index as usize) < own.start));
        let masses = before.iter().copied().chain(own.start as u32..own.end as u32).chain(after.iter().copied());
        let in_order = springs.is_empty() || masses.map(|index| bodies.ids[index as usize]).is_sorted();
        let bands = in_order.then(|| Bands::new(&mut springs, &own)).flatten();
        self.kernel = Some(bands.map_or_else(|| Kernel::Mesh(Mesh::new(&mut springs, own, halo)), Kernel::Bands));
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
                    squared[lane] = dx * dx + dy * dy;
                    stiffness[lane] = link.law.stiffness;
                    rest[lane] = link.law.rest_length;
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
