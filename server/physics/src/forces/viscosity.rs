//! Viscosity: the acceleration `-viscosity v`, whatever the mass.

use springroom_protocol::Scene;

use super::force::{Force, Mode};
use super::uniform::UniformField;
use crate::bodies::Bodies;
use crate::energy::Flows;
use crate::rates::Rates;
use crate::step::{Build, BuildContext, Stage};

#[derive(Debug)]
pub struct Viscosity(f64);

impl Build for Viscosity {
    /// It is built even when it is zero, since a uniform field costs a step nothing.
    fn build(context: &BuildContext) -> Option<Self> {
        Some(Self(context.settings().viscosity))
    }
}

impl Force for Viscosity {
    fn mode(&self) -> Mode {
        Mode::Uniform(UniformField { decay: self.0, ..UniformField::default() })
    }

    fn power(&self, at: &Stage) -> Flows {
        let loss = |index: usize| self.0 * at.bodies.mass[index] * at.state.velocity_of(index).length_squared();
        Flows { dissipated: at.bodies.free().map(loss).sum(), ..Flows::default() }
    }

    fn stiffness_bound(scene: &Scene, _: &Bodies) -> Rates {
        Rates { frequency: 0.0, decay: scene.settings().viscosity }
    }
}
