//! What editors' cursors do to a running scene: they lead the masses that follow pointers, and set off hover kicks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use springroom_protocol::{Delta, Driver, Id, Mass, MassPatch, MemberId, Point, Shape};

use crate::record::Record;
use crate::state::State;

/// A mass whose pointer has been still for this long can be taken by someone else.
const IDLE: Duration = Duration::from_secs(3);

#[derive(Debug)]
struct Pointer {
    at: Point,
    moved_at: Duration,
    leads: Option<Id>,
}

#[derive(Debug, Default)]
pub struct Cursors(BTreeMap<MemberId, Pointer>);

impl Cursors {
    /// Takes this tick's cursors, and returns what follows from them.
    pub fn tick<'a>(
        &mut self,
        cursors: impl Iterator<Item = (&'a MemberId, Point)>,
        state: &State,
        now: Duration,
    ) -> Vec<Record> {
        let loose = state.scene().masses_with_parts().filter(|mass| state.holder(mass.id).is_none());
        let followers: Vec<_> = loose.clone().filter(|mass| mass.parts.driver == Driver::Pointer).collect();
        let kickers: Vec<_> = loose.filter(|mass| mass.parts.hover_kick && !mass.is_anchored()).collect();
        let mut before = std::mem::take(&mut self.0);
        if followers.is_empty() && kickers.is_empty() {
            return (!state.hovered().is_empty()).then(|| Record::Hover(BTreeSet::new())).into_iter().collect();
        }
        let mut hovered = BTreeSet::new();
        for (member, at) in cursors {
            let last = before.remove(member).unwrap_or(Pointer { at, moved_at: now, leads: None });
            hovered.extend(kickers.iter().filter(|mass| crosses(last.at, at, mass)).map(|mass| mass.id));
            let leads = last.leads.filter(|&id| followers.iter().any(|mass| mass.id == id));
            self.0.insert(
                member.clone(),
                Pointer { at, moved_at: if at == last.at { last.moved_at } else { now }, leads },
            );
        }
        self.deal(&followers, now);

        let led = self.0.values().filter_map(|pointer| Some((state.scene().mass(pointer.leads?)?, pointer.at)));
        let moves = led
            .filter(|(mass, at)| (mass.x, mass.y) != (at.x, at.y))
            .map(|(mass, at)| (mass.id, MassPatch::position(at)));
        // A held mass goes on with the velocity that it has, so the kick can be given at once.
        let kick = |mass: &&Mass| MassPatch {
            vx: Some(mass.parts.hover_vx),
            vy: Some(mass.parts.hover_vy),
            ..MassPatch::default()
        };
        let newly = kickers.iter().filter(|mass| hovered.contains(&mass.id) && !state.hovered().contains(&mass.id));
        let change: Delta = moves.chain(newly.map(|mass| (mass.id, kick(mass)))).collect();
        let hover = (hovered != *state.hovered()).then_some(Record::Hover(hovered));
        hover.into_iter().chain((change.size() > 0).then_some(Record::Steer(change))).collect()
    }

    /// Gives each pointer that has just moved, and leads nothing, the nearest mass that nobody is using.
    fn deal(&mut self, followers: &[&Mass], now: Duration) {
        let mut pointers: Vec<_> = self.0.values_mut().collect();
        let leaders: BTreeMap<_, _> =
            pointers.iter().enumerate().filter_map(|(place, pointer)| Some((pointer.leads?, place))).collect();
        // Each mass that can be had, with the place of the pointer that leads it but has stopped.
        let mut offers: Vec<_> = followers.iter().map(|mass| (mass, leaders.get(&mass.id).copied())).collect();
        offers.retain(|(_, leader)| leader.is_none_or(|leader| now >= pointers[leader].moved_at + IDLE));
        for place in 0..pointers.len() {
            let Pointer { at, moved_at, leads } = *pointers[place];
            if leads.is_some() || moved_at != now {
                continue;
            }
            // Nobody's comes before somebody's who has stopped, and then the nearer before the further.
            let ranks =
                offers.iter().map(|(mass, leader)| (leader.is_some(), libm::hypot(mass.x - at.x, mass.y - at.y)));
            let Some((best, _)) = ranks.enumerate().reduce(|a, b| if b.1 < a.1 { b } else { a }) else { return };
            let (mass, leader) = offers.remove(best);
            if let Some(leader) = leader {
                pointers[leader].leads = None;
            }
            pointers[place].leads = Some(mass.id);
        }
    }
}

/// Whether a pointer that went straight `from` one place `to` another touched `mass`. A quick sweep misses nothing.
fn crosses(from: Point, to: Point, mass: &Mass) -> bool {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let along = ((mass.x - from.x) * dx + (mass.y - from.y) * dy) / (dx * dx + dy * dy);
    let along = if along.is_nan() { 0.0 } else { along.clamp(0.0, 1.0) };
    let (x, y) = (from.x + along * dx - mass.x, from.y + along * dy - mass.y);
    let distance = if mass.parts.shape == Shape::Box { x.abs().max(y.abs()) } else { libm::hypot(x, y) };
    distance <= mass.radius()
}
