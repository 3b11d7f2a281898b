//! Asks for memory before it is needed.
//!
//! A large scene does not fit in a core's caches. The spring kernels wait for arithmetic and the loops over the masses
//! wait for memory, so the kernels fetch what those loops will read.

use crate::array::LANES;

/// The cache lines that [`Prefetch::advance`] asks for. A cloth's kernel then gets through about sixteen arrays.
const LINES: usize = 4;
const LINE: usize = LANES * size_of::<f64>();

/// Where something is in memory. It is only ever a hint, so it borrows nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Address(usize);

impl Address {
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self(std::ptr::from_ref(value).addr())
    }

    /// So many items of the type `T` further on.
    #[inline(always)]
    pub fn plus<T>(self, count: usize) -> Self {
        Self(self.0.wrapping_add(count * size_of::<T>()))
    }

    /// Starts to load its line into the second-level cache. Other processors are left to their own prefetchers.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn prefetch(self) {
        // SAFETY: a prefetch cannot fault or change anything, whatever the address, and every x86-64 processor has it.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(std::ptr::without_provenance(self.0));
        }
    }
}

/// Works through some arrays of numbers, a few lines at a time. The default has none.
#[derive(Clone, Copy, Default)]
pub struct Prefetch<'a> {
    next: usize,
    end: usize,
    later: &'a [Address],
    /// The numbers in each array.
    len: usize,
}

impl<'a> Prefetch<'a> {
    #[inline]
    pub fn new(arrays: &'a [Address], len: usize) -> Self {
        Self { later: arrays, len: if arrays.is_empty() { 0 } else { len }, ..Self::default() }
    }

    /// Whether it was given any. A small scene's kernels ask only this.
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.len != 0
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        if self.next < self.end {
            (0..LINES).for_each(|line| Address(self.next + line * LINE).prefetch());
            self.next += LINES * LINE;
        } else if let Some((first, later)) = self.later.split_first() {
            (self.next, self.end, self.later) = (first.0, first.plus::<f64>(self.len).0, later);
        }
    }
}
