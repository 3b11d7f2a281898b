//! Rods, motors and contacts as rows for the [`ImpulseSolver`].
//!
//! Each has a main row, and may have a second across it: a contact's friction, or what steadies a rod under great
//! tension.

use springroom_protocol::{Id, WarmStart};

use super::contact::{Contact, Feature, Obstacle, Pair};
use super::impulses::{Bound, ImpulseSolver, Row, Stiffness};
use super::layout::Layout;
use crate::forces::HingeAngle;
use crate::step::WavePhases;
use crate::vec2::Vec2;

/// How much stiffer a rod is than its masses are heavy. That it is finite makes redundant bracing solvable.
const ROD_STIFFNESS: f64 = 1e9;
/// A motor with no limit must still give way to rods.
const MOTOR_STIFFNESS: f64 = 1e6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Rod(u32),
    Motor(u32),
    Contact(Pair, Feature),
}

#[derive(Debug, Clone, Copy)]
pub struct Constraint {
    pub key: Key,
    /// For a contact, its index in the broad phase.
    pub pair: Option<u32>,
    /// Along and across it, as last found. A rod's is below zero when it pulls.
    pub force: [f64; 2],
    /// The impulses of the first half of a step whose second half is still to come.
    pub first_impulse: [f64; 2],
    /// The kinetic energy that those gave, and the share of it that came from driven masses.
    pub first_work: [f64; 2],
    /// For a rod: the inertia that steadies it in this step, and the speed across it that this favours.
    pub steadying: Option<[f64; 2]>,
    /// Its first row in the solver, and whether a second follows.
    pub row: usize,
    pub has_second_row: bool,
}

impl Constraint {
    pub fn new(key: Key, pair: Option<u32>, force: [f64; 2]) -> Self {
        let (first_impulse, first_work) = ([0.0; 2], [0.0; 2]);
        Self { key, pair, force, first_impulse, first_work, steadying: None, row: 0, has_second_row: false }
    }

    pub fn rows(&self) -> std::ops::Range<usize> {
        self.row..self.row + 1 + usize::from(self.has_second_row)
    }

    /// Adds its rows, for a step of `span` in which a motor may use its torque.
    ///
    /// `place` gives a free mass's index in the solver, and `driven` the velocity of any other mass.
    #[inline]
    pub fn add_rows(
        &mut self,
        solver: &mut ImpulseSolver,
        layout: &Layout,
        frame: &Frame,
        span: f64,
        place: &[u32],
        driven: impl Fn(u32) -> Vec2,
    ) {
        self.row = solver.rows.len();
        let mut add = |jacobian, bound, stiffness| {
            let driven_rate = driven_rate(layout, jacobian, &driven);
            add_row(solver, layout, jacobian, place, bound, stiffness).driven_rate = driven_rate;
        };
        let second = match self.key {
            Key::Rod(_) => {
                add(frame.along, Bound::None, Stiffness::Relative(ROD_STIFFNESS));
                let is_pin = frame.contact.reach == 0.0;
                let steadying = self.steadying.map(|[inertia, _]| Stiffness::Absolute(inertia));
                if is_pin { Some(Stiffness::Relative(ROD_STIFFNESS)) } else { steadying }.map(|it| (Bound::None, it))
            }
            Key::Motor(motor) => {
                match layout.motors[motor as usize].max_torque {
                    Some(torque) => add(frame.along, Bound::Within(torque * span), Stiffness::Exact),
                    None => add(frame.along, Bound::None, Stiffness::Relative(MOTOR_STIFFNESS)),
                }
                None
            }
            Key::Contact(pair, _) => {
                add(frame.along, Bound::AtLeast(0.0), Stiffness::Exact);
                let friction = pair.friction(layout);
                (friction > 0.0).then_some((Bound::Friction(friction), Stiffness::Exact))
            }
        };
        self.has_second_row = second.is_some();
        if let Some((bound, stiffness)) = second {
            add(frame.across(), bound, stiffness);
        }
    }

    /// Adds only its main row, for a correction of positions.
    pub fn add_correction_row<'a>(
        &self,
        solver: &'a mut ImpulseSolver,
        layout: &Layout,
        frame: &Frame,
        place: &[u32],
    ) -> &'a mut Row {
        let (bound, stiffness) = match self.pair {
            Some(_) => (Bound::AtLeast(0.0), Stiffness::Exact),
            None => (Bound::None, Stiffness::Relative(ROD_STIFFNESS)),
        };
        add_row(solver, layout, frame.along, place, bound, stiffness)
    }
}

/// The masses that a row involves, each with the row's rate for a unit of its velocity along each axis.
pub type Jacobian = [(u32, Vec2); 3];

#[inline]
fn driven_rate(layout: &Layout, jacobian: Jacobian, velocity: impl Fn(u32) -> Vec2) -> f64 {
    jacobian.iter().filter(|&&(disc, _)| !layout.disc(disc).is_free).map(|&(disc, j)| j.dot(velocity(disc))).sum()
}

#[inline]
fn add_row<'a>(
    solver: &'a mut ImpulseSolver,
    layout: &Layout,
    jacobian: Jacobian,
    place: &[u32],
    bound: Bound,
    stiffness: Stiffness,
) -> &'a mut Row {
    let (mut terms, mut count) = ([(0, Vec2::ZERO); 3], 0);
    for (index, j) in jacobian {
        let disc = layout.disc(index);
        if disc.is_free && j != Vec2::ZERO {
            terms[count] = (place[index as usize], Vec2::new(j.x * disc.axes.x, j.y * disc.axes.y));
            count += 1;
        }
    }
    solver.add_row(&terms[..count], bound, stiffness)
}

/// A constraint's geometry at one moment.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    /// The Jacobian of its main row.
    pub along: Jacobian,
    /// A rod is described as a round contact whose reach is its rest length. For a motor this means nothing.
    pub contact: Contact,
}

impl Frame {
    #[inline]
    pub fn across(&self) -> Jacobian {
        self.along.map(|(disc, j)| (disc, j.perpendicular()))
    }
}

impl Key {
    #[inline]
    pub fn discs(self, layout: &Layout) -> [u32; 3] {
        match self {
            Self::Rod(rod) => [0, 1, 1].map(|end| layout.rods[rod as usize].ends[end]),
            Self::Motor(motor) => layout.motors[motor as usize].masses,
            Self::Contact(pair, _) => pair.discs(layout),
        }
    }

    #[inline]
    pub fn frame(self, layout: &Layout, waves: &WavePhases, time: f64, at: impl Fn(u32) -> Vec2) -> Frame {
        let [a, b, c] = self.discs(layout);
        let between = |reach: f64| {
            let (length, normal) = (at(b) - at(a)).length_and_direction();
            Contact { gap: length - reach, normal, reach, is_round: true, shares: [(b, 1.0), (a, -1.0), (a, 0.0)] }
        };
        let contact = match self {
            Self::Rod(rod) => {
                let rod = &layout.rods[rod as usize];
                let length = rod.muscle.rest_length(waves, time);
                between(rod.stroke.map_or(length, |stroke| stroke.shorten(length, 0.0)))
            }
            Self::Contact(pair, feature) => pair.contact(feature, layout, &at),
            Self::Motor(_) => {
                let gradient = HingeAngle::of([a, b, c].map(&at)).gradient;
                return Frame { along: [(a, gradient[0]), (b, gradient[1]), (c, gradient[2])], contact: between(1.0) };
            }
        };
        Frame { along: contact.shares.map(|(disc, share)| (disc, contact.normal * share)), contact }
    }

    /// As a scene stores it.
    pub fn warm_start(self, layout: &Layout, [normal, friction]: [f64; 2]) -> WarmStart {
        let (object, other, feature) = match self {
            Self::Rod(rod) => (layout.rods[rod as usize].id, Id(0), 0),
            Self::Motor(motor) => (layout.motors[motor as usize].id, Id(0), 0),
            Self::Contact(Pair { disc, obstacle }, feature) => match obstacle {
                Obstacle::Wall(wall) => (layout.disc(disc).id, Id(0), wall),
                Obstacle::Disc(other) => (layout.disc(disc).id, layout.disc(other).id, 0),
                Obstacle::Capsule(capsule) => (layout.disc(disc).id, layout.capsule(capsule).id, feature as u8),
            },
        };
        WarmStart { object, other, feature, normal, friction }
    }

    /// `None` if it names nothing in the scene.
    pub fn of_warm_start(start: &WarmStart, layout: &Layout) -> Option<Self> {
        fn find<T>(list: &[T], id: Id, id_of: impl Fn(&T) -> Id) -> Option<u32> {
            list.binary_search_by_key(&id, id_of).ok().map(|index| index as u32)
        }
        let Some(disc) = find(&layout.discs, start.object, |disc| disc.id) else {
            let motor = || find(&layout.motors, start.object, |motor| motor.id).map(Self::Motor);
            return find(&layout.rods, start.object, |rod| rod.id).map(Self::Rod).or_else(motor);
        };
        let (obstacle, feature) = if start.other == Id(0) {
            (Obstacle::Wall(start.feature), Feature::Left)
        } else if let Some(other) = find(&layout.discs, start.other, |disc| disc.id) {
            (Obstacle::Disc(other), Feature::Left)
        } else {
            let features = [Feature::Left, Feature::Right, Feature::EndA, Feature::EndB];
            let capsule = find(&layout.capsules, start.other, |capsule| capsule.id)?;
            (Obstacle::Capsule(capsule), *features.get(usize::from(start.feature))?)
        };
        Some(Self::Contact(Pair { disc, obstacle }, feature))
    }
}
