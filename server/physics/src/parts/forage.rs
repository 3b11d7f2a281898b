//! The forage driver, in food mode: a head goes to the nearest food, grows by eating, and shrinks with hunger. Its body
//! is the chain of one-way links that hangs from it. With no food to go after, it takes a random walk.

use std::collections::BTreeSet;

use springroom_protocol::{Driver, Id, Mass, Scene};

use super::food_timer::edible;
use super::part::Part;
use crate::bodies::Phase;
use crate::step::{Build, BuildContext, Driven, Step, StepEvent, non_empty};
use crate::vec2::Vec2;

/// Food is eaten from this far away.
const REACH: f64 = 10.0;
/// How far a head strays from its straight course, as a share of its speed.
const JITTER: f64 = 0.25;

/// A forager's body.
#[derive(Debug)]
struct Chain {
    tail: Id,
    /// The link that the tail hangs on, unless the tail is the head.
    link: Option<Id>,
    /// The number of segments, counting the head.
    length: f64,
}

impl Chain {
    fn behind(head: Id, scene: &Scene) -> Self {
        let mut chain = Self { tail: head, link: None, length: 1.0 };
        let mut seen = BTreeSet::from([head]);
        loop {
            let next = scene.springs_on(chain.tail).filter_map(|id| scene.spring(id)).find(|link| {
                link.parts.one_way && !link.parts.broken && link.a == chain.tail && !seen.contains(&link.b)
            });
            let Some(link) = next else { return chain };
            seen.insert(link.b);
            chain = Self { tail: link.b, link: Some(link.id), length: chain.length + 1.0 };
        }
    }
}

/// Whether `head` has food to go after, and is not yet at its full length.
pub fn is_hunting(scene: &Scene, head: &Mass) -> bool {
    scene.settings().food_mode
        && edible(scene).next().is_some()
        && Chain::behind(head.id, scene).length < head.parts.longest
}

#[derive(Debug)]
struct Forager {
    head: Driven,
    /// `None` unless it is hunting.
    speed: Option<f64>,
    /// The time without food that costs a segment.
    patience: f64,
    body: Chain,
    can_shrink: bool,
}

#[derive(Debug)]
pub struct Foragers {
    foragers: Vec<Forager>,
    /// The indices of the pieces of food.
    food: Vec<usize>,
}

impl Build for Foragers {
    fn build(context: &BuildContext) -> Option<Self> {
        let scene = context.scene;
        let heads = context.driven(Driver::Forage).filter(|(_, mass)| scene.settings().food_mode && !mass.fixed);
        let foragers = non_empty(heads.map(|(head, mass)| {
            let body = Chain::behind(mass.id, scene);
            let speed = is_hunting(scene, mass).then_some(2.0 * mass.parts.wander_speed);
            let can_shrink = body.length > mass.parts.shortest && scene.settings().centre != Some(body.tail);
            Forager { head, speed, patience: mass.parts.patience, body, can_shrink }
        }))?;
        Some(Self { foragers, food: edible(scene).map(|mass| context.index(mass.id)).collect() })
    }
}

/// A piece of food, as seen from a head.
struct Target {
    index: usize,
    offset: Vec2,
    distance: f64,
}

impl Foragers {
    fn nearest_food(&self, state: &Phase, head: usize) -> Option<Target> {
        let targets = self.food.iter().map(|&index| {
            let offset = state.position_of(index) - state.position_of(head);
            Target { index, offset, distance: offset.length() }
        });
        targets.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

impl Part for Foragers {
    fn steer(&self, before: &Phase, step: &mut Step) {
        for forager in &self.foragers {
            let head = forager.head.index;
            let Some(speed) = forager.speed else { continue };
            let Some(Target { offset, distance, .. }) = self.nearest_food(before, head) else { continue };
            // The limit keeps a long step from overshooting the food.
            let speed = speed.min(distance / step.h);
            let jitter = Vec2::from_fn(|_| JITTER * step.auxiliary.random());
            let velocity = (offset / distance.max(f64::MIN_POSITIVE) + jitter) * speed;
            step.set_velocity(head, velocity);
            (before.position_of(head) + velocity * step.h).store(&mut step.state.position, head);
        }
    }

    fn finish(&self, _: &Phase, step: &mut Step) {
        for &Forager { head, speed, patience, body: Chain { tail, link, .. }, can_shrink } in &self.foragers {
            // The clock is the time since it last ate or starved.
            step.auxiliary.advance_clock(head.clock, step.h);
            let target = speed.and_then(|_| self.nearest_food(step.state, head.index));
            if let Some(food) = target.filter(|food| food.distance < REACH) {
                step.auxiliary.reset_clock(head.clock);
                step.events.push(StepEvent::Ate { food: step.bodies.ids[food.index], tail, link });
            } else if step.auxiliary.clock(head.clock) >= patience {
                step.auxiliary.reset_clock(head.clock);
                if can_shrink {
                    step.events.push(StepEvent::Starved { tail });
                }
            }
        }
    }

    fn is_energy_source(&self) -> bool {
        true
    }
}
