//! The kernels' working memory. Each thread has one, and reuses it for every partition and scene, so that it stays in
//! the cache.

use std::cell::RefCell;

use crate::array::{Array, LANES};

/// One mass in the mesh kernel, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Node {
    /// `[x, y, vx, vy]`.
    pub motion: [f64; 4],
    /// The forces of the springs of which it is the low end, and of those of which it is the high end.
    pub sums: [[f64; 2]; 2],
}

#[derive(Debug, Default)]
pub struct Scratch {
    numbers: Array,
    nodes: Vec<Node>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Scratch {
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        SCRATCH.with_borrow_mut(work)
    }

    /// Four arrays of at least `count` zeros.
    #[inline(always)]
    pub fn sums(&mut self, count: usize) -> [&mut [f64]; 4] {
        let count = count.next_multiple_of(LANES);
        self.numbers.resize(self.numbers.len().max(4 * count));
        self.numbers[..4 * count].fill(0.0);
        let (left, right) = self.numbers[..4 * count].split_at_mut(2 * count);
        let ((a, b), (c, d)) = (left.split_at_mut(count), right.split_at_mut(count));
        [a, b, c, d]
    }

    /// Two arrays of `count`, as they were left.
    #[inline(always)]
    pub fn forces(&mut self, count: usize) -> [&mut [f64]; 2] {
        two_arrays(&mut self.numbers, count)
    }

    /// `nodes` nodes, and two arrays of `count`, all as they were left.
    #[inline(always)]
    pub fn nodes(&mut self, nodes: usize, count: usize) -> (&mut [Node], [&mut [f64]; 2]) {
        self.nodes.resize(self.nodes.len().max(nodes), Node::default());
        (&mut self.nodes[..nodes], two_arrays(&mut self.numbers, count))
    }
}

#[inline(always)]
fn two_arrays(numbers: &mut Array, count: usize) -> [&mut [f64]; 2] {
    let padded = count.next_multiple_of(LANES);
    numbers.resize(numbers.len().max(2 * padded));
    let (x, y) = numbers.split_at_mut(padded);
    [&mut x[..count], &mut y[..count]]
}
