//! Finds the pairs that may touch in a step, from a box around each mass's path.

use super::box_tree::{Bounds, BoxTree};
use super::contact::{Obstacle, Pair, Path, SLOP};
use super::layout::Layout;

/// The pairs that each search may find. With the spare ones, this bounds a step when very many masses are in one place.
const PAIRS_EACH: usize = 24;
const SPARE_PAIRS: usize = 4096;
/// The overlapping boxes that one search looks at.
const MOST_VISITS: usize = 1024;

#[derive(Debug, Clone, Default)]
pub struct BroadPhase {
    pub pairs: Vec<Pair>,
    /// For each free mass, the indices of its pairs.
    pairs_of: Vec<Vec<u32>>,
    /// Around each mass's centre.
    boxes: Vec<Bounds>,
    /// Of the masses and then the capsules. It is not built if only walls can be hit.
    tree: BoxTree,
    has_tree: bool,
    spare_pairs: usize,
    found: Vec<Pair>,
    pub work: u64,
}

impl BroadPhase {
    /// Starts a step. `margin` gives how much further than its path a mass may go.
    pub fn begin(&mut self, layout: &Layout, paths: &[Path], end: f64, margin: impl Fn(u32) -> f64) {
        let count = paths.len() as u32;
        self.pairs.clear();
        self.pairs_of.resize_with(paths.len(), Vec::new);
        self.pairs_of.iter_mut().for_each(Vec::clear);
        self.boxes.clear();
        self.boxes.extend((0..count).map(|disc| padded(layout, disc, &paths[disc as usize], end).grown(margin(disc))));
        self.spare_pairs = SPARE_PAIRS;
        self.has_tree = layout.collisions || !layout.capsules.is_empty();
        if self.has_tree {
            let items = count + layout.capsules.len() as u32;
            self.tree.build((0..items).map(|item| item_bounds(layout, &self.boxes, item)));
            self.work += 30 * u64::from(items);
            // A pair of two moving items is found by the first of them.
            for item in (0..items).filter(|&item| moves(layout, item)) {
                self.search(layout, item, |other| other > item || !moves(layout, other));
            }
        }
        (0..count).for_each(|disc| self.search_walls(layout, disc, &paths[disc as usize]));
        self.found.sort_unstable();
        self.list_found(layout, false);
    }

    pub fn pairs_of(&self, disc: u32) -> &[u32] {
        &self.pairs_of[disc as usize]
    }

    /// Adds the pairs that a mass may meet on a new path, if that leaves its box.
    pub fn follow(&mut self, layout: &Layout, disc: u32, path: &Path, end: f64) {
        if self.boxes[disc as usize].contains(&path.bounds_until(end)) {
            return;
        }
        self.boxes[disc as usize] = self.boxes[disc as usize].union(padded(layout, disc, path, end));
        let capsules = layout.disc(disc).capsules.iter().map(|capsule| self.boxes.len() as u32 + capsule);
        let items: Vec<_> = [disc].into_iter().chain(capsules).filter(|_| self.has_tree).collect();
        for item in items {
            self.tree.enlarge(item, item_bounds(layout, &self.boxes, item));
            self.search(layout, item, |other| other != item);
        }
        self.search_walls(layout, disc, path);
        self.list_found(layout, true);
    }

    fn search(&mut self, layout: &Layout, item: u32, is_wanted: impl Fn(u32) -> bool) {
        let (count, first) = (self.boxes.len() as u32, self.found.len());
        let (most, mut visits) = (first + PAIRS_EACH + self.spare_pairs.min(MOST_VISITS), 0);
        self.tree.search(&self.tree.bounds_of(item), |other| {
            let (disc, second) = (item.min(other), item.max(other));
            if disc < count && is_wanted(other) {
                let obstacle = match second.checked_sub(count) {
                    Some(capsule) => layout.hits_capsule(disc, capsule).then_some(Obstacle::Capsule(capsule)),
                    None => layout.discs_collide(disc, second).then_some(Obstacle::Disc(second)),
                };
                self.found.extend(obstacle.map(|obstacle| Pair { disc, obstacle }));
            }
            visits += 1;
            visits < MOST_VISITS && self.found.len() < most
        });
        self.spare_pairs -= (self.found.len() - first).saturating_sub(PAIRS_EACH);
        self.work += 20 + visits as u64;
    }

    fn search_walls(&mut self, layout: &Layout, disc: u32, path: &Path) {
        if !layout.disc(disc).hits_walls {
            return;
        }
        let radius = layout.disc(disc).radius;
        let bounds = self.boxes[disc as usize].grown(radius);
        for (axis, walls) in layout.walls.iter().enumerate() {
            // Unless the walls are solid, they do nothing to a mass that is wholly outside, so that it can come in.
            let at = path.position[axis];
            let low = walls.low && bounds.low[axis] <= 0.0 && (layout.solid_walls || at > -radius);
            let high =
                walls.high && bounds.high[axis] >= walls.size && (layout.solid_walls || at < walls.size + radius);
            let near = (2 * axis as u8..).zip([low, high]).filter(|&(_, is_near)| is_near);
            self.found.extend(near.map(|(wall, _)| Pair { disc, obstacle: Obstacle::Wall(wall) }));
        }
    }

    fn list_found(&mut self, layout: &Layout, may_be_known: bool) {
        for pair in self.found.drain(..) {
            let index = self.pairs.len() as u32;
            let free = pair.discs(layout).into_iter().filter(|&disc| layout.disc(disc).is_free);
            let is_known = |disc: u32| self.pairs_of[disc as usize].iter().any(|&at| self.pairs[at as usize] == pair);
            if may_be_known && free.clone().next().is_some_and(is_known) {
                continue;
            }
            self.pairs.push(pair);
            for disc in free {
                let pairs = &mut self.pairs_of[disc as usize];
                if pairs.last() != Some(&index) {
                    pairs.push(index);
                }
            }
        }
    }
}

/// A path's box, with room for a mass that is touching and for a change of course.
fn padded(layout: &Layout, disc: u32, path: &Path, end: f64) -> Bounds {
    let (radius, travel) = (layout.disc(disc).radius, path.velocity.length() * (end - path.time));
    path.bounds_until(end).grown(10.0 * SLOP * radius + travel.min(radius) / 2.0 + layout.gravity * end * end)
}

fn item_bounds(layout: &Layout, boxes: &[Bounds], item: u32) -> Bounds {
    match item.checked_sub(boxes.len() as u32).map(|capsule| layout.capsule(capsule)) {
        Some(capsule) => boxes[capsule.ends[0] as usize].union(boxes[capsule.ends[1] as usize]).grown(capsule.radius),
        None => boxes[item as usize].grown(layout.disc(item).radius),
    }
}

fn moves(layout: &Layout, item: u32) -> bool {
    match item.checked_sub(layout.discs.len() as u32) {
        Some(capsule) => layout.capsule(capsule).ends.iter().any(|&end| layout.disc(end).is_free),
        None => layout.disc(item).is_free,
    }
}
