//! The limits on visitors' copies of scenes.

/// What the copies on one node may hold.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct CopyLimits {
    /// Copies at once.
    pub total: usize,
    /// Copies at once for one address, which a whole school may share.
    pub per_address: usize,
    /// Objects in one copy.
    pub objects: usize,
    /// Objects in all of them together.
    pub total_objects: usize,
    /// The part of the processor that they may take together.
    pub cpu_percent: u8,
}

impl CopyLimits {
    pub const DEFAULT: Self =
        Self { total: 2000, per_address: 1000, objects: 20_000, total_objects: 500_000, cpu_percent: 50 };
}
