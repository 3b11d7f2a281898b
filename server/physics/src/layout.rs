//! Where in the solver's arrays each mass goes. This bears on speed alone.

use springroom_protocol::{Id, Mass, Scene};

use crate::array::LANES;
use crate::bodies::rank_of;

/// The most masses in a span. Longer spans cut fewer springs; shorter ones fit the cache and share out more evenly.
const LONGEST_SPAN: usize = 4096;
/// The order of the ids is kept if no more than this share of the springs then join two different spans.
const FEW_CUT: f64 = 0.125;

/// The fewest spans that so many masses are cut into.
pub fn spans_for(masses: usize) -> usize {
    if masses <= LONGEST_SPAN { 1 } else { masses.div_ceil(LONGEST_SPAN).next_multiple_of(2) }
}

pub struct Layout<'a> {
    pub masses: Vec<&'a Mass>,
    /// A whole number of vectors.
    pub span: usize,
}

impl<'a> Layout<'a> {
    /// The order of the ids, which keeps a grid's rows together, unless it scatters the springs' ends. Then each span
    /// is a region of the world.
    pub fn of(scene: &'a Scene) -> Self {
        let masses: Vec<_> = scene.masses().collect();
        if masses.len() <= LONGEST_SPAN {
            return Self { masses, span: LONGEST_SPAN };
        }
        let ids: Vec<Id> = masses.iter().map(|mass| mass.id).collect();
        let rank = |id| rank_of(&ids, id).expect("a scene's springs end on masses");
        let ends: Vec<_> = scene.springs().map(|spring| [spring.a, spring.b].map(rank)).collect();
        let cut = |spans: &[u32]| ends.iter().filter(|&&[a, b]| spans[a] != spans[b]).count();
        let span_for = |spans: usize| masses.len().div_ceil(spans).next_multiple_of(LANES);

        let span = span_for(spans_for(masses.len()));
        let cut_by_id = cut(&(0..masses.len()).map(|rank| (rank / span) as u32).collect::<Vec<_>>());
        if cut_by_id as f64 <= FEW_CUT * ends.len() as f64 {
            return Self { masses, span };
        }
        // These go to the mesh kernel, which takes twice the cache.
        let (mut regions, region) = (masses.clone(), span_for(spans_for(2 * masses.len())));
        bisect(&mut regions, region);
        let mut spans = vec![0; masses.len()];
        regions.iter().enumerate().for_each(|(index, mass)| spans[rank(mass.id)] = (index / region) as u32);
        if cut(&spans) < cut_by_id { Self { masses: regions, span: region } } else { Self { masses, span } }
    }
}

/// Splits `masses` across their longer side, again and again, into runs of `span`.
fn bisect(masses: &mut [&Mass], span: usize) {
    if masses.len() <= span {
        return masses.sort_unstable_by_key(|mass| mass.id);
    }
    let along = |mass: &Mass, axis: usize| [mass.x, mass.y][axis];
    // Between the quartiles, so that a stray mass far away does not decide the axis.
    let [width, height] = [0, 1].map(|axis| {
        let mut sample: Vec<_> = masses.iter().step_by(masses.len() / 256 + 1).map(|mass| along(mass, axis)).collect();
        sample.sort_unstable_by(f64::total_cmp);
        sample[sample.len() * 3 / 4] - sample[sample.len() / 4]
    });
    let (axis, middle) = (usize::from(height > width), masses.len().div_ceil(span) / 2 * span);
    masses.select_nth_unstable_by(middle, |a, b| along(a, axis).total_cmp(&along(b, axis)));
    let (first, second) = masses.split_at_mut(middle);
    bisect(first, span);
    bisect(second, span);
}
