//! Shares a loop over the masses between threads.

use std::mem::take;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon_core::ThreadPool;

use super::{Instructions, Machine};

/// A [`Machine`], and how a scene's masses are cut into spans for it. A span is one thread's piece of work.
#[derive(Debug, Clone)]
pub struct Executor {
    pub machine: Machine,
    /// The number of masses.
    pub len: usize,
    /// The masses in each span but the last.
    pub span: usize,
}

impl Default for Executor {
    fn default() -> Self {
        Self { machine: Machine::default(), len: 0, span: 1 }
    }
}

impl Executor {
    pub fn instructions(&self) -> Instructions {
        self.machine.instructions
    }

    fn pool(&self) -> Option<&ThreadPool> {
        if self.len > self.span { self.machine.pool() } else { None }
    }

    /// Runs `work` on one of the pool's threads. The parallel loops within it then start without a thread having to be
    /// woken for each.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Calls `work` for each span, with its indices and its part of each of `arrays`.
    pub fn each<const N: usize>(&self, arrays: [&mut [f64]; N], work: impl Fn(Range<usize>, [&mut [f64]; N]) + Sync) {
        self.reduce(arrays, work, |(), ()| ());
    }

    /// As [`Self::each`], and merges the results. They come in any order, so a sum of floats can differ in its last
    /// bits: that will do for the blow-up detector, but must never reach the motion.
    pub fn reduce<const N: usize, R: Default + Send>(
        &self,
        arrays: [&mut [f64]; N],
        work: impl Fn(Range<usize>, [&mut [f64]; N]) -> R + Sync,
        merge: impl Fn(R, R) -> R + Sync,
    ) -> R {
        let spans = Spans { left: 0..self.len, span: self.span, arrays };
        let Some(pool) = self.pool() else {
            return spans.fold(R::default(), |all, (range, arrays)| merge(all, work(range, arrays)));
        };
        // Working inwards from both ends balances the load, and yet a span mostly meets the same cache every time.
        let spans = Mutex::new(spans);
        let next = |thread: usize| {
            let mut spans = spans.lock().unwrap_or_else(PoisonError::into_inner);
            if thread.is_multiple_of(2) { spans.next() } else { spans.next_back() }
        };
        let drain = |thread| {
            std::iter::from_fn(|| next(thread))
                .fold(R::default(), |all, (range, arrays)| merge(all, work(range, arrays)))
        };
        let threads = pool.current_num_threads().min(self.len.div_ceil(self.span));
        pool.install(|| fork(0..threads, &drain, &merge))
    }
}

fn fork<R: Send>(threads: Range<usize>, work: &(impl Fn(usize) -> R + Sync), merge: &(impl Fn(R, R) -> R + Sync)) -> R {
    if threads.len() == 1 {
        return work(threads.start);
    }
    let middle = threads.start.midpoint(threads.end);
    let (first, second) =
        rayon_core::join(|| fork(threads.start..middle, work, merge), || fork(middle..threads.end, work, merge));
    merge(first, second)
}

struct Spans<'a, const N: usize> {
    left: Range<usize>,
    span: usize,
    /// What is left of each.
    arrays: [&'a mut [f64]; N],
}

impl<'a, const N: usize> Iterator for Spans<'a, N> {
    type Item = (Range<usize>, [&'a mut [f64]; N]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let range = self.left.start..self.left.end.min(self.left.start + self.span);
        self.left.start = range.end;
        let cut = |array: &mut &'a mut [f64]| {
            let (first, rest) = take(array).split_at_mut(range.len());
            *array = rest;
            first
        };
        (!range.is_empty()).then(|| (range.clone(), self.arrays.each_mut().map(cut)))
    }
}

impl<'a, const N: usize> DoubleEndedIterator for Spans<'a, N> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let kept = self.left.len().checked_sub(1)? / self.span * self.span;
        let range = self.left.start + kept..self.left.end;
        self.left.end = range.start;
        let cut = |array: &mut &'a mut [f64]| {
            let (rest, last) = take(array).split_at_mut(kept);
            *array = rest;
            last
        };
        Some((range, self.arrays.each_mut().map(cut)))
    }
}
