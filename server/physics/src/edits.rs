//! Builds the dense form of a scene, and keeps it in step with edits at a cost that goes by the edit.

use std::collections::BTreeSet;

use springroom_protocol::{Delta, Id, Mass, Objects, Scene, Spring};

use crate::engine::Engine;
use crate::forces::{DenseLink, Springs};
use crate::layout::Layout;
use crate::machine::{Executor, Machine};

/// The scene is laid out afresh once one object in this many has been added or removed.
const DISORDER: usize = 16;
/// An edit that adds or removes more objects than this is slower to follow than a new layout is to make.
const LARGEST_EDIT: usize = 4096;

impl Engine {
    pub fn new(scene: &Scene, held: &BTreeSet<Id>, machine: &Machine) -> Self {
        let (mut engine, Layout { masses, span }) = (Self::default(), Layout::of(scene));
        engine.executor = Executor { machine: machine.clone(), len: 0, span };
        engine.forces.springs = Springs::new(span);
        engine.resize(masses.len());
        (0..).zip(masses).for_each(|(index, mass)| engine.set_mass(index, mass, held.contains(&mass.id)));
        engine.bodies.list_all();
        engine.add_links(scene.springs());
        engine
    }

    /// Follows `delta`, which has led to `scene` and which `inverse` undoes. Returns false, and is then of no more
    /// use, if it had better be built again.
    pub fn follow(&mut self, delta: &Delta, inverse: &Delta, scene: &Scene, held: &BTreeSet<Id>) -> bool {
        if delta.is_structural() {
            self.disorder += delta.size();
            if self.disorder * DISORDER > scene.size() || delta.size() > LARGEST_EDIT {
                return false;
            }
        }
        match (delta, inverse) {
            (Delta::Add(Objects { masses, springs, .. }), _) => {
                let first = self.bodies.len();
                self.resize(first + masses.len());
                for (index, mass) in (first..).zip(masses) {
                    self.set_mass(index, mass, held.contains(&mass.id));
                    self.bodies.list(index);
                }
                self.add_links(springs.iter());
            }
            (_, Delta::Add(Objects { masses, springs, .. })) => {
                self.remove_links(springs.iter());
                self.remove(masses, scene);
            }
            (Delta::SetMasses { masses }, _) => masses.iter().for_each(|edit| self.refresh(edit.id, scene, held)),
            (Delta::SetSprings { springs }, _) => {
                let springs = springs.iter().filter_map(|edit| scene.spring(edit.id));
                springs.for_each(|spring| self.forces.springs.update(DenseLink::new(spring, &self.bodies)));
            }
            _ => {}
        }
        true
    }

    /// Takes over the mass `id` as `scene` has it.
    pub fn refresh(&mut self, id: Id, scene: &Scene, held: &BTreeSet<Id>) {
        if let Some((index, mass)) = self.bodies.index_of(id).zip(scene.mass(id)) {
            self.set_mass(index, mass, held.contains(&id));
        }
    }

    fn set_mass(&mut self, index: usize, mass: &Mass, held: bool) {
        if (self.bodies.mass[index], self.bodies.anchored[index]) != (mass.mass, mass.is_anchored()) {
            self.forces.springs.mass_changed(index);
        }
        self.bodies.set(index, mass, held);
        let [vx, vy] = if self.bodies.is_free(index) { [mass.vx, mass.vy] } else { [0.0; 2] };
        self.state.set(index, [mass.x, mass.y, vx, vy]);
        self.previous.set(index, [mass.x, mass.y, vx, vy]);
    }

    fn resize(&mut self, count: usize) {
        self.bodies.resize(count);
        self.state.resize(count);
        self.previous.resize(count);
        self.forces.springs.resize(count);
        self.executor.len = count;
    }

    fn add_links<'a>(&mut self, springs: impl Iterator<Item = &'a Spring>) {
        self.forces.springs.add(springs.map(|spring| DenseLink::new(spring, &self.bodies)));
    }

    fn remove_links<'a>(&mut self, springs: impl Iterator<Item = &'a Spring>) {
        self.forces.springs.remove(springs.map(|spring| DenseLink::new(spring, &self.bodies)));
    }

    /// Removes masses that have no links left. The last masses in the arrays fill the gaps.
    fn remove(&mut self, masses: &[Mass], scene: &Scene) {
        let count = self.bodies.len() - masses.len();
        let going: BTreeSet<_> = masses.iter().filter_map(|mass| self.bodies.unlist(mass.id)).collect();
        let last = (count..self.bodies.len()).filter(|index| !going.contains(index));
        let moves: Vec<_> = last.zip(going.iter().copied()).collect();
        let moving: BTreeSet<_> = moves.iter().flat_map(|&(from, _)| scene.springs_on(self.bodies.ids[from])).collect();
        let springs = moving.iter().filter_map(|&id| scene.spring(id));

        self.remove_links(springs.clone());
        for (from, to) in moves {
            self.bodies.shift(from, to);
            self.state.set(to, self.state.get(from));
            self.previous.set(to, self.previous.get(from));
            self.forces.springs.mass_changed(to);
        }
        self.resize(count);
        self.add_links(springs);
    }
}
