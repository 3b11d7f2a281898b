//! The forage driver, in food mode: a head goes to the nearest food, grows by eating, and shrinks with hunger. Its body
//! is the chain of one-way links that hangs from it. With nothing to go after, it wanders.

use std::collections::BTreeSet;

use springroom_protocol::{Driver, Id, Mass, Scene};

use super::{Built, Driven, Happening, Part, Step, Survey, food, gather};
use crate::bodies::Phase;

/// Food is eaten from this far away.
const REACH: f64 = 10.0;
/// How far a head strays from its straight course, as a share of its pace.
const JITTER: f64 = 0.25;

/// The far end of a body, and its length in segments, counting the head.
struct Body {
    tail: Id,
    link: Option<Id>,
    length: f64,
}

fn body(scene: &Scene, head: Id) -> Body {
    let (mut body, mut seen) = (Body { tail: head, link: None, length: 1.0 }, BTreeSet::from([head]));
    loop {
        let mut links = scene.springs_on(body.tail).filter_map(|id| scene.spring(id));
        let Some(link) = links
            .find(|link| link.parts.one_way && !link.parts.broken && link.a == body.tail && !seen.contains(&link.b))
        else {
            return body;
        };
        seen.insert(link.b);
        body = Body { tail: link.b, link: Some(link.id), length: body.length + 1.0 };
    }
}

/// Whether `head` has food to go after, and room for it.
pub fn is_hunting(survey: &Survey, head: &Mass) -> bool {
    let scene = survey.scene;
    scene.settings().food_mode
        && food::pieces(scene).next().is_some()
        && body(scene, head.id).length < head.parts.longest
}

#[derive(Debug)]
struct Forager {
    head: Driven,
    /// Its speed, if it is hunting.
    pace: Option<f64>,
    patience: f64,
    tail: Id,
    link: Option<Id>,
    can_shrink: bool,
}

#[derive(Debug)]
struct Foragers {
    foragers: Vec<Forager>,
    /// The indices of the pieces of food.
    food: Vec<usize>,
}

pub fn build(survey: &Survey) -> Built {
    let scene = survey.scene;
    let heads = survey.driven(Driver::Forage).filter(|(_, mass)| scene.settings().food_mode && !mass.fixed);
    let foragers = heads.map(|(head, mass)| {
        let Body { tail, link, length } = body(scene, mass.id);
        let pace = is_hunting(survey, mass).then_some(2.0 * mass.parts.wander_speed);
        let can_shrink = length > mass.parts.shortest && scene.settings().centre != Some(tail);
        Forager { head, pace, patience: mass.parts.patience, tail, link, can_shrink }
    });
    gather(foragers, |foragers| Foragers {
        foragers,
        food: food::pieces(scene).map(|mass| survey.index(mass.id)).collect(),
    })
}

impl Foragers {
    /// The nearest piece's index, its offset from `head`, and its distance.
    fn nearest(&self, state: &Phase, head: usize) -> Option<(usize, [f64; 2], f64)> {
        let measured = self.food.iter().map(|&piece| {
            let [dx, dy] = [0, 1].map(|axis| state.position[axis][piece] - state.position[axis][head]);
            (piece, [dx, dy], (dx * dx + dy * dy).sqrt())
        });
        measured.min_by(|a, b| a.2.total_cmp(&b.2))
    }
}

impl Part for Foragers {
    fn steer(&self, before: &Phase, step: &mut Step) {
        for &Forager { head: Driven { index, .. }, pace, .. } in &self.foragers {
            let Some((pace, (_, offset, distance))) = pace.zip(self.nearest(before, index)) else { continue };
            // Never past the food, however long the step.
            let pace = pace.min(distance / step.h);
            let velocity =
                offset.map(|offset| pace * (offset / distance.max(f64::MIN_POSITIVE) + JITTER * step.memory.random()));
            step.launch(index, velocity);
            (0..2).for_each(|axis| {
                step.state.position[axis][index] = before.position[axis][index] + velocity[axis] * step.h
            });
        }
    }

    fn finish(&self, _: &Phase, step: &mut Step) {
        for &Forager { head, pace, patience, tail, link, can_shrink } in &self.foragers {
            let hunger = step.memory.tick(head.clock, step.h);
            let within_reach =
                pace.and(self.nearest(step.state, head.index)).filter(|&(.., distance)| distance < REACH);
            if let Some((piece, ..)) = within_reach {
                *hunger = 0.0;
                step.happenings.push(Happening::Ate { food: step.bodies.ids[piece], tail, link });
            } else if *hunger >= patience {
                *hunger = 0.0;
                step.happenings.extend(can_shrink.then_some(Happening::Starved { tail }));
            }
        }
    }

    fn feeds(&self) -> bool {
        true
    }
}
