//! Damped springs, kept in patches: one for each span of masses, with every link that ends in it.
//!
//! A spring between two spans is in both patches, and is worked out twice. In return a patch writes to no masses but
//! its own, so threads need no locks, and an edit disturbs only the patches that it touches.
//!
//! **The order of the sums** is a matter of ids alone, so that no layout, kernel or history of edits can show in the
//! bits. A mass adds up the forces towards masses of higher id, highest first. Apart from those it adds up the forces
//! from masses of lower id, lowest first. Its force is the difference. Springs between the same two masses go by id.

mod bands;
mod law;
mod link;
mod mesh;
mod patch;
mod scratch;

use std::collections::BTreeSet;
use std::ops::Range;

pub use law::force;
pub use link::Link;
use patch::{Kernel, Patch, Tie};
use scratch::Scratch;

use super::fields::Uniform;
use crate::bodies::{Bodies, Phase};
use crate::machine::{Crew, vectorised};
use crate::stability::Rates;

#[derive(Debug, Clone, Default)]
pub struct Springs {
    patches: Vec<Patch>,
    /// The masses in each patch but the last.
    span: usize,
    count: usize,
    /// For each mass, the number of links that end on it.
    degrees: Vec<u32>,
    /// For each mass, the sum of its links' stiffness over its mass, and likewise their damping.
    loads: Vec<[f64; 2]>,
}

impl Springs {
    pub fn new(span: usize) -> Self {
        Self { span, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Every link once, in no particular order.
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        let patches = self.patches.iter().enumerate();
        patches
            .flat_map(move |(index, patch)| patch.links.iter().filter(move |link| link.ends()[0] / self.span == index))
    }

    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    fn own(&self, patch: usize) -> Range<usize> {
        patch * self.span..self.degrees.len().min((patch + 1) * self.span)
    }

    /// The one or two patches that hold `link`.
    fn homes(&self, link: &Link) -> impl Iterator<Item = usize> + use<> {
        let [a, b] = link.ends().map(|end| end / self.span);
        std::iter::once(a).chain((a != b).then_some(b))
    }

    /// Follows a change in the number of masses. Those that go have no links left.
    pub fn resize(&mut self, masses: usize) {
        if masses == self.degrees.len() {
            return;
        }
        let first_changed = masses.min(self.degrees.len()) / self.span;
        self.degrees.resize(masses, 0);
        self.loads.resize(masses, [0.0; 2]);
        self.patches.resize(masses.div_ceil(self.span), Patch::default());
        self.patches.iter_mut().skip(first_changed).for_each(|patch| _ = patch.edit());
    }

    pub fn add(&mut self, links: impl Iterator<Item = Link>) {
        let mut unsorted = BTreeSet::new();
        for link in links {
            self.count += 1;
            link.ends().into_iter().for_each(|end| self.degrees[end] += 1);
            for home in self.homes(&link) {
                let links = self.patches[home].edit();
                if links.last().is_some_and(|last| last.id > link.id) {
                    unsorted.insert(home);
                }
                links.push(link);
            }
        }
        unsorted.into_iter().for_each(|home| self.patches[home].links.sort_by_key(|link| link.id));
    }

    pub fn remove(&mut self, links: impl Iterator<Item = Link>) {
        let mut going = Vec::new();
        for link in links {
            self.count -= 1;
            link.ends().into_iter().for_each(|end| self.degrees[end] -= 1);
            going.extend(self.homes(&link).map(|home| (home, link.id)));
        }
        going.sort_unstable();
        for going in going.chunk_by(|a, b| a.0 == b.0) {
            let mut ids = going.iter().map(|&(_, id)| id).peekable();
            self.patches[going[0].0].edit().retain(|link| ids.next_if_eq(&link.id).is_none());
        }
    }

    /// Takes a link's new values. Its ends are as they were.
    pub fn update(&mut self, link: Link) {
        for home in self.homes(&link) {
            let links = self.patches[home].edit();
            let place = links.partition_point(|other| other.id < link.id);
            links[place] = link;
        }
    }

    /// Takes note that the mass at `index` is now heavier, lighter, nailed or freed.
    pub fn reweigh(&mut self, index: usize) {
        self.patches[index / self.span].weighed = false;
    }

    /// Brings [`Self::rates`] up to date, and returns the fastest of them, which bound every mode of the scene.
    pub fn weigh(&mut self, bodies: &Bodies) -> Rates {
        for index in 0..self.patches.len() {
            if std::mem::replace(&mut self.patches[index].weighed, true) {
                continue;
            }
            let (own, links) = (self.own(index), std::mem::take(&mut self.patches[index].links));
            self.loads[own.clone()].fill([0.0; 2]);
            for (link, end) in links.iter().flat_map(|link| link.ends().map(|end| (link, end))) {
                if !own.contains(&end) {
                    self.patches[end / self.span].rates = None;
                } else if !bodies.nailed[end] {
                    (0..2).for_each(|n| self.loads[end][n] += link.nominal()[n] / bodies.mass[end]);
                }
            }
            (self.patches[index].links, self.patches[index].rates) = (links, None);
        }
        for patch in self.patches.iter_mut().filter(|patch| patch.rates.is_none()) {
            let sums = patch.links.iter().map(|link| sum_of_loads(&self.loads, link));
            patch.rates = Some(Rates::of(sums.fold([0.0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])])));
        }
        self.fastest()
    }

    /// What [`Self::weigh`] last returned.
    pub fn fastest(&self) -> Rates {
        self.patches.iter().filter_map(|patch| patch.rates).fold(Rates::default(), Rates::max)
    }

    /// Bounds on the modes around `link`.
    ///
    /// With `K` the sum of the stiffnesses at a mass, `ω² ≤ max (Ka/ma + Kb/mb)` over the springs (Gershgorin's
    /// theorem, on the matrix of springs rather than of masses), and likewise for damping. A held mass counts as free,
    /// so that picking one up does not change the step.
    pub fn rates(&self, link: &Link) -> Rates {
        Rates::of(sum_of_loads(&self.loads, link))
    }

    /// Works out again what edits have outdated.
    pub fn prepare(&mut self, bodies: &Bodies) {
        self.weigh(bodies);
        for index in 0..self.patches.len() {
            let own = self.own(index);
            self.patches[index].pack(own, bodies);
        }
    }

    /// Works out the springs' force on the masses of one span, and has `uniform` turn it into their acceleration.
    pub fn accelerate(&self, crew: &Crew, at: &Phase, span: Range<usize>, uniform: Uniform) {
        let kernel = self.patches[span.start / self.span].kernel.as_ref().expect("a step follows `prepare`");
        Scratch::with(|scratch| match kernel {
            Kernel::Bands(bands) => {
                vectorised!(crew.instructions(), simd => uniform.apply(bands.forces(simd, at, span.len(), scratch)))
            }
            Kernel::Mesh(mesh) => {
                vectorised!(crew.instructions(), simd => uniform.apply(mesh.forces(simd, at, scratch)))
            }
        });
    }

    /// The energy in the plain springs that have a free end.
    pub fn energy(&self, crew: &Crew, bodies: &Bodies, at: &Phase) -> f64 {
        let energy = |span: Range<usize>, []: [&mut [f64]; 0]| {
            let patch = &self.patches[span.start / self.span];
            vectorised!(crew.instructions(), simd => patch.energy(simd, span, bodies, at))
        };
        crew.reduce([], energy, |a, b| a + b)
    }
}

fn sum_of_loads(loads: &[[f64; 2]], link: &Link) -> [f64; 2] {
    let [a, b] = link.ends().map(|end| loads[end]);
    [a[0] + b[0], a[1] + b[1]]
}
