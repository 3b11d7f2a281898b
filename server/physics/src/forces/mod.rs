//! Forces turn positions and velocities into accelerations. They know nothing of solvers, constraints or contacts.
//!
//! Each is one file here that implements [`Force`] and [`Build`], and one line in [`FORCES`]. Links are the
//! exception: there can be very many, so [`Springs`] follows edits in place and is not built again after each.

mod attraction;
mod centring;
mod drag;
mod field;
mod force;
mod gas;
mod gravity;
mod hinges;
mod load;
mod muscle;
mod push;
mod repulsion;
mod soft_walls;
mod speed_limit;
mod springs;
mod tethers;
mod uniform;
mod viscosity;

use std::ops::Range;
use std::sync::Arc;

pub use attraction::Attraction;
pub use centring::Centring;
pub use force::{Force, Mode};
pub use gas::{Balloon, signed_area};
pub use gravity::gravity;
pub use hinges::{HingeAngle, TorsionSpring};
pub use muscle::{Muscle, Wave};
pub use repulsion::Repulsion;
use springroom_protocol::Scene;
pub use springs::{DenseLink, Link, SpringLaw, Springs, Strain};
use uniform::{UniformField, UniformPass};

use crate::bodies::{Bodies, Vectors};
use crate::prefetch::Address;
use crate::rates::Rates;
use crate::step::{Build, BuildContext, Fused, Stage, Step};

/// Forces are summed in this order, which is part of the result's bits. Add new ones at the end.
pub const FORCES: &[Registration] = &[
    register::<tethers::Tethers>(),
    register::<load::Loads>(),
    register::<gravity::Gravity>(),
    register::<centring::Centring>(),
    register::<viscosity::Viscosity>(),
    register::<attraction::Attraction>(),
    register::<repulsion::Repulsion>(),
    register::<soft_walls::SoftWalls>(),
    register::<speed_limit::SpeedLimit>(),
    register::<drag::Drag>(),
    register::<hinges::Hinges>(),
    register::<gas::Gas>(),
    register::<push::Pushes>(),
];

/// The functions of a force that take no `self`.
pub struct Registration {
    pub build: fn(&BuildContext) -> Option<Arc<dyn Force>>,
    pub stiffness_bound: fn(&Scene, &Bodies) -> Rates,
    #[cfg(test)]
    pub name: fn() -> &'static str,
}

const fn register<F: Force + Build + 'static>() -> Registration {
    Registration {
        build: |context| Some(Arc::new(F::build(context)?)),
        stiffness_bound: F::stiffness_bound,
        #[cfg(test)]
        name: std::any::type_name::<F>,
    }
}

/// Every force in a scene.
#[derive(Debug, Clone, Default)]
pub struct Forces {
    pub springs: Springs,
    /// The registered forces that the scene uses.
    registered: Vec<Arc<dyn Force>>,
    by_mode: ByMode,
}

/// The same forces, sorted once so that an evaluation visits only those with work to do.
#[derive(Debug, Clone, Default)]
struct ByMode {
    before_links: Vec<Arc<dyn Force>>,
    forces: Vec<Arc<dyn Force>>,
    accelerations: Vec<Arc<dyn Force>>,
    drags: Vec<Arc<dyn Force>>,
    uniform: UniformField,
}

impl ByMode {
    fn has_forces(&self) -> bool {
        !(self.before_links.is_empty() && self.forces.is_empty())
    }
}

impl Forces {
    /// Builds those of `registry` that the scene uses, in place of the present ones.
    pub fn build<'a>(&mut self, registry: impl IntoIterator<Item = &'a Registration>, context: &BuildContext) {
        self.registered = registry.into_iter().filter_map(|force| (force.build)(context)).collect();
        self.sort_by_mode();
    }

    /// Takes over the hinges' windings, which are all that has changed in `scene`.
    pub fn follow_windings(&mut self, scene: &Scene) {
        for force in &mut self.registered {
            if let Some(wound) = force.with_windings_of(scene) {
                *force = wound;
            }
        }
        self.sort_by_mode();
    }

    fn sort_by_mode(&mut self) {
        self.by_mode = ByMode::default();
        for force in &self.registered {
            match force.mode() {
                Mode::ForceBeforeLinks => self.by_mode.before_links.push(force.clone()),
                Mode::Force => self.by_mode.forces.push(force.clone()),
                Mode::Acceleration => self.by_mode.accelerations.push(force.clone()),
                Mode::Drag => self.by_mode.drags.push(force.clone()),
                Mode::Uniform(field) => self.by_mode.uniform.add(field),
                Mode::Kernel => {}
            }
        }
    }

    /// The links, and then the others.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Force> {
        std::iter::once(&self.springs as &dyn Force).chain(self.registered.iter().map(|force| &**force))
    }

    /// Writes each mass's acceleration under all the forces but drag to `out`. That of a mass which is not free is
    /// zero. Returns the sum of the forces' [forcing](force::forcing).
    pub fn accelerate(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let forcing = self.apply_forces(at, out);
        let accelerate = |span, out: [&mut [f64]; 2]| self.accelerate_span(at, span, out, &[]);
        let forcing = forcing + at.executor.reduce(out.each_mut().map(|axis| &mut **axis), accelerate, |a, b| a + b);
        self.by_mode.accelerations.iter().fold(forcing, |forcing, force| forcing + force.apply(at, out))
    }

    /// Whether a span's accelerations are complete once its springs are done.
    pub fn can_fuse(&self) -> bool {
        self.by_mode.accelerations.is_empty()
    }

    /// As [`Self::accelerate`], and does `fused` for each span. It must be that [`Self::can_fuse`].
    pub fn accelerate_fused(&self, at: &Stage, out: &mut Vectors, fused: Fused) -> f64 {
        let (forcing, touches) = (self.apply_forces(at, out), fused.touches);
        forcing + fused.run(at.executor, out, &|span, out| self.accelerate_span(at, span, out, touches))
    }

    /// Sums the forces that come before the plain springs in `out`, if it [`ByMode::has_forces`].
    fn apply_forces(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let ByMode { before_links, forces, uniform, .. } = &self.by_mode;
        let mut forcing = uniform.forcing;
        if self.by_mode.has_forces() {
            out.iter_mut().for_each(|axis| axis.fill(0.0));
        }
        for force in before_links {
            forcing += force.apply(at, out);
        }
        // Links that are not plain are summed before `forces`. If there are none, those links wait for the plain springs.
        if !forces.is_empty() && self.springs.has_others() {
            let add = |span, out: [&mut [f64]; 2]| self.springs.add_others(at, span, out);
            forcing += at.executor.reduce(out.each_mut().map(|axis| &mut **axis), add, |a, b| a + b);
        }
        for force in forces {
            forcing += force.apply(at, out);
        }
        forcing
    }

    /// Adds the links, and turns a span's forces into accelerations. The arrays `needed_next` are fetched meanwhile.
    fn accelerate_span(&self, at: &Stage, span: Range<usize>, out: [&mut [f64]; 2], needed_next: &[Address]) -> f64 {
        let inverse_mass = &at.bodies.inverse_mass[span.clone()];
        let velocity = [&at.state.velocity[0][span.clone()], &at.state.velocity[1][span.clone()]];
        let mut list;
        let mut upcoming = &[][..];
        // A scene of one span stays in the cache.
        if at.executor.len > at.executor.span {
            let next_span = at.state.arrays().map(|array| Address::of(&array[span.end..]));
            let addresses = [inverse_mass, out[0], out[1]].map(Address::of).into_iter();
            let addresses = addresses.chain(needed_next.iter().map(|array| array.plus::<f64>(span.start)));
            let addresses = addresses.chain(next_span.into_iter().filter(|_| span.end < at.executor.len));
            list = [Address::default(); 20];
            let count = list.iter_mut().zip(addresses).map(|(place, address)| *place = address).count();
            upcoming = &list[..count];
        }
        let (field, out_has_forces) = (&self.by_mode.uniform, self.by_mode.has_forces());
        let pass = UniformPass { field, inverse_mass, velocity, out, out_has_forces, upcoming };
        self.springs.accelerate(at, span, pass, self.by_mode.forces.is_empty())
    }

    pub fn couples_loose_masses(&self) -> bool {
        self.iter().any(Force::couples_masses)
    }

    pub fn has_drag(&self) -> bool {
        !self.by_mode.drags.is_empty()
    }

    /// Takes away the velocity that drag takes in the time `h`.
    pub fn apply_drag(&self, velocity: &mut Vectors, h: f64) {
        for force in &self.by_mode.drags {
            force.apply_drag(velocity, h);
        }
    }

    /// See [`Force::finish`].
    pub fn finish(&self, step: &mut Step) {
        for force in self.iter() {
            force.finish(step);
        }
    }
}
