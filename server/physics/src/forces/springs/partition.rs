//! The links of one span of masses, and the choice of kernels for them.

use std::ops::Range;

use springroom_protocol::{Id, Scene};

use super::bands::Bands;
use super::dense_link::{DenseLink, OrientedSpring, halo};
use super::kernel::Kernel;
use super::link::Link;
use super::mesh::Mesh;
use super::mixed::Mixed;
use crate::array::LANES;
use crate::bodies::Bodies;
use crate::forces::muscle::Wave;
use crate::forces::uniform::UniformPass;
use crate::prefetch::Prefetch;
use crate::rates::Rates;
use crate::step::{AuxiliaryState, Stage};

/// If fewer than one link in this many is not plain, it is quicker to take those one by one.
const FEW_OTHERS: usize = 32;
/// The same for looking at the links that can break.
const FEW_BREAKABLE: usize = 6;

/// All but the links is worked out from them, and is `None` from an edit until it is next needed.
#[derive(Debug, Clone, Default)]
pub struct Partition {
    /// Every link with an end in the span, in the order of their ids.
    pub links: Vec<DenseLink>,
    packed: Option<Packed>,
    /// Whether the loads of its masses are up to date.
    pub loads_current: bool,
    /// The fastest around any of its links.
    pub rates: Option<Rates>,
}

impl Partition {
    /// Forgets all that was worked out from the links.
    pub fn invalidate(&mut self) {
        self.packed = None;
        self.loads_current = false;
        self.rates = None;
    }

    /// The links, to be changed.
    pub fn edit(&mut self) -> &mut Vec<DenseLink> {
        self.invalidate();
        &mut self.links
    }

    pub fn pack(&mut self, own: Range<usize>, scene: &Scene, bodies: &Bodies) -> &mut Packed {
        self.packed.get_or_insert_with(|| Packed::new(&self.links, own, scene, bodies))
    }

    pub fn packed(&self) -> &Packed {
        self.packed.as_ref().expect("a step follows `prepare`")
    }
}

/// What works out the links that exert a force and are not plain.
#[derive(Debug, Clone)]
enum Others {
    None,
    /// The plain springs' kernel has them too.
    Mixed,
    Apart(Box<Kernel>),
    OneByOne,
}

/// A partition's links, packed for the fastest kernels that can take them.
#[derive(Debug, Clone)]
pub struct Packed {
    /// It has the plain springs.
    kernel: Kernel,
    others: Others,
    /// Those of the links that have parts, in the order of their ids.
    with_parts: Vec<Link>,
    /// The scene's wave, as those have it.
    wave: Wave,
    pub breakable: usize,
    /// Whether the kernels first look if any link is near to breaking.
    screens_breaks: bool,
    pub is_energy_source: bool,
}

impl Packed {
    fn new(links: &[DenseLink], own: Range<usize>, scene: &Scene, bodies: &Bodies) -> Self {
        let wave = Wave::of(scene.settings());
        let link = |link: &DenseLink| Link::new(scene.spring(link.id).expect("it follows the scene"), bodies, wave);
        let with_parts: Vec<_> = links.iter().filter(|link| link.has_parts).map(link).collect();
        let (kernel, others) = choose_kernels(links, &with_parts, own, bodies);
        let breakable = || with_parts.iter().filter(|link| link.breaks_at.is_some());
        let are_in_kernels = !matches!(others, Others::OneByOne) || breakable().all(|link| link.is_plain);
        Self {
            kernel,
            others,
            wave,
            breakable: breakable().count(),
            screens_breaks: are_in_kernels && breakable().count() * FEW_BREAKABLE >= links.len(),
            is_energy_source: with_parts.iter().any(Link::is_energy_source),
            with_parts,
        }
    }

    /// Takes over the scene's wave and a new auxiliary state, after an edit.
    pub fn follow(&mut self, wave: Wave, auxiliary: &AuxiliaryState) {
        if std::mem::replace(&mut self.wave, wave) != wave {
            self.with_parts.iter_mut().for_each(|link| link.muscle.follow(wave));
        }
        self.kernel.table_mut().follow(wave, auxiliary);
        if let Others::Apart(kernel) = &mut self.others {
            kernel.table_mut().follow(wave, auxiliary);
        }
    }

    pub fn has_others(&self) -> bool {
        !matches!(self.others, Others::None)
    }

    fn each_other(&self) -> impl Iterator<Item = &Link> {
        self.with_parts.iter().filter(|link| !link.is_plain)
    }

    /// Those whose end `a` is among `own`.
    pub fn owned_others(&self, own: Range<usize>) -> impl Iterator<Item = &Link> {
        self.each_other().filter(move |link| own.contains(&link.ends[0]))
    }

    /// See `Springs::add_others`.
    pub fn add_others(&self, at: &Stage, own: Range<usize>, mut out: [&mut [f64]; 2], prefetch: Prefetch) -> f64 {
        match &self.others {
            Others::None => {}
            Others::Mixed => self.kernel.add_others(at, out, prefetch),
            Others::Apart(kernel) => kernel.add_others(at, out, prefetch),
            Others::OneByOne => return self.each_other().map(|link| link.apply(at, &own, &mut out)).sum(),
        }
        0.0
    }

    /// See `Springs::accelerate`.
    pub fn accelerate(&self, at: &Stage, own: Range<usize>, mut pass: UniformPass, with_others: bool) -> f64 {
        let mut forcing = 0.0;
        if with_others && matches!(self.others, Others::Apart(_) | Others::OneByOne) {
            let prefetch = pass.prefetch();
            forcing = self.add_others(at, own, pass.other_forces(), prefetch);
        }
        self.kernel.accelerate(at, pass, with_others);
        forcing
    }

    /// See [`Kernel::energy`].
    pub fn energy(&self, at: &Stage, own: Range<usize>) -> f64 {
        let has_free_end = |link: &&Link| link.ends.iter().any(|&end| at.bodies.is_free(end));
        let others = match &self.others {
            Others::None | Others::Mixed => 0.0,
            Others::Apart(kernel) => kernel.energy(at),
            Others::OneByOne => self.owned_others(own).filter(has_free_end).map(|link| link.strain(at).energy()).sum(),
        };
        self.kernel.energy(at) + others
    }

    /// The links that it owns and that are past their strength.
    pub fn snapped(&self, at: &Stage, own: Range<usize>) -> Vec<Id> {
        let may_break = || self.kernel.may_break(at) || matches!(&self.others, Others::Apart(it) if it.may_break(at));
        if self.breakable == 0 || (self.screens_breaks && !may_break()) {
            return Vec::new();
        }
        let snapped = self.with_parts.iter().filter(|link| own.contains(&link.ends[0]) && link.breaks(at));
        snapped.map(|link| link.id).collect()
    }
}

fn choose_kernels(links: &[DenseLink], with_parts: &[Link], own: Range<usize>, bodies: &Bodies) -> (Kernel, Others) {
    let (mut springs, mut others, mut parts) = (Vec::with_capacity(links.len()), Vec::new(), with_parts.iter());
    for link in links {
        let ([a, b], parts) = (link.ends, link.has_parts.then(|| parts.next()).flatten());
        let ends = if bodies.ids[a as usize] < bodies.ids[b as usize] { [a, b] } else { [b, a] };
        let (ids, is_owned) = (ends.map(|end| bodies.ids[end as usize]), own.contains(&(a as usize)));
        if a != b && (link.plain || link.has_parts) {
            let list = if link.plain { &mut springs } else { &mut others };
            list.push(OrientedSpring { ends, ids, link, parts, is_owned });
        }
    }

    let are_few = others.len() < LANES / 2 || others.len() * FEW_OTHERS < links.len();
    let are_vectorised = !are_few && !with_parts.iter().any(Link::seeks);
    if are_vectorised {
        let mut all = [&springs[..], &others].concat();
        if let Some(mixed) = are_in_order(&all, &own, bodies).then(|| Mixed::new(&mut all, &own)).flatten() {
            return (Kernel::Mixed(mixed), Others::Mixed);
        }
    }
    let others = match with_parts.iter().any(|link| !link.is_plain) {
        true if are_vectorised => Others::Apart(Kernel::Mesh(Mesh::new(&mut others, own.clone())).into()),
        true => Others::OneByOne,
        false => Others::None,
    };
    let bands = are_in_order(&springs, &own, bodies).then(|| Bands::new(&mut springs, &own, &mut |_, _| ())).flatten();
    (bands.map_or_else(|| Kernel::Mesh(Mesh::new(&mut springs, own)), Kernel::Bands), others)
}

/// Whether the masses `own`, and those that `springs` join them to, are in the order of their ids.
fn are_in_order(springs: &[OrientedSpring], own: &Range<usize>, bodies: &Bodies) -> bool {
    let halo = halo(springs, own);
    let (before, after) = halo.split_at(halo.partition_point(|&index| (index as usize) < own.start));
    let masses = before.iter().copied().chain(own.start as u32..own.end as u32).chain(after.iter().copied());
    springs.is_empty() || masses.map(|index| bodies.ids[index as usize]).is_sorted()
}
