//! A bound on the memory that uploads hold between them.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use springroom_protocol::{Code, Refusal};

/// The bytes that all long uploads in progress may take.
#[derive(Clone)]
pub struct UploadMemory {
    free: Arc<AtomicUsize>,
}

/// One upload's share of the [`UploadMemory`]. Dropping it gives the bytes back.
pub struct Reservation {
    memory: UploadMemory,
    taken: usize,
}

impl UploadMemory {
    /// The first bytes of each upload are not counted, so that long uploads never block short ones.
    pub const SHORT: usize = 256 << 10;

    pub fn new(bytes: usize) -> Self {
        Self { free: Arc::new(bytes.into()) }
    }

    pub fn reserve(&self) -> Reservation {
        Reservation { memory: self.clone(), taken: 0 }
    }
}

impl Reservation {
    /// Grows the reservation to `bytes`. It refuses rather than waits, because uploads that each held a part of the
    /// memory could deadlock.
    pub fn cover(&mut self, bytes: usize) -> Result<(), Refusal> {
        let more = bytes.saturating_sub(UploadMemory::SHORT + self.taken);
        self.memory.free.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(more)).map_err(|_| {
            Code::TooFast.because("the server is busy with other long uploads (--max-upload-memory); try again shortly")
        })?;
        self.taken += more;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.free.fetch_add(self.taken, Relaxed);
    }
}
