//! Which free masses constraints join just now. A mass that is in no cluster flies freely.

use super::constraint::Constraint;
use super::layout::Layout;
use super::rattle::Cluster;
use super::union_find::UnionFind;

#[derive(Debug, Clone, Default)]
pub struct Clusters {
    /// One with no masses is not in use.
    pub list: Vec<Cluster>,
    /// For each mass.
    index_of: Vec<Option<u32>>,
    unused: Vec<u32>,
    sets: UnionFind,
    /// Scratch: each mass's place among those being grouped.
    place: Vec<u32>,
}

impl Clusters {
    /// Makes each of `count` masses fly freely.
    pub fn reset(&mut self, count: usize) {
        self.index_of.clear();
        self.index_of.resize(count, None);
        self.place.resize(count, 0);
        for cluster in &mut self.list {
            cluster.discs.clear();
            cluster.constraints.clear();
        }
        // In the same order whatever earlier steps left here, since clusters are visited by their index.
        self.unused.clear();
        self.unused.extend((0..self.list.len() as u32).rev());
    }

    pub fn index_of(&self, disc: u32) -> Option<usize> {
        self.index_of[disc as usize].map(|index| index as usize)
    }

    pub fn of(&self, disc: u32) -> Option<&Cluster> {
        self.index_of(disc).map(|index| &self.list[index])
    }

    /// A new cluster of one mass, whose paths are still to be predicted.
    pub fn open(&mut self, disc: u32, time: f64) -> usize {
        let index = self.unused.pop().map_or(self.list.len(), |index| index as usize);
        if index == self.list.len() {
            self.list.push(Cluster::default());
        }
        let cluster = &mut self.list[index];
        cluster.discs.push(disc);
        cluster.time = time;
        cluster.is_stale = true;
        cluster.is_resting = false;
        cluster.is_undisturbed = false;
        self.index_of[disc as usize] = Some(index as u32);
        index
    }

    /// Moves a cluster's masses and constraints to the end of `into`. They then belong to no cluster.
    pub fn dissolve(&mut self, index: usize, into: &mut Cluster) {
        let cluster = &mut self.list[index];
        cluster.discs.iter().for_each(|&disc| self.index_of[disc as usize] = None);
        into.discs.append(&mut cluster.discs);
        into.constraints.append(&mut cluster.constraints);
        self.unused.push(index as u32);
    }

    /// Joins two clusters that are at the same time, and returns the index of the whole.
    pub fn merge(&mut self, a: usize, b: usize) -> usize {
        if a == b {
            return a;
        }
        let (kept, gone) = if self.list[a].discs.len() >= self.list[b].discs.len() { (a, b) } else { (b, a) };
        let mut whole = std::mem::take(&mut self.list[kept]);
        let first = whole.discs.len();
        self.dissolve(gone, &mut whole);
        whole.discs[first..].iter().for_each(|&disc| self.index_of[disc as usize] = Some(kept as u32));
        self.list[kept] = whole;
        kept
    }

    /// Sorts masses that are in no cluster, with `constraints` among them, into clusters.
    pub fn group(&mut self, layout: &Layout, discs: &[u32], constraints: &[Constraint], time: f64) {
        if constraints.is_empty() {
            return;
        }
        let free = |constraint: &Constraint| {
            constraint.key.discs(layout).into_iter().filter(|&disc| layout.disc(disc).is_free)
        };
        (0..).zip(discs).for_each(|(place, &disc)| self.place[disc as usize] = place);
        self.sets.reset(discs.len());
        constraints
            .iter()
            .for_each(|constraint| self.sets.join(free(constraint).map(|disc| self.place[disc as usize])));
        for constraint in constraints {
            let Some(disc) = free(constraint).next() else { continue };
            let root = discs[self.sets.find(self.place[disc as usize]) as usize];
            let index = self.index_of(root).unwrap_or_else(|| self.open(root, time));
            self.list[index].constraints.push(*constraint);
        }
        for (place, &disc) in (0..).zip(discs) {
            let root = discs[self.sets.find(place) as usize];
            if let Some(index) = self.index_of(root).filter(|_| root != disc) {
                self.list[index].discs.push(disc);
                self.index_of[disc as usize] = Some(index as u32);
            }
        }
    }
}
