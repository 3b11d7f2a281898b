//! The centre-of-mass force: a damped spring between the centre of mass and the centre. Every mass gets the same
//! acceleration, so nothing bends.

use springroom_protocol::{Scene, Settings};

use super::field::{Centre, add_field};
use super::force::{Force, Mode};
use crate::bodies::{Bodies, Motion, Vectors};
use crate::energy::Flows;
use crate::rates::Rates;
use crate::step::{Build, BuildContext, Stage};
use crate::vec2::Vec2;

#[derive(Debug)]
pub struct Centring {
    centre: Centre,
    strength: f64,
    damping: f64,
    /// The total of the masses that it moves.
    mass: f64,
    /// Whether it cannot run away by itself. If it can, it reports no forcing, which would hide its own blow-up.
    is_stable: bool,
}

/// The masses that it moves: the free ones, but for the centre.
fn moved(bodies: &Bodies, centre: Centre) -> impl Iterator<Item = usize> {
    bodies.free().filter(move |&index| centre != Centre::Mass(index))
}

impl Build for Centring {
    fn build(context: &BuildContext) -> Option<Self> {
        let (settings, bodies) = (context.settings(), context.bodies);
        if !settings.centring {
            return None;
        }
        let centre = Centre::of(context);
        let mass = moved(bodies, centre).map(|index| bodies.mass[index]).sum();
        let fits_step =
            context.step * Self::stiffness_bound(context.scene, bodies).fastest() <= context.stability_limit;
        (mass > 0.0).then_some(Self {
            centre,
            strength: settings.centring_strength,
            damping: settings.centring_damping,
            mass,
            is_stable: fits_step && !Self::is_negative(settings),
        })
    }
}

impl Centring {
    /// Whether it is on with a strength or damping below zero, and so adds energy without end.
    pub fn is_negative(settings: &Settings) -> bool {
        settings.centring && settings.centring_strength.min(settings.centring_damping) < 0.0
    }

    /// The centre of mass's offset from the centre, and its own velocity.
    fn centre_of_mass(&self, at: &Stage) -> Motion {
        let (mut moment, mut momentum) = (Vec2::ZERO, Vec2::ZERO);
        for index in moved(at.bodies, self.centre) {
            moment = moment + at.state.position_of(index) * at.bodies.mass[index];
            momentum = momentum + at.state.velocity_of(index) * at.bodies.mass[index];
        }
        Motion { position: moment / self.mass - self.centre.position(at.state), velocity: momentum / self.mass }
    }
}

impl Force for Centring {
    fn mode(&self) -> Mode {
        Mode::Acceleration
    }

    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        let Motion { position: offset, velocity } = self.centre_of_mass(at);
        let pull = -(offset * self.strength + velocity * self.damping) / self.mass;
        let forcing = add_field(at, out, |index| if self.centre == Centre::Mass(index) { Vec2::ZERO } else { pull });
        if self.is_stable { forcing } else { 0.0 }
    }

    fn field_energy(&self, at: &Stage) -> f64 {
        0.5 * self.strength * self.centre_of_mass(at).position.length_squared()
    }

    fn power(&self, at: &Stage) -> Flows {
        let Motion { position: offset, velocity } = self.centre_of_mass(at);
        Flows {
            dissipated: self.damping * velocity.length_squared(),
            drivers: -self.strength * offset.dot(self.centre.velocity(at.state)),
            hands: 0.0,
        }
    }

    fn stiffness_bound(scene: &Scene, bodies: &Bodies) -> Rates {
        let settings = scene.settings();
        let moved = bodies.unanchored().filter(|&index| Some(bodies.ids[index]) != settings.centre);
        let mass: f64 = if settings.centring { moved.map(|index| bodies.mass[index]).sum() } else { 0.0 };
        if mass == 0.0 {
            return Rates::default();
        }
        Rates::of([settings.centring_strength.abs() / mass, settings.centring_damping.abs() / mass])
    }
}
