//! Disjoint sets of the numbers below a bound.

#[derive(Debug, Clone, Default)]
pub struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Makes each number below `count` a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    /// The lowest number in the set of `item`.
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    /// Puts all of `items` in one set.
    pub fn join(&mut self, items: impl IntoIterator<Item = u32>) {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return };
        for item in items {
            let (a, b) = (self.find(first), self.find(item));
            self.0[a.max(b) as usize] = a.min(b);
        }
    }
}
