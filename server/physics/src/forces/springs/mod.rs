//! Springs and the other links that exert a force, worked out by vector kernels, and the stiffness bound of all links.
//!
//! The links are kept in partitions: one for each span of masses, with every link that ends in that span. A spring
//! between two spans is in both partitions, and is worked out twice. In return a partition writes to no masses but its
//! own, so threads need no locks, and an edit disturbs only the partitions that it touches.
//!
//! **The order of the sums** is a matter of ids alone, so that no layout, kernel or history of edits can show in the
//! bits. A mass adds up the plain springs towards masses of higher id, highest first. Apart from those it adds up the
//! ones from masses of lower id, lowest first. Their force is the difference. Springs between the same two masses go by
//! id. The *other* links, such as ropes and muscles, are added to the mass's other forces in the order of their own ids.

mod bands;
mod constants;
mod dense_link;
mod kernel;
mod law;
mod link;
mod mesh;
mod mixed;
mod partition;
mod rest_lengths;
mod scratch;
mod sine;
mod sums;

use std::collections::BTreeSet;
use std::ops::Range;

pub use dense_link::DenseLink;
pub use law::{SpringLaw, Strain};
pub use link::Link;
use partition::Partition;
use springroom_protocol::{Id, Scene};

use super::force::{Force, Mode};
use super::muscle::Wave;
use super::uniform::UniformPass;
use crate::bodies::Bodies;
use crate::energy::Flows;
use crate::prefetch::Prefetch;
use crate::rates::Rates;
use crate::step::{AuxiliaryState, Stage, Step, StepEvent};

#[derive(Debug, Clone, Default)]
pub struct Springs {
    partitions: Vec<Partition>,
    /// The masses in each partition but the last.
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
    pub fn links(&self) -> impl Iterator<Item = &DenseLink> {
        let partitions = self.partitions.iter().enumerate();
        partitions.flat_map(move |(index, partition)| {
            let own = self.own(index);
            partition.links.iter().filter(move |link| own.contains(&link.ends()[0]))
        })
    }

    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    /// The indices of a partition's own masses.
    fn own(&self, partition: usize) -> Range<usize> {
        partition * self.span..self.degrees.len().min((partition + 1) * self.span)
    }

    /// The one or two partitions that hold `link`.
    fn partitions_of(&self, link: &DenseLink) -> impl Iterator<Item = usize> + use<> {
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
        self.partitions.resize(masses.div_ceil(self.span), Partition::default());
        self.partitions.iter_mut().skip(first_changed).for_each(Partition::invalidate);
    }

    pub fn add(&mut self, links: impl Iterator<Item = DenseLink>) {
        let mut unsorted = BTreeSet::new();
        for link in links {
            self.count += 1;
            link.ends().into_iter().for_each(|end| self.degrees[end] += 1);
            for index in self.partitions_of(&link) {
                let links = self.partitions[index].edit();
                if links.last().is_some_and(|last| last.id > link.id) {
                    unsorted.insert(index);
                }
                links.push(link);
            }
        }
        unsorted.into_iter().for_each(|index| self.partitions[index].links.sort_by_key(|link| link.id));
    }

    pub fn remove(&mut self, links: impl Iterator<Item = DenseLink>) {
        let mut going = Vec::new();
        for link in links {
            self.count -= 1;
            link.ends().into_iter().for_each(|end| self.degrees[end] -= 1);
            going.extend(self.partitions_of(&link).map(|index| (index, link.id)));
        }
        going.sort_unstable();
        for going in going.chunk_by(|a, b| a.0 == b.0) {
            let mut ids = going.iter().map(|&(_, id)| id).peekable();
            self.partitions[going[0].0].edit().retain(|link| ids.next_if_eq(&link.id).is_none());
        }
    }

    /// Takes a link's new values. Its ends are as they were.
    pub fn update(&mut self, link: DenseLink) {
        for index in self.partitions_of(&link) {
            let links = self.partitions[index].edit();
            let place = links.partition_point(|other| other.id < link.id);
            links[place] = link;
        }
    }

    /// Takes note that the mass at `index` is now heavier, lighter, nailed or freed.
    pub fn mass_changed(&mut self, index: usize) {
        self.partitions[index / self.span].loads_current = false;
    }

    /// Brings [`Self::rates`] up to date, and returns the fastest of them, which bound every mode of the scene.
    pub fn update_rates(&mut self, bodies: &Bodies) -> Rates {
        for index in 0..self.partitions.len() {
            if self.partitions[index].loads_current {
                continue;
            }
            let (own, links) = (self.own(index), std::mem::take(&mut self.partitions[index].links));
            self.loads[own.clone()].fill([0.0; 2]);
            for (link, end) in links.iter().flat_map(|link| link.ends().map(|end| (link, end))) {
                if !own.contains(&end) {
                    self.partitions[end / self.span].rates = None;
                } else if !bodies.anchored[end] {
                    (0..2).for_each(|n| self.loads[end][n] += link.nominal()[n] / bodies.mass[end]);
                }
            }
            let partition = &mut self.partitions[index];
            partition.links = links;
            partition.loads_current = true;
            partition.rates = None;
        }
        for partition in self.partitions.iter_mut().filter(|partition| partition.rates.is_none()) {
            let sums = partition.links.iter().map(|link| sum_of_loads(&self.loads, link));
            partition.rates = Some(Rates::of(sums.fold([0.0; 2], |a, b| [a[0].max(b[0]), a[1].max(b[1])])));
        }
        self.fastest()
    }

    /// What [`Self::update_rates`] last returned.
    pub fn fastest(&self) -> Rates {
        self.partitions.iter().filter_map(|partition| partition.rates).fold(Rates::default(), Rates::max)
    }

    /// Bounds on the modes around `link`.
    ///
    /// With `K` the sum of the stiffnesses at a mass, `ω² ≤ max (Ka/ma + Kb/mb)` over the springs (Gershgorin's
    /// theorem, on the matrix of springs rather than of masses), and likewise for damping. A held mass counts as free,
    /// so that picking one up does not change the step.
    pub fn rates(&self, link: &DenseLink) -> Rates {
        Rates::of(sum_of_loads(&self.loads, link))
    }

    /// Rebuilds the rates and kernels that edits have invalidated.
    pub fn prepare(&mut self, scene: &Scene, bodies: &Bodies, auxiliary: &AuxiliaryState) {
        self.update_rates(bodies);
        for index in 0..self.partitions.len() {
            let own = self.own(index);
            self.partitions[index].pack(own, scene, bodies).follow(Wave::of(scene.settings()), auxiliary);
        }
    }

    /// Whether any link that is not a plain spring exerts a force.
    pub fn has_others(&self) -> bool {
        self.partitions.iter().any(|partition| partition.packed().has_others())
    }

    fn packed(&self, span: &Range<usize>) -> &partition::Packed {
        self.partitions[span.start / self.span].packed()
    }

    /// Adds the force of the links that are not plain to `out`, which covers one span. Returns their forcing.
    pub fn add_others(&self, at: &Stage, span: Range<usize>, out: [&mut [f64]; 2]) -> f64 {
        self.packed(&span).add_others(at, span, out, Prefetch::default())
    }

    /// Works out the plain springs' force on the masses of one span, and has `pass` turn it into their acceleration.
    /// `with_others`, it does [`Self::add_others`] first.
    pub fn accelerate(&self, at: &Stage, span: Range<usize>, pass: UniformPass, with_others: bool) -> f64 {
        self.packed(&span).accelerate(at, span, pass, with_others)
    }

    fn plain(&self) -> impl Iterator<Item = &DenseLink> {
        self.links().filter(|link| link.plain)
    }

    /// Each link that exerts a force and is not plain, once.
    fn others(&self) -> impl Iterator<Item = &Link> {
        let partitions = self.partitions.iter().enumerate();
        partitions.flat_map(|(index, partition)| partition.packed().owned_others(self.own(index)))
    }
}

impl Force for Springs {
    fn mode(&self) -> Mode {
        Mode::Kernel
    }

    fn elastic_energy(&self, at: &Stage) -> f64 {
        let plain: f64 = self.plain().map(|link| link.law.strain(at.state, link.ends()).energy()).sum();
        plain + self.others().map(|link| link.strain(at).energy()).sum::<f64>()
    }

    fn power(&self, at: &Stage) -> Flows {
        let power = |link: &DenseLink| {
            let moves = link.ends().map(|end| at.bodies.is_free(end));
            link.law.strain(at.state, link.ends()).power(moves, 0.0)
        };
        self.plain().map(power).chain(self.others().map(|link| link.power(at))).sum()
    }

    /// The energy in the links that have a free end. This runs every few steps, so it is vectorised.
    fn releasable_energy(&self, at: &Stage) -> f64 {
        at.executor.reduce([], |span, []| self.packed(&span).energy(at, span), |a, b| a + b)
    }

    fn is_energy_source(&self) -> bool {
        self.partitions.iter().any(|partition| partition.packed().is_energy_source)
    }

    fn finish(&self, step: &mut Step) {
        if self.partitions.iter().any(|partition| partition.packed().breakable > 0) {
            let at = step.end();
            let merge = |mut all: Vec<Id>, more| {
                all.extend(more);
                all
            };
            let mut snapped = at.executor.reduce([], |span, []| self.packed(&span).snapped(&at, span), merge);
            snapped.sort_unstable();
            step.events.extend(snapped.into_iter().map(StepEvent::Snapped));
        }
    }
}

fn sum_of_loads(loads: &[[f64; 2]], link: &DenseLink) -> [f64; 2] {
    let [a, b] = link.ends().map(|end| loads[end]);
    [a[0] + b[0], a[1] + b[1]]
}
