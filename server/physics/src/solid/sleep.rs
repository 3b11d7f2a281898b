//! Leaves out of a step the masses that would only stay as they are.
//!
//! An *island* is a set of clusters that are near each other and near nothing else that can move. If a step leaves one at
//! rest with the same forces, the next would do the very same, so it sleeps. Sleep changes no bit of the motion, and no
//! scene stores it. Whatever might disturb a sleeper wakes them all for a step, after which the others sleep again.

use super::Solid;
use super::constraint::Key;
use super::contact::Path;
use super::layout::Layout;
use super::readings::Readings;
use super::union_find::UnionFind;
use crate::bodies::Vectors;
use crate::vec2::Vec2;

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    Awake,
    Asleep,
    /// A mass that is not free, and that a sleeper relies on to stand still.
    Support,
}

#[derive(Debug, Clone, Default)]
pub struct Sleepers {
    /// For each mass. It is empty while none sleeps.
    states: Vec<State>,
    /// The sleepers and their supports, each as it must be at the start of a step.
    starts: Vec<(u32, Path)>,
    /// The length of that step.
    h: f64,
    /// Their constraints' forces, in the order of the keys, and the impulses that those give in a step.
    pub forces: Vec<(Key, [f64; 2])>,
    pub readings: Readings,
}

impl Sleepers {
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    #[inline]
    pub fn has(&self, disc: u32) -> bool {
        self.states.get(disc as usize) == Some(&State::Asleep)
    }

    #[inline]
    pub fn has_any(&self, discs: [u32; 3]) -> bool {
        !self.is_empty() && discs.into_iter().any(|disc| self.has(disc))
    }

    /// Whether all these are sleepers or their supports.
    #[inline]
    pub fn accounts_for(&self, discs: [u32; 3]) -> bool {
        discs.into_iter().all(|disc| self.states[disc as usize] != State::Awake)
    }

    /// Whether a step of `h` finds them as they fell asleep.
    pub fn are_unchanged(&self, paths: &[Path], h: f64) -> bool {
        self.h == h && self.starts.iter().all(|(disc, start)| paths[*disc as usize] == *start)
    }

    fn watch(&mut self, layout: &Layout, disc: u32, position: Vec2, acceleration: Vec2) {
        let state = if layout.disc(disc).is_free { State::Asleep } else { State::Support };
        if std::mem::replace(&mut self.states[disc as usize], state) == State::Awake {
            self.starts.push((disc, Path { time: 0.0, position, velocity: Vec2::ZERO, acceleration }));
        }
    }
}

impl Solid {
    pub(super) fn wake_all(&mut self) {
        self.sleepers.states.clear();
        self.sleepers.starts.clear();
        self.forces.append(&mut self.sleepers.forces);
        self.forces.sort_by_key(|&(key, _)| key);
    }

    /// After a step, at whose end the other forces give these `accelerations`.
    pub(super) fn put_islands_to_sleep(&mut self, accelerations: &Vectors) {
        if self.is_out_of_place || !self.clusters.list.iter().any(|cluster| cluster.is_steady()) {
            return;
        }
        let falls_asleep = self.steady_islands(accelerations);
        if !falls_asleep.contains(&true) {
            return;
        }
        let Self { layout, mover, clusters, broad_phase, sleepers, .. } = self;
        if sleepers.is_empty() {
            sleepers.states.resize(layout.discs.len(), State::Awake);
            sleepers.readings.reset(layout);
            sleepers.h = mover.end;
        }
        for (cluster, _) in clusters.list.iter().zip(falls_asleep).filter(|&(_, falls_asleep)| falls_asleep) {
            let pairs = cluster.discs.iter().flat_map(|&disc| broad_phase.pairs_of(disc));
            let near = pairs.flat_map(|&pair| broad_phase.pairs[pair as usize].discs(layout));
            for disc in near.chain(cluster.constraints.iter().flat_map(|it| it.key.discs(layout))) {
                sleepers.watch(layout, disc, mover.paths[disc as usize].position, mover.accelerations[disc as usize]);
            }
            sleepers.readings.add_resting(layout, &cluster.constraints, &mover.paths, &mover.waves);
        }
        let asleep: Vec<_> = self.forces.extract_if(.., |(key, _)| sleepers.has_any(key.discs(layout))).collect();
        sleepers.forces.extend(asleep);
        sleepers.forces.sort_by_key(|&(key, _)| key);
    }

    /// For each cluster, whether every one on its island is steady.
    fn steady_islands(&self, accelerations: &Vectors) -> Vec<bool> {
        let Self { layout, mover, clusters, .. } = self;
        let is_still = |&index: &u32| {
            let (disc, path) = (layout.disc(index), &mover.paths[index as usize]);
            (!disc.is_free || clusters.of(index).is_some())
                && path.velocity == Vec2::ZERO
                && Vec2::load(accelerations, disc.index) == mover.accelerations[index as usize]
        };
        // A muscle that stands still for an instant is not at rest.
        let is_passive = |key: Key| !matches!(key, Key::Rod(rod) if layout.rods[rod as usize].is_muscle);
        let mut is_steady: Vec<_> = (clusters.list.iter())
            .map(|cluster| {
                let mut keys = cluster.constraints.iter().map(|constraint| constraint.key);
                cluster.is_steady() && keys.all(|key| is_passive(key) && key.discs(layout).iter().all(is_still))
            })
            .collect();
        let mut islands = UnionFind::default();
        islands.reset(is_steady.len());
        for discs in self.broad_phase.pairs.iter().map(|pair| pair.discs(layout)) {
            let near = discs.into_iter().filter_map(|disc| clusters.index_of(disc));
            islands.join(near.clone().map(|cluster| cluster as u32));
            if !discs.iter().all(is_still) {
                near.for_each(|cluster| is_steady[cluster] = false);
            }
        }
        let roots: Vec<_> = (0..is_steady.len() as u32).map(|cluster| islands.find(cluster) as usize).collect();
        (0..roots.len()).for_each(|cluster| is_steady[roots[cluster]] &= is_steady[cluster]);
        roots.into_iter().map(|root| is_steady[root]).collect()
    }
}
