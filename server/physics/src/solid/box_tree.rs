//! A bounding volume hierarchy, which finds the boxes that overlap a box whatever their sizes.
//!
//! A race's entrants all stand in one place. So each lane has a subtree of its own, which the other lanes' searches skip.

use crate::step::Lane;
use crate::vec2::Vec2;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
}

impl Bounds {
    pub fn of(point: Vec2) -> Self {
        Self { low: point, high: point }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: Vec2::new(self.low.x.min(other.low.x), self.low.y.min(other.low.y)),
            high: Vec2::new(self.high.x.max(other.high.x), self.high.y.max(other.high.y)),
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { low: self.low - margin, high: self.high + margin }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.low.x <= other.low.x
            && self.low.y <= other.low.y
            && other.high.x <= self.high.x
            && other.high.y <= self.high.y
    }
}

/// The nodes are in preorder, so a search needs no stack: it goes on to the next node, or skips a subtree.
#[derive(Debug, Clone, Copy)]
struct Node {
    bounds: Bounds,
    /// The lowest and the highest lane in its subtree.
    lanes: [Lane; 2],
    parent: u32,
    /// The node after its subtree.
    after: u32,
    /// For a leaf.
    item: Option<u32>,
}

impl Node {
    #[inline]
    fn may_meet(&self, lane: Lane) -> bool {
        let [low, high] = self.lanes;
        (lane == Lane::SHARED) | (low == Lane::SHARED) | ((low <= lane) & (lane <= high))
    }
}

#[derive(Debug, Clone, Copy)]
struct Item {
    number: u32,
    lane: Lane,
    bounds: Bounds,
}

#[derive(Debug, Clone, Default)]
pub struct BoxTree {
    nodes: Vec<Node>,
    leaves: Vec<u32>,
    items: Vec<Item>,
}

impl BoxTree {
    /// The items are numbered in the order of `boxes`.
    pub fn build(&mut self, boxes: impl Iterator<Item = Bounds>, lane: impl Fn(u32) -> Lane) {
        let mut items = std::mem::take(&mut self.items);
        items.clear();
        items.extend((0..).zip(boxes).map(|(number, bounds)| Item { number, lane: lane(number), bounds }));
        items.sort_unstable_by_key(|item| item.lane);
        self.nodes.clear();
        self.leaves.resize(items.len(), 0);
        if !items.is_empty() {
            self.add_subtree(&mut items, 0);
        }
        self.items = items;
    }

    /// `items` are in the order of their lanes.
    fn add_subtree(&mut self, items: &mut [Item], parent: u32) {
        let index = self.nodes.len();
        let bounds = items[1..].iter().fold(items[0].bounds, |all, item| all.union(item.bounds));
        let lanes = [items[0].lane, items[items.len() - 1].lane];
        self.nodes.push(Node { bounds, lanes, parent, after: 0, item: (items.len() == 1).then_some(items[0].number) });
        if let [item] = items {
            self.leaves[item.number as usize] = index as u32;
        } else {
            let half = if lanes[0] == lanes[1] { split_in_space(items, bounds) } else { split_between_lanes(items) };
            let (first, second) = items.split_at_mut(half);
            self.add_subtree(first, index as u32);
            self.add_subtree(second, index as u32);
        }
        self.nodes[index].after = self.nodes.len() as u32;
    }

    /// Makes an item's box take in `bounds`.
    pub fn enlarge(&mut self, item: u32, bounds: Bounds) {
        let mut index = self.leaves[item as usize] as usize;
        loop {
            let node = &mut self.nodes[index];
            node.bounds = node.bounds.union(bounds);
            if index == 0 {
                return;
            }
            index = node.parent as usize;
        }
    }

    pub fn bounds_of(&self, item: u32) -> Bounds {
        self.nodes[self.leaves[item as usize] as usize].bounds
    }

    /// Calls `visit` for each item that meets `lane` and whose box overlaps `bounds`, until that returns false.
    #[inline]
    pub fn search(&self, bounds: &Bounds, lane: Lane, mut visit: impl FnMut(u32) -> bool) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !(node.bounds.overlaps(bounds) & node.may_meet(lane)) {
                index = node.after as usize;
            } else if node.item.is_none_or(&mut visit) {
                index += 1;
            } else {
                return;
            }
        }
    }
}

/// Halves `items` across the longer side of their `bounds`, and returns where the second half begins.
fn split_in_space(items: &mut [Item], bounds: Bounds) -> usize {
    let (size, half) = (bounds.high - bounds.low, items.len() / 2);
    let middle =
        |Item { bounds: it, .. }: &Item| if size.x >= size.y { it.low.x + it.high.x } else { it.low.y + it.high.y };
    // Ties go by the item, so the halves do not depend on how the library selects.
    items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)).then(a.number.cmp(&b.number)));
    half
}

/// The place near the middle of `items` where a lane begins. They are in at least two.
fn split_between_lanes(items: &[Item]) -> usize {
    let middle = items[items.len() / 2].lane;
    items.partition_point(|item| item.lane < middle || item.lane == items[0].lane)
}
