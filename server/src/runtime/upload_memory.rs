//! A bound on the memory that uploads hold between them.

use springroom_protocol::{Code, Refusal};

use super::budget::{Budget, Claim};

/// The bytes that all long uploads in progress may take.
#[derive(Clone)]
pub struct UploadMemory(Budget);

/// One upload's share of the [`UploadMemory`]. Dropping it gives the bytes back.
pub struct Reservation(Claim);

impl UploadMemory {
    /// The first bytes of each upload are not counted, so that long uploads never block short ones.
    pub const SHORT: usize = 256 << 10;

    pub fn new(bytes: usize) -> Self {
        Self(Budget::new(bytes as u64))
    }

    pub fn reserve(&self) -> Reservation {
        Reservation(self.0.claim())
    }
}

impl Reservation {
    /// Grows the reservation to `bytes`, or refuses.
    pub fn cover(&mut self, bytes: usize) -> Result<(), Refusal> {
        let more = (bytes.saturating_sub(UploadMemory::SHORT) as u64).saturating_sub(self.0.bytes());
        self.0.grow(more).then_some(()).ok_or_else(|| {
            Code::TooFast.because("the server is busy with other long uploads (--max-upload-memory); try again shortly")
        })
    }
}
