//! A bounding volume hierarchy, which finds the boxes that overlap a box whatever their sizes.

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
    parent: u32,
    /// The node after its subtree.
    after: u32,
    /// For a leaf.
    item: Option<u32>,
}

#[derive(Debug, Clone, Default)]
pub struct BoxTree {
    nodes: Vec<Node>,
    leaves: Vec<u32>,
    items: Vec<(u32, Bounds)>,
}

impl BoxTree {
    /// The items are numbered in the order of `boxes`.
    pub fn build(&mut self, boxes: impl Iterator<Item = Bounds>) {
        let mut items = std::mem::take(&mut self.items);
        items.clear();
        items.extend((0..).zip(boxes));
        self.nodes.clear();
        self.leaves.resize(items.len(), 0);
        if !items.is_empty() {
            self.add_subtree(&mut items, 0);
        }
        self.items = items;
    }

    fn add_subtree(&mut self, items: &mut [(u32, Bounds)], parent: u32) {
        let index = self.nodes.len();
        let bounds = items[1..].iter().fold(items[0].1, |all, item| all.union(item.1));
        self.nodes.push(Node { bounds, parent, after: 0, item: (items.len() == 1).then_some(items[0].0) });
        if let [(item, _)] = items {
            self.leaves[*item as usize] = index as u32;
        } else {
            // Ties go by the item, so the halves do not depend on how the library selects.
            let size = bounds.high - bounds.low;
            let middle = |it: &Bounds| if size.x >= size.y { it.low.x + it.high.x } else { it.low.y + it.high.y };
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| middle(&a.1).total_cmp(&middle(&b.1)).then(a.0.cmp(&b.0)));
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

    /// Calls `visit` for each item whose box overlaps `bounds`, until that returns false.
    #[inline]
    pub fn search(&self, bounds: &Bounds, mut visit: impl FnMut(u32) -> bool) {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !node.bounds.overlaps(bounds) {
                index = node.after as usize;
            } else if node.item.is_none_or(&mut visit) {
                index += 1;
            } else {
                return;
            }
        }
    }
}
