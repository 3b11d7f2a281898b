//! The geometry of two things that may touch, and the time at which they do.

use super::box_tree::Bounds;
use super::layout::Layout;
use crate::vec2::Vec2;

/// An overlap of up to this share of a contact's reach is left alone, and a gap of up to it counts as touching.
pub const SLOP: f64 = 1e-3;
/// The search for an impact moves by at least this share of the reach at a time, so it can miss only the lightest graze.
const LEAST_ADVANCE: f64 = 0.15;
const MOST_ADVANCES: usize = 200;

/// Where a mass is expected to go: a parabola from `time` to the end of the step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Path {
    pub time: f64,
    pub position: Vec2,
    pub velocity: Vec2,
    pub acceleration: Vec2,
}

impl Path {
    #[inline]
    pub fn position_at(&self, time: f64) -> Vec2 {
        let span = time - self.time;
        self.position + (self.velocity + self.acceleration * (span / 2.0)) * span
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> Vec2 {
        self.velocity + self.acceleration * (time - self.time)
    }

    pub fn advance_to(&mut self, time: f64) {
        *self = Self { time, position: self.position_at(time), velocity: self.velocity_at(time), ..*self };
    }

    pub fn bounds_until(&self, time: f64) -> Bounds {
        let bulge =
            (self.acceleration.x.abs() + self.acceleration.y.abs()) * (time - self.time) * (time - self.time) / 8.0;
        Bounds::of(self.position).union(Bounds::of(self.position_at(time))).grown(bulge)
    }
}

/// What a mass may hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// Left, right, bottom or top, from 0 to 3.
    Wall(u8),
    Disc(u32),
    Capsule(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub disc: u32,
    pub obstacle: Obstacle,
}

/// The part of a capsule that is touched. Other obstacles have only one, which is called [`Self::Left`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The face on the left of the way from end `a` to end `b`.
    Left,
    Right,
    EndA,
    EndB,
}

/// A pair at one moment.
#[derive(Debug, Clone, Copy)]
pub struct Contact {
    pub gap: f64,
    /// Away from the obstacle.
    pub normal: Vec2,
    /// The distance between the centres when they touch.
    pub reach: f64,
    /// Whether the obstacle is round here, rather than flat.
    pub is_round: bool,
    /// The share of an impulse along the normal that each mass takes: the lever rule. A share of 0 is only padding.
    pub shares: [(u32, f64); 3],
}

impl Contact {
    #[inline]
    pub fn relative(&self, of: impl Fn(u32) -> Vec2) -> Vec2 {
        self.shares.iter().filter(|share| share.1 != 0.0).map(|&(disc, share)| of(disc) * share).sum()
    }
}

/// Where `point` lies along the way from `a` to `b`, from 0 to 1. It is NaN if they coincide.
#[inline]
fn along(point: Vec2, a: Vec2, b: Vec2) -> f64 {
    (point - a).dot(b - a) / (b - a).length_squared()
}

impl Pair {
    /// The masses that it involves. One may come more than once.
    #[inline]
    pub fn discs(self, layout: &Layout) -> [u32; 3] {
        match self.obstacle {
            Obstacle::Wall(_) => [self.disc; 3],
            Obstacle::Disc(other) => [self.disc, other, other],
            Obstacle::Capsule(capsule) => [self.disc, layout.capsule(capsule).ends[0], layout.capsule(capsule).ends[1]],
        }
    }

    #[inline]
    pub fn nearest_feature(self, layout: &Layout, at: impl Fn(u32) -> Vec2) -> Feature {
        let Obstacle::Capsule(capsule) = self.obstacle else { return Feature::Left };
        let (point, [a, b]) = (at(self.disc), layout.capsule(capsule).ends.map(&at));
        match along(point, a, b) {
            0.0..=1.0 if (b - a).cross(point - a) >= 0.0 => Feature::Left,
            0.0..=1.0 => Feature::Right,
            1.0.. => Feature::EndB,
            _ => Feature::EndA,
        }
    }

    /// A face is taken as a whole line, so that a contact lasts for the step in which a mass slides off its end.
    #[inline]
    pub fn contact(self, feature: Feature, layout: &Layout, at: impl Fn(u32) -> Vec2) -> Contact {
        let (disc, point, radius) = (self.disc, at(self.disc), layout.disc(self.disc).radius);
        let round = |other: u32, other_radius: f64| {
            let (offset, reach) = (point - at(other), radius + other_radius);
            let (distance, normal) = offset.length_and_direction();
            Contact {
                gap: distance - reach,
                normal,
                reach,
                is_round: true,
                shares: [(disc, 1.0), (other, -1.0), (disc, 0.0)],
            }
        };
        match self.obstacle {
            Obstacle::Wall(wall) => {
                let axis = usize::from(wall / 2);
                let (sign, distance) =
                    if wall % 2 == 0 { (1.0, point[axis]) } else { (-1.0, layout.walls[axis].size - point[axis]) };
                let normal = Vec2::from_fn(|each| if each == axis { sign } else { 0.0 });
                Contact {
                    gap: distance - radius,
                    normal,
                    reach: radius,
                    is_round: false,
                    shares: [(disc, 1.0), (disc, 0.0), (disc, 0.0)],
                }
            }
            Obstacle::Disc(other) => round(other, layout.disc(other).radius),
            Obstacle::Capsule(capsule) => {
                let capsule = layout.capsule(capsule);
                let sign = match feature {
                    Feature::EndA => return round(capsule.ends[0], capsule.radius),
                    Feature::EndB => return round(capsule.ends[1], capsule.radius),
                    Feature::Left => 1.0,
                    Feature::Right => -1.0,
                };
                let ([a, b], reach) = (capsule.ends.map(&at), radius + capsule.radius);
                let normal = (b - a).length_and_direction().1.perpendicular() * sign;
                let lever = along(point, a, b);
                let lever = if lever.is_nan() { 0.0 } else { lever.clamp(0.0, 1.0) };
                let shares = [(disc, 1.0), (capsule.ends[0], lever - 1.0), (capsule.ends[1], -lever)];
                Contact { gap: normal.dot(point - a) - reach, normal, reach, is_round: false, shares }
            }
        }
    }

    #[inline]
    pub fn nearest_contact(self, layout: &Layout, at: impl Fn(u32) -> Vec2 + Copy) -> (Feature, Contact) {
        let feature = self.nearest_feature(layout, at);
        (feature, self.contact(feature, layout, at))
    }

    /// Whether a contact between two round things lies under the face of a link that ends on one of them. That face takes
    /// its place, so links in a line give no bump where they meet.
    pub fn is_covered(self, contact: &Contact, layout: &Layout, at: impl Fn(u32) -> Vec2) -> bool {
        let other = contact.shares[1].0;
        let covers = |end: u32, point: u32| {
            layout.disc(end).capsules.iter().any(|&index| {
                let capsule = layout.capsule(index);
                let [a, b] = capsule.ends.map(&at);
                // The face must hold `point` at least as far off as this contact would.
                capsule.radius + layout.disc(point).radius >= contact.reach * (1.0 - 1e-9)
                    && (0.0..=1.0).contains(&along(at(point), a, b))
                    && layout.hits_capsule(point, index)
            })
        };
        contact.is_round && (covers(other, self.disc) || covers(self.disc, other))
    }

    pub fn friction(self, layout: &Layout) -> f64 {
        layout.disc(self.disc).friction.min(match self.obstacle {
            Obstacle::Wall(_) => layout.wall_friction,
            Obstacle::Disc(other) => layout.disc(other).friction,
            Obstacle::Capsule(capsule) => layout.capsule(capsule).friction,
        })
    }

    pub fn elasticity(self, layout: &Layout) -> f64 {
        let (disc, of) = (layout.disc(self.disc), |disc: u32| layout.disc(disc).elasticity);
        match self.obstacle {
            Obstacle::Disc(other) => (disc.elasticity + of(other)) / 2.0,
            Obstacle::Capsule(capsule) if disc.is_link_end => {
                layout.capsule(capsule).ends.map(of).iter().sum::<f64>() / 2.0
            }
            Obstacle::Wall(_) | Obstacle::Capsule(_) => disc.elasticity,
        }
    }

    /// The speed at which a wall sends the mass off, whatever it came with.
    pub fn kick(self, layout: &Layout) -> Option<f64> {
        let Obstacle::Wall(wall) = self.obstacle else { return None };
        layout.disc(self.disc).kicks[usize::from(wall / 2)].filter(|&speed| speed > 0.0)
    }

    /// The first time up to `end` at which the two touch and are approaching, by conservative advancement.
    pub fn time_of_impact(self, layout: &Layout, paths: &[Path], end: f64) -> Option<(f64, Feature)> {
        let [own, others @ ..] = self.discs(layout).map(|disc| &paths[disc as usize]);
        let mut time = own.time.max(others[0].time).max(others[1].time);
        let speed_squared = |time: f64| match self.obstacle {
            Obstacle::Wall(wall) => {
                let speed = own.velocity_at(time)[usize::from(wall / 2)];
                speed * speed
            }
            _ => others
                .iter()
                .map(|other| (own.velocity_at(time) - other.velocity_at(time)).length_squared())
                .fold(0.0, f64::max),
        };
        let speed = speed_squared(time).max(speed_squared(end)).sqrt();
        let at = |time: f64| move |disc: u32| paths[disc as usize].position_at(time);
        let (mut feature, mut contact) = self.nearest_contact(layout, at(time));
        let mut has_just_met = false;
        for advance in 1..=MOST_ADVANCES {
            if contact.gap <= 0.0 || has_just_met || advance == MOST_ADVANCES {
                let rate = contact.normal.dot(contact.relative(|disc| paths[disc as usize].velocity_at(time)));
                if rate * end < -1e-9 * contact.reach && !self.is_covered(&contact, layout, at(time)) {
                    return Some((time, feature));
                }
            }
            if !(time < end && contact.gap < speed * (end - time) && speed > 0.0) {
                return None;
            }
            let (mut early, mut early_gap) = (time, contact.gap);
            time = (time + contact.gap.max(LEAST_ADVANCE * contact.reach) / speed).min(end);
            (feature, contact) = self.nearest_contact(layout, at(time));
            has_just_met = !has_just_met && early_gap > 0.0 && contact.gap < 0.0;
            if has_just_met {
                // The method of false position. The gap is nearly linear over so short a time.
                let (mut late, mut late_gap) = (time, contact.gap);
                for _ in 0..8 {
                    time = early + (late - early) * early_gap / (early_gap - late_gap);
                    (feature, contact) = self.nearest_contact(layout, at(time));
                    if contact.gap.abs() < 1e-7 * contact.reach {
                        break;
                    } else if contact.gap > 0.0 {
                        (early, early_gap) = (time, contact.gap);
                    } else {
                        (late, late_gap) = (time, contact.gap);
                    }
                }
            }
        }
        None
    }
}
