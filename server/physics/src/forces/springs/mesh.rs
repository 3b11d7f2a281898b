//! The kernel for any scene. Each mass is copied to a cache line of its own, so that an end of a spring is one load,
//! and its force one load and one store.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4, f64x8};

use super::constants::ConstantTable;
use super::dense_link::OrientedSpring;
use super::law::{Constants, PendingForces};
use super::scratch::{Node, Scratch};
use crate::array::LANES;
use crate::bodies::Phase;

/// A node's distance in bytes from the first.
#[derive(Debug, Clone, Copy)]
struct NodeOffset(u32);

#[derive(Debug, Clone)]
struct Block {
    ends: [[NodeOffset; 2]; LANES],
    constants: Constants,
}

/// The nodes are the partition's own masses, then the halo, and then a spare one for the lanes that have no spring.
#[derive(Debug, Clone)]
pub struct Mesh {
    blocks: Vec<Block>,
    table: ConstantTable,
    own: Range<usize>,
    /// The masses outside the partition that its springs end on.
    halo: Vec<u32>,
}

impl Mesh {
    /// Packs the springs of the masses `own`. `halo` is sorted.
    pub fn new(springs: &mut [OrientedSpring], own: Range<usize>, halo: Vec<u32>) -> Self {
        let spare = own.len() + halo.len();
        let node = |end: u32| match own.contains(&(end as usize)) {
            true => end as usize - own.start,
            false => own.len() + halo.partition_point(|&other| other < end),
        };
        let offset = |node: usize| {
            assert!(node <= spare);
            NodeOffset(u32::try_from(node * size_of::<Node>()).expect("a partition and its halo fit in 4 GiB"))
        };

        // Springs that add to one sum must keep their order. Spreading them apart lets their additions overlap.
        springs.sort_by_key(|spring| (spring.ids[0], Reverse(spring.ids[1])));
        let mut busy_until = vec![[0; 2]; spare];
        let mut slots = Vec::with_capacity(springs.len());
        for (index, spring) in springs.iter().enumerate() {
            let [low, high] = spring.ends.map(node);
            let slot = index.max(busy_until[low][0]).max(busy_until[high][1]);
            busy_until[low][0] = slot + LANES;
            busy_until[high][1] = slot + LANES;
            slots.push((slot, [offset(low), offset(high)], spring.link));
        }
        slots.sort_by_key(|&(slot, ..)| slot);

        let mut table = ConstantTable::default();
        let block = |springs: &[(usize, [NodeOffset; 2], _)]| Block {
            ends: std::array::from_fn(|lane| springs.get(lane).map_or([offset(spare); 2], |spring| spring.1)),
            constants: table.add(std::array::from_fn(|lane| Some(springs.get(lane)?.2))),
        };
        Self { blocks: slots.chunks(LANES).map(block).collect(), table, own, halo }
    }

    /// For x and y, the force on each of the partition's masses.
    #[inline(always)]
    pub fn forces<'a, S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        scratch: &'a mut Scratch,
    ) -> [impl Iterator<Item = f64> + use<'a, S>; 2] {
        let (mut nodes, [fx, fy]) = self.load(simd, at, scratch);
        // Three blocks are under way at once, or the divider would wait for the loads, and the stores for the divider.
        if let Some(first) = self.blocks.first() {
            let (mut next, mut behind) = (nodes.start(simd, first), (first, [f64x8::splat(simd, 0.0); 2]));
            let table = &self.table.rows[..];
            for (index, block) in self.blocks.iter().enumerate() {
                let forces = next.finish(table, block.constants);
                next = nodes.start(simd, self.blocks.get(index + 1).unwrap_or(block));
                nodes.add(simd, behind);
                behind = (block, forces);
            }
            nodes.add(simd, behind);
        }
        for ((node, fx), fy) in nodes.0.iter().zip(&mut *fx).zip(&mut *fy) {
            let [low, high] = &node.sums;
            [*fx, *fy] = (f64x2::load_array_ref(simd, low) - f64x2::load_array_ref(simd, high)).to_array();
        }
        [fx.iter().copied(), fy.iter().copied()]
    }

    /// The nodes in the state `at`, and room for the forces.
    #[inline(always)]
    fn load<'a, S: Simd>(&self, simd: S, at: &Phase, scratch: &'a mut Scratch) -> (Nodes<'a>, [&'a mut [f64]; 2]) {
        let (nodes, forces) = scratch.nodes(self.own.len() + self.halo.len() + 1, self.own.len());
        let (fours, rest) = nodes.split_at_mut(self.own.len() / 4 * 4);
        let [x, y, vx, vy] = at.arrays().map(|array| array[self.own.clone()].as_chunks().0);
        for ((((nodes, x), y), vx), vy) in fours.as_chunks_mut::<4>().0.iter_mut().zip(x).zip(y).zip(vx).zip(vy) {
            let (x, y) = (f64x4::load_array_ref(simd, x), f64x4::load_array_ref(simd, y));
            let motions = transpose([x, y, f64x4::load_array_ref(simd, vx), f64x4::load_array_ref(simd, vy)]);
            for (node, motion) in nodes.iter_mut().zip(motions) {
                *node = Node { motion: motion.to_array(), ..Node::default() };
            }
        }
        let others = (self.own.start + fours.len()..self.own.end).chain(self.halo.iter().map(|&index| index as usize));
        for (node, index) in rest.iter_mut().zip(others) {
            *node = Node { motion: at.get(index), ..Node::default() };
        }
        (Nodes(nodes), forces)
    }
}

/// As many as the mesh that made it has offsets for.
struct Nodes<'a>(&'a mut [Node]);

impl Nodes<'_> {
    /// Scaling and checking each index would be a quarter of the kernel's instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn at(&mut self, offset: NodeOffset) -> &mut Node {
        debug_assert!((offset.0 as usize) < size_of_val(self.0));
        // SAFETY: `Mesh::new` makes every offset, as a whole number of nodes up to the spare one. `Mesh::load` makes
        // every `Nodes`, up to and with the spare one. `Mesh::forces` alone brings the two together, from one mesh.
        unsafe { &mut *self.0.as_mut_ptr().byte_add(offset.0 as usize) }
    }

    #[inline(always)]
    fn relative<S: Simd>(&mut self, simd: S, [low, high]: [NodeOffset; 2]) -> f64x4<S> {
        f64x4::load_array_ref(simd, &self.at(low).motion) - f64x4::load_array_ref(simd, &self.at(high).motion)
    }

    #[inline(always)]
    fn four<S: Simd>(&mut self, simd: S, ends: &[[NodeOffset; 2]]) -> [f64x4<S>; 4] {
        let (a, b) = (self.relative(simd, ends[0]), self.relative(simd, ends[1]));
        transpose([a, b, self.relative(simd, ends[2]), self.relative(simd, ends[3])])
    }

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, block: &Block) -> PendingForces<S> {
        let (a, b) = (self.four(simd, &block.ends[..4]), self.four(simd, &block.ends[4..]));
        PendingForces::new([a[0].combine(b[0]), a[1].combine(b[1]), a[2].combine(b[2]), a[3].combine(b[3])])
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, (block, [fx, fy]): (&Block, [f64x8<S>; 2])) {
        let (fx, fy) = (fx.split(), fy.split());
        for (ends, (even, odd)) in [(&block.ends[..4], zip(fx.0, fy.0)), (&block.ends[4..], zip(fx.1, fy.1))] {
            let (even, odd) = (even.split(), odd.split());
            for (&[low, high], force) in ends.iter().zip([even.0, odd.0, even.1, odd.1]) {
                let sum = &mut self.at(low).sums[0];
                (f64x2::load_array_ref(simd, sum) + force).store_array(sum);
                let sum = &mut self.at(high).sums[1];
                (f64x2::load_array_ref(simd, sum) + force).store_array(sum);
            }
        }
    }
}

/// `[a0, b0, a2, b2]` and `[a1, b1, a3, b3]`.
#[inline(always)]
fn zip<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> (f64x4<S>, f64x4<S>) {
    let (a, b) = (a.split(), b.split());
    (a.0.zip_low(b.0).combine(a.1.zip_low(b.1)), a.0.zip_high(b.0).combine(a.1.zip_high(b.1)))
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> [f64x4<S>; 4] {
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let (first, second) = (zip(a.0.combine(c.0), b.0.combine(d.0)), zip(a.1.combine(c.1), b.1.combine(d.1)));
    [first.0, first.1, second.0, second.1]
}
