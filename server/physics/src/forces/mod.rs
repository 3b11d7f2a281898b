//! Forces turn positions and velocities into accelerations. They know nothing of solvers.

mod fields;
mod springs;
mod tethers;

use std::sync::Arc;

pub use fields::Fields;
pub use springs::{Link, Springs, force as spring_force};
pub use tethers::Tether;

use crate::bodies::Vectors;
use crate::machine::Crew;
use crate::parts::{Part, Stage};

/// Every force in a scene.
#[derive(Debug, Clone, Default)]
pub struct Forces {
    pub crew: Crew,
    pub springs: Springs,
    pub fields: Fields,
    /// Each with the index of its mass.
    pub tethers: Vec<(usize, Tether)>,
    pub parts: Vec<Arc<dyn Part>>,
}

impl Forces {
    /// Writes each mass's acceleration at `stage` to `out`.
    ///
    /// Returns the *drive* of the forces from outside, the sum of `sqrt(Σ m a² / 2)` over them. By Cauchy-Schwarz
    /// their power `Σ m a·v` is at most `2 sqrt(E) drive`, so `sqrt(E)`, where `E` is kinetic plus elastic energy, can
    /// honestly grow no faster than the drive.
    pub fn accelerate(&self, stage: &Stage, out: &mut Vectors) -> f64 {
        let (bodies, at) = (stage.bodies, stage.state);
        let pushed = !(self.tethers.is_empty() && self.parts.is_empty());
        if pushed {
            out.iter_mut().for_each(|axis| axis.fill(0.0));
        }
        let hands: f64 = self.tethers.iter().map(|(index, tether)| tether.add_force(*index, bodies, at, out)).sum();
        let parts: f64 = self.parts.iter().map(|part| part.add_forces(stage, out)).sum();
        self.crew.each(out.each_mut().map(|axis| &mut **axis), |span, out| {
            self.springs.accelerate(&self.crew, at, span.clone(), self.fields.uniform(bodies, at, span, out, pushed));
        });
        let fields = self.fields.add_others(&self.crew, bodies, at, out);
        self.parts.iter().for_each(|part| part.accelerate(stage, out));
        hands + parts + fields
    }
}
