//! Viscosity and XSpringies' four forces. Each is an acceleration as it stands: none is divided by the mass.

use std::ops::Range;

use springroom_protocol::Settings;

use crate::bodies::{Bodies, Phase, Vectors};
use crate::machine::Crew;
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

    /// Gravity and viscosity for the masses in `span`. If they are `pushed`, `out` holds forces on them already.
    #[inline]
    pub fn uniform<'a>(
        &self,
        bodies: &'a Bodies,
        at: &'a Phase,
        span: Range<usize>,
        out: [&'a mut [f64]; 2],
        pushed: bool,
    ) -> Uniform<'a> {
        let velocity = [&at.velocity[0][span.clone()], &at.velocity[1][span.clone()]];
        let &Self { gravity, viscosity, .. } = self;
        Uniform { gravity, viscosity, inverse_mass: &bodies.inverse_mass[span], velocity, out, pushed }
    }

    /// Adds the accelerations of the other fields to `out`. Returns the drive of all of them.
    pub fn add_others(&self, crew: &Crew, bodies: &Bodies, at: &Phase, out: &mut Vectors) -> f64 {
        let centre: [f64; 2] =
            [0, 1].map(|axis| self.centre.map_or(self.walls[axis].size / 2.0, |index| at.position[axis][index]));
        let mut drive = self.gravity_drive;
        if let Some(centring) = self.centring {
            let others = bodies.free().filter(|&index| Some(index) != self.centre);
            let moments = others.fold([0.0; 4], |sums, index| {
                let motion = at.get(index);
                std::array::from_fn(|n| sums[n] + bodies.mass[index] * motion[n])
            });
            let pull = [0, 1].map(|axis| {
                let (offset, velocity) =
                    (moments[axis] / centring.mass - centre[axis], moments[2 + axis] / centring.mass);
                -(centring.strength * offset + centring.damping * velocity) / centring.mass
            });
            let own_drive = add(crew, bodies, out, |index| if Some(index) == self.centre { [0.0; 2] } else { pull });
            drive += if centring.excused { own_drive } else { 0.0 };
        }
        if let Some(law) = self.attraction {
            let offset = |index: usize| [0, 1].map(|axis| centre[axis] - at.position[axis][index]);
            drive += add(crew, bodies, out, |index| attract(law, offset(index), bodies.radius[index]));
        }
        if let Some(law) = self.repulsion {
            let push =
                |i: usize| [0, 1].map(|axis| repel(law, self.walls[axis], at.position[axis][i], bodies.radius[i]));
            drive += add(crew, bodies, out, push);
        }
        drive
    }
}

/// The fields that are the same everywhere, for one span of masses.
pub struct Uniform<'a> {
    gravity: [f64; 2],
    viscosity: f64,
    inverse_mass: &'a [f64],
    velocity: [&'a [f64]; 2],
    out: [&'a mut [f64]; 2],
    pushed: bool,
}

impl Uniform<'_> {
    /// Writes the accelerations that these fields and the springs' `forces` come to.
    #[inline(always)]
    pub fn apply(self, forces: [impl Iterator<Item = f64>; 2]) {
        for (axis, (out, forces)) in self.out.into_iter().zip(forces).enumerate() {
            let gravity = self.gravity[axis];
            let masses = out.iter_mut().zip(forces).zip(self.velocity[axis].iter().zip(self.inverse_mass));
            for ((out, force), (velocity, &inverse_mass)) in masses {
                let force = if self.pushed { force + *out } else { force };
                let acceleration = force * inverse_mass + (gravity - self.viscosity * velocity);
                *out = if inverse_mass == 0.0 { 0.0 } else { acceleration };
            }
        }
    }
}

/// Adds one field's acceleration to the free masses, and returns its drive.
fn add(crew: &Crew, bodies: &Bodies, [x, y]: &mut Vectors, field: impl Fn(usize) -> [f64; 2] + Sync) -> f64 {
    let add_to_span = |span: Range<usize>, [x, y]: [&mut [f64]; 2]| {
        let mut squares = 0.0;
        for ((index, x), y) in span.zip(x).zip(y).filter(|&((index, _), _)| bodies.is_free(index)) {
            let [ax, ay] = field(index);
            (*x, *y) = (*x + ax, *y + ay);
            squares += bodies.mass[index] * (ax * ax + ay * ay);
        }
        squares
    };
    (0.5 * crew.reduce([x, y], add_to_span, |a, b| a + b)).sqrt()
}

/// Nearly all scenes have small whole exponents, and a general power costs more than the rest of a mass's step.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        0.0 => 1.0,
        1.0 => base,
        2.0 => base * base,
        3.0 => base * base * base,
        _ => libm::pow(base, exponent),
    }
}

/// Within `radius + 1` of the centre the pull fades to nothing, rather than growing without bound.
fn attract(law: PowerLaw, [dx, dy]: [f64; 2], radius: f64) -> [f64; 2] {
    let (distance, core) = ((dx * dx + dy * dy).sqrt(), radius + 1.0);
    let (fade, distance) = if distance < core { (distance / core, core) } else { (1.0, distance) };
    let per_length = law.strength * fade / power(distance, law.exponent + 1.0);
    [per_length * dx, per_length * dy]
}

fn repel(law: PowerLaw, walls: WallPair, position: f64, radius: f64) -> f64 {
    let push = |on, gap: f64| if on && gap >= 0.0 { law.strength / power(gap.max(1.0), law.exponent) } else { 0.0 };
    push(walls.low, position - radius) - push(walls.high, walls.size - radius - position)
}
