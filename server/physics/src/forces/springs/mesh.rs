//! The kernel for any scene. Each mass is copied to a cache line of its own, so that an end of a spring is one load,
//! and its force one load and one store.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4, f64x8};

use super::constants::{ConstantTable, TableBuilder};
use super::dense_link::{OrientedSpring, halo};
use super::law::{AHEAD, Constants, PendingForces, Rows};
use super::scratch::{Node, Scratch};
use crate::array::LANES;
use crate::bodies::Phase;
use crate::prefetch::{Address, Prefetch};
use crate::step::Stage;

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
    pub table: ConstantTable,
    own: Range<usize>,
    /// The masses outside the partition that its springs end on. Then come copies of its own, for the ends that one-way
    /// links leave alone.
    halo: Vec<u32>,
}

impl Mesh {
    /// Packs the springs of the masses `own`. Either all are plain, or none is and they are in the order of their ids.
    pub fn new(springs: &mut [OrientedSpring], own: Range<usize>) -> Self {
        let are_plain = springs.iter().all(|spring| spring.link.plain);
        if are_plain {
            springs.sort_by_key(|spring| (spring.ids[0], Reverse(spring.ids[1])));
        }
        let mut halo = halo(springs, &own);
        let outside = halo.len();
        let mut node = |end: u32, moves: bool| match own.contains(&(end as usize)) {
            true if moves => end as usize - own.start,
            true => {
                halo.push(end);
                own.len() + halo.len() - 1
            }
            false => own.len() + halo[..outside].partition_point(|&other| other < end),
        };
        let nodes = springs.iter().map(|spring| [0, 1].map(|end| node(spring.ends[end], spring.moves()[end])));
        let nodes: Vec<_> = nodes.collect();
        let spare = own.len() + halo.len();
        let offset = |node: usize| {
            assert!(node <= spare);
            NodeOffset(u32::try_from(node * size_of::<Node>()).expect("a partition and its halo fit in 4 GiB"))
        };

        // Springs that add to one sum must keep their order. Spreading them apart lets their additions overlap.
        let (mut busy_until, high_sum) = (vec![[0; 2]; spare], usize::from(are_plain));
        let mut slots = Vec::with_capacity(springs.len());
        for (index, (spring, [low, high])) in springs.iter().zip(nodes).enumerate() {
            let slot = index.max(busy_until[low][0]).max(busy_until[high][high_sum]);
            busy_until[low][0] = slot + LANES;
            busy_until[high][high_sum] = slot + LANES;
            slots.push((slot, [offset(low), offset(high)], spring));
        }
        slots.sort_by_key(|&(slot, ..)| slot);

        let mut table = TableBuilder::new(springs);
        let block = |springs: &[(usize, [NodeOffset; 2], _)]| Block {
            ends: std::array::from_fn(|lane| springs.get(lane).map_or([offset(spare); 2], |spring| spring.1)),
            constants: table.add(std::array::from_fn(|lane| Some(springs.get(lane)?.2))),
        };
        Self { blocks: slots.chunks(LANES).map(block).collect(), table: table.finish(), own, halo }
    }

    /// For x and y, the force of plain springs on each of the partition's masses.
    #[inline(always)]
    pub fn forces<'a, S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        prefetch: Prefetch,
        scratch: &'a mut Scratch,
    ) -> [&'a [f64]; 2] {
        let (mut nodes, [fx, fy]) = self.load(simd, at, scratch);
        self.sum::<S, false>(simd, &mut nodes, self.table.fixed(), prefetch);
        for ((node, fx), fy) in nodes.0.iter().zip(&mut *fx).zip(&mut *fy) {
            let [low, high] = &node.sums;
            [*fx, *fy] = (f64x2::load_array_ref(simd, low) - f64x2::load_array_ref(simd, high)).to_array();
        }
        [fx, fy]
    }

    /// Adds the force of links that are not plain to `out`, which covers the partition's masses.
    #[inline(always)]
    pub fn add_forces<S: Simd>(
        &self,
        simd: S,
        at: &Phase,
        rows: Rows,
        prefetch: Prefetch,
        scratch: &mut Scratch,
        out: [&mut [f64]; 2],
    ) {
        let ((mut nodes, _), [fx, fy]) = (self.load(simd, at, scratch), out);
        for ((node, &fx), &fy) in nodes.0.iter_mut().zip(&*fx).zip(&*fy) {
            node.sums[0] = [fx, fy];
        }
        self.sum::<S, true>(simd, &mut nodes, rows, prefetch);
        for ((node, fx), fy) in nodes.0.iter().zip(fx).zip(fy) {
            [*fx, *fy] = node.sums[0];
        }
    }

    #[inline(always)]
    fn sum<S: Simd, const HAS_PARTS: bool>(&self, simd: S, nodes: &mut Nodes, rows: Rows, mut prefetch: Prefetch) {
        let Some(first) = self.blocks.first() else { return };
        // Three blocks are under way at once, or the divider would wait for the loads, and the stores for the divider.
        let (mut next, mut behind) = (nodes.start(simd, first), (first, [f64x8::splat(simd, 0.0); 2]));
        for (index, block) in self.blocks.iter().enumerate() {
            let forces = next.finish::<HAS_PARTS>(rows, &block.constants);
            next = nodes.start(simd, self.blocks.get(index + 1).unwrap_or(block));
            nodes.add::<S, HAS_PARTS>(simd, behind);
            behind = (block, forces);
            if prefetch.is_on() {
                prefetch.advance();
                if let Some(later) = self.blocks.get(index + AHEAD) {
                    Address::of(later).prefetch();
                    Address::of(&later.constants).prefetch();
                    rows.prefetch_after(&block.constants);
                }
            }
        }
        nodes.add::<S, HAS_PARTS>(simd, behind);
    }

    /// See `Kernel::energy`.
    #[inline(always)]
    pub fn energy<S: Simd>(&self, simd: S, at: &Stage, rows: Rows, scratch: &mut Scratch) -> f64 {
        let (mut nodes, _) = self.load(simd, at.state, scratch);
        // Energy needs no velocities. Each free node has its own number in place of one, and the others have 0, so a
        // link's ends differ there if either is free.
        let (masses, inverse_mass) = (self.halo.iter().map(|&index| index as usize), &*at.bodies.inverse_mass);
        for ((node, index), number) in nodes.0.iter_mut().zip(self.own.clone().chain(masses)).zip(1_u32..) {
            node.motion[2] = if inverse_mass[index] == 0.0 { 0.0 } else { number.into() };
        }
        let mut sums = f64x8::splat(simd, 0.0);
        for block in &self.blocks {
            let gaps = nodes.gaps(simd, block);
            sums += PendingForces::new(gaps).energy(rows, &block.constants, gaps[2].abs());
        }
        sums.to_array().iter().sum()
    }

    /// See `Kernel::may_break`.
    #[inline(always)]
    pub fn may_break<S: Simd>(&self, simd: S, at: &Phase, rows: Rows, scratch: &mut Scratch) -> bool {
        let ((mut nodes, _), mut found) = (self.load(simd, at, scratch), false);
        for (block, &strength) in self.blocks.iter().zip(&self.table.strengths) {
            found |= nodes.start(simd, block).may_break(rows, &block.constants, strength);
        }
        found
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
        // every `Nodes`, up to and with the spare one. A mesh uses only the `Nodes` that it has made itself.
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

    /// The low ends' `[x, y, vx, vy]` less those of the high ends.
    #[inline(always)]
    fn gaps<S: Simd>(&mut self, simd: S, block: &Block) -> [f64x8<S>; 4] {
        let (a, b) = (self.four(simd, &block.ends[..4]), self.four(simd, &block.ends[4..]));
        [a[0].combine(b[0]), a[1].combine(b[1]), a[2].combine(b[2]), a[3].combine(b[3])]
    }

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, block: &Block) -> PendingForces<S> {
        PendingForces::new(self.gaps(simd, block))
    }

    /// Links with parts have one sum for each mass, and plain springs have two.
    #[inline(always)]
    fn add<S: Simd, const HAS_PARTS: bool>(&mut self, simd: S, (block, [fx, fy]): (&Block, [f64x8<S>; 2])) {
        let (fx, fy) = (fx.split(), fy.split());
        for (ends, (even, odd)) in [(&block.ends[..4], zip(fx.0, fy.0)), (&block.ends[4..], zip(fx.1, fy.1))] {
            let (even, odd) = (even.split(), odd.split());
            for (&[low, high], force) in ends.iter().zip([even.0, odd.0, even.1, odd.1]) {
                let sum = &mut self.at(low).sums[0];
                (f64x2::load_array_ref(simd, sum) + force).store_array(sum);
                let sum = &mut self.at(high).sums[usize::from(!HAS_PARTS)];
                let before = f64x2::load_array_ref(simd, sum);
                (if HAS_PARTS { before - force } else { before + force }).store_array(sum);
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
