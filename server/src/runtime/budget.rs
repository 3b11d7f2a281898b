//! A number of bytes that requests share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The bytes that are free. Clones share them.
#[derive(Debug, Clone)]
pub struct Budget(Arc<AtomicU64>);

/// A share of a [`Budget`]. Dropping it gives the bytes back.
#[derive(Debug)]
pub struct Claim {
    budget: Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(bytes: u64) -> Self {
        Self(Arc::new(bytes.into()))
    }

    /// A claim of no bytes yet.
    pub fn claim(&self) -> Claim {
        Claim { budget: self.clone(), bytes: 0 }
    }
}

impl Claim {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Takes `more` bytes if they are free. It does not wait, because claims that each held a part could deadlock.
    #[must_use]
    pub fn grow(&mut self, more: u64) -> bool {
        self.grow_leaving(more, 0)
    }

    /// As [`Self::grow`], if `spare` bytes are still free afterwards.
    #[must_use]
    pub fn grow_leaving(&mut self, more: u64, spare: u64) -> bool {
        let take = |free: u64| free.checked_sub(more).filter(|&left| left >= spare);
        let fits = self.budget.0.fetch_update(Relaxed, Relaxed, take).is_ok();
        self.bytes += if fits { more } else { 0 };
        fits
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.budget.0.fetch_add(self.bytes, Relaxed);
    }
}
