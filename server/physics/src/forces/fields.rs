//! Viscosity and XSpringies' four forces. Each is an acceleration as it stands: none is divided by the mass.

use springroom_protocol::Settings;

use crate::bodies::{Bodies, Phase, Vectors};
use crate::world::WallPair;

/// `strength / distance^exponent`.
#[derive(Debug, Clone, Copy)]
struct PowerLaw {
    strength: f64,
    exponent: f64,
}

/// A damped spring between the centre of mass and the centre.
#[derive(Debug, Clone, Copy)]
struct Centring {
    strength: f64,
    damping: f64,
    /// The total of the masses that it moves.
    mass: f64,
    /// Whether it counts as a drive. Where it could run away by itself, that would excuse its own blow-up.
    excused: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Fields {
    viscosity: f64,
    gravity: [f64; 2],
    gravity_drive: f64,
    /// The index of the centre mass.
    centre: Option<usize>,
    centring: Option<Centring>,
    attraction: Option<PowerLaw>,
    repulsion: Option<PowerLaw>,
    walls: [WallPair; 2],
}

impl Fields {
    /// `steady_centring` says that the centre-of-mass force cannot run away by itself.
    pub fn new(settings: &Settings, bodies: &Bodies, steady_centring: bool) -> Self {
        let centre = settings.centre.and_then(|id| bodies.index_of(id));
        let (sin, cos) = libm::sincos(settings.gravity_direction.to_radians());
        let gravity = if settings.gravity { settings.gravity_strength } else { 0.0 };
        let free_mass = |but| bodies.free().filter(|&i| Some(i) != but).map(|i| bodies.mass[i]).sum::<f64>();
        let centring = settings.centring.then(|| Centring {
            strength: settings.centring_strength,
            damping: settings.centring_damping,
            mass: free_mass(centre),
            excused: steady_centring,
        });
        let law = |on: bool, strength, exponent| on.then_some(PowerLaw { strength, exponent });
        Self {
            viscosity: settings.viscosity,
            gravity: [gravity * sin, -gravity * cos],
            gravity_drive: gravity.abs() * (0.5 * free_mass(None)).sqrt(),
            centre,
            centring: centring.filter(|centring| centring.mass > 0.0),
            attraction: law(settings.attraction, settings.attraction_strength, settings.attraction_exponent),
            repulsion: law(settings.repulsion, settings.repulsion_strength, settings.repulsion_exponent),
            walls: WallPair::of(settings),
        }
    }

    /// Turns the forces in `out` into accelerations, and adds the fields'. Returns their drive.
    pub fn accelerate(&self, bodies: &Bodies, at: &Phase, out: &mut Vectors) -> f64 {
        for ((out, velocity), gravity) in out.iter_mut().zip(&at.velocity).zip(self.gravity) {
            for ((out, velocity), &inverse_mass) in out.iter_mut().zip(velocity).zip(&bodies.inverse_mass) {
                let acceleration = *out * inverse_mass + (gravity - self.viscosity * velocity);
                *out = if inverse_mass == 0.0 { 0.0 } else { acceleration };
            }
        }

        let centre: [f64; 2] =
            [0, 1].map(|axis| self.centre.map_or(self.walls[axis].size / 2.0, |index| at.position[axis][index]));
        let mut drive = self.gravity_drive;
        if let Some(centring) = self.centring {
            let others = bodies.free().filter(|&index| Some(index) != self.centre);
            let pull = [0, 1].map(|axis| {
                let mean = |of: &[f64]| others.clone().map(|i| bodies.mass[i] * of[i]).sum::<f64>() / centring.mass;
                let (offset, velocity) = (mean(&at.position[axis]) - centre[axis], mean(&at.velocity[axis]));
                -(centring.strength * offset + centring.damping * velocity) / centring.mass
            });
            let own_drive = add(others, bodies, out, |_| pull);
            drive += if centring.excused { own_drive } else { 0.0 };
        }
        if let Some(law) = self.attraction {
            let offset = |index: usize| [0, 1].map(|axis| centre[axis] - at.position[axis][index]);
            drive += add(bodies.free(), bodies, out, |index| attract(law, offset(index), bodies.radius[index]));
        }
        if let Some(law) = self.repulsion {
            let push =
                |i: usize| [0, 1].map(|axis| repel(law, self.walls[axis], at.position[axis][i], bodies.radius[i]));
            drive += add(bodies.free(), bodies, out, push);
        }
        drive
    }
}

/// Adds one field's acceleration to the masses at `indices`, and returns its drive.
fn add(
    indices: impl Iterator<Item = usize>,
    bodies: &Bodies,
    out: &mut Vectors,
    field: impl Fn(usize) -> [f64; 2],
) -> f64 {
    let mut squares = 0.0;
    for index in indices {
        let [ax, ay] = field(index);
        out[0][index] += ax;
        out[1][index] += ay;
        squares += bodies.mass[index] * (ax * ax + ay * ay);
    }
    (0.5 * squares).sqrt()
}

/// Within `radius + 1` of the centre the pull fades to nothing, rather than growing without bound.
fn attract(law: PowerLaw, [dx, dy]: [f64; 2], radius: f64) -> [f64; 2] {
    let (distance, core) = ((dx * dx + dy * dy).sqrt(), radius + 1.0);
    let (fade, distance) = if distance < core { (distance / core, core) } else { (1.0, distance) };
    let per_length = law.strength * fade / libm::pow(distance, law.exponent + 1.0);
    [per_length * dx, per_length * dy]
}

fn repel(law: PowerLaw, walls: WallPair, position: f64, radius: f64) -> f64 {
    let push = |on, gap: f64| if on && gap >= 0.0 { law.strength / libm::pow(gap.max(1.0), law.exponent) } else { 0.0 };
    push(walls.low, position - radius) - push(walls.high, walls.size - radius - position)
}
