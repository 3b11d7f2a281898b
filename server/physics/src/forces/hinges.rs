//! A hinge's spring and damper: the torque `-k (θ - θ₀) - c θ'`. Its motor is a constraint, and belongs to solid contacts.
//!
//! The force on each of the three masses is the torque times the gradient of `θ`. Moving or turning all three together
//! leaves `θ` as it is, so the forces give no momentum of either kind.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use springroom_protocol::{Hinge, Id, Scene};

use super::force::Force;
use crate::bodies::{Bodies, Vectors};
use crate::energy::Flows;
use crate::rates::Rates;
use crate::step::{Build, BuildContext, Stage, Step, StepEvent, non_empty};
use crate::vec2::Vec2;

/// Once the angle is this far from the middle of its window, the window moves on by half a turn.
const REWIND_AT: f64 = 0.75 * PI;

/// The end of the range of a hinge's `winding`.
const MOST_WINDING: f64 = 1e15;

/// The angle at a pivot, anticlockwise from the first arm to the second, from -π to π.
pub struct HingeAngle {
    pub angle: f64,
    /// With respect to `a`, `pivot` and `b`. It is zero if an arm has no length.
    pub gradient: [Vec2; 3],
}

impl HingeAngle {
    pub fn of([a, pivot, b]: [Vec2; 3]) -> Self {
        let (first, second) = (a - pivot, b - pivot);
        let [of_a, of_b] = [-first, second].map(|arm| arm.perpendicular() / arm.length_squared());
        let is_defined = first.length_squared() > 1e-200 && second.length_squared() > 1e-200;
        Self {
            angle: libm::atan2(first.cross(second), first.dot(second)),
            gradient: if is_defined { [of_a, -(of_a + of_b), of_b] } else { [Vec2::ZERO; 3] },
        }
    }
}

#[derive(Debug)]
pub struct TorsionSpring {
    id: Id,
    masses: [usize; 3],
    stiffness: f64,
    damping: f64,
    rest_angle: f64,
    /// The angle beyond rest is taken to be within half a turn of this many half turns.
    winding: f64,
}

/// A hinge at one moment.
pub struct Twist {
    /// Beyond the rest angle, in radians.
    pub angle: f64,
    pub rate: f64,
    pub torque: f64,
    gradient: [Vec2; 3],
}

impl TorsionSpring {
    pub fn new(hinge: &Hinge, bodies: &Bodies) -> Self {
        let &Hinge { id, stiffness, damping, winding, .. } = hinge;
        let masses = [hinge.a, hinge.pivot, hinge.b].map(|mass| bodies.index_of(mass).expect("a hinge is on masses"));
        Self { id, masses, stiffness, damping, rest_angle: hinge.rest_angle.to_radians(), winding }
    }

    pub fn twist(&self, at: &Stage) -> Twist {
        let HingeAngle { angle, gradient } = HingeAngle::of(self.masses.map(|mass| at.state.position_of(mass)));
        let middle = self.winding * PI;
        let angle = middle + libm::remainder(angle - self.rest_angle - middle, TAU);
        let rate = self.masses.iter().zip(gradient).map(|(&mass, j)| j.dot(at.state.velocity_of(mass))).sum();
        Twist { angle, rate, torque: -self.stiffness * angle - self.damping * rate, gradient }
    }
}

#[derive(Debug)]
pub struct Hinges(Vec<TorsionSpring>);

impl Build for Hinges {
    fn build(context: &BuildContext) -> Option<Self> {
        non_empty(context.scene.hinges().map(|hinge| TorsionSpring::new(hinge, context.bodies))).map(Self)
    }
}

impl Force for Hinges {
    fn with_windings_of(&self, scene: &Scene) -> Option<Arc<dyn Force>> {
        let wound = |(spring, hinge): (&TorsionSpring, &Hinge)| TorsionSpring { winding: hinge.winding, ..*spring };
        Some(Arc::new(Self(self.0.iter().zip(scene.hinges()).map(wound).collect())))
    }

    fn apply(&self, at: &Stage, out: &mut Vectors) -> f64 {
        for hinge in self.0.iter().filter(|hinge| hinge.stiffness > 0.0 || hinge.damping > 0.0) {
            let Twist { torque, gradient, .. } = hinge.twist(at);
            hinge.masses.iter().zip(gradient).for_each(|(&mass, j)| (j * torque).add_to(out, mass));
        }
        0.0
    }

    fn elastic_energy(&self, at: &Stage) -> f64 {
        self.0
            .iter()
            .map(|hinge| (hinge, hinge.twist(at).angle))
            .map(|(hinge, angle)| 0.5 * hinge.stiffness * angle * angle)
            .sum()
    }

    fn couples_masses(&self) -> bool {
        true
    }

    fn power(&self, at: &Stage) -> Flows {
        let power = |hinge: &TorsionSpring| {
            let Twist { rate, torque, gradient, .. } = hinge.twist(at);
            let driven = hinge.masses.iter().zip(gradient).filter(|&(&mass, _)| !at.bodies.is_free(mass));
            let drivers = -torque * driven.map(|(&mass, j)| j.dot(at.state.velocity_of(mass))).sum::<f64>();
            Flows { dissipated: hinge.damping * rate * rate, drivers, ..Flows::default() }
        };
        self.0.iter().map(power).sum()
    }

    /// Gershgorin's bound for the arms as they are, which rods keep. Twisting a hinge also stiffens it a little.
    fn stiffness_bound(scene: &Scene, bodies: &Bodies) -> Rates {
        let mut sums = std::collections::BTreeMap::<Id, [f64; 2]>::new();
        for hinge in scene.hinges() {
            let masses = [hinge.a, hinge.pivot, hinge.b].map(|id| scene.mass(id).expect("a hinge is on masses"));
            let gradient = HingeAngle::of(masses.map(|mass| Vec2::new(mass.x, mass.y))).gradient;
            let is_loose = |id| bodies.index_of(id).is_some_and(|index| !bodies.anchored[index]);
            let loose = masses.iter().zip(gradient).filter(|(mass, _)| is_loose(mass.id));
            let total: f64 = loose.clone().map(|(_, j)| j.length()).sum();
            for (mass, j) in loose {
                let (sum, share) = (sums.entry(mass.id).or_default(), j.length() * total / mass.mass);
                *sum = [sum[0] + 2.0 * hinge.stiffness * share, sum[1] + hinge.damping * share];
            }
        }
        sums.into_values().map(Rates::of).fold(Rates::default(), Rates::max)
    }

    fn finish(&self, step: &mut Step) {
        for hinge in &self.0 {
            let beyond = hinge.twist(&step.end()).angle - hinge.winding * PI;
            if beyond.abs() > REWIND_AT && hinge.winding.abs() < MOST_WINDING {
                step.events.push(StepEvent::Wound(hinge.id, hinge.winding + beyond.signum()));
            }
        }
    }
}
