//! What is built onto a structure that has moved takes its start from that structure, so that they go back together.

use std::collections::{BTreeMap, BTreeSet};

use springroom_protocol::{Id, Refusal};

use super::Transaction;
use crate::record::Motion;
use crate::rigid::{Place, RigidMotion};
use crate::state::State;
use crate::structure::Structure;

/// How many of the masses around a single joint tell how far it has turned.
const MOST_NEIGHBOURS: usize = 16;

/// Where a mass is, and where it starts.
fn journey(state: &State, id: Id) -> (Place, Place) {
    let mass = state.scene().mass(id).expect("a structure's masses are in the scene");
    let [x, y, ..] = state.start_of(mass);
    ([mass.x, mass.y], [x, y])
}

/// What takes the surroundings of `joints` back to the start. `joining` are the masses that have just come.
fn way_back(state: &State, joints: &BTreeSet<Id>, joining: &BTreeSet<Id>) -> RigidMotion {
    let journeys: Vec<_> = joints.iter().map(|&id| journey(state, id)).collect();
    let (scene, Some(&joint), 1) = (state.scene(), joints.first(), joints.len()) else {
        return RigidMotion::fit(&journeys);
    };
    // A nail does not turn with what hangs from it.
    let links = scene.springs_on(joint).filter_map(|id| scene.spring(id)).filter(|link| !link.parts.broken);
    let neighbours = links.map(|link| if link.a == joint { link.b } else { link.a });
    let turns = scene.mass(joint).is_some_and(|mass| !mass.fixed);
    let neighbours = neighbours.take(if turns { MOST_NEIGHBOURS } else { 0 }).filter(|id| !joining.contains(id));
    let around: Vec<_> = neighbours.chain([joint]).map(|id| journey(state, id)).collect();
    RigidMotion::fit(&around).through(&journeys)
}

/// The starts that put `piece` where `way_back` takes it. One that has run by itself keeps the shape that it began with.
fn carried_back(state: &State, piece: &BTreeSet<Id>, way_back: RigidMotion) -> Vec<(Id, Motion)> {
    let wanted = piece.iter().map(|&id| journey(state, id)).map(|(now, start)| (start, way_back.apply(now)));
    let motion = RigidMotion::fit(&wanted.collect::<Vec<_>>());
    let starts = piece.iter().filter_map(|&id| state.scene().mass(id)).filter_map(|mass| {
        let old @ [x, y, vx, vy, clock] = state.start_of(mass);
        let [x, y] = motion.apply([x, y]);
        Some((mass.id, [x, y, vx, vy, clock])).filter(|&(_, new)| new != old)
    });
    starts.collect()
}

impl Transaction<'_> {
    /// Gives a start to what the objects from `first_new` on have joined to something older.
    pub(super) fn start_with_what_they_join(&mut self, first_new: Id) -> Result<(), Refusal> {
        let (state, pieces) = (self.state(), self.loose_pieces(first_new));
        let scene = state.scene();
        let piece_of: BTreeMap<_, _> =
            pieces.iter().enumerate().flat_map(|(index, piece)| piece.iter().map(move |&id| (id, index))).collect();
        let (mut starts, mut done) = (Vec::new(), BTreeSet::<Id>::new());
        for &seed in piece_of.keys() {
            if done.contains(&seed) {
                continue;
            }
            let mut group = Structure::around(scene, [seed], |_| true, |id| piece_of.contains_key(&id));
            done.extend(&group.masses);
            if group.border.is_empty() {
                // With nothing older to go by, the oldest piece that has moved leads the others.
                let has_moved = |&&id: &&Id| matches!(journey(state, id), (now, start) if now != start);
                let Some(leader) = group.masses.iter().find(has_moved).map(|id| &pieces[piece_of[id]]) else {
                    continue;
                };
                group = Structure::around(scene, &group.masses - leader, |_| true, |id| !leader.contains(&id));
            }
            if !group.masses.is_empty() {
                let way_back = way_back(state, &group.border, &group.masses);
                let joining: BTreeSet<_> = group.masses.iter().map(|id| piece_of[id]).collect();
                starts.extend(joining.into_iter().flat_map(|index| carried_back(state, &pieces[index], way_back)));
            }
        }
        self.set_starts(starts)
    }

    /// Of the structures that the objects from `first_new` on refer to, as they were without those, the ones that may be
    /// given another start: they were added after the scene began to run, and have no nail.
    fn loose_pieces(&self, first_new: Id) -> Vec<BTreeSet<Id>> {
        let scene = self.state().scene();
        let first_young = self.state().baseline().map_or(first_new, |baseline| Id(baseline.last_id.0 + 1));
        let is_loose =
            |id: Id| id >= first_young && scene.mass(id).is_some_and(|mass| !mass.fixed && !self.is_start_locked(mass));
        let new_objects = scene.objects_by_id((first_new.0..self.room.ids.peek().0).map(Id));
        let (mut pieces, mut seen) = (Vec::new(), BTreeSet::<Id>::new());
        for mass in new_objects.filter(|object| !object.kind().is_annotation()).flat_map(|object| object.references()) {
            if is_loose(mass) && !seen.contains(&mass) {
                let piece = Structure::around(scene, [mass], |object| object < first_new, is_loose);
                seen.extend(&piece.masses);
                pieces.extend(piece.border.is_empty().then_some(piece.masses));
            }
        }
        pieces
    }
}
