//! A held mass jumps from one position of the pointer to the next. It is swept along that way before the step, so that
//! it pushes what lies between rather than pass through it.

use springroom_protocol::WarmStart;

use super::layout::Layout;
use crate::bodies::Phase;
use crate::vec2::Vec2;

/// A sweep moves a mass by its own radius at a time, in at most so many parts.
const MOST_PARTS: f64 = 12.0;
/// A jump of more radii than this is no drag: the mass was put somewhere else.
const LONGEST_SWEEP: f64 = 100.0;

/// Each held mass, and where it was in the last step.
#[derive(Debug, Clone, Default)]
pub struct Hands(Vec<(u32, Vec2)>);

impl Hands {
    /// A scene stores each position as a warm start of the mass against itself.
    pub fn new(layout: &Layout, warm_starts: &[WarmStart]) -> Self {
        let held = |start: &WarmStart| {
            let disc = layout.discs.binary_search_by_key(&start.object, |disc| disc.id).ok()?;
            layout.discs[disc].is_held.then_some((disc as u32, Vec2::new(start.normal, start.friction)))
        };
        Self(warm_starts.iter().filter(|start| start.object == start.other).filter_map(held).collect())
    }

    pub fn warm_starts(&self, layout: &Layout) -> impl Iterator<Item = WarmStart> {
        self.0.iter().map(|&(disc, at)| {
            let id = layout.disc(disc).id;
            WarmStart { object: id, other: id, feature: 0, normal: at.x, friction: at.y }
        })
    }

    /// The positions, by the index in `state`, that the held masses pass on their way to where they are now. The last
    /// is where they are. It is empty if they have not moved far.
    pub fn sweep(&mut self, layout: &Layout, state: &Phase) -> Vec<Vec<(usize, Vec2)>> {
        let held = (0..).zip(&layout.discs).filter(|(_, disc)| disc.is_held);
        let before =
            std::mem::replace(&mut self.0, held.map(|(at, disc)| (at, state.position_of(disc.index))).collect());
        let (mut moves, mut parts) = (Vec::new(), 0.0_f64);
        for (disc, from) in before.into_iter().map(|(disc, from)| (layout.disc(disc), from)) {
            let to = state.position_of(disc.index);
            let radii = (to - from).length() / disc.radius;
            if radii > 0.0 && radii <= LONGEST_SWEEP {
                moves.push((disc.index, from, to));
                parts = parts.max(radii.ceil().min(MOST_PARTS));
            }
        }
        let part = |left: usize| {
            moves.iter().map(|&(index, from, to)| (index, to + (from - to) * (left as f64 / parts))).collect()
        };
        if parts > 1.0 { (0..parts as usize).rev().map(part).collect() } else { Vec::new() }
    }
}
