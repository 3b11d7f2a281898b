//! A solver's loop over the masses, fused with the loop that works out their accelerations.

use std::ops::Range;

use crate::bodies::Vectors;
use crate::machine::Executor;
use crate::prefetch::Address;

/// Is given a span's indices, its accelerations, and its part of each of the arrays.
type Work<'a> = dyn Fn(Range<usize>, [&mut [f64]; 2], [&mut [f64]; 6]) + Sync + 'a;
/// Writes a span's accelerations, and returns their forcing.
type Accelerate<'a> = dyn Fn(Range<usize>, [&mut [f64]; 2]) -> f64 + Sync + 'a;

/// Work for each span as soon as its accelerations are known, and so while they are in the cache.
pub struct Fused<'a> {
    pub work: &'a Work<'a>,
    pub arrays: [&'a mut [f64]; 6],
    /// The arrays that it will read or write, apart from the accelerations and the state that they are for.
    pub touches: &'a [Address],
}

impl Fused<'_> {
    /// Calls `before` for each span with its part of `accelerations`, and then does the work. Returns the sum of the
    /// results of `before`.
    pub fn run(self, executor: &Executor, [ax, ay]: &mut Vectors, before: &Accelerate) -> f64 {
        let [a, b, c, d, e, f] = self.arrays;
        let both = |span: Range<usize>, [ax, ay, arrays @ ..]: [&mut [f64]; 8]| {
            let result = before(span.clone(), [ax, ay]);
            (self.work)(span, [ax, ay], arrays);
            result
        };
        executor.reduce([ax, ay, a, b, c, d, e, f], both, |a, b| a + b)
    }

    /// Does the work by itself, once all the `accelerations` are known.
    pub fn run_alone(self, executor: &Executor, accelerations: &mut Vectors) {
        self.run(executor, accelerations, &|_, _| 0.0);
    }
}
